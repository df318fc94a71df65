"""Narrows a search of an index folder by type, folder and date."""

import datetime
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from whoosh.query import And, Or, Prefix, Query, Term, TermRange

from ..readers.exclusion import comparable
from ..support.errors import InputError
from .schema import DATE, FOLDER, PATH, TYPE

Day = datetime.date | str
_DAY = re.compile(r"(\d{4})(?:[-./년] ?(\d\d?)(?:[-./월] ?(\d\d?))?|(\d\d)(\d\d)?)?[.년월일]?", re.A)
# It sorts after every time of a day.
_AFTER_ALL = "~"


class NarrowingError(InputError):
    """A search cannot be narrowed or sorted as it was asked to be."""


class Narrowing(NamedTuple):
    """What `--type`, `--in`, `--since` and `--until` ask for.

    `types` are extensions, of which a hit has any. `inside` is some of the names in a hit's `folder`, or else the path
    of a folder or a file. A date is a `datetime.date`, or a day, a month or a year as in "2026-03-05", "2026-03"
    and "2026". Both ends are included.
    """

    types: Sequence[str] = ()
    inside: str | None = None
    since: Day | None = None
    until: Day | None = None


def narrowing_query(narrowing: Narrowing, folders: Collection[str]) -> Query | None:
    """`folders` are all that the index shows. It is read only if it is needed."""
    parts: list[Query] = []
    written = [narrowing.types] if isinstance(narrowing.types, str) else narrowing.types
    if types := [name.strip(" *.").lower() for some in written for name in some.split(",") if name.strip()]:
        parts.append(Or([Term(TYPE, name) for name in types]))
    if narrowing.inside:
        parts.append(_inside(narrowing.inside, folders))
    if narrowing.since or narrowing.until:
        since, until = (_as_written(day) if day else "" for day in (narrowing.since, narrowing.until))
        if since > until + _AFTER_ALL:
            raise NarrowingError(f"no date lies from {since} to {until}")
        parts.append(TermRange(DATE, since or "0", until + _AFTER_ALL))
    return And(parts) if parts else None


def _inside(written: str, folders: Collection[str]) -> Query:
    """What names no folder of the index is a path."""
    names = comparable(written).rstrip("/")
    if not Path(written).is_absolute() and (named := _named(names, folders)):
        return Or([Term(FOLDER, folder) for folder in named])
    path = comparable(os.path.abspath(written)).rstrip("/")  # noqa: PTH100 - `resolve` would look at the disk.
    return Or([Term(PATH, path), Prefix(PATH, f"{path}/")])


def _named(names: str, folders: Iterable[str]) -> list[str]:
    """Those that start with the names or, if none does, those that have them further down."""
    spelled = {folder: f"/{comparable(folder)}/" for folder in folders}
    starting = [folder for folder, steps in spelled.items() if steps.startswith(f"/{names}/")]
    return starting or [folder for folder, steps in spelled.items() if f"/{names}/" in steps]


def _as_written(day: Day) -> str:
    """The start of the times that the index has for it."""
    if isinstance(day, datetime.date):
        return day.isoformat()[:10]
    numbers = [int(part) for part in match.groups() if part] if (match := _DAY.fullmatch(day.strip())) else [0]
    try:
        return datetime.date(*[*numbers, 1, 1][:3]).isoformat()[: 1 + 3 * len(numbers)]
    except ValueError:
        raise NarrowingError(f"{day} is not a date; write it as 2026-03-05, 2026-03 or 2026") from None


def by_subfolder(counts: Mapping[str, int]) -> dict[str, int]:
    """Sums the hits for the folders at which they first part ways. A folder's count includes its subfolders."""
    if len(counts) < 2:
        return dict(counts)
    first, last = (pick(f"{folder}/" for folder in counts).split("/") for pick in (min, max))
    shared = next(depth for depth, (one, other) in enumerate(zip(first, last, strict=False)) if one != other)
    sums = Counter[str]()
    for folder, count in counts.items():
        sums["/".join(folder.split("/", shared + 1)[: shared + 1])] += count
    if (above := "/".join(first[:shared])) in sums:
        sums[above] = sums.total()
    return dict(sums.most_common())
