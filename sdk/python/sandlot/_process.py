"""A `sandlot serve` of this process's own."""

import contextlib
import json
import os
import secrets
import subprocess
import tempfile
import weakref

from . import _binary
from ._control import PATIENCE, Control, is_readable
from .errors import SandboxError


def _stop(process: "subprocess.Popen[bytes]", owned: contextlib.ExitStack) -> None:
    with owned, process:
        process.terminate()
        try:
            process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()


class ServerProcess(Control):
    """The server ends when its standard input does. Only this process holds that pipe, so it cannot outlive it."""

    def __init__(self, data: str | None) -> None:
        with contextlib.ExitStack() as owned:
            data = data or owned.enter_context(tempfile.TemporaryDirectory(prefix="sandlot-python-"))
            errors = owned.enter_context(tempfile.TemporaryFile())
            inherited = {name: value for name, value in os.environ.items() if not name.startswith("SANDLOT_")}
            try:
                self._process = subprocess.Popen(
                    [_binary.find(), "serve", "--json", "--port", "0", "--data", data, "--until-stdin-closes"],
                    env={**inherited, "SANDLOT_ENV_FILE": os.devnull, "SANDLOT_TOKEN_SECRET": secrets.token_hex(32)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    # Ctrl-C is for the tests, whose clean-up still needs the server.
                    start_new_session=True,
                )
            except OSError as error:
                raise SandboxError(f"cannot run sandlot: {error}", None, "no_binary") from error
            self.stop = weakref.finalize(self, _stop, self._process, owned.pop_all())
        super().__init__("", "")
        try:
            contact = json.loads(self._first_line())
            self.url = contact["url"]
            self.token = contact["token"]
        except (ValueError, LookupError, TypeError):
            cause = os.pread(errors.fileno(), 4096, 0).decode(errors="replace").strip()
            self.stop()
            raise SandboxError(f"the server did not start: {cause or 'it said nothing'}", None, "no_server") from None

    @property
    def pid(self) -> int:
        return self._process.pid

    def _first_line(self) -> bytes:
        assert self._process.stdout is not None
        return self._process.stdout.readline() if is_readable(self._process.stdout.fileno(), PATIENCE) else b""

    def let_go(self) -> None:
        """A forked child may use the server, but must neither keep it alive nor stop it."""
        super().let_go()
        self.stop.detach()
        if self._process.stdin is not None:
            self._process.stdin.close()

    def close(self) -> None:
        super().close()
        self.stop()
