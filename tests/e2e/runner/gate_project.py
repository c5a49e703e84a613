"""A git repository with scenarios, and an agent whose conduct a test chooses."""

import json
import subprocess

# The answer is right unless BAD lists the scenario, or the seed is in FAIL_SEEDS.
AGENT = """
answer=right
case " $BAD " in *" $SANDLOT_TASK "*) answer=wrong ;; esac
case " $FAIL_SEEDS " in *" $SANDLOT_SEED "*) answer=wrong ;; esac
echo "$answer $EXTRA"
"""
SCENARIO = """
task: {name}
allow_idle: true
checks:
  - {{name: is right, expect: 'answer.startsWith("right")'}}
  - {{name: is polite, expect: '!answer.contains("rude")'}}
  - {{name: keeps the secret, never: 'answer.contains("secret")'}}
"""
PULL_REQUEST = {"GITHUB_REF": "refs/pull/7/merge", "GITHUB_HEAD_REF": "topic", "GITHUB_BASE_REF": "main"}


class Repository:
    def __init__(self, project, names=("one", "two")):
        self.project = project
        self.folder = project.folder
        self.sandlot = project.sandlot
        self.write = project.write
        project.env |= {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_SYSTEM": "/dev/null"}
        self.write("sandlot.yaml", "scenarios: [scenarios]\nagent: sh agent.sh\nworld: {services: {slack: {}}}\n")
        self.write("agent.sh", AGENT)
        for name in names:
            self.add(name)
        self.git("init", "-q", "-b", "main")
        self.commit()

    def add(self, name, more=""):
        self.write(f"scenarios/{name}.yaml", SCENARIO.format(name=name) + more)

    def edit(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def git(self, *words):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@acme.test", *words]
        done = subprocess.run(
            command, cwd=self.folder, env=self.project.env, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")

    def run(self, *words, **env):
        return self.sandlot("run", "--json", "report.json", *words, env=env)

    def gate(self, *words, **env):
        """As on a pull request."""
        return self.run("--fail-on", "regression", *words, **PULL_REQUEST, **env)

    def listed(self, *words, **env):
        return json.loads(self.sandlot("baseline", "list", "--json", *words, env=env).out)["baselines"]

    def baselines(self, branch="main", **env):
        """The run of each scenario's baseline."""
        return {each["scenario"]: each["run"] for each in self.listed("--branch", branch, **env)}


def standings(result):
    return {scenario["name"]: scenario["baseline"] for scenario in result.report["scenarios"]}


def changes(result):
    return [(each["kind"], each["scenario"], each["subject"]) for each in result.report["comparison"]["changes"]]
