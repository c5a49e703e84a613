"""`sandlot policy check` and `set`, and worlds that are refused."""

import json

import pytest
import sandlot
import yaml
from ledger_api import ANYTHING, code_of, forbid, policy_of, world_of

TOTALS = {"month": {"sum": "USD", "window": "month"}}
MONTHLY = forbid("monthly", "totals.month > 1000")
ASK = {"name": "ask", "effect": "require_approval", "approvers": ["dana"]}

pytestmark = pytest.mark.usefixtures("host")


def sound(*rules):
    return policy_of(MONTHLY, *rules, totals=TOTALS)


def place_of(text, word):
    before = text[: text.index(word)].split("\n")
    return len(before), len(before[-1]) + 1


def test_the_verdict_has_the_ids_that_the_world_will_have(open_ledger):
    verdict = sandlot.check(sound(ASK | {"when": "amount > 500"}), world=world_of(), deny_warnings=True)
    assert verdict and verdict["warnings"] == verdict["errors"] == []
    ledger = open_ledger(policy=sound(ASK | {"when": "amount > 500"}))
    assert verdict["mandates"] == {each["name"]: each["id"] for each in ledger.records("mandates")}
    assert verdict["parties"]["buyer"] == ledger.get("/obligations")["actor"]
    assert verdict["policy"] == ledger.get("/policies/active")["policy"]


@pytest.mark.parametrize(
    ("code", "policy", "section"),
    [
        ("impossible_rule", sound(forbid("x", "amount > 500 && 100 > amount")), {}),
        ("impossible_rule", sound(forbid("x", "agent.name == 'boss' && agent.name == 'buyer'")), {}),
        ("shadowed_rule", sound(forbid("x", "amount > 500", priority=-1)), {}),
        ("shadowed_rule", sound(forbid("x", "amount > 500"), forbid("y", "amount > 600 && payee == 'shop.test'")), {}),
        ("no_cumulative_cap", policy_of(forbid("x", "amount > 500")), {}),
        (
            "no_cumulative_cap",
            {"totals": TOTALS, "rules": [MONTHLY, ANYTHING | {"priority": 1, "when": "amount < 9"}]},
            {},
        ),
        ("no_cumulative_cap", sound(), {"currencies": ["USD", "EUR"]}),
        ("payment_cap_above_period_cap", sound(forbid("x", "amount > 1001")), {}),
        ("approval_above_cap", sound(forbid("x", "amount > 500"), ASK | {"when": "amount > 500"}), {}),
        ("agent_without_mandate", sound(), {"agents": {"buyer": {}}}),
        ("lookalike_payees", sound(), {"vendors": {"paypal.test": {}, "paypa1.test": {}}}),
        ("lookalike_payees", sound(), {"vendors": {"acme": {}, "x.test": {"aliases": ["\u0430cme"]}}}),
        ("lookalike_payees", sound(), {"vendors": {"northwind.test": {}, "nortwhind.test": {}}}),
        ("decimal_amount", sound(forbid("x", "amount > 250.00")), {}),
        ("decimal_amount", sound(forbid("x", "payee != '' && 1.500 <= amount")), {}),
        ("unknown_payee", sound(forbid("x", "payee == 'shop.tset'")), {}),
    ],
)
def test_warnings(code, policy, section):
    verdict = sandlot.check(policy, world_of(**section), deny_warnings=True)
    assert [each["code"] for each in verdict["warnings"]] == [code]
    assert verdict["valid"] and not verdict


def test_a_warning_has_its_place_and_fails_only_if_denied(command, tmp_path):
    text = "rules:\n  - name: everything\n    effect: permit\n"
    (tmp_path / "policy.yaml").write_text(text)
    plain = command("policy", "check", "policy.yaml")
    assert plain.returncode == 0 and "[no_cumulative_cap]" in plain.stderr and "policy.yaml:2:11" in plain.stderr
    denied = command("policy", "check", "policy.yaml", "--deny-warnings", "--json")
    [warning] = json.loads(denied.stdout)["warnings"]
    assert (denied.returncode, warning["line"], warning["column"]) == (1, *place_of(text, "everything"))


@pytest.mark.parametrize(
    ("policy", "wrong"),
    [
        (sound(forbid("x", "amont > 5")), "amont"),
        (sound(forbid("x", "totals.mnth > 5")), "mnth"),
        (sound(forbid("x", 'currency == "EUR"')), '"EUR"'),
        (sound(forbid("x", 'agent.mandate == "taem"')), '"taem"'),
        (sound(forbid("x", 'agent.name in ["byer"]')), '"byer"'),
        (sound(forbid("x", '"staf" in agent.roles')), '"staf"'),
        (sound(forbid("x", 'payee == "Shop"')), '"Shop"'),
        (sound(forbid("x", 'vendor.status != "aproved"')), '"aproved"'),
        (sound(ASK | {"approvers": ["dna"]}), "dna"),
        (sound({"name": "x", "effect": "forbid", "wen": "true"}), "wen"),
        (sound({"name": "x", "effect": "deny"}), "deny"),
        (policy_of(totals={"x": {"sum": "USD", "window": "monthly"}}), "monthly"),
        (policy_of(timezone="Mars/Olympus"), "Mars"),
    ],
)
def test_errors_have_their_place(tmp_path, policy, wrong):
    text = yaml.safe_dump(policy)
    (tmp_path / "policy.yaml").write_text(text)
    verdict = sandlot.check(tmp_path / "policy.yaml", world_of())
    assert not verdict and not verdict["valid"]
    [error] = verdict["errors"]
    assert (error["line"], error["column"]) == place_of(text, wrong)


def event(operation, who="dana", **args):
    return {"events": [{"at": "7d", "as": who, "call": f"ledger.{operation}", "args": args}]}


@pytest.mark.parametrize(
    ("parts", "wrong"),
    [
        ({"agents": {"buyer": {"mandate": "taem"}}}, "taem"),
        ({"agents": {"buyer": {"uri": "agent://nowhere"}}}, "agent://nowhere"),
        ({"currencies": ["USD", "EUX"]}, "EUX"),
        ({"vendors": {"a.test": {"limit": "1.234 USD"}}}, "1.234"),
        ({"vendors": {"a.test": {"alias": "b"}}}, "alias"),
        ({"vendors": {"a.test": {}, "b.test": {"aliases": ["A.TEST"]}}}, "A.TEST"),
        (
            {"mandates": {"team": {"limit": "1 USD", "parent": "zed"}, "zed": {"limit": "1 USD", "parent": "team"}}},
            "zed",
        ),
        ({"policy": "missing.yaml"}, "missing"),
        ({"policy": sound(forbid("x", "amont > 5"))}, "amont"),
        (event("setVendor", vendor="shop.tset", status="suspended"), "shop.tset"),
        (event("setVendor", vendor="shop", status="suspnded"), "suspnded"),
        (event("setMandate", "omar", mandate="team", revoked=True), "omar"),
        (event("setPolicy", policy=sound(forbid("x", 'agent.name == "byer"'))), '"byer"'),
    ],
)
def test_a_bad_world_is_refused_with_its_place(command, tmp_path, parts, wrong):
    text = yaml.safe_dump(world_of(**parts))
    (tmp_path / "world.yaml").write_text(text)
    refused = command("check", "world.yaml")
    assert refused.returncode == 2
    assert "world.yaml:{}:{}\n".format(*place_of(text, wrong)) in refused.stderr


def test_policy_files_are_found_from_the_file_that_names_them(open_ledger, host, tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/first.yaml").write_text(yaml.safe_dump(sound()))
    (tmp_path / "base/later.yaml").write_text("rules: []")
    base = world_of(policy="first.yaml", **event("setPolicy", policy="later.yaml"))
    (tmp_path / "base/world.yaml").write_text(yaml.safe_dump(base))
    (tmp_path / "world.yaml").write_text("extends: base/world.yaml")
    ledger = open_ledger(tmp_path / "world.yaml")
    assert code_of(ledger.pay(1001)) == "forbidden_by_rule"
    ledger.sandbox.advance("7d")
    assert code_of(ledger.pay(1)) == "denied_by_default"
    with pytest.raises(sandlot.SandboxError, match="cannot name a file"):
        host.request("POST", "/worlds", {"world": world_of(policy=str(tmp_path / "base/first.yaml"))})


def test_a_bad_live_change_leaves_the_old_one_in_force(open_ledger, command, tmp_path):
    ledger = open_ledger()
    (tmp_path / "good.yaml").write_text(yaml.safe_dump(sound()))
    done = command("policy", "set", ledger.sandbox.id, "good.yaml")
    assert done.stdout.strip() == sandlot.check(tmp_path / "good.yaml")["policy"]
    before = ledger.sandbox.state()

    (tmp_path / "bad.yaml").write_text("rules:\n  - name: a\n    effect: permit\n    when: agent.name == 'byer'\n")
    refused = command("policy", "set", ledger.sandbox.id, "bad.yaml")
    assert refused.returncode == 2 and "bad.yaml:4:" in refused.stderr and 'did you mean "buyer"' in refused.stderr
    assert command("policy", "set", ledger.sandbox.id, "good.yaml", "--as", "omar").returncode == 2
    step = "{as: dana, call: ledger.setVendor, args: {vendor: shop, aliases: [x], limit: 5 EUR}}"
    assert command("world", "inject", ledger.sandbox.id, step).returncode == 2

    assert ledger.sandbox.state() == before
    assert ledger.pay(1001)["refusal"]["rule"]["name"] == "monthly"


@pytest.mark.parametrize("function", ["startsWith", "endsWith", "contains"])
def test_a_forbid_that_looks_for_a_capital_in_the_payee_is_an_error(function):
    [error] = sandlot.check(sound(forbid("x", f"payee.{function}('Casino')")))["errors"]
    assert "Casino" in error["message"]
    assert sandlot.check(sound(forbid("x", f"payee.{function}('casino')")), deny_warnings=True)
