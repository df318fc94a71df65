"""Searches an index folder as the command line and the page do."""

from functools import cached_property
from typing import Literal, NamedTuple

from whoosh.query import Query
from whoosh.searching import Searcher
from whoosh.sorting import FieldFacet

from ..searchbox.answers import Answer, KoreanSearch
from .hits import ListedHit, list_hits
from .narrowing import Narrowing, NarrowingError, by_subfolder, narrowing_query
from .schema import BODY, DATE, FOLDER, NAME, TABLE, TITLE, TYPE, YEAR, describes_files

Order = Literal["relevance", "date", "name"]
_SORTING = {"relevance": None, "date": FieldFacet(DATE, reverse=True), "name": FieldFacet(NAME)}
_TITLE_BOOST = 0.5
ROWS_A_FILE = 3
_EVERYTHING = Narrowing()


class Listing(NamedTuple):
    """A page of an index folder's hits, with the number of all hits for each type, folder and year.

    `folders` are those at which the hits first part ways, and their counts include their subfolders.
    """

    answer: Answer
    hits: list[ListedHit]
    types: dict[str, int]
    folders: dict[str, int]
    years: dict[str, int]


class FolderSearch:
    """Searches what `open_searcher` has opened. Any number of threads may share it.

    A title or file name that matches ranks high. Where the hits come from several files, each file shows only its best
    three rows. `box` is the `KoreanSearch` of the texts alone.
    """

    def __init__(self, searcher: Searcher, *, variants: bool = True) -> None:
        self.box = self._with_titles = KoreanSearch(searcher, BODY, variants=variants)
        self._describes_files = describes_files(searcher.schema)
        if self._describes_files:
            boosts = {TITLE: _TITLE_BOOST}
            self._with_titles = KoreanSearch(searcher, [BODY, TITLE], fieldboosts=boosts, variants=variants)

    def search(
        self,
        text: str,
        limit: int = 10,
        offset: int = 0,
        *,
        narrowing: Narrowing = _EVERYTHING,
        sort: Order = "relevance",
    ) -> Listing:
        """As `KoreanSearch.search`. By date, the newest hit comes first, and by name the files are in order."""
        if sort not in _SORTING:
            raise NarrowingError(f"hits are sorted by relevance, date or name, not by {sort}")
        self._check_fields(are_needed=sort != "relevance")
        answer = self._with_titles.search(
            text,
            limit,
            offset,
            filter=self._filter(narrowing),
            sortedby=_SORTING[sort],
            groupedby=[TYPE, FOLDER, YEAR] if self._describes_files else None,
            collapse=TABLE if self._describes_files else None,
            collapse_limit=ROWS_A_FILE,
        )
        types, folders, years = (answer.groups.get(name, {}) for name in (TYPE, FOLDER, YEAR))
        newest_first = dict(sorted(years.items(), reverse=True))
        return Listing(answer, list_hits(answer.found), types, by_subfolder(folders), newest_first)

    def complete(self, text: str, limit: int = 10, *, narrowing: Narrowing = _EVERYTHING) -> list[str]:
        """As `KoreanSearch.complete`."""
        return self.box.complete(text, limit, filter=self._filter(narrowing))

    def _filter(self, narrowing: Narrowing) -> Query | None:
        self._check_fields(are_needed=any(narrowing))
        return narrowing_query(narrowing, self._folders if narrowing.inside else ())

    def _check_fields(self, *, are_needed: bool) -> None:
        if are_needed and not self._describes_files:
            raise NarrowingError("an earlier release built this index; run `whoosh-ko index` on it to narrow and sort")

    @cached_property
    def _folders(self) -> list[str]:
        return list(self.box.searcher.reader().field_terms(FOLDER))
