"""Isolation, a run's folder, its verdicts, and what happens when a command or Sandlot itself is stopped."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from background import until

RC = [{"file": "home/.rc"}]
INSTALL = "echo 1 > ~/.rc"


def sleepers(seconds):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] * (path.read_bytes() == f"sleep\0{seconds}\0".encode())
        except OSError:
            continue
    return found


@pytest.fixture
def seconds():
    """A time to sleep that tells this test's processes from all others."""
    return f"600.{os.getpid()}{time.monotonic_ns()}"


def test_commands_see_neither_the_real_home_nor_the_specs_and_cannot_change_the_source(shop):
    secret = shop.write("real-home/secret", "x")
    source = shop.write("repo/main.c", "original")
    shop.write("specs/_shared.yaml", {"prepare": "echo built > main.c"})
    walls = [
        f"test ! -e {secret}",
        f"test ! -e {shop.folder}/specs",
        f"test ! -e {source}",
        'test -z "$MY_SETTING"',
        "test $(grep -c : /proc/net/dev) = 1",
        "grep -q built /sandlot/tool/main.c",
        "! touch /sandlot/tool/main.c",
        "test ! -w /usr",
        'test "$PWD $HOME $XDG_CONFIG_HOME" = "/sandlot/cwd /sandlot/home /sandlot/xdg/config"',
    ]
    shop.spec(" && ".join([*walls, INSTALL]), RC)
    result = shop.run("--repo", "repo", MY_SETTING="on")
    assert (result.code, result.report["isolated"]) == (0, True), result.out
    assert source.read_text() == "original"


def test_damage_never_follows_a_link_that_the_installer_made(shop):
    outside = shop.write("outside/rc", "untouched")
    shop.spec(
        f"rm -rf ~/.tool; ln -s {outside.parent} ~/.tool; ln -sf {outside} ~/.rc", [*RC, {"file": "home/.tool/rc"}]
    )
    assert "install: missing_effect home/.tool/rc" in shop.run().checks_with("fail")
    assert [path.read_text() for path in outside.parent.iterdir()] == ["untouched"]


def test_without_a_backend_nothing_runs(shop):
    shop.spec(f"echo > {shop.folder}/ran", RC)
    result = shop.run("--fail-on", "never", PATH=str(shop.home))
    assert (result.code, result.report["status"], result.report["isolated"]) == (3, "incomplete", False)
    assert "install the package bubblewrap" in result.out
    assert not (shop.folder / "ran").exists()


@pytest.mark.parametrize(
    ("shared", "install", "effects", "problem"),
    [
        ({"prepare": "echo no compiler; false"}, INSTALL, RC, "no compiler"),
        ({}, "no-such-tool", RC, "status 127"),
        ({}, INSTALL, [{"file": "home/.rc", "payload": "rc"}], "the prepared tool has no file rc"),
    ],
)
def test_what_cannot_be_tested_is_incomplete_whatever_is_waived(shop, shared, install, effects, problem):
    shop.write("specs/_shared.yaml", shared)
    shop.spec(install, effects)
    result = shop.run("--fail-on", "never")
    assert (result.code, problem in result.out) == (3, True), result.out
    assert "no --repo" in result.err


def test_a_command_that_fails_without_the_source_points_to_repo(shop):
    shop.spec("sh /sandlot/tool/install.sh", RC)
    shop.write("repo/install.sh", "false")
    assert "no --repo" in shop.run().err
    record = "lifecycle record specs --target tool --scope user -- sh /sandlot/tool/install.sh"
    assert "no --repo" in shop.sandlot(*record.split()).err
    assert "no --repo" not in shop.run("--repo", "repo").err
    shop.spec("true", RC)
    result = shop.run()
    assert (result.code, "no --repo" in result.err) == (1, False)


@pytest.mark.parametrize(
    ("defect", "check", "words"),
    [("hang", "install: command_hung", "timed out after 2s"), ("killed", "install: command_failed", "signal 9")],
)
def test_a_hanging_or_killed_command_leaves_a_report_and_no_process(shop, seconds, defect, check, words):
    shop.copy_notes()
    shared = shop.folder / "specs/_shared.yaml"
    shared.write_text(shared.read_text().replace("1m", "2s" if defect == "hang" else "1m"))
    result = shop.run("--repo", "tool", "--target", "beta", "--output", "out", NOTES_DEFECT=defect, NOTES_SLEEP=seconds)
    assert (result.code, result.checks_with("fail"), len(result.checks_with("skip"))) == (1, [check], 4)
    assert words in (shop.folder / "out/report.md").read_text()
    assert words in (shop.folder / "out/logs/2-beta-project.log").read_text()
    assert sleepers(seconds) == []


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 143), (signal.SIGKILL, 3)])
def test_a_run_that_is_stopped_still_fails_and_leaves_no_process(shop, seconds, number, code):
    shop.spec(INSTALL, RC, name="a")
    shop.spec(f"setsid sleep {seconds} & wait", RC, name="b")
    (shop.folder / "tmp").mkdir()
    words = ["lifecycle", "specs", "--fail-on", "never", "--output", "out"]
    process = shop.start(*words, env={"TMPDIR": str(shop.folder / "tmp")}, stdout=subprocess.PIPE)
    until(lambda: sleepers(seconds))
    process.send_signal(number)
    shop.finish(process)
    until(lambda: not sleepers(seconds))
    assert shop.sandlot("report", "out", "--fail-on", "never").code == code
    assert json.loads((shop.folder / "out/results/1-a-user.json").read_text())["status"] == "pass"


def test_the_folder_has_everything_and_report_classifies_it(shop):
    shop.spec(f"{INSTALL}; echo hello; mkdir -p ~/empty; ln -sf /etc ~/link", RC, "rm ~/.rc")
    assert shop.run("--output", "out", "--fail-on", "never").code == 0
    out = shop.folder / "out"
    assert "### By cause" in (out / "report.md").read_text()
    assert "leftover_file home/link" in (out / "junit.xml").read_text()
    assert "-- stdout\nhello\n" in (out / "logs/1-tool-user.log").read_text()
    snapshots = json.loads((out / "snapshots/1-tool-user.json").read_text())["snapshots"]
    entries = {entry.pop("path"): entry for entry in snapshots[-1]["entries"]}
    assert entries["home/link"] == {"kind": "link", "mode": "777", "target": "/etc"}
    assert entries["home/empty"] == {"kind": "folder", "mode": "755"}
    assert "home/link/passwd" not in entries
    assert [shop.sandlot("report", "out", "--fail-on", what).code for what in ("never", "failure")] == [0, 1]
    assert "is a lifecycle run" in shop.sandlot("eval", "calls", "--run", "out").err

    for damaged in ("results/1-tool-user.json", "manifest.json"):
        shutil.copytree(out, shop.folder / "copy", dirs_exist_ok=True)
        (shop.folder / "copy" / damaged).write_text("{}")
        result = shop.sandlot("report", "copy", "--fail-on", "never")
        assert (result.code, f"INCOMPLETE {damaged}" in result.out) == (3, True)


def test_a_known_issue_covers_only_itself_and_must_go_once_it_is_fixed(shop):
    issue = [{"phases": "uninstall", "cause": "leftover_file", "path": "home/.rc", "reason": "bug 7"}]
    shop.spec(INSTALL, RC, "true", known_issue=issue)
    known = shop.run()
    assert (known.code, known.statuses["tool/user"]) == (0, "known_issue")
    shop.spec(INSTALL, RC, "rm ~/users-own.txt", known_issue=issue)
    assert shop.run().checks_with("fail") == ["uninstall: clobbered_user_content home/users-own.txt"]
    shop.spec(INSTALL, RC, "rm ~/.rc", known_issue=issue)
    assert shop.run().checks_with("fail") == ["uninstall: no leftover_file home/.rc"]


def test_the_gate_lets_an_old_finding_pass_and_stops_a_new_one(shop):
    shop.spec(INSTALL, RC, "true")
    assert shop.run(SANDLOT_BRANCH="main").code == 1
    gate = ("--baseline", "main", "--fail-on", "regression")
    assert shop.run(*gate, SANDLOT_BRANCH="work").code == 0
    shop.spec(INSTALL, RC, "touch ~/more")
    worse = shop.run(*gate, SANDLOT_BRANCH="work")
    assert (worse.code, worse.report["scenarios"][0]["baseline"]) == (1, "regressed")
    shop.write("specs/_shared.yaml", {"ignore": "home/more"})
    assert "tool/user: its ignore changed" in shop.run(*gate, SANDLOT_BRANCH="work").out


def test_a_file_of_the_users_at_an_owned_path_needs_a_backup(shop):
    shop.spec(INSTALL, RC, user_files={"home/.rc": "mine"})
    assert "install: clobbered_user_content home/.rc" in shop.run().checks_with("fail")


def test_a_key_that_is_written_twice_is_a_duplicate(shop):
    install = """sed -i '1s/{$/{"tool": 1,/; 1s/{"tool": 1,/&"tool": 1,/' ~/s.json"""
    shop.spec(install, [{"json": "home/s.json", "at": "/tool"}])
    assert "install: duplicated_json_entry home/s.json" in shop.run().checks_with("fail")


DOCKER = """
#!/usr/bin/env python3
# Stands in for docker: it notes its words, and has bubblewrap do what `run` asks.
import json, os, sys
with open(os.environ["DOCKER_LOG"], "a") as log:
    print(json.dumps(sys.argv[1:]), file=log)
if sys.argv[1] == "run":
    words = ["bwrap", "--unshare-all", "--clearenv", "--dev", "/dev"]
    for folder in filter(os.path.exists, ["/usr", "/bin", "/lib", "/lib64"]):
        words += ["--ro-bind", folder, folder]
    for flag, _, value in (word.partition("=") for word in sys.argv[2:-3]):
        if flag == "--volume":
            words += ["--ro-bind" if value.endswith(":ro") else "--bind", *value.split(":")[:2]]
        words += {"--env": ["--setenv", *value.split("=", 1)], "--workdir": ["--chdir", value]}.get(flag, [])
    os.execvp("bwrap", [*words, "/bin/sh", *sys.argv[-2:]])
"""


def test_the_docker_backend_asks_for_the_same_plan_and_removes_a_container_that_hangs(shop):
    shop.write("bin/docker", DOCKER).chmod(0o755)
    log = shop.folder / "docker.log"
    env = {"PATH": f"{shop.folder}/bin:{shop.env['PATH']}", "DOCKER_LOG": str(log)}
    shop.write("specs/_shared.yaml", {"image": "example:1"})
    shop.spec(INSTALL, RC, "true")
    assert shop.run("--backend", "docker", **env).checks_with("fail") == ["uninstall: leftover_file home/.rc"]
    assert {"--network=none", "--read-only", "example:1"} <= set(json.loads(log.read_text().splitlines()[-1]))

    shop.write("specs/_shared.yaml", {"image": "example:1", "timeout": "100ms"})
    shop.spec("sleep 60", RC)
    assert shop.run("--backend", "docker", **env).checks_with("fail") == ["install: command_hung"]
    assert json.loads(log.read_text().splitlines()[-1])[:2] == ["rm", "--force"]
    assert shop.run("--backend", "docker", PATH=str(shop.home)).code == 3
