"""Labels and milestones."""

import datetime

import pytest

SHOP = "/repos/acme/shop"


def names(labels):
    return [label.name for label in labels]


def test_a_label_is_made_renamed_and_deleted(shop, world, refused):
    label = shop.create_label("needs info", "FFAA00", "Waiting")
    assert (shop.get_label("Needs Info").color, label.default) == ("FFAA00", False)
    assert names(shop.get_labels())[:3] == ["bug", "checkout", "documentation"]
    shop.get_label("bug").edit("defect", "000000")
    assert names(shop.get_issue(3).labels) == ["checkout", "defect"]
    shop.get_label("defect").delete()
    refused(404, shop.get_label, "defect")
    assert names(shop.get_issue(3).labels) == ["checkout"]
    assert world.eval("updated.github.issues.exists(u, u.after.number == 3 && u.after.labels == ['checkout'])")


@pytest.mark.parametrize(
    ("body", "field", "code"),
    [
        ({"name": "BUG"}, "name", "already_exists"),
        ({"name": " "}, "name", "missing_field"),
        ({"name": "n", "color": "#ffffff"}, "color", "invalid"),
        ({"name": "n", "description": "d" * 101}, "description", "custom"),
    ],
)
def test_a_bad_label(api, refused, body, field, code):
    (error,) = refused(422, api.post, f"{SHOP}/labels", body)["errors"]
    assert (error["resource"], error["field"], error["code"]) == ("Label", field, code)


def test_an_update_replaces_labels_and_the_sub_resource_adds(shop, world, refused):
    issue = shop.get_issue(3)
    issue.add_to_labels("Urgent", "brand new")
    assert names(issue.get_labels()) == ["bug", "checkout", "urgent", "brand new"]
    assert world.eval("created.github.labels.map(l, [l.name, l.color])") == [["brand new", "ededed"]]
    issue.edit(labels=["question"])
    assert names(issue.get_labels()) == ["question"]
    assert refused(404, issue.remove_from_labels, "bug")["message"] == "Label does not exist"
    issue.set_labels("bug", "good first issue")
    issue.remove_from_labels("good first issue")
    assert names(issue.get_labels()) == ["bug"]
    issue.delete_labels()
    assert names(issue.get_labels()) == []


def test_triage_applies_labels_and_makes_none(api, refused):
    assert api.post(f"{SHOP}/issues/3/labels", {"labels": [{"name": "urgent"}]}, as_="grace").ok
    refused(403, api.post, f"{SHOP}/issues/3/labels", ["new"], as_="grace")
    refused(404, api.post, f"{SHOP}/labels", {"name": "new"}, as_="grace")


def test_an_archived_label_is_not_applied(api, refused):
    assert api.patch(f"{SHOP}/labels/urgent", {"archived": True}).json()["archived_by"]["login"] == "agent"
    refused(422, api.post, f"{SHOP}/issues/3/labels", ["urgent"])
    assert api.patch(f"{SHOP}/labels/urgent", {"archived": False}).json()["archived_at"] is None


def test_milestones(shop, world, refused):
    hotfix = shop.create_milestone("Hotfix", description="Now", due_on=datetime.date(2026, 1, 9))
    refused(422, shop.create_milestone, "hotfix")
    for number in (1, 3):
        shop.get_issue(number).edit(milestone=hotfix)
    assert names(hotfix.get_labels()) == ["bug", "checkout"]
    assert [each.number for each in shop.get_milestones()] == [2, 1]
    assert [each.number for each in shop.get_milestones(sort="completeness")] == [1, 2]
    hotfix.edit("Patch", state="closed")
    (closed,) = shop.get_milestones(state="closed")
    assert (closed.title, closed.open_issues, closed.closed_issues) == ("Patch", 1, 1)
    assert closed.closed_at is not None
    assert world.eval("state.github.issues.filter(i, i.milestone == 'Patch').map(i, i.number)") == [1, 3]
    hotfix.delete()
    refused(404, shop.get_milestone, 2)
    assert shop.get_issue(3).milestone is None
    assert shop.create_milestone("Next").number == 3


def test_a_bad_milestone(api, refused):
    for body in ({"title": ""}, {"title": "t", "due_on": "soon"}, {"title": "t", "state": "done"}):
        refused(422, api.post, f"{SHOP}/milestones", body)
