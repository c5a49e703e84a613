"""The `sandlot` command: the binary, told which Python to run scenarios with."""

import os
import sys

from . import _binary
from .errors import SandboxError


def main() -> None:
    os.environ.setdefault("SANDLOT_PYTHON", sys.executable)
    try:
        binary = _binary.find()
        os.execv(binary, [binary, *sys.argv[1:]])
    except (SandboxError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    main()
