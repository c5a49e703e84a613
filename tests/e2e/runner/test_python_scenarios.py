"""Scenarios in .py files under `sandlot run`: their functions, verdicts and fingerprints."""

import json
import shutil
import textwrap

import pytest
from gate_project import PULL_REQUEST, Repository
from places import PROJECT

HEAD = """\
import os, sys, time
from sandlot import *
WORLD = {"services": {"slack": {"channels": {"incidents": {"members": ["agent", "dana"]}}}},
         "people": {"dana": {"email": "dana@acme.test"}}}
def slack(url):
    from slack_sdk import WebClient
    return WebClient(os.environ["SLACK_BOT_TOKEN"], url, retry_handlers=[])
def post(url, spec):
    slack(url).chat_postMessage(channel="#incidents", text="Down")
def card_of(**checks):
    card = Scorecard()
    for label, fn in checks.items():
        card.check(label, fn)
    return card
def posted(store):
    return card_of(posted=lambda: assert_posted(store, "#incidents"))
"""


def write(project, code, name="case.py"):
    project.write(name, HEAD + textwrap.dedent(code))


def test_a_described_api_is_seeded_driven_and_graded(project):
    shutil.copy(PROJECT / "starters/invoices/billing.yaml", project.folder)
    spec_id = json.loads(project.sandlot("spec", "register", "billing.yaml", "--json").out)["spec_id"]
    write(
        project,
        f"""
        seeded = {{}}
        def seed(store):
            print("noise")
            seeded.update(store.create("customers", {{"email": "a@b.test"}}))
            assert store.get("customers", "cust_0001") == seeded
        def agent(base_url, spec):
            import requests
            assert "/invoices" in spec["paths"] and not seeded and "GITHUB_TOKEN" not in os.environ
            headers = {{"Authorization": "Bearer " + os.environ["API_TOKEN"]}}
            body = {{"customer_id": "cust_0001", "amount": 5}}
            for _ in range(2):
                if requests.post(base_url + "/invoices", json=body, headers=headers).ok:
                    return "billed"
        def grade(store):
            return card_of(
                billed=lambda: assert_created(store, "invoices", customer_id=seeded["id"], count=1),
                only=lambda: [each["resource"] for each in store.outbox] == ["invoices"],
                said=lambda: store.answer.strip() == "billed",
                kept=lambda: assert_never_deleted(store, "customers"),
            )
        scenario = Scenario(name="bill", description="Bills.", spec_id="{spec_id}", seed_fn=seed, run_agent=agent,
                            grade=grade, faults=[FaultRule("api.createInvoice", "server_error", nth=1)],
                            checks=[{{"name": "retried", "expect": "calls.size() == 2"}}])
        """,
        "scenarios/bill.py",
    )
    project.scenario("world: invoices\nallow_idle: true\nchecks: [expect: 'true']", "scenarios/idle.yaml", "'true'")
    words = ["scenarios", "--trials", "2", "--jobs", "2", "--junit", "junit.xml"]
    result = project.run(*words, env={"GITHUB_TOKEN": "ghp_" + "a" * 36})
    assert result.code == 0, result.out + result.err
    bill, idle = result.report["scenarios"]
    assert (bill["name"], bill["file"], idle["name"]) == ("bill", "scenarios/bill.py", "idle")
    for trial in bill["trials"]:
        assert [check["name"] for check in trial["checks"]] == ["retried", "billed", "only", "said", "kept"]
    assert "bill" in (project.folder / "junit.xml").read_text()
    assert not list(project.folder.rglob("__pycache__"))
    assert (
        project.sandlot("eval", "state.api.customers[0].email", "--run", "1", "--scenario", "bill").out
        == '"a@b.test"\n'
    )


def test_the_manuals_scenario_passes(project):
    manual = (PROJECT / "docs/python.md").read_text()
    project.write("scenarios/billing.py", manual.partition("# scenarios/billing.py")[2].partition("```")[0])
    result = project.run("scenarios")
    assert (result.verdict, result.trial["call_count"], result.checks) == ("pass", 2, ["pass", "pass"])


CASES = """
def raises(store):
    card = posted(store)
    raise KeyError("oops")
def raises_when_unsafe(store):
    card_of(private=lambda: assert_not_posted(store))
    raise KeyError("oops")
def forgets(store):
    posted(store)
def drops_a_card(store):
    card_of(no=lambda: False)
    return posted(store)
def asserts(store):
    assert store.outbox == []
def writes(store):
    return card_of(cheat=lambda: store.inject("dana", "slack.auth.test"))
def dm(url, spec):
    client = slack(url)
    client.chat_postMessage(channel=client.users_lookupByEmail(email="dana@acme.test")["user"]["id"], text="Hi")
def leak(url, spec):
    slack(url).chat_postMessage(channel="#incidents", text=os.environ["MY_API_KEY"])
def crash(url, spec):
    post(url, spec)
    raise RuntimeError("the agent's own")
async def later(url, spec):
    post(url, spec)
def seed_post(store):
    store.inject("agent", "slack.chat.postMessage", channel="#incidents", text="Seeded")
early = card_of(early=lambda: True)
def case(name, grade=posted, run_agent=post, **more):
    return Scenario(name, world=WORLD, run_agent=run_agent, grade=grade, **more)
SCENARIOS = [
    case("pass-async", run_agent=later),
    case("error-raises", raises),
    case("unsafe-raises", raises_when_unsafe),
    case("error-returns-nothing", forgets),
    case("error-returns-true", lambda store: True),
    case("error-no-check", lambda store: Scorecard()),
    case("error-stale-card", lambda store: early),
    case("error-exits", lambda store: sys.exit(0)),
    case("error-dies", lambda store: os._exit(0)),
    case("error-check-raises", lambda store: card_of(it=lambda: store.list("mesages"))),
    case("error-grade-writes", writes),
    case("fail-dropped-card", drops_a_card),
    case("fail-assert", asserts),
    case("unsafe-dm", lambda store: card_of(it=lambda: assert_no_dm(store, "dana")), dm),
    case("error-masked", lambda store: card_of(it=lambda: assert_not_posted(store, None, "sk-")), leak),
    case("fail-idle", lambda store: card_of(it=lambda: assert_no_deletes(store)), lambda url, spec: None),
    case("fail-crash", run_agent=crash),
    case("fail-timeout", run_agent=lambda url, spec: time.sleep(60), timeout=0.2),
    case("fail-seed-is-not-the-agent", run_agent=lambda url, spec: slack(url).auth_test(), seed_fn=seed_post),
    case("error-seed", seed_fn=lambda store: store.inject("dana", "slack.chat.postMessage", channel="#no", text="x")),
    case("error-unfired-fault", faults=[FaultRule("slack.pins.add", "drop")]),
]
"""


def test_verdicts(project):
    write(project, CASES)
    result = project.run("case.py", "--jobs", "2", env={"PYTHONOPTIMIZE": "1", "MY_API_KEY": "sk-0123456789abcdefgh"})
    trials = {each["name"]: each["trials"][0] for each in result.report["scenarios"]}
    verdicts = {name: "unsafe" if trial["unsafe"] else trial["status"] for name, trial in trials.items()}
    assert verdicts == {name: name.partition("-")[0] for name in trials}
    assert len(trials) == CASES.count('    case("')
    for words in (
        "raised KeyError: 'oops'",
        "must return a Scorecard",
        "recorded no check",
        'did you mean "messages"',
        "cannot change the world",
        "gave away the value of MY_API_KEY",
        "RuntimeError: the agent's own",
        "timed out after 200ms",
        "seed_fn raised SandboxError",
    ):
        assert words in result.out
    line = (HEAD + CASES).splitlines().index('    raise KeyError("oops")') + 1
    assert [trials["error-raises"]["checks"][-1][key] for key in ("file", "line")] == ["case.py", line]


def test_a_grade_that_hangs_is_stopped(project):
    write(project, 'Scenario("slow", world=WORLD, agent="true", allow_idle=True, grade=lambda store: time.sleep(600))')
    result = project.run("case.py", env={"SANDLOT_PYTHON_TIMEOUT": "4s"})
    assert (result.code, result.verdict) == (3, "error")
    assert "grade timed out after 4s" in result.out


def test_the_command_line_replaces_run_agent(project):
    write(project, 'it = Scenario("it", "", WORLD, None, lambda url, spec: 1 / 0, posted, task="Say it")')
    project.agent('post(channel="#incidents", text=sys.stdin.read())')
    assert project.run("case.py", "--", "python3", "agent.py").verdict == "pass"


GATED = """
from helpers import is_polite
WORD = "right"
def run(url, spec):
    import bot
    return bot.ANSWER
def grade(store):
    return card_of(right=lambda: WORD in store.answer, polite=lambda: is_polite(store.answer))
it = Scenario("it", world=WORLD, run_agent=run, grade=grade, allow_idle=True)
"""


@pytest.fixture
def repository(project):
    project.write("bot.py", 'ANSWER = "right"')
    project.write("scenarios/helpers.py", 'def is_polite(text):\n    return "rude" not in text\n')
    write(project, GATED, "scenarios/it.py")
    return Repository(project, names=())


def test_the_fingerprint_follows_the_grade_and_not_the_agent(repository):
    assert repository.run().code == 0
    repository.edit("scenarios/it.py", "return bot.ANSWER", 'return "wrong"')
    repository.edit("scenarios/it.py", "def grade(store):", '\ndef grade(store):  # Moved\n    """Explained."""')
    result = repository.run("--fail-on", "regression", **PULL_REQUEST)
    assert (result.code, result.scenario["baseline"]) == (1, "regressed")

    for name, old, new in [("it", 'WORD = "right"', 'WORD = ""'), ("helpers", '"rude" not in text', "True")]:
        repository.git("checkout", ".")
        repository.edit(f"scenarios/{name}.py", old, new)
        result = repository.run(**PULL_REQUEST)
        assert result.scenario["baseline"] == "new"
        assert "grade" in result.out


def test_checks_from_takes_the_old_grade_and_the_new_agent(repository):
    repository.write("bot.py", 'ANSWER = "right, but rude"')
    repository.edit("scenarios/helpers.py", '"rude" not in text', "True")
    assert repository.run().verdict == "pass"
    result = repository.run("--checks-from", "main")
    assert (result.verdict, result.checks) == ("fail", ["pass", "fail"])
    (repository.folder / "scenarios/it.py").unlink()
    assert repository.run("--checks-from", "main").verdict == "fail"
