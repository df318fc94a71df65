"""Rewrites the README for PyPI, where a relative link leads nowhere."""

import re

_PICTURE = re.compile(r"!\[([^\]]*)\]\((?!https:)([^)]*)\)")
_LINK = re.compile(r"(?<!!)\[([^\]]*)\]\((?!https:)([^)]*)\)")


def for_pypi(readme: str, repository: str | None) -> str:
    """With the repository's address, links point into it. Without one, they name files of the source archive."""
    if repository:
        readme = _PICTURE.sub(rf"![\1]({repository}/raw/main/\2)", readme)
        return _LINK.sub(rf"[\1]({repository}/blob/main/\2)", readme)
    return _LINK.sub(r"\1 (`\2`)", _PICTURE.sub("", readme))
