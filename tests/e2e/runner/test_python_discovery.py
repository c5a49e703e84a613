"""Which .py files are imported for their scenarios, which are passed over, and which are errors."""

import json

import pytest

TRAP = "open(__file__ + '.ran', 'w')\n"
REST = "world='invoices', checks=[{'expect': 'true'}]"
FACTORY = f"import sandlot\ndef make(name):\n    return sandlot.Scenario(name, {REST})\n"


def check(project, *paths, env=None):
    result = project.sandlot("check", "--json", *(paths or ["s"]), env=env)
    return json.loads(result.out)


def test_scenarios_are_found_however_they_are_made_and_nothing_else_runs(project):
    files = {
        "plain": f"from sandlot import Scenario as S\nit = S('plain', {REST})",
        "email": f"from sandlot import Scenario\nfor n in 'ab':\n    it = Scenario(n, {REST})",
        "helpers": FACTORY,
        "made": "from helpers import make\nall_of_them = {n: make(n) for n in 'cd'}",
        "lazy": "import helpers\nSCENARIOS = (helpers.make(n) for n in 'e')",
        "again": "from plain import it",
        "documents": "from sandlot import Scenario\n"
        f"base = Scenario.from_dict(dict(name='f', {REST}))\nSCENARIOS = [base.replace(tags=['x'])]",
        "package/__init__": "",
        "package/shared": FACTORY,
        "package/inner": "from .shared import make\nit = make('g')",
        "agent": TRAP + "import os\nscenario = os.environ.get('SCENARIO')",
        "own_class": TRAP + "class Scenario: pass\nscenario = Scenario()",
        "asserts": TRAP + "from sandlot import assert_posted",
        "_unused": TRAP + FACTORY,
        "test_bot": TRAP + "from sandlot import Sandbox, Scenario\ndef test_it(): Scenario('x')",
        "old": "print 'Python 2'",
    }
    for name, text in files.items():
        project.write(f"s/{name}.py", text)
    report = check(project)
    assert (report["diagnostics"], report["scenarios"]) == ([], 8)
    assert "defines no scenario" in check(project, "s/agent.py")["diagnostics"][0]["message"]
    assert not list(project.folder.rglob("*.ran"))


def test_a_file_that_never_says_scenario_is_found_through_its_helper(project):
    project.write("support/factory.py", FACTORY)
    project.write("s/billing.py", "from support import factory\nit = factory.make('x')")
    assert check(project)["scenarios"] == 1
    project.write("support/factory.py", FACTORY + "(")
    assert "SyntaxError" in check(project)["diagnostics"][0]["message"]


HEAD = "from sandlot import Scenario\n"
DAMAGED = {
    "syntax": (f"{HEAD}it = Scenario('x', {REST}", 2, "never closed"),
    "no_import": (f"it = Scenario('x', {REST})", 1, "NameError"),
    "misspelt_package": (f"from sandlto import Scenario\nit = Scenario('x', {REST})", 1, "ModuleNotFoundError"),
    "misspelt_class": (f"from sandlot import Scenaro\nit = Scenaro('x', {REST})", 1, "ImportError"),
    "cut_short": (HEAD, 1, "makes none"),
    "never_called": (FACTORY, 1, "makes none"),
    "only_as_main": (f"{HEAD}if __name__ == '__main__':\n    Scenario('x', {REST})", 1, "makes none"),
    "switched_off": (f"{HEAD}if 0:\n    it = Scenario('x', {REST})", 0, "made none"),
    "exits": (f"{HEAD}it = Scenario('x', {REST})\nraise SystemExit(0)", 3, "SystemExit"),
    "dies": (f"{HEAD}it = Scenario('x', {REST})\nimport os\nos._exit(0)", 0, "Python ended"),
    "unknown_key": (f"{HEAD}\nit = Scenario('x', {REST}, grde=1)", 3, 'unknown key "grde"'),
    "no_checks": (f"{HEAD}it = Scenario('x', world='invoices')", 2, "at least one check"),
    "bad_fault": (f"{HEAD}it = Scenario('x', {REST}, faults=[dict(op='no', fail='drop')])", 2, "faults[0].op"),
    "twins": (f"{HEAD}it = Scenario('t', {REST})\nit = Scenario('t', {REST})", 3, "also named"),
}


@pytest.fixture(scope="module")
def diagnostics(shared_project):
    for name, (text, _, _) in DAMAGED.items():
        shared_project.write(f"s/{name}.py", text)
    return {each["file"]: each for each in check(shared_project)["diagnostics"]}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_an_error_with_its_line(diagnostics, name):
    found = diagnostics[f"s/{name}.py"]
    assert (found["severity"], found["line"]) == ("error", DAMAGED[name][1])
    assert DAMAGED[name][2] in found["message"]


def test_python_is_needed_only_for_python_scenarios(project):
    without = {"SANDLOT_PYTHON": "/no/python"}
    project.write("s/it.yaml", "world: invoices\nchecks: [expect: 'true']")
    project.write("s/agent.py", '"""The agent of this scenario."""\nimport os\nimport tools')
    project.write("s/tools.py", "import agent")
    assert check(project, env=without)["valid"]
    project.write("s/other.py", f"{HEAD}it = Scenario('x', {REST})")
    result = project.sandlot("run", "s", "--", "true", env=without)
    assert result.code == 2
    assert "SANDLOT_PYTHON" in result.err


def test_yaml_cannot_claim_a_grade(project):
    project.write("s/it.yaml", "world: invoices\ngrade: x")
    assert 'unknown key "grade"' in check(project)["diagnostics"][0]["message"]
