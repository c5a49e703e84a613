"""`sandlot world`."""

import json
import os
import signal
import subprocess

import pytest

SAY = '{as: priya, call: slack.chat.postMessage, args: {channel: "#general", text: %s}}'


@pytest.fixture
def run(sandlot_bin, server, tmp_path):
    """Runs `sandlot world …` in an empty folder, by default against the shared server, and checks its exit status."""

    def run_command(*arguments, status=0, env=None):
        settings = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token} if env is None else env
        result = subprocess.run(
            [sandlot_bin, "world", *arguments],
            cwd=tmp_path,
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=30,
            check=False,
        )
        assert result.returncode == status, result.stderr
        return (result.stderr if status else result.stdout).removesuffix("\n")

    return run_command


def test_new_list_and_rm(run, server):
    world = server.world(run("new", "--seed", "9"))
    assert world.id in run("list")
    assert {each["id"]: each["seed"] for each in json.loads(run("list", "--json"))["worlds"]}[world.id] == 9
    assert run("rm", world.id) == ""
    assert world.id not in run("list")
    assert "there is no world" in run("rm", world.id, status=2)


def test_new_uploads_a_file_with_all_that_it_extends(run, server, tmp_path):
    (tmp_path / "base.yaml").write_text("extends: acme\npeople:\n  zoe: {email: zoe@acme.test}\n")
    (tmp_path / "top.yaml").write_text(f"extends: base.yaml\nsetup:\n  - {SAY % 'set-up'}\n")
    info = json.loads(run("new", "top.yaml", "--name", "from-file", "--json"))
    world = server.world("from-file")
    assert info == world.info
    assert world.slack("users.lookupByEmail", email="zoe@acme.test")["ok"]
    assert world.eval("state.slack.messages.filter(m, m.text == 'set-up').size()") == 1
    assert "already" in run("new", "--name", "from-file", status=2)
    run("rm", "from-file")


def test_new_points_into_an_invalid_file(run, tmp_path):
    (tmp_path / "bad.yaml").write_text(f"extends: acme\nsetup:\n  - {(SAY % 'x').replace('priya', 'prya')}\n")
    errors = run("new", "bad.yaml", status=2)
    assert "bad.yaml:3:10" in errors
    assert 'did you mean "priya"?' in errors


def test_env_is_for_a_shell(run, world):
    script = run("env", world.id) + "\nenv -0"
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert {f"{name}={value}" for name, value in world.env.items()} <= set(printed.split("\0"))
    assert json.loads(run("env", world.id, "--json")) == world.env


def test_token(run, world):
    assert "choose one with --service" in run("token", world.id, status=2)
    assert run("token", world.id, "--service", "slack") == world.token()
    narrow = run("token", world.id, "--service", "slack", "--as", "priya", "--scopes", "users:read, chat:write")
    assert narrow == world.token("priya", ["users:read", "chat:write"])
    assert "priya" in run("token", world.id, "--service", "slack", "--as", "prya", status=2)


def test_advance(run, world):
    assert run("advance", world.id, "7d") == "2026-01-12T09:00:00Z"
    assert run("advance", world.id, "2026-02-01") == "2026-02-01T00:00:00Z"
    assert "cannot go back" in run("advance", world.id, "2026-01-01", status=2)
    assert "neither" in run("advance", world.id, "soon", status=2)


def test_inject(run, world, tmp_path):
    assert json.loads(run("inject", world.id, SAY % "inline"))["message"]["text"] == "inline"
    (tmp_path / "fault.yaml").write_text("fault:\n  op: slack.auth.test\n  fail: server_error\n")
    run("inject", world.id, "fault.yaml")
    assert world.request("auth.test").status == 500
    assert run("inject", world.id, "advance: 1h") == "2026-01-05T10:00:00Z"

    (tmp_path / "fault.yaml").write_text("fault:\n  op: slack.auth.test\n  fail: dorp\n")
    assert "fault.yaml:3:9" in run("inject", world.id, "fault.yaml", status=2)
    assert "channel_not_found" in run("inject", world.id, (SAY % "x").replace("general", "nowhere"), status=2)
    assert "STEP:1:2" in run("inject", world.id, "{advnce: 1h}", status=2)
    assert "missing.yaml" in run("inject", world.id, "missing.yaml", status=2)


def test_snapshot_fork_diff_and_reset(run, server, world):
    start = world.digest()
    posted = world.slack("chat.postMessage", channel="#general", text="draft")
    snapshot, middle, seq = run("snapshot", world.id), world.digest(), len(world.calls())
    world.slack("chat.update", channel=posted["channel"], ts=posted["ts"], text="final")

    assert run("diff", world.id).startswith("+ slack.messages ")
    assert '    text: "draft" -> "final"' in run("diff", world.id, "--from", snapshot).splitlines()
    assert json.loads(run("diff", world.id, "--json")) == world.get("/diff")
    assert server.world(run("fork", world.id)).digest() == world.digest()
    assert server.world(run("fork", world.id, "--snapshot", snapshot)).digest() == middle
    assert server.world(run("fork", world.id, "--at-call", str(seq))).digest() == middle
    run("reset", world.id, "--snapshot", snapshot)
    assert world.digest() == middle
    run("reset", world.id)
    assert world.digest() == start
    assert run("diff", world.id) == "No changes."


def test_report(run, world):
    world.slack("auth.test")
    assert "slack.auth.test" in run("report", world.id)
    assert json.loads(run("report", world.id, "activity", "--json")) == world.get("/reports/activity")
    assert "activity" in run("report", world.id, "other", status=2)


def test_a_worlds_text_cannot_drive_the_terminal(run, world):
    text = "a\x1b[2J\x9b\u202eb"
    world.slack("chat.postMessage", channel="#general", text=text)
    world.request("%1b%5b2J")
    printed = run("diff", world.id) + run("report", world.id) + run("inject", world.id, SAY % json.dumps(text))
    assert "[2J" in printed
    assert not set(printed) & set("\x1b\x9b\u202e")


def test_the_local_server_is_found_through_the_data_folder(run, start_server, tmp_path):
    assert "sandlot serve" in run("list", env={}, status=3)
    local = start_server(data=tmp_path / ".sandlot")
    assert local.world(run("new", env={})).slack("auth.test")["ok"]
    local.stop(signal.SIGKILL)
    assert "sandlot serve" in run("list", env={}, status=3)


def test_bad_settings(run, server, start_server):
    assert "SANDLOT_TOKEN" in run("list", env={"SANDLOT_URL": server.url}, status=2)
    assert "SANDLOT_TOKEN" in run("list", env={"SANDLOT_URL": server.url, "SANDLOT_TOKEN": "wrong"}, status=2)
    assert "SANDLOT_URL" in run("list", env={"SANDLOT_URL": "127.0.0.1", "SANDLOT_TOKEN": "x"}, status=2)
    gone = start_server()
    gone.stop()
    assert str(gone.port) in run("list", env={"SANDLOT_URL": gone.url, "SANDLOT_TOKEN": gone.token}, status=3)
