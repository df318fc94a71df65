"""Tells whether the build has compiled the analysis."""

from importlib.machinery import EXTENSION_SUFFIXES

from . import memo


def is_compiled() -> bool:
    """Whether the analysis runs as compiled code. Installed without a C compiler, it is interpreted and slower."""
    return str(memo.__file__).endswith(tuple(EXTENSION_SUFFIXES))
