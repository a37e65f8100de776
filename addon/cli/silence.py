"""Drop the progress that Blender's exporters and renderer print, from C and from Python."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Literal


@contextmanager
def silenced(stream: Literal["stdout", "stderr"]) -> Iterator[None]:
    descriptor, redirect = (1, redirect_stdout) if stream == "stdout" else (2, redirect_stderr)
    getattr(sys, stream).flush()
    original = os.dup(descriptor)
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)
            # In a Windows console, Python's own stream cannot write to a redirected descriptor.
            with redirect(nowhere):
                yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)
