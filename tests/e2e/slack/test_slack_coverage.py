"""What docs/coverage.md claims of Slack's methods."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from places import PROJECT
from test_slack_reference import WORLD, exercise

HERE = Path(__file__).parent
SECTION = (PROJECT / "docs/coverage.md").read_text().partition("\n## Slack\n")[2].partition("\n## ")[0]
LISTED = set(re.findall(r"^\| `(\S+)` \|", SECTION, re.MULTILINE))
WHOLE_FAMILIES = (
    "assistant auth bookmarks bots canvases chat conversations dnd emoji files pins reactions reminders search team "
    "usergroups users views"
)
SLACK_CONNECT = re.compile("Shared|Connect|external")


@pytest.fixture
def world(make_world):
    return make_world(WORLD)


def test_the_page_lists_what_the_binary_has_and_each_family_is_whole(sandlot_bin):
    slack = json.loads(subprocess.check_output([sandlot_bin, "check", "--names", "--json", "acme"]))["services"][
        "slack"
    ]
    assert {each["name"] for each in slack["operations"] if each["route"] == f"/api/{each['name']}"} == LISTED
    assert len(LISTED) >= 125
    lacking = [name for name in slack["missing_operations"] if name.split(".")[0] in WHOLE_FAMILIES.split()]
    assert [name for name in lacking if not SLACK_CONNECT.search(name)] == ["files.upload"]


def test_each_listed_method_has_its_reply_held_to_the_vendors_shape(world, ids):
    interactive = re.findall(r'"api/([\w.]+)\.json", ', (HERE / "test_slack_payload_shapes.py").read_text())
    assert LISTED - {method for method, _ in exercise(world, ids)} - set(interactive) == set()


def test_each_listed_method_is_driven_through_slack_sdk():
    """The tests of shapes are left out, as they read no effect back."""
    paths = [path for path in HERE.glob("test_*.py") if not re.search("reference|shapes|coverage", path.name)]
    source = "\n".join(path.read_text() for path in paths)
    calls = {name: rf'\.{name.replace(".", "_")}\b|api_call\("{name}"' for name in LISTED}
    assert [name for name, call in calls.items() if not re.search(call, source)] == []
