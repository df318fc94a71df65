"""What differs between the file systems of Linux, macOS and Windows."""

import os
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path


def real_path(path: str | os.PathLike[str]) -> str:
    """Without links, and spelled as its folders list it. macOS takes any case, and both forms of Hangul."""
    root, *names = Path(os.path.realpath(path)).parts
    found = Path(root)
    for name in names:
        found /= _listed_name(found, name)
    return str(found)


def _listed_name(folder: Path, name: str) -> str:
    others = {name.swapcase(), unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)} - {name}
    if any(os.path.lexists(folder / other) for other in others):
        with suppress(OSError):
            listed = os.listdir(folder)  # noqa: PTH208 - Only the names are needed.
            return name if name in listed else next((one for one in listed if _folded(one) == _folded(name)), name)
    return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class _BasicInfo(ctypes.Structure):
        _fields_ = (
            *((name, ctypes.c_int64) for name in ("created", "accessed", "written", "changed")),
            ("attributes", wintypes.DWORD),
        )

    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _BASIC_INFO = 0x80, 7, 3, 0
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = ctypes.c_ssize_t

    def change_time(path: str, status: os.stat_result) -> int:
        """It moves whenever the file does, and no program sets it back. Here `st_ctime` is the time of creation."""
        opened = _kernel.CreateFileW(path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
        if opened == -1:
            return status.st_ctime_ns
        handle, info = wintypes.HANDLE(opened), _BasicInfo()
        _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, ctypes.byref(info), ctypes.sizeof(info))
        _kernel.CloseHandle(handle)
        return info.changed or status.st_ctime_ns

else:

    def change_time(path: str, status: os.stat_result) -> int:
        """It moves whenever the file does, and no program sets it back."""
        return status.st_ctime_ns
