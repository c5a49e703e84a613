"""A disk that is full, or cannot be written, loses no stored run and changes no verdict."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CHECK = "allow_idle: true\nchecks: [{name: idle, expect: calls.size() == 0}]\n"


class Disk:
    """8 MiB of memory, mounted where only the project's commands see it."""

    def __init__(self, project):
        self.mount_point = project.folder / "disk"
        self.mount_point.mkdir()
        script = 'mount -t tmpfs -o size=8m none "$0" && echo mounted && read -r _'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.holder = subprocess.Popen(["unshare", "-rm", "sh", "-c", script, self.mount_point], **pipes)
        if self.holder.stdout.readline() != b"mounted\n":
            pytest.skip(f"no mount namespace can be made: {self.holder.communicate()[1].decode()}")
        self.enter = ["nsenter", f"--target={self.holder.pid}", "--user", "--mount", "--preserve-credentials"]
        self.enter += ["env", "-C", str(project.folder)]
        self.folder = Path(f"/proc/{self.holder.pid}/root{self.mount_point}")

    def fill(self, leaving=0):
        facts = os.statvfs(self.folder)
        assert facts.f_blocks * facts.f_frsize == 8 << 20
        (self.folder / "filler").write_bytes(bytes(facts.f_bavail * facts.f_frsize - leaving))

    def remount(self, how):
        subprocess.run([*self.enter, "mount", "-o", f"remount,bind,{how}", self.mount_point], check=True)

    def mend(self):
        self.remount("rw")
        (self.folder / "filler").unlink(missing_ok=True)


@pytest.fixture
def disk(capped):
    made = Disk(capped)
    capped.launcher = [*made.enter, *capped.launcher]
    capped.env["SANDLOT_DATA"] = str(made.mount_point / "data")
    yield made
    made.holder.communicate()


def stored(project, run):
    result = project.sandlot("report", str(run), "--json", "report.json")
    assert result.report, result.err
    return result.report["scenarios"]


@pytest.mark.parametrize("room", [0, 8 << 10, 100 << 10, 1 << 20, "read-only"])
def test_earlier_runs_outlive_one_that_cannot_be_stored(capped, disk, room):
    capped.scenario(CHECK, agent="'true'")
    earlier = [capped.run().report for _ in range(5)]
    disk.remount("ro") if room == "read-only" else disk.fill(room)
    capped.scenario(CHECK, agent="head -c 2000000 /dev/urandom | base64; exit 1")
    result = capped.run()
    assert (result.code, result.verdict) == (1, "fail"), result.err
    assert "the run was not stored" in result.err
    assert ("Read-only" if room == "read-only" else "No space left") in result.err
    reading = capped.sandlot("report", "1")
    assert reading.code == 0 or ("Read-only" if room == "read-only" else "the disk is full") in reading.err
    disk.mend()
    for report in earlier:
        assert stored(capped, report["run"]) == report["scenarios"]
        assert json.loads((disk.folder / f"data/runs/{report['run']}/run.json").read_text())["status"] == "passed"
    capped.scenario(CHECK, agent="'true'")
    after = capped.run()
    assert stored(capped, after.report["run"]) == after.report["scenarios"]


def test_a_report_that_cannot_be_written_is_no_success(capped, disk):
    capped.scenario(CHECK, agent="'true'")
    disk.fill()
    result = capped.sandlot("run", "scenario.yaml", "--junit", "disk/results.xml", "--data", "elsewhere")
    assert result.code == 3
    assert "disk/results.xml: No space left" in result.err
    assert (capped.folder / "elsewhere/runs/1/run.json").exists()


def test_output_that_is_cut_short_is_no_success(capped, disk):
    disk.fill()
    capped.launcher += ["sh", "-c", 'exec "$@" > disk/names.json', "sh"]
    result = capped.sandlot("check", "--names", "--json", "acme")
    assert (result.code, "cannot write all of standard output" in result.err) == (3, True)


def test_a_full_temporary_folder_is_no_pass(capped, disk):
    capped.scenario(CHECK, agent="'true'")
    disk.fill()
    result = capped.run("scenario.yaml", "--data", "elsewhere", env={"TMPDIR": str(disk.mount_point)})
    assert result.code == 3
    assert "No space left" in result.out + result.err


def test_a_limit_on_the_size_of_files_kills_nothing(capped):
    capped.launcher = [*capped.launcher, f"--fsize={1 << 20}"]
    capped.scenario(CHECK, agent="head -c 2000000 /dev/urandom | base64")
    result = capped.run()
    assert (result.code, result.verdict) == (0, "pass")
    assert "File too large" in result.err


def test_a_server_refuses_what_it_cannot_keep_and_serves_on(capped_server, disk):
    server = capped_server(*disk.enter, data=disk.mount_point / "data")
    kept = server.new_world(name="kept")
    api = {"openapi": "3.0.3", "info": {"title": "A", "version": "1", "description": "x" * 100_000}, "paths": {}}
    disk.fill()
    for refused in (
        server.control("POST", "/worlds", {"world": "acme", "name": "lost"}),
        server.control("POST", "/specs", api),
    ):
        assert refused.status >= 500
        assert b"No space left" in refused.body or b"disk is full" in refused.body
    assert [world["id"] for world in server.ok("GET", "/worlds")["worlds"]] == ["kept"]
    assert kept.slack("auth.test")["ok"]
    assert server.new_world().slack("auth.test")["ok"]
    disk.mend()
    assert server.control("POST", "/specs", api).status == 201
    assert server.new_world(name="lost").slack("auth.test")["ok"]
