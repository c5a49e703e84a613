"""A project's builds in GitHub Actions, and the world whose GitHub and Jira stand in for the team's real ones."""

import json
import subprocess

import requests
from github import Auth, Github

REPOSITORY = "acme/shop"


def git(folder, *words):
    identity = ["-c", "user.name=Priya", "-c", "user.email=priya@acme.test", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def actions_variables(folder, pull=None, branch="main"):
    """What the runner sets for a push to the branch, or for a pull request into it."""
    event = {"repository": {"full_name": REPOSITORY, "default_branch": "main"}}
    env = {"GITHUB_EVENT_NAME": "push", "GITHUB_REF": f"refs/heads/{branch}", "GITHUB_REF_NAME": branch}
    if pull:
        head = {"ref": "change", "sha": "c0ffee" * 6 + "c0de"}
        event |= {"number": pull, "pull_request": {"number": pull, "head": head, "base": {"ref": branch}}}
        env = {
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_REF": f"refs/pull/{pull}/merge",
            "GITHUB_REF_NAME": f"{pull}/merge",
            "GITHUB_BASE_REF": branch,
            "GITHUB_HEAD_REF": "change",
        }
    (folder / "event.json").write_text(json.dumps(event))
    (folder / "summary.md").write_text("")
    return env | {
        "CI": "true",
        "GITHUB_ACTIONS": "true",
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_EVENT_PATH": str(folder / "event.json"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
    }


class Pipeline:
    """Scenarios that pass if the agent, which only prints a file, says "fine"."""

    def __init__(self, project):
        self.project = project
        project.write("sandlot.yaml", "scenarios: [scenarios]\nagent: cat says.txt\n")

    def scenario(self, name, expect='answer == "fine"', file=None):
        checks = [{"name": "says fine", "expect": expect}]
        scenario = {"name": name, "world": {"services": {"slack": {}}}, "task": "Speak.", "allow_idle": True}
        self.project.write(
            f"scenarios/{file or name}.yaml", json.dumps(scenario | {"checks": checks}, ensure_ascii=False)
        )

    def says(self, text):
        (self.project.folder / "says.txt").write_text(text)

    def with_regression(self, *names):
        for name in names or ["greeting"]:
            self.scenario(name)
        self.says("fine")
        assert self.project.sandlot("run", "--json", "base.json").code == 0
        self.says("broken")
        return self

    def build(self, *words, env=None):
        return self.project.run("--baseline", "base.json", "--markdown", "report.md", *words, env=env)

    def build_pull(self, office, *words, env=None):
        variables = actions_variables(self.project.folder, office.pull.number) | office.github_env
        return self.build(*words, env=variables | (env or {}))

    def read(self, name):
        return (self.project.folder / name).read_text()


class Office:
    """Sandlot has the agent's tokens, which faults select. The test looks on as Priya."""

    def __init__(self, world):
        self.world = world
        self.github_env = {name: world.env[name] for name in ("GITHUB_API_URL", "GITHUB_TOKEN")}
        self.jira_env = {name: world.env[name] for name in ("JIRA_URL", "JIRA_EMAIL", "JIRA_API_TOKEN")}
        self.jira_env["JIRA_PROJECT_KEY"] = "ENG"
        github = Github(
            auth=Auth.Token(world.token("priya", service="github")),
            base_url=world.env["GITHUB_API_URL"],
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        repository = github.get_repo(REPOSITORY)
        repository.create_git_ref("refs/heads/change", repository.get_branch("main").commit.sha)
        repository.create_file("prompt.txt", "Be bolder", "Tell everyone.\n", branch="change")
        self.pull = repository.create_pull("main", "change", title="Be bolder")

    def comments(self):
        """Those on the pull request that are not Priya's."""
        return [comment for comment in self.pull.get_issue_comments() if comment.user.login != "priya"]

    def jira(self, method, path, body=None):
        credentials = ("priya@acme.test", self.world.token("priya", service="jira"))
        url = f"{self.jira_env['JIRA_URL'].rstrip('/')}/rest/api/3{path}"
        reply = requests.request(method, url, json=body, auth=credentials, timeout=30)
        assert reply.ok, reply.text
        return reply.json() if reply.content else None

    def tickets(self):
        """Read from the world's records, which no search lag hides."""
        keys = self.world.eval('state.jira.issues.filter(i, "sandlot" in i.labels).map(i, i.key)')
        return [self.jira("GET", f"/issue/{key}") for key in keys]

    def ticket_comments(self):
        """How many each ticket has."""
        return [self.jira("GET", f"/issue/{ticket['key']}/comment")["total"] for ticket in self.tickets()]

    def faults_fired(self):
        return [call["fault"] for call in self.world.calls() if call["kind"] == "call" and call["fault"]]
