"""`sandlot generate --mode pr_diff`, in a real repository."""

import json
import subprocess

import pytest
import yaml
from generating import SHOP, generate

AGENT = """\
def find(api, id):
    limit = 1
    return api.get(f"/customers/{id}")


def greet():
    return "Hello"
"""
CUSTOMERS = {"listCustomers", "createCustomer", "getCustomer", "updateCustomer", "deleteCustomer"}


class Repository:
    def __init__(self, root, sandlot):
        self.root, self.sandlot = root, sandlot
        self.git("init", "--initial-branch=main")
        self.first = self.commit({"shop.yaml": SHOP.read_text(), "agent.py": AGENT})

    def git(self, *words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *who, *words], cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, files):
        for name, text in files.items():
            (self.root / name).write_text(text)
        self.git("add", *files)
        self.git("commit", "-m", "Change")
        return self.git("rev-parse", "HEAD").strip()

    def touched(self, *words):
        made = generate(self.sandlot, "--mode", "pr_diff", *words)
        return {each["operation"].removeprefix("shop.") for each in made["scenarios"]}


@pytest.fixture
def repository(tmp_path, sandlot):
    return Repository(tmp_path, sandlot)


def edited(old, new):
    assert old in SHOP.read_text()
    return {"shop.yaml": SHOP.read_text().replace(old, new)}


@pytest.mark.parametrize(
    ("files", "operations"),
    [
        (edited("Suspends a", "Bars a"), {"suspendCustomer"}),
        (edited("minimum: 1", "minimum: 2"), {"createOrder", "getOrder"}),
        (edited("[basic, gold]", "[basic, silver]"), CUSTOMERS - {"deleteCustomer"}),
        (edited("Note", "Remark"), {"addRemark"}),
        (edited('Order"', 'Order" '), set()),
        ({"shop.yaml": json.dumps(yaml.safe_load(SHOP.read_text()))}, set()),
        ({"agent.py": AGENT.replace("limit = 1", "limit = 2")}, {"getCustomer"}),
        ({"agent.py": AGENT.replace("Hello", "Hi")}, set()),
        ({"agent.py": AGENT.replace("api.get", "api.delete")}, {"getCustomer", "deleteCustomer"}),
        ({"new file.js": "await fetch(`${base}/customers/${id}/suspend`, {method: 'POST'});\n"}, {"suspendCustomer"}),
        ({"more.py": "client.create_order(quantity=2)\n"}, {"createOrder"}),
        ({"more.py": "client.orders.retrieve(7)\n"}, {"createOrder", "getOrder"}),
        ({"README.md": "POST /orders\n"}, set()),
    ],
)
def test_only_what_the_change_touches(repository, files, operations):
    repository.commit(files)
    assert repository.touched("--range", "HEAD~1..HEAD") == operations
    assert bool(list(repository.root.glob("out/*"))) == bool(operations)


def test_a_removed_operation_touches_its_resource(repository):
    document = yaml.safe_load(SHOP.read_text())
    del document["paths"]["/orders/{number}"]
    repository.commit({"shop.yaml": yaml.safe_dump(document)})
    assert repository.touched("--range", "HEAD~1") == {"createOrder"}


def test_a_schema_in_another_file(repository):
    note = {"type": "object", "properties": {"text": {"type": "string"}}}
    repository.commit(edited("#/components/schemas/Note", "note.json") | {"note.json": json.dumps(note)})
    repository.commit({"note.json": json.dumps(note | {"required": ["text"]})})
    assert repository.touched("--range", "HEAD~1..HEAD") == {"addNote"}


def test_the_working_tree_counts_but_generated_files_do_not(repository):
    generate(repository.sandlot, "--format", "python", folder="all")
    (repository.root / "untracked.py").write_text('put("/settings")\n')
    assert repository.touched("--range", "HEAD") == {"putSettings"}


def test_the_change_that_actions_runs_for(repository, monkeypatch, tmp_path):
    repository.git("switch", "-c", "topic")
    repository.commit({"a.py": 'put("/settings")\n'})
    head = repository.commit({"b.py": 'get("/ping")\n'})
    repository.git("switch", "main")
    repository.commit({"c.py": 'post("/orders")\n'})
    assert repository.touched("--range", "main...topic") == {"putSettings", "ping"}

    monkeypatch.setenv("GITHUB_SHA", head)
    assert repository.touched() == {"ping"}
    (tmp_path / "event.json").write_text(json.dumps({"before": repository.first}))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    assert repository.touched() == {"putSettings", "ping"}

    # A pull request's event has `before` too: the head that it had before the last push.
    (tmp_path / "event.json").write_text(json.dumps({"before": head}))
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    assert repository.touched() == {"putSettings", "ping"}
    repository.git("merge", "--no-ff", "--no-edit", "topic")
    monkeypatch.setenv("GITHUB_SHA", repository.git("rev-parse", "HEAD").strip())
    monkeypatch.setenv("GITHUB_REF", "refs/pull/1/merge")
    assert repository.touched() == {"putSettings", "ping"}


def test_a_first_commit_touches_everything(repository, monkeypatch):
    monkeypatch.setenv("GITHUB_SHA", repository.first)
    assert repository.touched() > CUSTOMERS | {"ping"}


def test_a_clone_that_lacks_the_base_says_so(repository, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_SHA", repository.commit({"a.py": "pass\n"}))
    repository.git("clone", "--depth=1", tmp_path.as_uri(), "shallow")
    done = repository.sandlot("generate", "out", "--spec", "shop.yaml", "--mode", "pr_diff", cwd=tmp_path / "shallow")
    assert done.returncode == 2 and "fetch-depth" in done.stderr
