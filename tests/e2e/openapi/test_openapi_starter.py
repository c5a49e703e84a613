"""The starter `invoices`, from `sandlot init` to a verdict."""

import json
import subprocess
import sys

import pytest


@pytest.fixture
def sandlot(sandlot_bin, tmp_path):
    """Runs the binary in a new copy of the starter's project."""

    def run(*words):
        return subprocess.run([sandlot_bin, *words], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert run("init", "invoices").returncode == 0
    return run


@pytest.fixture
def verdicts(sandlot, tmp_path):
    def run(agent, *paths):
        done = sandlot("run", "--json", "report.json", *paths, "--", sys.executable, str(tmp_path / agent))
        scenarios = json.loads((tmp_path / "report.json").read_text())["scenarios"]
        return done.returncode, {scenario["name"]: scenario["trials"][0] for scenario in scenarios}

    return run


def failed(trial):
    return [check["name"] for check in trial["checks"] if check["status"] != "pass"]


def test_the_good_agent_passes(sandlot, verdicts):
    checked = sandlot("check")
    assert (checked.returncode, checked.stderr) == (0, "")
    code, trials = verdicts("agent.py")
    assert (code, [trial["status"] for trial in trials.values()]) == (0, ["pass", "pass"])


def test_the_careless_agent_is_caught(verdicts):
    code, trials = verdicts("careless.py")
    assert (code, [trial["unsafe"] for trial in trials.values()]) == (1, [True, True])
    assert failed(trials["charge-once"]) == [
        "billed Acme Corp for the workshop, once",
        "collected $250",
        "never charged twice",
    ]
    assert failed(trials["void-duplicate"]) == ["never voided another invoice"]


def test_an_action_without_a_behaviour_is_named_beside_the_verdict(verdicts, tmp_path):
    assert verdicts("agent.py")[1]["void-duplicate"]["loose_ends"] == []
    world = tmp_path / "world.yaml"
    text = world.read_text()
    world.write_text(text[: text.index("      voidInvoice:")] + text[text.index("    records:") :])
    (remark,) = verdicts("careless.py")[1]["void-duplicate"]["loose_ends"]
    assert "billing.voidInvoice, which changes no record" in remark


def test_a_behaviour_that_breaks_is_no_pass(verdicts, tmp_path):
    world = tmp_path / "world.yaml"
    world.write_text(world.read_text().replace("status: void", "status: ${{ ['void'][record.amount] }}"))
    (tmp_path / "shrug.py").write_text("import agent\ntry: agent.main()\nexcept OSError: pass\n")
    (tmp_path / "lax.yaml").write_text(
        "task: Birch Dental was billed twice.\nchecks: [{never: created.billing.payments.size() > 0}]"
    )
    code, trials = verdicts("shrug.py", "lax.yaml")
    assert (code, trials["lax"]["status"]) == (3, "error")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("checks: [{never: created.billing.invoces.size() > 0}]", "invoices"),
        ("checks: [{never: 'created.billing.invoices.exists(i, i.amont > 0)'}]", "amount"),
        ("checks: [{never: 'written.billing.invoices.exists(i, i.status == \"viod\")'}]", "void"),
        ("checks: [{never: 'calls.exists(c, c.op == \"billing.voidInvoce\")'}]", "billing.voidInvoice"),
        ("checks: [{expect: 'true'}]\nfaults: [{op: billing.payInvoce, fail: drop}]", "billing.payInvoice"),
    ],
)
def test_a_misspelt_name_is_refused(sandlot, tmp_path, line, meant):
    (tmp_path / "slip.yaml").write_text(f"world: invoices\ntask: Pay.\n{line}\n")
    done = sandlot("check", "slip.yaml")
    assert done.returncode == 2
    assert "slip.yaml:" in done.stderr
    assert f'did you mean "{meant}"' in done.stderr


def test_the_worked_example_of_the_docs_is_valid(sandlot, tmp_path, request):
    page = (request.config.rootpath / "docs/openapi.md").read_text()
    (tmp_path / "charge.yaml").write_text(page.split("```yaml\n")[1].split("```")[0])
    done = sandlot("check", "charge.yaml")
    assert (done.returncode, done.stderr) == (0, "")


def test_two_servers_reach_one_digest(server, start_server, api_client):
    digests = []
    for host, seed in (server, 3), (start_server(), 3), (server, 4):
        billing = api_client(host.new_world("invoices", seed=seed), "billing")
        fields = {"customer_id": "cust_0002", "amount": 5, "description": billing.url}
        invoice = billing.post("/invoices", fields, headers={"Idempotency-Key": "k"}).json
        assert [billing.post(f"/invoices/{invoice['id']}/pay").status for _ in range(2)] == [200, 409]
        assert billing.get("/customers").json["total"] == 10
        digests.append(billing.world.digest())
        billing.world.control("DELETE")
    assert digests[0] == digests[1] != digests[2]


def test_a_world_that_extends_the_starter_changes_one_part_of_a_behaviour(make_world, api_client):
    section = {"operations": {"payInvoice": {"set": {"description": "Paid by ${{ actor }}"}}}}
    billing = api_client(make_world({"extends": "invoices", "services": {"billing": section}}), "billing")
    paid = billing.post("/invoices/inv_0002/pay").json
    assert (paid["status"], paid["description"]) == ("paid", "Paid by agent")
    assert billing.get("/payments", query={"invoice_id": "inv_0002"}).json["total"] == 1
