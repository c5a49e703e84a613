"""The pytest plugin, in a pytest of its own."""

import subprocess
import sys

import sandlot

TESTS = """
import os, pathlib, pytest
from slack_sdk import WebClient
from sandlot import assert_posted

def slack(sandbox):
    return WebClient(sandbox.env["SLACK_BOT_TOKEN"], sandbox.env["SLACK_API_URL"])

@pytest.mark.parametrize("round", range(6))
def test_fresh(sandbox, round, worker_id):
    slack(sandbox).chat_postMessage(channel="#general", text=f"round {round}")
    assert len(sandbox.calls()) == 1
    assert_posted(sandbox.store, "#general", count=1)
    assert len(sandbox.server.request("GET", "/worlds")["worlds"]) <= 3
    pathlib.Path(f"server-{worker_id}-{sandbox.server.pid}").touch()

@pytest.mark.sandlot("shop/world.yaml", seed=7)
def test_marked(sandbox_env):
    assert os.environ["BILLING_URL"] == sandbox_env.services["billing"]["url"]

def test_credentials(sandbox_env):
    key = pathlib.Path(os.environ["GOOGLE_APPLICATION_CREDENTIALS"])
    assert sandbox_env.services["google"]["url"] in key.read_text()

def test_fails(sandbox):
    slack(sandbox).chat_postMessage(channel="#general", text="wrong \\x9b place")
    assert_posted(sandbox.store, "#incidents")
"""


def test_worlds_servers_and_journals_under_xdist(tmp_path):
    sandlot.new("invoices", tmp_path / "shop")
    (tmp_path / "test_bot.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "sandlot.pytest_plugin", "-n", "2", "--strict-markers"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120).stdout
    assert "1 failed, 8 passed" in out, out
    assert out.count("Sandlot journal") == 1
    assert "1 agent slack.chat.postMessage" in out
    assert "wrong \\x9b place" in out.partition("Sandlot journal")[2]
    workers, servers = zip(*(path.name.split("-")[1:] for path in tmp_path.glob("server-*")), strict=True)
    assert sorted(workers) == ["gw0", "gw1"]
    assert len(set(servers)) == 2


UNSUPPORTED = """
import pytest, urllib.request

@pytest.fixture(autouse=True)
def agent(sandbox):
    url = sandbox.env["SLACK_API_URL"] + "admin.conversations.delete"
    urllib.request.urlopen(url, f"token={sandbox.token()}".encode()).close()

def test_reads_nothing(sandbox):
    pass

def test_reads_the_diff(sandbox):
    assert not sandbox.diff()["deleted"]

def test_allows_it(sandbox):
    sandbox.allow_unsupported("slack.admin.*")

def test_skips(sandbox):
    pytest.skip()
"""


def test_a_call_that_sandlot_lacks_fails_a_test_once_whatever_it_reads(tmp_path):
    (tmp_path / "test_bot.py").write_text(UNSUPPORTED)
    command = [sys.executable, "-m", "pytest", "-p", "sandlot.pytest_plugin"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120).stdout
    assert " 2 failed, 1 passed, 1 skipped in " in out, out
    assert "FAILED test_bot.py::test_reads_nothing" in out
    assert out.count("1 agent slack.admin.conversations.delete") == 2
