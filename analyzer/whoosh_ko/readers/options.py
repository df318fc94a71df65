"""The user's choices for reading files."""

from typing import NamedTuple


class ReadOptions(NamedTuple):
    """The encoding of text files, and the columns or JSON keys to use. What is not given is detected.

    With `ocr`, Tesseract reads images and scanned pages. `exclude` has patterns for the files and folders to leave out.
    """

    encoding: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()
    ocr: bool | None = None
    exclude: tuple[str, ...] = ()

    @property
    def names_columns(self) -> bool:
        """Internal: whether any column is chosen."""
        return bool(self.id_column or self.title_column or self.text_columns)

    def as_arguments(self) -> list[str]:
        """The options as they are given to `whoosh-ko index`."""
        named = {"encoding": self.encoding, "id-column": self.id_column, "title-column": self.title_column}
        pairs = [
            *named.items(),
            *(("text-column", name) for name in self.text_columns),
            *(("exclude", pattern) for pattern in self.exclude),
        ]
        return [f"--{option} {value}" for option, value in pairs if value] + (["--ocr"] if self.ocr else [])

    def over(self, earlier: ReadOptions) -> ReadOptions:
        """Internal: these options where they are given, and otherwise the earlier ones. An empty name cancels one."""

        def chosen(new: str | None, old: str | None) -> str | None:
            return old if new is None else new or None

        if isinstance(self.exclude, str) or isinstance(self.text_columns, str):
            raise TypeError("`exclude` and `text_columns` take a tuple of names, not one name")
        # Patterns add up, or a new one would bring back what an earlier one has kept out.
        patterns = self.exclude if "" in self.exclude else (*earlier.exclude, *self.exclude)
        return ReadOptions(
            chosen(self.encoding, earlier.encoding),
            chosen(self.id_column, earlier.id_column),
            chosen(self.title_column, earlier.title_column),
            tuple(filter(None, self.text_columns or earlier.text_columns)),
            earlier.ocr if self.ocr is None else self.ocr or None,
            tuple(dict.fromkeys(filter(None, patterns))),
        )
