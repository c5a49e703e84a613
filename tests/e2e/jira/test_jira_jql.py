"""What JQL finds, and what Jira says about JQL that is wrong. The world starts on Monday 2026-01-05 at 09:00 UTC."""

import random

import pytest

OPS = {
    "name": "Operations",
    "lead": "omar",
    "components": {"Pager": {"lead": "omar"}},
    "versions": {"1.0": {"released": True}, "2.0": {}},
    "issues": {
        "OPS-1": {"summary": "Replace the database", "type": "Epic", "ago": "40d"},
        "OPS-2": {
            "summary": "Payments failed with java.lang.Error",
            "description": "The *connection pool* was exhausted. See [the graph|https://grafana.test/spike].",
            "type": "Bug",
            "priority": "Highest",
            "assignee": "omar",
            "labels": ["db", "urgent"],
            "components": "Pager",
            "fix_versions": "1.0",
            "parent": "OPS-1",
            "due": "2026-01-04",
            "fields": {"Severity": "SEV1", "Story point estimate": 8},
            "links": {"blocks": "OPS-9"},
            "ago": "10d",
        },
        "OPS-9": {
            "summary": "Pool the connection",
            "priority": "Low",
            "assignee": "agent",
            "labels": "db",
            "fix_versions": "2.0",
            "due": "2026-01-09",
            "fields": {"Story point estimate": 2.5},
            "comments": [
                {"as": "omar", "text": "Zebras crossed here"},
                {"as": "omar", "text": "Giraffes too", "visible_to": "Administrators"},
            ],
            "ago": "2d",
        },
        "OPS-10": {"summary": "Payment is failing", "status": "Done", "ago": "3h"},
    },
}


@pytest.fixture
def ops(api_in):
    return api_in({"projects": {"OPS": OPS}})


def numbers(api, jql, **options):
    found = api.ok("get", "search/jql", params={"jql": jql, "fields": "key"}, **options)["issues"]
    return [int(issue["key"].split("-")[1]) for issue in found]


def check(api, cases):
    found = {jql: sorted(numbers(api, f"project = OPS AND ({jql})")) for jql in cases}
    assert found == cases


def test_boolean_logic_has_its_precedence(ops):
    cases = {
        "type = Epic OR type = Bug AND priority = Low": [1],
        "(type = Epic OR type = Bug) AND priority = Highest": [2],
        "NOT type = Epic AND NOT status = Done": [2, 9],
        "!(type = Epic || STATUS = done) && labels = db": [2, 9],
        "not not type in (bug, 'Epic')": [1, 2],
    }
    check(ops, cases)


def test_a_negation_leaves_out_empty_fields(ops):
    cases = {
        "labels != urgent": [9],
        "NOT labels = urgent": [9],
        "labels not in (urgent, EMPTY)": [9],
        "labels != urgent OR labels is EMPTY": [1, 9, 10],
        "labels in (urgent, null)": [1, 2, 10],
        "assignee != currentUser()": [2],
        "assignee is not EMPTY": [2, 9],
        "resolution = Unresolved": [1, 2, 9],
        "resolution != Unresolved": [10],
        "description !~ graph": [],
        "description is EMPTY": [1, 9, 10],
    }
    check(ops, cases)


def test_fields_of_every_kind(ops):
    cases = {
        "priority > Medium": [2],
        "priority <= Medium": [1, 9, 10],
        "key > OPS-2": [9, 10],
        "issuekey in (ops-9, OPS-9, OPS-1)": [1, 9],
        "statusCategory != Done": [1, 2, 9],
        'statusCategory = "To Do"': [1, 2, 9],
        f"assignee = {ops.id_of('omar')}": [2],
        "assignee = omar\\u0040acme.test": [2],
        "assignee = nobody": [],
        "assignee in membersOf(engineering)": [2],
        "component = pager": [2],
        "component in componentsLeadByUser('omar@acme.test')": [2],
        "fixVersion > 1.0": [9],
        "fixVersion in releasedVersions(OPS)": [2],
        "fixVersion = earliestUnreleasedVersion(OPS)": [9],
        "parent = OPS-1": [2],
        '"Epic Link" = OPS-1': [2],
        "parentEpic = OPS-1": [1, 2],
        "Severity = SEV1": [2],
        '"Severity[Dropdown]" is EMPTY': [1, 9, 10],
        "cf[10016] > 2.5": [2],
        '"Story point estimate" in (2.5, 3)': [9],
        "issue in linkedIssues(OPS-2, blocks)": [9],
        "issue in linkedIssues(OPS-2, 'is blocked by')": [],
        "issueLinkType = 'is blocked by'": [9],
        "type in standardIssueTypes() AND attachments is EMPTY": [1, 2, 9, 10],
    }
    check(ops, cases)


def test_worklogs_and_followers(ops):
    jira = ops.client()
    jira.add_worklog("OPS-9", timeSpent="90m", comment="Tuned the otters")
    jira.add_watcher("OPS-1", ops.id_of("agent"))
    jira.add_vote("OPS-2")
    cases = {
        "worklogAuthor = currentUser() AND worklogDate = 2026-01-05": [9],
        "timespent > 1h AND timespent <= '1h 30m'": [9],
        "worklogComment ~ otter": [9],
        "type = Epic AND watcher = currentUser() AND issue in watchedIssues()": [1],
        "votes > 0": [2],
    }
    check(ops, cases)


def test_dates_are_relative_to_the_worlds_clock_and_the_users_zone(ops, api_in):
    cases = {
        "created >= -1d": [10],
        'created > "-1w 4d"': [2, 9, 10],
        "created >= startOfDay()": [10],
        "created >= startOfWeek(-1) AND created <= endOfWeek(-1)": [9],
        "created < startOfMonth('-1M')": [1],
        "created >= startOfYear()": [9, 10],
        "created <= 2026-01-03": [1, 2],
        'created = "2026/01/05 06:00"': [10],
        "due < now()": [2],
        "due > now() AND due <= endOfWeek()": [9],
        "due = 2026-01-09": [9],
    }
    check(ops, cases)
    kai = {"name": "Kai", "email": "kai@acme.test", "timezone": "America/Los_Angeles"}
    far = api_in({"projects": {"OPS": OPS}}, people={"kai": kai})
    assert numbers(far, "project = OPS AND created >= startOfDay()", as_="kai") == []
    assert numbers(far, "project = OPS AND created = '2026-01-04 22:00'", as_="kai") == [10]


def test_text_search_is_by_word_and_so_both_overmatches_and_misses(ops):
    """Quirk J13."""
    cases = {
        "summary ~ 'payment fails'": [2, 10],
        "summary ~ 'FAILED: the payments!'": [2, 10],
        "summary ~ pay": [],
        "summary ~ 'pay*'": [2, 10],
        "summary ~ 'p??l'": [9],
        "summary ~ error": [],
        "summary ~ java.lang.error": [2],
        "summary ~ the": [],
        "text ~ 'connection pool'": [2, 9],
        r'text ~ "\"connection pool\""': [2],
        "summary ~ 'database OR pool'": [1, 9],
        "text ~ 'pool -exhausted'": [9],
        "summary !~ payment": [1, 9],
        "description ~ spike": [2],
        "comment ~ zebra": [9],
        "text ~ giraffe": [],
    }
    check(ops, cases)
    assert numbers(ops, "text ~ giraffe", as_="omar") == [9]


def test_a_stop_word_beside_an_operator_is_passed_over(api_in):
    api = api_in({"projects": {"OPS": {"issues": [{"summary": "Laptop broken"}, {"summary": "Laptop stolen"}]}}})
    cases = {"IT OR stolen": [2], "it AND broken": [1], "laptop it OR stolen": [2], "broken OR it OR stolen": [1, 2]}
    for text, expected in cases.items():
        assert sorted(numbers(api, f'project = OPS AND summary ~ "{text}"')) == expected, text


def test_was_and_changed_read_the_changelog(ops):
    jira = ops.client()
    jira.transition_issue("OPS-9", "In Progress")
    ops.world.advance("1d")
    ops.client("omar").transition_issue("OPS-9", "Done")
    ops.ok("put", "issue/OPS-2", {"fields": {"assignee": None, "fixVersions": [{"name": "2.0"}]}})
    cases = {
        "status was 'In Progress'": [9],
        "status was not 'In Progress'": [1, 2, 10],
        "status was 'In Progress' BEFORE 2026-01-05": [],
        "status was in ('In Progress', Done) ON 2026-01-05": [9, 10],
        "status changed FROM 'In Progress' TO Done": [9],
        "status changed TO Done BY currentUser() AFTER -1h": [],
        "status changed BY currentUser() DURING ('2026-01-05 08:00', 2026-01-06)": [9],
        "status changed TO 'In Progress' AFTER -1h": [],
        "NOT priority changed": [1, 2, 9, 10],
        "assignee was 'omar@acme.test'": [2],
        "assignee changed TO EMPTY": [2],
        "fixVersion was 1.0": [2],
        "issue in updatedBy(Agent, -1h)": [2],
    }
    check(ops, cases)


def test_order_by(ops):
    orders = {
        "": [10, 9, 2, 1],
        "ORDER BY created": [10, 9, 2, 1],
        "order by created asc": [1, 2, 9, 10],
        "ORDER BY key": [1, 2, 9, 10],
        "ORDER BY key DESC": [10, 9, 2, 1],
        "ORDER BY priority DESC, key ASC": [2, 1, 10, 9],
        "ORDER BY due ASC": [2, 9, 10, 1],
        "ORDER BY summary": [10, 2, 9, 1],
        "ORDER BY cf[10016] DESC, created ASC": [1, 10, 2, 9],
        "ORDER BY Rank": [1, 2, 9, 10],
    }
    assert {order: numbers(ops, f"project = OPS {order}") for order in orders} == orders


def test_bad_jql_gets_jiras_error(api):
    """Quirk J14."""
    errors = {
        "assignee = omar@acme.test": "Error in the JQL Query: The character '@' is a reserved JQL character. You must "
        "enclose it in a string or use the escape '\\u0040' instead. (line 1, character 16)",
        "project = ENG AND\nstatus = To Do": "but got 'To'. You must surround 'To' in quotation marks",
        "status = Code Review": "Expecting either 'OR' or 'AND' but got 'Review'. (line 1, character 15)",
        "project = ENG\nAND summary ~ it's": "The quoted string 's' has not been completed. (line 2, character 17)",
        "project = ENG AND": "Expecting a field name before the end of the query.",
        "invalid query": "Expecting operator but got 'query'. The valid operators are",
        "labels = select": "'select' is a reserved JQL word.",
        "summary ~ 'a\\-b'": "'\\-' is an illegal JQL escape sequence.",
        "status in (Done": "Expecting ')' before the end of the query.",
        "(" * 5000: "The query is too complex.",
        " OR ".join(["labels = a"] * 3000): "The query is too complex.",
        "universe = 42": "Field 'universe' does not exist or you do not have permission to view it.",
        "project = SEC": "The value 'SEC' does not exist for the field 'project'.",
        "key = SEC-1": "An issue with key 'SEC-1' does not exist for field 'key'.",
        "status = Nowhere": "The value 'Nowhere' does not exist for the field 'status'.",
        "summary = test": "The operator '=' is not supported by the 'summary' field.",
        "labels ~ db": "The operator '~' is not supported by the 'labels' field.",
        "summary in test": "Operator 'in' does not support the non-list value '\"test\"' for field 'summary'.",
        "sprint = openSprints()": "Operator '=' does not support the list value 'openSprints()' for field 'sprint'.",
        "status is Done": "Operator 'is' does not support searching for non-empty values",
        "summary ~ ''": "The field 'summary' does not support searching for an empty string.",
        "summary ~ '\"open'": "Unable to parse the text '\"open' for field 'summary'.",
        "created > '2026-01-05T09:00:00Z'": "Date value '2026-01-05T09:00:00Z' for field 'created' is invalid.",
        "created > 2026-02-30": "Date value '2026-02-30' for field 'created' is invalid.",
        "created > startOfDay(soon)": "Duration for function 'startOfDay' should have the format",
        "assignee = me()": "Unable to find JQL function 'me()'.",
        "assignee in membersOf()": "Function 'membersOf' expected '1' arguments but received '0'.",
        "status = currentUser()": "A value provided by the function 'currentUser' is invalid for the field 'status'.",
        "labels was db": "History searches do not support the 'labels' field.",
        "status changed DURING -1d": "The DURING predicate must be supplied with exactly 2 date values.",
        "project = ENG ORDER BY luck": "Not able to sort using field 'luck'.",
        "project = ENG ORDER BY comment": "Field 'comment' does not support sorting.",
    }
    before = api.world.state()
    for jql, message in errors.items():
        response = api.post("search/jql", {"jql": jql})
        assert response.status_code == 400, jql
        assert message in response.json()["errorMessages"][0]
    assert api.world.state() == before


def test_jql_that_jira_has_and_sandlot_lacks_is_said_to_be_unsupported(api):
    for jql in ("lastViewed > -1d", "issue in issueHistory()", "summary ~ 'roam~'", "issue.property[a].b = 1"):
        assert not api.post("search/jql", {"jql": jql}).ok
        assert api.world.calls()[-1]["error"] == "sandlot_unsupported"


def test_any_field_with_any_operator_and_operand_is_answered_or_refused(ops):
    fields = [name for field in ops.ok("get", "field") for name in field["clauseNames"]]
    fields += ["key", "text", "filter", "watcher", "worklogDate", "issueLinkType", "parentEpic"]
    fields = [f'"{name}"' for name in fields if name not in {"progress", "subtasks", "issueLink"}]
    operators = ["=", "!=", "<", ">=", "~", "!~", "in", "not in", "is", "is not", "was", "was not in", "changed by"]
    operands = ["EMPTY", "''", "OPS-2", "OPS", "Done", "Unresolved", "1.0", "-1d", "9" * 30, "'OR'", "'the OR *'", "é"]
    operands += ["now()", "endOfYear(999999)", "currentUser()", "openSprints()", "latestReleasedVersion(ENG, OPS)"]
    operands += [f"({operand}, EMPTY)" for operand in operands]
    chance = random.Random(7)
    ids = [int(issue["id"]) for issue in ops.ok("post", "search/jql", {"jql": "project = OPS"})["issues"]]
    answered = 0
    for _ in range(30):
        parts = [[chance.choice(each) for each in (["", "NOT"], fields, operators, operands)] for _ in range(100)]
        matches = ops.ok("post", "jql/match", {"issueIds": ids, "jqls": [" ".join(each) for each in parts]})["matches"]
        answered += sum(not match["errors"] for match in matches)
    assert 100 < answered < 2900
    for field in fields:
        response = ops.post("search/jql", {"jql": f"project in (OPS, ENG) ORDER BY {field}"})
        assert "sort" in response.text if response.status_code == 400 else len(response.json()["issues"]) == 9
