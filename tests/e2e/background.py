"""What goes on beside a test: its own servers, and what it waits for."""

import contextlib
import threading
import time


def until(probe):
    """The first true result of `probe`."""
    deadline = time.monotonic() + 60
    while not (result := probe()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.01)
    return result


def rising_limits():
    """Seconds, for a test that must do something within a time limit and then wait that out. It leaves the loop once
    it was quick enough, which on a busy machine may take a longer limit."""
    yield from (1, 4, 16)
    raise AssertionError("it did not come about within any limit")


@contextlib.contextmanager
def serving(server):
    """Runs one of `socketserver`'s servers on a thread, and closes it afterwards."""
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
