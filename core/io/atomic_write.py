"""Write files so that they all appear, whole, or none does and what was there stays."""

import contextlib
import glob
import os
import platform
import shutil
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Self

from ..errors import ShapewrightError
from .completeness import require_complete

# A temporary folder's name goes on with the id of its process, which means something on this
# machine alone.
PREFIX = f".shapewright-{zlib.crc32(platform.node().encode()):08x}-"
LOCK = ".lock"  # held open, which on Windows shows that the folder is in use


@contextlib.contextmanager
def writing(target: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ShapewrightError(f"Cannot write {target}: {error.strerror or error}.") from None


def clear_abandoned(folder: str) -> None:
    """Remove what killed runs on this machine left half-written."""
    for path in glob.glob(os.path.join(glob.escape(folder), f"{PREFIX}[0-9]*-*")):
        with contextlib.suppress(OSError):  # another run has got there first
            if not _is_in_use(path):
                shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)


def _is_in_use(path: str) -> bool:
    try:
        if os.name == "nt":  # where any signal would end the process
            os.remove(os.path.join(path, LOCK))
            return False
        os.kill(int(os.path.basename(path).removeprefix(PREFIX).partition("-")[0]), 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


def identity(path: str) -> tuple[int, int] | None:
    """The same for every name that one file has."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


class AtomicWrite:
    """Each file is written in a hidden folder beside its place, and moved there at the end.

    None may replace one of the `inputs`.
    """

    def __init__(self, inputs: Iterable[str] = ()) -> None:
        self._inputs = set(map(identity, inputs)) - {None}
        self._cleanup = contextlib.ExitStack()
        self._temporary: dict[str, str] = {}  # by the folder that it lies in
        self._made: list[str] = []
        self.placed: list[str] = []

    def __enter__(self) -> Self:
        return self

    def path_for(self, target: str) -> str:
        """Where to write `target`. Raises at once if it could not be put in place."""
        with writing(target):
            if any(character < " " for character in target):
                raise ShapewrightError(
                    f"Cannot write {target!r}: its name has a control character."
                )
            self._require_replaceable(target)
            folder, name = os.path.split(os.path.realpath(target))
            path = os.path.join(self._temporary_in(folder), name)
            # The file system alone knows which names are allowed, and which are one and the same.
            try:
                open(path, "x").close()
            except FileExistsError:
                raise OSError("it would be written twice. Give each its own name") from None
        return path

    def _require_replaceable(self, target: str) -> None:
        if os.path.lexists(target) and not os.path.isfile(target):
            raise OSError("it is not a file")
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        if identity(target) in self._inputs:
            raise OSError("it is a source that is being read")

    def _temporary_in(self, folder: str) -> str:
        self._make_folder(folder)
        folder = os.path.realpath(folder)  # now in the letter case that it has on the disk
        if folder not in self._temporary:
            # Files from mkdtemp's folders would keep its owner-only permissions on Windows.
            made = os.path.join(folder, f"{PREFIX}{os.getpid()}-{os.urandom(4).hex()}")
            os.mkdir(made)
            self._cleanup.callback(shutil.rmtree, made)
            self._cleanup.callback(os.close, os.open(os.path.join(made, LOCK), os.O_CREAT))
            self._temporary[folder] = made
        return self._temporary[folder]

    def _make_folder(self, folder: str) -> None:
        if not os.path.exists(folder):
            if os.path.dirname(folder) == folder:
                raise OSError(f"there is no drive {folder}")
            self._make_folder(os.path.dirname(folder))
            os.makedirs(folder, exist_ok=True)  # another job may be making it too
            self._made.append(folder)

    def __exit__(self, failure: type | None, *_: object) -> None:
        try:
            if failure is None:
                self._put_in_place()
        finally:
            self._cleanup.close()
            for folder in reversed(self._made):
                with contextlib.suppress(OSError):  # it is not empty
                    os.rmdir(folder)

    def _written(self) -> Iterator[tuple[str, str]]:
        """An exporter may add files of its own. An empty one only held a name."""
        for folder, temporary in self._temporary.items():
            for parent, _, names in os.walk(temporary):
                for path in (os.path.join(parent, name) for name in sorted(names)):
                    if os.path.getsize(path):
                        yield path, os.path.join(folder, os.path.relpath(path, temporary))

    def _put_in_place(self) -> None:
        moves = list(self._written())
        for path, target in moves:
            with writing(target):
                self._require_replaceable(target)
                require_complete(path)
        with contextlib.ExitStack() as rollback:
            for path, target in moves:
                with writing(target):
                    self._make_folder(os.path.dirname(target))
                    backup = _backup(target, path) if (path, target) != moves[-1] else None
                    os.replace(path, target)
                undo = partial(os.replace, backup) if backup else os.remove
                rollback.callback(undo, target)
            rollback.pop_all()
        self.placed = [target for _, target in moves]


def _backup(target: str, beside: str) -> str | None:
    """The file stays in place meanwhile, so that a kill cannot lose it."""
    if not os.path.exists(target):
        return None
    backup = os.path.join(os.path.dirname(beside), f".{os.urandom(4).hex()}")
    try:
        os.link(target, backup)
    except OSError:  # FAT and some network drives have no links
        shutil.copy2(target, backup)
    return backup
