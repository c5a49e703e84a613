"""Where the binary and the reference material are."""

import os
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]

# Read before the environment is cleaned.
BINARY = Path(os.environ.get("SANDLOT_BIN") or PROJECT / "build" / "sandlot").resolve()
REFERENCE_DIR = os.environ.get("SANDLOT_REFERENCE_DIR")
