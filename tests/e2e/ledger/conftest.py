"""Ledgers on one server, through the Python package."""

import contextlib
import os
import subprocess

import pytest
import sandlot
from ledger_api import Ledger, world_of


@pytest.fixture(scope="module")
def host(sandlot_bin, clean_environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SANDLOT_BIN", str(sandlot_bin))
        with sandlot.Server() as server:
            yield server


@pytest.fixture
def open_ledger(host):
    """`open_ledger(STARTER_OR_WORLD)`, or with the arguments of `world_of`."""
    with contextlib.ExitStack() as stack:

        def make(world=None, **parts):
            sandbox = stack.enter_context(host.world(world or world_of(**parts)))
            return stack.enter_context(contextlib.closing(Ledger(sandbox)))

        yield make


@pytest.fixture
def command(host, sandlot_bin, tmp_path):
    """Runs the binary in `tmp_path`, against that server."""

    def run(*words):
        env = os.environ | {"SANDLOT_URL": host.url, "SANDLOT_TOKEN": host.token}
        return subprocess.run([sandlot_bin, *words], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)

    return run
