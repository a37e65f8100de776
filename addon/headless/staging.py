"""Write files so that they all appear, whole, or none does and what was there stays."""

import contextlib
import glob
import os
import platform
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from types import TracebackType
from typing import Self

from ...core.errors import ShapewrightError

# A room's name goes on with the id of its process, which means something on this machine alone.
ROOM = f".shapewright-{zlib.crc32(platform.node().encode()):08x}-"


@contextlib.contextmanager
def writing(target: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ShapewrightError(f"Cannot write {target}: {error.strerror or error}.") from None


def clear_abandoned(folder: str) -> None:
    """Remove what killed runs on this machine left half-written."""
    for path in glob.glob(os.path.join(glob.escape(folder), f"{ROOM}[0-9]*-*")):
        if not _is_running(int(os.path.basename(path).removeprefix(ROOM).partition("-")[0])):
            shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)


def _is_running(process: int) -> bool:
    if os.name == "nt":  # where any signal would end the process
        return True
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


class Staging:
    """Each file is written in a hidden folder beside its place, and moved there at the end."""

    def __init__(self) -> None:
        self._rooms: dict[str, str] = {}
        self._made: list[str] = []
        self.placed: list[str] = []

    def __enter__(self) -> Self:
        return self

    def path_for(self, target: str) -> str:
        """Where to write `target`. Raises at once if it could not be put in place."""
        folder, name = os.path.split(os.path.realpath(target))
        with writing(target):
            if os.path.lexists(target) and not os.path.isfile(target):
                raise OSError("it is not a file")
            if os.path.exists(target) and not os.access(target, os.W_OK):
                raise OSError("it is read-only")
            if folder not in self._rooms:
                self._make_folder(folder)
                self._rooms[folder] = tempfile.mkdtemp(prefix=f"{ROOM}{os.getpid()}-", dir=folder)
            path = os.path.join(self._rooms[folder], name)
            open(path, "w").close()  # the name itself may be too long, or not allowed
            os.remove(path)
        return path

    def _make_folder(self, folder: str) -> None:
        if not os.path.exists(folder):
            self._make_folder(os.path.dirname(folder))
            os.makedirs(folder, exist_ok=True)  # another job may be making it too
            self._made.append(folder)

    def __exit__(
        self, failure: type | None, _error: BaseException | None, _trace: TracebackType | None
    ) -> None:
        try:
            if failure is None:
                self._put_in_place()
        finally:
            for room in self._rooms.values():
                shutil.rmtree(room)
            for folder in reversed(self._made):
                with contextlib.suppress(OSError):  # it is not empty
                    os.rmdir(folder)

    def _put_in_place(self) -> None:
        for folder, room in self._rooms.items():
            # An exporter may have added files of its own: materials, buffers, textures.
            for parent, _, names in os.walk(room):
                destination = os.path.normpath(os.path.join(folder, os.path.relpath(parent, room)))
                for name in names:
                    with writing(os.path.join(destination, name)):
                        self._make_folder(destination)
                        os.replace(os.path.join(parent, name), os.path.join(destination, name))
                    self.placed.append(os.path.join(destination, name))
