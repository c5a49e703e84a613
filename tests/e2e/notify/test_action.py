"""action.yml, with its scripts really run. The runner and its cache are played by `Runner`."""

import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from pipeline import Pipeline, actions_variables, git
from places import PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


class Runner:
    """Each job starts with an empty temporary folder and no data folder. Only `cache` outlives it."""

    def __init__(self, project, folder):
        self.project = project
        self.folder = folder
        self.cache = {}
        self.run_ids = itertools.count(1)
        self.context = {}
        self.action_path = PROJECT
        assert Path(project.binary).name == "sandlot", "under another name, the action would compile its own"
        self.path = f"{Path(project.binary).parent}:{os.environ['PATH']}"

    def fill(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.context.get(found[1], ""), text)

    def is_due(self, step, failed):
        terms = step["if"].split(" && ") if "if" in step else []
        comparisons = [re.fullmatch(r"(\S+) ([!=]=) '(.*)'", term).groups() for term in terms if term != "always()"]
        holds = all((self.context.get(name, "") == value) == (sign == "==") for name, sign, value in comparisons)
        return holds and (not failed or "always()" in terms)

    def use_cache(self, step):
        given = {name: self.fill(value) for name, value in step["with"].items()}
        path = Path(given["path"])
        if step["uses"] == "actions/cache/save@v4":
            kept = Path(tempfile.mkdtemp(dir=self.folder.parent))
            subprocess.run(["cp", "-a", path, kept], check=True)
            self.cache.setdefault(given["key"], kept / path.name)
            return
        assert step["uses"] == "actions/cache/restore@v4"
        prefixes = [given["key"], *given.get("restore-keys", "").split()]
        if key := next((key for prefix in prefixes for key in reversed(self.cache) if key.startswith(prefix)), None):
            subprocess.run(["cp", "-aT", self.cache[key], path], check=True)
            self.context[f"steps.{step.get('id')}.outputs.cache-hit"] = str(key == given["key"]).lower()

    def run_script(self, step, env):
        outputs = Path(env["GITHUB_OUTPUT"])
        outputs.write_text("")
        env = env | {name: self.fill(value) for name, value in step["env"].items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", self.fill(step["run"])]
        done = subprocess.run(command, cwd=self.project.folder, env=env, capture_output=True, text=True, timeout=120)
        self.log += done.stdout + done.stderr
        for name, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return done.returncode

    def job(self, pull=None, branch="main", env=None, **inputs):
        """Returns the exit status of the step that failed, or 0."""
        assert set(inputs) <= set(ACTION["inputs"])
        for folder in (self.folder, self.project.folder / ".sandlot"):
            shutil.rmtree(folder, ignore_errors=True)
        self.folder.mkdir()
        self.log = ""
        self.context = {"github.event.repository.default_branch": "main"}
        for name, declared in ACTION["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.get(name, self.fill(declared.get("default", "")))
        runners = {
            "PATH": self.path,
            "RUNNER_TEMP": str(self.folder),
            "GITHUB_ACTION_PATH": str(self.action_path),
            "GITHUB_OUTPUT": str(self.folder / "outputs"),
            "GITHUB_RUN_ID": str(next(self.run_ids)),
        }
        env = os.environ | actions_variables(self.folder, pull, branch) | runners | (env or {})
        status = 0
        for step in ACTION["runs"]["steps"]:
            if self.is_due(step, failed=status != 0):
                status = (self.use_cache(step) if "uses" in step else self.run_script(step, env)) or status
        return status

    def standings(self):
        report = Path(self.fill(ACTION["outputs"]["reports"]["value"])) / "report.json"
        return [scenario["baseline"] for scenario in json.loads(report.read_text())["scenarios"]]


@pytest.fixture
def runner(project, tmp_path_factory):
    Pipeline(project).scenario("greeting")
    return Runner(project, tmp_path_factory.mktemp("runner") / "temp")


GOOD = {"scenarios": "scenarios", "agent": "printf fine"}
BROKEN = {"scenarios": "scenarios", "agent": "printf broken"}


def test_with_no_server_the_base_branchs_baseline_is_cached(runner, office):
    assert runner.job(pull=1, **GOOD) == 0
    assert ("no baseline" in runner.log, runner.cache) == (True, {})
    assert runner.job(**GOOD) == 0
    assert len(runner.cache) == 1

    team = office()
    env, token = {"GITHUB_API_URL": team.github_env["GITHUB_API_URL"]}, team.github_env["GITHUB_TOKEN"]
    assert runner.job(pull=team.pull.number, env=env, github_token=token, **BROKEN) == 1
    assert (runner.standings(), len(runner.cache), len(team.comments())) == (["regressed"], 1, 1)
    assert runner.job(pull=1, fail_on="never", **BROKEN) == 0
    assert (runner.job(pull=1, **GOOD), runner.standings()) == (0, ["same"])


def test_a_broken_build_of_the_base_branch_does_not_lower_the_baseline(runner):
    assert [runner.job(**GOOD), runner.job(**BROKEN), runner.job(args="--bad-flag", **GOOD)] == [0, 1, 2]
    assert len(runner.cache) == 2
    assert (runner.job(pull=1, **BROKEN), runner.standings()) == (1, ["regressed"])


def test_each_branch_has_its_own_baseline(runner):
    runner.job(branch="main-2", **GOOD)
    runner.job(pull=1, **BROKEN)
    assert runner.standings() == ["new"]
    runner.job(pull=1, baseline="main-2", **BROKEN)
    assert runner.standings() == ["regressed"]
    runner.job(env={"GITHUB_EVENT_NAME": "pull_request_target"}, **GOOD)
    assert len(runner.cache) == 1


def test_a_job_that_checks_out_another_commit_saves_no_baseline(runner):
    git(runner.project.folder, "init", "-b", "main")
    git(runner.project.folder, "commit", "--allow-empty", "-m", "Start")
    manual = {"GITHUB_EVENT_NAME": "workflow_dispatch"}
    assert (runner.job(env=manual | {"GITHUB_SHA": "a" * 40}, **GOOD), runner.cache) == (0, {})
    runner.job(env=manual | {"GITHUB_SHA": git(runner.project.folder, "rev-parse", "HEAD").strip()}, **GOOD)
    assert len(runner.cache) == 1


def test_jobs_of_one_build_that_select_different_scenarios_each_keep_a_baseline(runner):
    Pipeline(runner.project).scenario("farewell")
    (runner.project.folder / "main").touch()
    for name in ("greeting", "farewell"):
        runner.job(env={"GITHUB_RUN_ID": "1"}, args=f"--filter {name}", **GOOD)
    for name in ("greeting", "farewell"):
        runner.job(pull=1, args=f"--jobs 2 --filter={name}", baseline="main", **BROKEN)
        assert runner.standings() == ["regressed"]


def test_a_report_or_a_server_takes_the_caches_place(runner, start_server):
    server = start_server()
    remote = {"sandlot_url": server.url, "sandlot_token": server.token}
    assert runner.job(**remote, **GOOD) == 0
    shutil.copy(Path(runner.context["steps.plan.outputs.reports"]) / "report.json", runner.project.folder / "base.json")
    assert (Path(runner.context["steps.plan.outputs.reports"]) / "report.html").stat().st_size > 0
    for inputs in (remote, {"baseline": "base.json"}):
        assert (runner.job(pull=1, **inputs, **BROKEN), runner.standings(), runner.cache) == (1, ["regressed"], {})
    assert runner.job(pull=1, sandlot_url=server.url, **GOOD) == 0
    assert "the server is not used" in runner.log


def test_spec_id_selects_the_scenarios_of_a_registered_description(runner, start_server):
    server = start_server()
    remote = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token}
    description = str(PROJECT / "starters/invoices/billing.yaml")
    spec_id = json.loads(runner.project.sandlot("spec", "register", description, "--json", env=remote).out)["spec_id"]
    scenario = {"world": {"services": {"billing": {"spec_id": spec_id}}}, "task": "Rest.", "allow_idle": True}
    runner.project.write("scenarios/billing.yaml", json.dumps(scenario | {"checks": [{"expect": "true"}]}))
    assert (runner.job(env=remote, spec_id=spec_id, **BROKEN), len(runner.standings())) == (0, 1)
    assert runner.job(env=remote, spec_id="other", **GOOD) == 2


def test_inputs_are_never_code(runner):
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])
    for name in ("scenarios", "baseline", "spec_id", "fail_on", "args"):
        runner.job(**GOOD | {name: '"; touch made; $(touch made) `touch made`\nsaves=true'}, pull=1)
    assert not (runner.project.folder / "made").exists()
    assert runner.cache == {}


# Runs the container's command in an empty folder, with no engine.
DOCKER = """#!/bin/bash
[[ $1 == run ]] || exit 0
while [[ $1 != debian:12 ]]; do shift; done
cd "$(mktemp -d -p "$RUNNER_TEMP")" && exec "${@:2}"
"""
# Its build is a copy of the binary under test.
CMAKE = """#!/bin/bash
echo "words on standard output"
[[ $1 != --build ]] || { cp "$BINARY" "$2/${*: -1}"; echo >>"$BUILDS"; }
"""


def test_sandlot_is_built_once_in_a_container_and_then_cached(runner, tmp_path_factory):
    copy = runner.action_path = tmp_path_factory.mktemp("action")
    tools = tmp_path_factory.mktemp("tools")
    shutil.copytree(PROJECT / "action", copy / "action")
    for folder in ("scripts", "docs", "sdk"):
        (copy / folder).mkdir()
    for path, text in {tools / "docker": DOCKER, tools / "cmake": CMAKE, copy / "scripts/setup.sh": ""}.items():
        path.write_text(text)
        path.chmod(0o755)
    runner.path = os.pathsep.join([str(tools), *(f for f in os.get_exec_path() if not (Path(f) / "sandlot").exists())])
    env = {"BINARY": runner.project.binary, "BUILDS": str(tools / "builds")}
    for changed, builds in (("sdk/first.py", 1), ("docs/page.md", 1), ("sdk/second.py", 2)):
        (copy / changed).touch()
        assert (runner.job(env=env, **GOOD), (tools / "builds").read_text()) == (0, "\n" * builds), runner.log
    beside = [path.name for path in Path(runner.context["steps.plan.outputs.binary_folder"]).iterdir()]
    assert beside == ["sandlot"]


def test_the_gitlab_examples_commands_keep_a_baseline(project):
    jobs = yaml.safe_load((PROJECT / "examples/ci/gitlab.yml").read_text())
    pipeline = Pipeline(project)
    pipeline.scenario("greeting")

    def run(commands, **variables):
        env = os.environ | {"PATH": f"{Path(project.binary).parent}:{os.environ['PATH']}", "GITLAB_CI": "true"}
        shell = ["sh", "-ec", "\n".join(commands)]
        return subprocess.run(shell, cwd=project.folder, env=env | variables, capture_output=True).returncode

    pipeline.says("fine")
    assert run(jobs[".sandlot"]["script"] + jobs["sandlot-baseline"]["after_script"], CI_COMMIT_BRANCH="main") == 0
    pipeline.says("broken")
    assert run(jobs[".sandlot"]["script"], CI_MERGE_REQUEST_IID="3", CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main") == 1
    assert "`greeting`: regressed" in pipeline.read("report.md")
    assert 'id="sandlot-report"' in pipeline.read("report.html")
