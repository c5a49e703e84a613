"""The npm tarball, on a machine that has only Node."""

import json
import os
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
import sandlot
from installing import PASSED, Machine
from places import PROJECT

CONSUMER = Path(__file__).parent / "consumer"


@pytest.fixture(scope="module")
def machine(dist, tmp_path_factory):
    made = Machine(tmp_path_factory.mktemp("node"), "node", "npm", "npx")
    made.env |= {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    made.shell(f"npm install --no-audit --no-fund --prefix . {dist.one('*.tgz')}")
    shutil.copytree(CONSUMER, made.project, dirs_exist_ok=True)
    return made


@pytest.fixture(scope="module")
def with_tools(machine):
    for name in ("vitest", "typescript", "@types", "@slack"):
        (machine.project / "node_modules" / name).symlink_to(PROJECT / "node_modules" / name)
    return machine


def test_the_tarball_gives_a_first_graded_run(machine):
    assert machine.first_run("npx --no sandlot") == PASSED
    assert not list(machine.project.glob("*.py"))


def test_the_sandbox_works_under_node_test(with_tools):
    assert "# fail 0" in with_tools.shell("node --test --test-reporter=tap sandbox.test.mjs")


def test_the_sandbox_works_under_vitest(with_tools):
    assert "2 passed" in with_tools.shell("node node_modules/vitest/vitest.mjs run worlds.test.mts")


def test_the_types_hold(with_tools):
    options = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node"
    with_tools.shell(f"node node_modules/typescript/bin/tsc {options} worlds.test.mts")


def test_the_sandbox_has_all_that_pythons_has(machine, sandlot_bin, monkeypatch):
    script = """
        import { Sandbox } from "sandlot";
        const sandbox = await Sandbox.starter();
        const names = (it) => [it, Object.getPrototypeOf(it), it.constructor].flatMap(Object.getOwnPropertyNames);
        console.log(JSON.stringify([sandbox, sandbox.server, sandbox.store].map(names)));
    """
    theirs = json.loads(machine.shell(f"node --input-type=module -e '{script}'"))
    # A Python scenario's functions get a store alone, so it repeats these of the sandbox's.
    for_scenarios = {"inject", "advance", "fault", "answer"}
    monkeypatch.setenv("SANDLOT_BIN", str(sandlot_bin))
    with sandlot.Sandbox.starter() as sandbox:
        for ours, names in zip((sandbox, sandbox.server, sandbox.store), theirs, strict=True):
            wanted = {re.sub("_(.)", lambda it: it[1].upper(), name) for name in dir(ours) if name[0] != "_"}
            assert wanted - set(names) <= (for_scenarios if ours is sandbox.store else set())


def test_the_server_ends_when_its_process_is_killed(machine):
    script = """
        import { spawn } from "node:child_process";
        import { Server } from "sandlot";
        const server = await Server.start({ directory: "." });
        // A child that lives on must not hold the server's pipe open.
        spawn("node", ["-e", "process.stdin.resume()"], { stdio: "inherit" });
        console.log(server.pid);
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": machine.project, "env": machine.env}
    with subprocess.Popen(["node", "--input-type=module", "-e", script], **pipes) as owner:
        server = os.pidfd_open(int(owner.stdout.readline()))
        assert not select.select([server], [], [], 0)[0]
        owner.kill()
        assert select.select([server], [], [], 30)[0]
        os.close(server)


def test_a_server_that_nobody_closes_holds_nothing_up_and_leaves_nothing(machine, tmp_path):
    script = 'import { Sandbox } from "sandlot"; console.log(await (await Sandbox.starter()).now())'
    printed = machine.shell(f"node --input-type=module -e '{script}'", TMPDIR=str(tmp_path))
    assert (printed, list(tmp_path.iterdir())) == ("2026-01-05T09:00:00Z\n", [])
