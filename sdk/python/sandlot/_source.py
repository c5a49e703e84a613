"""A Python file's source, however an editor saved it."""

import codecs
import contextlib
import linecache
import re
from pathlib import Path

_CODING = re.compile(r"\A((?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)[-\w.]+")


def read_source(file: Path) -> bytes:
    """As `compile` takes it. Python itself reads no UTF-16, which Windows PowerShell writes."""
    source = file.read_bytes()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # What is not UTF-16 after all is left for the compiler to refuse.
        with contextlib.suppress(UnicodeDecodeError):
            text = source.decode("utf-16")
            linecache.cache[str(file)] = (len(text), None, text.splitlines(keepends=True), str(file))
            # A declared coding is left over from before the file was saved so.
            return _CODING.sub(r"\1utf-8", text).encode()
    return source


def flaw_of_encoding(file: Path) -> tuple[str, int] | None:
    """Why a file that does not compile is not UTF-8, and the line; None if that is not the cause."""
    try:
        source = read_source(file)
        if b"\0" in source:
            return "it holds a zero byte, as UTF-16 without a byte order mark does", 1
        source.decode()
    except UnicodeDecodeError as error:
        if not _CODING.match(source.decode("latin-1")):
            return "it is not UTF-8, and may be Windows-1252", len(source[: error.start + 1].splitlines())
    except (OSError, MemoryError):
        pass
    return None
