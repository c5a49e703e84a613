"""A Python file's source, however an editor saved it."""

import codecs
import contextlib
import linecache
from pathlib import Path


def read_source(file: Path) -> bytes:
    """As `compile` takes it. Python itself reads no UTF-16, which Windows PowerShell writes."""
    source = file.read_bytes()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # What is not UTF-16 after all is left for the compiler to refuse.
        with contextlib.suppress(UnicodeDecodeError):
            text = source.decode("utf-16")
            linecache.cache[str(file)] = (len(text), None, text.splitlines(keepends=True), str(file))
            return text.encode()
    return source
