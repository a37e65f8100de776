"""The errors that users see."""

import difflib
from collections.abc import Iterable


class ShapewrightError(Exception):
    """Something that the user can put right. The message names the cause."""


class HandWorkError(ShapewrightError):
    """A rebuild that did not run, because it would have destroyed hand work."""


def unknown(what: str, name: object, known: Iterable[str]) -> ShapewrightError:
    """The error for a name that is not among the known ones, with the nearest as a hint."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return ShapewrightError(f"Unknown {what} {name!r}. {hint}")
