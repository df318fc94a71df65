"""The options that several commands share."""

import codecs
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from whoosh_ko import KoreanModel, UserDictionary
from whoosh_ko.readers import ReadOptions
from whoosh_ko.store import Narrowing

PATH = click.Path(path_type=Path)
USER_DICTIONARY = click.option(
    "--user-dictionary",
    metavar="FILE",
    callback=lambda _context, _option, path: None if path is None else UserDictionary(path),
    help="Words, compounds and synonyms that overrule the model.",
)
MODEL = click.option(
    "--model",
    metavar="DIR",
    callback=lambda _context, _option, path: KoreanModel.of(path),
    help="A model that `whoosh-ko learn` wrote.",
)
VARIANTS = click.option(
    "--no-variants", "variants", flag_value=False, default=True, help="Do not search for other spellings of a word."
)
PORT = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one."
)
FOLLOW_LINKS = click.option(
    "--follow-links/--no-follow-links", default=None, help="Also read what links lead to outside a source."
)
LEARN = click.option("--learn", is_flag=True, help="Learn spacing and words from the documents first.")


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        "가".encode(name or "utf-8", "ignore")
    except LookupError, UnicodeError:
        raise click.BadParameter(f"{name} is not a text encoding; try utf-8, utf-16-le or cp949") from None
    # Files that claim EUC-KR often have CP949's further syllables.
    return name and codecs.lookup(name).name.replace("euc_kr", "cp949")


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command one `reading` argument."""

    @click.option("--encoding", metavar="NAME", callback=_known_encoding, help="Of text files.  [default: detected]")
    @click.option("--id-column", metavar="NAME", help="The column or JSON key with the id.")
    @click.option("--title-column", metavar="NAME", help="The column or JSON key with the title.")
    @click.option("--text-column", "text_columns", metavar="NAME", multiple=True, help="Search only this. Repeatable.")
    @click.option("--ocr/--no-ocr", default=None, help="Read images and scanned pages with Tesseract.")
    @click.option("--exclude", metavar="PATTERN", multiple=True, help="Leave out these files or folders. Repeatable.")
    @wraps(command)
    def with_reading(**options: Any) -> None:
        reading = ReadOptions(*map(options.pop, ReadOptions._fields))
        command(reading=reading, **options)

    return with_reading


def _as_place(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    """The index knows a path without its links."""
    is_linked = name and Path(name).exists() and Path(name).resolve() != Path(name).absolute()
    return str(Path(name).resolve()) if name and is_linked else name


def narrowing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command one `narrowing` argument."""

    @click.option("--type", "types", metavar="EXTENSION", multiple=True, help="Only such files, as pdf. Repeatable.")
    @click.option("--in", "inside", metavar="FOLDER", callback=_as_place, help="Only in this folder or file.")
    @click.option("--since", metavar="DATE", help="Only files from this day, month or year on, as 2026-03-05.")
    @click.option("--until", metavar="DATE", help="Only files up to this day, month or year.")
    @wraps(command)
    def with_narrowing(**options: Any) -> None:
        narrowing = Narrowing(*map(options.pop, Narrowing._fields))
        command(narrowing=narrowing, **options)

    return with_narrowing
