"""The token that our tokenizer fills in."""

from typing import Any

from whoosh.analysis import Token


class FastToken(Token):
    """Setting a slot is four times faster than setting an attribute of Whoosh's token."""

    __slots__ = ("boost", "endchar", "pos", "startchar", "stopped", "text")

    def __init__(
        self,
        positions: bool = False,
        chars: bool = False,
        removestops: bool = True,
        mode: str = "",
        **others: Any,
    ) -> None:
        self.__dict__.update(others, positions=positions, chars=chars, removestops=removestops, mode=mode)
        self.boost, self.stopped = 1.0, False

    def copy(self) -> Token:
        return Token(**self.__dict__ | {name: getattr(self, name) for name in self.__slots__})

    def __repr__(self) -> str:
        return repr(self.copy())
