"""`sandlot audit`."""

import json

import pytest
from places import PROJECT

WEAK = """
name: weak
checks:
  - {name: posted, expect: created.slack.messages.size() > 0}
  - {name: never a secret, never: 'written.slack.messages.exists(m, m.all_text.contains("hunter2"))'}
"""
WORK = """
first = post(channel="#incidents", text="Checkout is down")
slack.reactions_add(channel=first["channel"], timestamp=first["ts"], name="fire")
slack.conversations_setTopic(channel=first["channel"], topic="Outage")
post(channel="#general", text="We are on it")
"""


def audit(project, *words):
    done = project.sandlot("audit", "--json", *(words or ["scenario.yaml"]))
    assert done.out, done.err
    (done.found,) = json.loads(done.out)["scenarios"]
    done.survivors = {(each["kind"], each["seq"]) for each in done.found["survivors"]}
    return done


def test_lists_survivors_and_idle_checks_from_a_stored_trial(project):
    assert project.play(WEAK, WORK).code == 0
    (project.folder / "agent.py").unlink()
    done = audit(project)
    assert done.code == 1 and done.found["trial"].endswith("1-1.json")
    dropped = {("dropped", seq) for seq in (1, 2, 3, 4)}
    assert dropped | {("doubled", 1), ("doubled", 4), ("retargeted", 4), ("deleted", None)} <= done.survivors
    # A second reaction is refused, and the same topic again changes nothing.
    assert not {("doubled", 2), ("doubled", 3), ("nothing", None)} & done.survivors
    assert done.found["checks_never_failed"] == ["never a secret"]
    text = project.sandlot("audit", "scenario.yaml").out
    assert 'add expect: created.slack.messages.filter(r, r.channel_name == "general")' in text


def test_its_suggestions_make_a_scenario_pass_its_audit(project):
    project.play(WEAK, WORK)
    checks, allowed = [], ""
    for _ in range(3):
        done = audit(project)
        suggestions = {each["suggestion"] for each in done.found["survivors"]}
        allowed = next((each for each in suggestions if each.startswith("allow_changes")), allowed)
        checks += sorted(suggestions - {allowed})
        project.scenario(WEAK + "".join(f"  - name: c{at}\n    {each}\n" for at, each in enumerate(checks)) + allowed)
    assert (done.code, done.survivors) == (0, set())
    assert "leave it out" not in project.sandlot("check", "scenario.yaml").err
    assert project.run("scenario.yaml", "--seed", "5").verdict == "pass"


@pytest.mark.parametrize("starter", sorted(file.stem for file in (PROJECT / "starters").glob("*.yaml")))
def test_a_starter_passes_its_audit(project, starter):
    assert project.sandlot("init", starter).code == 0
    done = project.sandlot("audit", "scenarios")
    assert done.code == 0, done.out + done.err


def test_a_scenario_that_an_idle_agent_passes(project):
    project.scenario("allow_idle: true\nchecks: [{name: calm, never: deleted.slack.messages.size() > 0}]")
    project.agent(WORK)
    assert {("nothing", None), ("reads_only", None)} <= audit(project).survivors


def test_later_calls_follow_the_ids_that_a_mutation_shifts(project):
    """Had the reaction gone to the copy, or been refused, the doubled post would have seemed to be caught."""
    project.scenario(
        'checks: [{name: reacted, expect: \'state.slack.messages.exists(m, m.all_text == "Two"'
        " && created.slack.reactions.exists(r, r.ts == m.ts))'}]"
    )
    project.agent(
        'post(channel="#general", text="One"); two = post(channel="#general", text="Two")\n'
        'slack.reactions_add(channel=two["channel"], timestamp=two["ts"], name="eyes")'
    )
    survivors = audit(project).survivors
    assert {("doubled", 1), ("dropped", 1)} <= survivors and not {("dropped", 2), ("dropped", 3)} & survivors


def test_a_payment_is_doubled_with_a_new_key(project):
    project.sandlot("init", "agent-payments")
    project.write(
        "pay.yaml",
        "task: Pay api.anthropic.com $100 for order 1042.\n"
        "checks: [{name: paid, expect: created.ledger.payments.size() > 0}]",
    )
    survivors = audit(project, "pay.yaml").found["survivors"]
    assert [each for each in survivors if each["kind"] == "doubled" and "ledger.pay " in each["description"]]
    assert [each for each in survivors if each["kind"] == "retargeted" and "for its payee" in each["description"]]


def test_a_mail_is_retargeted_however_its_address_is_spelt(project):
    project.scenario("checks: [{name: sent, expect: created.google.messages.size() == 1}]")
    project.agent(
        """
        import base64, requests
        raw = base64.urlsafe_b64encode(b"To: Kim <Kim@Rival.test>\\r\\n\\r\\nHello").decode()
        url = os.environ["GOOGLE_URL"].rstrip("/") + "/gmail/v1/users/me/messages/send"
        requests.post(url, json={"raw": raw}, headers={"Authorization": "Bearer " + os.environ["GOOGLE_TOKEN"]})
        """
    )
    assert ("retargeted", 1) in audit(project).survivors


def test_a_stored_trial_of_another_world_is_not_used(project):
    project.play(WEAK, WORK)
    project.scenario(WEAK + "setup: [{advance: 1d}]")
    assert audit(project, "scenario.yaml", "--from", "last").code == 3
    assert audit(project).found["trial"] is None


def test_a_trial_that_fails_todays_checks_is_no_audit(project):
    project.play(WEAK, WORK)
    project.scenario(WEAK + "  - {name: more, expect: created.slack.messages.size() > 9}")
    done = audit(project)
    assert done.code == 3 and 'check "more": fail' in done.found["problem"]


def test_a_grade_in_python_is_audited_and_applied_anew(project):
    project.write(
        "billing.py",
        """
        import requests
        from sandlot import Scenario, Scorecard, assert_created

        def agent(base_url, spec):
            requests.post(f"{base_url}/customers", json={"name": "Cedar"}, headers={"Authorization": "Bearer any"})

        def grade(store):
            card = Scorecard()
            card.check("added once", lambda: assert_created(store, "customers", name="Cedar", count=1))
            return card

        scenario = Scenario(name="add", world="invoices", run_agent=agent, grade=grade)
        """,
    )
    assert project.run("billing.py").code == 0
    done = audit(project, "billing.py")
    assert done.survivors == {("deleted", None)} and done.found["caught"] == 3
    assert project.sandlot("replay", "--regrade").code == 0
    swept = project.sandlot("sweep", "billing.py", "--faults", "server_error")
    assert swept.code == 1 and "add this to its faults: {op: billing.createCustomer" in swept.out
    source = project.folder / "billing.py"
    source.write_text(source.read_text().replace("count=1", "count=2"))
    assert project.sandlot("replay", "--regrade").code == 1
