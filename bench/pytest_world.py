"""Prints the median milliseconds of set-up and teardown for a test that takes the `sandbox` fixture."""

import collections
import contextlib
import statistics
import sys
import tempfile
from pathlib import Path

import pytest

TESTS = """
import pytest

@pytest.mark.parametrize("round", range(300))
def test_world(sandbox, round):
    assert sandbox.calls() == []
    sandbox.inject("priya", "slack.chat.postMessage", channel="#incidents", text="Checkout is down")
"""


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = collections.defaultdict(float)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when != "call":
            self.seconds[report.nodeid] += report.duration


def main() -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "sdk" / "python"))
    stopwatch = Stopwatch()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        Path(folder, "test_worlds.py").write_text(TESTS)
        status = pytest.main([folder, "-qx", "--rootdir", folder, "-p", "sandlot.pytest_plugin"], [stopwatch])
    if status != 0:
        sys.exit(status)
    print(1000 * statistics.median(stopwatch.seconds.values()))


if __name__ == "__main__":
    main()
