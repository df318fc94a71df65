"""Turns the bytes of a user's file into text."""

import codecs

from .errors import InputError

# CP949 as Windows has it. Python's lacks the two rows of user-defined characters.
_WINDOWS_CP949 = "windows_cp949"
_PRIVATE_ROWS = {0xC9: 0xE000, 0xFE: 0xE05E}
# Files that claim EUC-KR often have CP949's further syllables.
_NAMES_OF_CP949 = ("cp949", "euc_kr", "euc-kr", "ks_c_5601-1987", "ksc5601", "ms949")


def decode(data: bytes, origin: str, encoding: str | None = None, declared: str | None = None) -> str:
    """Takes UTF-8, UTF-16 with a byte order mark or CP949, unless `encoding` is given.

    `declared` is a further encoding to try, which the file itself names. Anything else raises `InputError`, whose
    message starts with `origin`.
    """
    from bs4 import UnicodeDammit  # Slow to import, and a search never needs it.

    if not data:
        return ""
    if encoding:
        try:
            return data.decode(_codec_name(encoding)).removeprefix("\ufeff")
        except UnicodeError:
            raise InputError(f"{origin}: damaged, or not text in {encoding}") from None
    # A page that is saved again in UTF-8 often keeps its old declaration.
    encodings = ["utf-8", _codec_name(declared or "utf-8"), _WINDOWS_CP949]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    text = decoded.unicode_markup or ""
    # Anything else is the guess of a detector that happens to be installed.
    is_sure = decoded.original_encoding in (*map(decoded.find_codec, encodings), decoded.detector.sniffed_encoding)
    if not (is_sure and decoded.original_encoding) or decoded.contains_replacement_characters:
        raise InputError(f"{origin}: damaged, or not text in UTF-8, UTF-16 or CP949")
    # A few NULs pad the cells of some exports.
    if text.count("\0") > len(text) / 20:
        raise InputError(f"{origin}: holds NUL bytes, so it is binary or UTF-16 without a byte order mark")
    return text.replace("\0", " ")


def _codec_name(encoding: str) -> str:
    return _WINDOWS_CP949 if encoding.lower() in _NAMES_OF_CP949 else encoding


def _private_character(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError) and error.start + 1 < len(error.object):
        row, cell = error.object[error.start : error.start + 2]
        if row in _PRIVATE_ROWS and 0xA1 <= cell <= 0xFE:
            return chr(_PRIVATE_ROWS[row] + cell - 0xA1), error.start + 2
    raise error


def _windows_codec(name: str) -> codecs.CodecInfo | None:
    if name != _WINDOWS_CP949:
        return None
    cp949 = codecs.lookup("cp949")
    return codecs.CodecInfo(cp949.encode, lambda data, _errors=None: cp949.decode(data, _WINDOWS_CP949), name=name)


codecs.register_error(_WINDOWS_CP949, _private_character)
codecs.register(_windows_codec)
