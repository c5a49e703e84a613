"""Boards, sprints, ranks and epics. In acme, sprint 1 is closed, 2 is active and 3 is planned."""

import random

import pytest

AGILE = "/rest/agile/1.0"
SPRINT = "customfield_10020"
DATES = {"startDate": "2026-01-12T09:00:00.000Z", "endDate": "2026-01-26T10:00:00.000+01:00"}


def listed(api, path, **params):
    return [issue["key"] for issue in api.ok("get", AGILE + path, params=params)["issues"]]


def found(jira, jql):
    return [issue.key for issue in jira.search_issues(f"{jql} ORDER BY Rank", fields="summary")]


def test_acme_has_a_board_with_an_active_sprint(api, jira):
    [board] = jira.boards(projectKeyOrID="ENG", type="scrum")
    assert (board.name, board.location.projectKey) == ("ENG board", "ENG")
    assert jira.boards(type="kanban") == []
    assert [sprint.state for sprint in jira.sprints(board.id, maxResults=False)] == ["closed", "active", "future"]
    [active] = jira.sprints(board.id, state="active")
    assert jira.sprint(active.id).endDate == "2026-01-12T09:00:00.000Z"

    in_sprint = ["ENG-2", "ENG-3", "ENG-4"]
    assert listed(api, "/sprint/2/issue") == listed(api, "/board/1/sprint/2/issue") == in_sprint
    assert found(jira, "sprint in openSprints()") == found(jira, f"sprint = '{active.name}'") == in_sprint
    assert found(jira, "sprint in closedSprints()") == ["ENG-2"]
    assert listed(api, "/board/1/issue") == [*in_sprint, "ENG-5"]
    assert listed(api, "/board/1/issue", jql="type = Bug ORDER BY key DESC", startAt=1) == ["ENG-3"]
    assert listed(api, "/board/1/backlog") == ["ENG-5"]

    fields = api.ok("get", f"{AGILE}/issue/ENG-2")["fields"]
    assert (fields["sprint"]["id"], fields["closedSprints"][0]["id"], fields["epic"]["key"]) == (2, 1, "ENG-1")
    assert [sprint["state"] for sprint in fields[SPRINT]] == ["closed", "active"]
    columns = api.ok("get", f"{AGILE}/board/1/configuration")["columnConfig"]["columns"]
    assert [column["name"] for column in columns] == ["To Do", "In Progress", "In Review", "Done"]
    assert [each["key"] for each in api.ok("get", f"{AGILE}/board/1/project")["values"]] == ["ENG"]
    assert [each["name"] for each in api.ok("get", f"{AGILE}/board/1/version?released=false")["values"]] == ["2.42.0"]


def test_the_newer_listings_page_by_token(api, refused):
    path = "/rest/software/1.0/board/1/issue"
    first = api.ok("get", path, params={"maxResults": 3})
    last = api.ok("get", path, params={"maxResults": 3, "nextPageToken": first["nextPageToken"]})
    assert [issue["key"] for issue in first["issues"] + last["issues"]] == listed(api, "/board/1/issue")
    assert (first["isLast"], last["isLast"], "nextPageToken" in last) == (False, True, False)
    assert api.ok("get", f"{path}/approximate-count", params={"jql": "type = Bug"}) == {"count": 2}
    refused(400, api.get, path, params={"nextPageToken": "3"})


def test_a_sprint_goes_from_future_to_active_to_closed(api, jira, refused):
    refused(400, jira.create_sprint, "x" * 31, 1)
    refused(400, jira.create_sprint, "Backwards", 1, startDate=DATES["endDate"], endDate=DATES["startDate"])
    refused(404, jira.create_sprint, "Nowhere", 9)
    sprint = jira.create_sprint(" Polish ", 1, goal="Fix the codes")
    path = f"{AGILE}/sprint/{sprint.id}"
    jira.add_issues_to_sprint(sprint.id, ["ENG-5", "ENG-4"])
    assert found(jira, "sprint in futureSprints()") == ["ENG-4", "ENG-5"]
    assert api.world.eval("state.jira.issues.filter(i, i.sprint == 'Polish').size()") == 2

    refused(400, api.post, path, {"state": "closed"})
    assert "startDate" in refused(400, api.post, path, {"state": "active"})["errors"]
    assert api.ok("post", path, {"state": "active"} | DATES)["endDate"] == "2026-01-26T09:00:00.000Z"
    refused(400, api.post, path, {"state": "future"})
    jira.transition_issue("ENG-4", "Done")
    assert api.ok("post", path, {"state": "closed"})["completeDate"] == "2026-01-05T09:00:00.000Z"

    assert listed(api, "/board/1/backlog") == ["ENG-5"]
    assert api.world.eval("state.jira.issues.exists(i, i.sprint == 'Polish')") is False
    refused(400, api.post, path, {"state": "active"})
    refused(400, jira.add_issues_to_sprint, sprint.id, ["ENG-2"])
    renamed = jira.update_sprint(sprint.id, name="Shine", state="closed")
    assert (renamed["name"], renamed["startDate"], "goal" in renamed) == ("Shine", DATES["startDate"], False)


def test_an_issue_is_in_one_open_sprint_and_its_subtasks_follow_it(api, jira, refused):
    [kind] = [each.name for each in jira.issue_types() if each.subtask]
    subtask = jira.create_issue(project="ENG", issuetype=kind, summary="Certificates", parent={"key": "ENG-2"})
    refused(400, jira.add_issues_to_sprint, 3, [subtask.key])
    refused(400, jira.add_issues_to_sprint, 3, ["ENG-5", "SEC-1"])
    refused(400, jira.add_issues_to_sprint, 3, ["ENG-5"] * 51)
    assert SPRINT in refused(400, api.put, "issue/ENG-2", {"fields": {SPRINT: [3]}})["errors"]
    api.ok("put", "issue/ENG-2", {"fields": {SPRINT: 3}})
    assert listed(api, "/sprint/3/issue") == ["ENG-2", subtask.key]
    moves = api.world.eval(
        "updated.jira.issues.filter(u, u.after.key == 'ENG-2').map(u, [u.before.sprint, u.after.sprint])"
    )
    assert moves == [["ENG Sprint 2", "ENG Sprint 3"]]
    [change] = jira.issue("ENG-2", expand="changelog").changelog.histories[0].items
    assert (change.field, change.to) == ("Sprint", "1, 3")

    jira.move_to_backlog(["ENG-4"])
    api.ok("post", f"{AGILE}/sprint/2/issue", {"issues": ["ENG-5"], "rankBeforeIssue": "ENG-3"})
    assert listed(api, "/sprint/2/issue") == ["ENG-5", "ENG-3"]
    api.ok("post", f"{AGILE}/backlog/1/issue", {"issues": ["ENG-5"], "rankAfterIssue": "ENG-4"})
    api.ok("delete", f"{AGILE}/sprint/3")
    assert listed(api, "/board/1/backlog") == ["ENG-2", "ENG-4", "ENG-5", subtask.key]
    refused(404, jira.sprint, 3)


def test_sprints_of_one_name_keep_their_own_issues(api, jira):
    twin = jira.create_sprint(jira.sprint(2).name, 1)
    jira.add_issues_to_sprint(twin.id, ["ENG-5"])
    api.ok("post", f"{AGILE}/sprint/{twin.id}", {"name": "Later"})
    api.ok("post", f"{AGILE}/sprint/2", {"name": "Later"})
    assert listed(api, f"/sprint/{twin.id}/issue") == ["ENG-5"]
    assert listed(api, "/sprint/2/issue") == ["ENG-2", "ENG-3", "ENG-4"]
    assert listed(api, "/sprint/1/issue") == ["ENG-2"]


def test_ranking_agrees_with_moving_items_in_a_list(api, jira, refused):
    order = found(jira, "project = ENG")
    chance = random.Random(5)
    for step in range(40):
        anchor, *moved = chance.sample(order, 3)
        side = chance.choice(["Before", "After"])
        api.ok("put", f"{AGILE}/issue/rank", {"issues": moved, f"rank{side}Issue": anchor})
        order = [key for key in order if key not in moved]
        place = order.index(anchor) + (side == "After")
        order[place:place] = moved
        if step % 20 == 0:
            order.append(jira.create_issue(project="ENG", issuetype="Task", summary="New", prefetch=False).key)
        assert found(jira, "project = ENG") == order
    jira.rank(order[-1], next_issue=order[0])
    assert found(jira, "project = ENG")[0] == order[-1]
    refused(400, jira.rank, "ENG-2", next_issue="ENG-2")
    refused(400, api.put, f"{AGILE}/issue/rank", {"issues": ["ENG-2"]})


def test_epics(api, jira, refused):
    epic = jira.create_issue(project="ENG", issuetype="Epic", summary="Promotions")
    jira.add_issues_to_epic(epic.key, ["ENG-5", "ENG-2"])
    assert jira.issue("ENG-5").fields.parent.key == epic.key
    api.ok("post", f"{AGILE}/epic/none/issue", {"issues": ["ENG-2"]})
    assert listed(api, f"/epic/{epic.key}/issue") == listed(api, f"/board/1/epic/{epic.id}/issue") == ["ENG-5"]
    assert listed(api, "/epic/none/issue") == listed(api, "/board/1/epic/none/issue") == ["ENG-2", "ENG-3", "ENG-4"]
    api.ok("put", f"{AGILE}/epic/{epic.key}/rank", {"rankBeforeEpic": "ENG-1"})
    epics = api.ok("get", f"{AGILE}/board/1/epic?done=false")["values"]
    assert epics == [api.ok("get", f"{AGILE}/epic/{key}") for key in (epic.key, "ENG-1")]
    refused(400, jira.add_issues_to_epic, epic.key, ["ENG-3", "ENG-1"])
    refused(404, jira.add_issues_to_epic, "ENG-2", ["ENG-3"])


def test_estimates_and_the_order_of_sprints(api, jira, refused):
    path = f"{AGILE}/issue/ENG-5/estimation?boardId=1"
    api.ok("put", path, {"value": "3.5"})
    assert api.ok("get", path)["value"] == jira.issue("ENG-5").fields.customfield_10016 == 3.5
    refused(400, api.put, path, {"value": "big"})
    later = jira.create_sprint("Later", 1)
    api.ok("post", f"{AGILE}/sprint/3/swap", {"sprintToSwapWith": later.id})
    assert [sprint.id for sprint in jira.sprints(1, state="future")] == [later.id, 3]


def test_a_board_shows_what_its_filter_finds(api, jira, refused):
    bugs = jira.create_filter(name="Bugs", jql="type = Bug")
    refused(400, jira.create_board, "Bugs", "99")
    board = jira.create_board("Bugs", bugs.id, preset="kanban", location_type="project", location_id="ENG")
    path = f"{AGILE}/board/{board.id}"
    assert listed(api, f"/board/{board.id}/issue") == ["ENG-3", "ENG-5"]
    assert api.ok("get", f"{AGILE}/board/filter/{bugs.id}")["values"][0]["id"] == api.ok("get", path)["id"]
    assert refused(400, jira.sprints, board.id)["errorMessages"] == ["The board does not support sprints"]
    refused(404, api.get, path, as_="priya")
    refused(403, api.delete, f"{AGILE}/board/1", as_="tomas")
    board.delete()
    refused(404, api.get, path)


def test_planning_takes_permissions(api_in, refused):
    only_priya = {"MANAGE_SPRINTS_PERMISSION": ["priya"], "SCHEDULE_ISSUES": ["priya"]}
    secret = {"project": "SEC", "sprints": {"Audit": {"issues": ["SEC-1"]}}}
    api = api_in({"projects": {"ENG": {"permissions": only_priya}}, "boards": {"SEC board": secret}})
    jira = api.client()
    refused(403, api.post, f"{AGILE}/sprint/2", {"state": "closed"}, in_=api.world)
    refused(403, jira.create_sprint, "Mine", 1, in_=api.world)
    refused(403, jira.move_to_backlog, ["ENG-2"], in_=api.world)
    refused(403, jira.rank, "ENG-5", next_issue="ENG-2", in_=api.world)
    for sprint in (3, None):
        assert not api.put("issue/ENG-2", {"fields": {SPRINT: sprint}}).ok
    assert [board.name for board in jira.boards()] == ["ENG board"]
    refused(404, jira.sprint, 4, in_=api.world)
    assert api.client("yuki").sprint(4).name == "Audit"


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ({"project": "NOPE"}, "unknown project"),
        ({"project": "ENG", "colums": []}, "unknown key"),
        ({"project": "ENG", "jql": "a b"}, "Expecting operator"),
        ({"project": "ENG", "type": "kanban", "sprints": {"A": {}}}, "a kanban board has no sprints"),
        ({"project": "ENG", "sprints": {"A": {"issues": ["ENG-99"]}}}, "unknown issue"),
        ({"project": "ENG", "sprints": {"A": {"issues": ["ENG-2"]}}}, "ENG-2 is already in"),
    ],
)
def test_a_wrong_board_in_a_worlds_file_is_refused(server, board, message):
    world = {"extends": "acme", "services": {"jira": {"boards": {"Other": board}}}}
    assert message in server.control("POST", "/worlds", {"world": world}).json["detail"]
