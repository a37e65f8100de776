"""Reading the files that users name."""

import os
import stat
from collections.abc import Hashable

from ..errors import ShapewrightError


def require_file(path: str, max_bytes: int) -> None:
    """Refuse what is not a readable file of 1 to `max_bytes` bytes."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ShapewrightError(f"Cannot read {path}: it is not a file.")
        if status.st_size == 0:
            raise ShapewrightError(f"Cannot read {path}: the file is empty.")
        if status.st_size > max_bytes:
            raise ShapewrightError(f"Cannot read {path}: the limit is {max_bytes / 1e6:,.0f} MB.")
        open(path, "rb").close()
    except OSError as error:
        raise ShapewrightError(f"Cannot read {path}: {error.strerror}.") from None


def file_stamp(path: str) -> Hashable:
    """It changes when the file does."""
    found = os.stat(path) if os.path.isfile(path) else None
    return found and (found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino)


def read_bytes(path: str, max_bytes: int) -> bytes:
    require_file(path, max_bytes)
    with open(path, "rb") as file:
        return file.read()


def read_text(path: str, max_bytes: int) -> str:
    try:
        return read_bytes(path, max_bytes).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ShapewrightError(f"Cannot read {path}: save it as UTF-8 text.") from None
