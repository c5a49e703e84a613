"""The Python package, pointed at the built binary."""

import os

import pytest
import sandlot
from places import PROJECT


@pytest.fixture(scope="module", autouse=True)
def package_environment(sandlot_bin, clean_environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SANDLOT_BIN", str(sandlot_bin))
        patch.setenv("PYTHONPATH", str(PROJECT / "sdk" / "python"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module")
def originals(package_environment):
    with sandlot.Server() as server:
        yield {name: server.world(name) for name in ("acme", "invoices")}


@pytest.fixture
def acme(originals):
    with originals["acme"].fork() as fork:
        yield fork


@pytest.fixture
def invoices(originals):
    with originals["invoices"].fork() as fork:
        yield fork
