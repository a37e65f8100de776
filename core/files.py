"""Reading the files that users name."""

import os
import stat

from .errors import ShapewrightError


def require_file(path: str, most: int) -> None:
    """Refuse what is not a readable file of 1 to `most` bytes."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ShapewrightError(f"Cannot read {path}: it is not a file.")
        if status.st_size == 0:
            raise ShapewrightError(f"Cannot read {path}: the file is empty.")
        if status.st_size > most:
            raise ShapewrightError(f"Cannot read {path}: the limit is {most / 1e6:,.0f} MB.")
        open(path, "rb").close()
    except OSError as error:
        raise ShapewrightError(f"Cannot read {path}: {error.strerror}.") from None


def read_bytes(path: str, most: int) -> bytes:
    require_file(path, most)
    with open(path, "rb") as file:
        return file.read()


def read_text(path: str, most: int) -> str:
    try:
        return read_bytes(path, most).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ShapewrightError(f"Cannot read {path}: save it as UTF-8 text.") from None
