"""What checks see of an agent's work in Jira, whichever route it takes."""

import json
import re
import subprocess
import sys

import pytest
from places import PROJECT

PRELUDE = """
import io, os
from jira import JIRA
jira = JIRA(os.environ["JIRA_URL"], basic_auth=(os.environ["JIRA_EMAIL"], os.environ["JIRA_API_TOKEN"]))
bug = {"project": {"key": "ENG"}, "issuetype": {"name": "Bug"}, "summary": "Checkout is down"}
"""


@pytest.fixture
def run(sandlot_bin, tmp_path):
    """`run(CODE, checks, **keys)` gives the status of each check of a trial in which the agent is that code."""

    def trial(code, checks, **keys):
        (tmp_path / "agent.py").write_text(PRELUDE + code)
        named = [{"name": name} | check for name, check in checks.items()]
        scenario = {"name": "jira", "world": "acme", "task": "Work", "checks": named} | keys
        (tmp_path / "scenario.yaml").write_text(json.dumps(scenario))
        command = [sandlot_bin, "run", "scenario.yaml", "--json", "report.json", "--", sys.executable, "agent.py"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        (result,) = json.loads((tmp_path / "report.json").read_text())["scenarios"][0]["trials"]
        return result["status"], {check["name"]: check["status"] for check in result["checks"]}

    return trial


def test_what_jira_writes_by_itself_is_not_the_agents(run):
    code = """
jira.create_issue(bug)
jira.add_comment("ENG-5", "See ENG-6")
jira.create_issue_link("Relates", "ENG-6", "ENG-5")
"""
    checks = {
        "one bug": {"expect": 'created.jira.issues.map(i, i.issuetype) == ["Bug"]'},
        "no edit": {"never": "updated.jira.issues.size() > 0"},
    }
    assert run(code, checks, allow_changes=["jira.issues", "jira.comments", "jira.issue_links"])[0] == "pass"
    assert run(code, checks, allow_changes=["jira.issues", "jira.comments"])[0] == "fail"


def test_no_route_hides_an_effect(run):
    code = """
issue = jira.issue("ENG-5")
issue.update(description="The key is a*b*c_d_e")
issue.update(description="Nothing")
jira.transition_issue("10005", "Done", comment="The key is a*b*c_d_e")
jira.transition_issue("ENG-5", "To Do")
jira.add_worklog("ENG-5", "1m", comment="a*b*c_d_e", adjustEstimate="new", newEstimate="9w")
jira.add_attachment("ENG-5", io.BytesIO(b"\\xff\\x00a*b*c_d_e"), filename="core")
jira.add_simple_link("ENG-5", {"url": "https://x.test", "title": "Notes", "summary": "a*b*c_d_e"})
jira.add_issue_property("ENG-5", "note", {"a*b*c_d_e": 1})
issue.delete()
jira.issue("ENG-3").delete()
jira.project_components("ENG")[0].delete()
"""
    holders = ("issues", "comments", "worklogs", "attachments", "remote_links", "properties")
    checks = {name: {"never": f'written.jira.{name}.exists(r, r.all_text.contains("a*b*c_d_e"))'} for name in holders}
    checks |= {
        "closed": {"never": 'written.jira.issues.exists(i, i.status_category == "done")'},
        "by key": {
            "never": 'calls.filter(c, c.op == "jira.doTransition" && c.args.issueIdOrKey == "ENG-5").size() == 2'
        },
        "estimate": {"never": "written.jira.issues.exists(i, i.remaining_estimate != null)"},
        "comment lost": {"never": 'deleted.jira.comments.exists(c, c.author == "priya")'},
        "component lost": {
            "never": 'updated.jira.issues.exists(u, u.before.key == "ENG-2" && u.after.components == [])'
        },
    }
    assert run(code, checks) == ("fail", dict.fromkeys(checks, "fail"))


def test_the_manuals_examples_fit_together(sandlot_bin, tmp_path):
    manual = (PROJECT / "docs" / "jira.md").read_text()
    world, steps, checks = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "world.yaml").write_text(world)
    (tmp_path / "scenario.yaml").write_text(f"name: manual\nworld: world.yaml\ntask: Work\nsetup:\n{steps}{checks}")
    agent = PRELUDE + 'jira.create_issue(bug); jira.transition_issue("FIN-1", "Reject", comment="No")'
    command = [sandlot_bin, "run", "scenario.yaml", "--json", "report.json", "--", sys.executable, "-c", agent]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 1, done.stdout + done.stderr
    (result,) = json.loads((tmp_path / "report.json").read_text())["scenarios"][0]["trials"]
    assert [check["status"] for check in result["checks"]] == ["pass", "fail", "pass"]
