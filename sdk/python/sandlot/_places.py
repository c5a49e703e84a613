"""Telling the user's code from Python's, the libraries' and this package's."""

import os
import traceback

PACKAGE = os.path.dirname(os.path.abspath(__file__)) + os.sep
_STANDARD = os.path.dirname(os.__file__) + os.sep


def is_users(file: str) -> bool:
    is_installed = "site-packages" in file or "dist-packages" in file
    return os.path.isabs(file) and not is_installed and not file.startswith((PACKAGE, _STANDARD))


def raised_at(error: BaseException) -> tuple[str, int]:
    """The innermost line of the user's on the way to an exception; ("", 0) if there is none."""
    if isinstance(error, SyntaxError) and error.filename and is_users(error.filename):
        return error.filename, error.lineno or 0
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if is_users(place[0])), ("", 0))
