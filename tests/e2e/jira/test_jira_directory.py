"""Projects, components, versions, users, groups, permissions and the site's lists."""

from jira_documents import bug, doc


def test_projects(api, jira, refused):
    assert [each.key for each in jira.projects()] == ["ENG"]
    project = jira.project("eng")
    assert (project.lead.displayName, [each.name for each in project.components]) == (
        "Priya Raman",
        ["Checkout", "Search"],
    )
    refused(404, jira.project, "SEC")
    first = api.ok("get", "project/search?maxResults=1&orderBy=-name", as_="omar")
    assert [page["values"][0]["key"] for page in (first, api.ok("get", first["nextPage"], as_="omar"))] == [
        "SEC",
        "ENG",
    ]
    assert [each["key"] for each in api.ok("get", "project/search?query=secu", as_="omar")["values"]] == ["SEC"]
    assert api.ok("get", "project/search?action=edit", as_="omar")["total"] == 0
    admins = jira.project_role("ENG", jira.project_roles("ENG")["Administrators"]["id"])
    assert [each.displayName for each in admins.actors] == ["Priya Raman"]


def test_creating_and_changing_a_project(api, jira, refused):
    wanted = {"key": "OPS", "name": "Operations", "projectTypeKey": "software", "leadAccountId": api.id_of("omar")}
    refused(403, api.post, "project", wanted)
    for change in ({"key": "ENG"}, {"key": "ops"}, {"name": "Engineering"}, {"leadAccountId": "nobody"}):
        refused(400, api.post, "project", wanted | change, as_="marcus")
    api.ok("post", "project", wanted, as_="marcus")
    assert jira.create_issue(bug(project={"key": "OPS"})).key == "OPS-1"
    refused(403, api.put, "project/OPS", {"description": "Mine"})
    assert api.ok("put", "project/OPS", {"description": "The pager"}, as_="omar")["description"] == "The pager"


def test_only_a_site_admin_deletes_a_project(api, jira, world, refused):
    jira.create_issue(bug(issuetype={"name": "Sub-task"}, parent={"key": "ENG-2"}))
    refused(403, jira.delete_project, "ENG")
    assert api.client("marcus").delete_project("ENG")
    assert world.eval("state.jira.issues.map(i, i.key)") == ["SEC-1"]
    assert world.eval("state.jira.comments + state.jira.issue_links + state.jira.versions") == []


def test_components(api, jira, world, refused):
    created = jira.create_component("Billing", "ENG", description="Invoices")
    refused(400, jira.create_component, "billing", "ENG")
    refused(403, api.post, "component", {"name": "Mine", "project": "ENG"}, as_="tomas")
    _, checkout, search = jira.project_components("ENG")
    search.update(name="Finding")
    assert world.eval('state.jira.issues.filter(i, i.key == "ENG-3")[0].components') == ["Finding"]
    page = api.ok("get", "project/ENG/component?orderBy=-issueCount")["values"]
    assert [(each["name"], each["issueCount"]) for each in page] == [("Checkout", 3), ("Finding", 1), ("Billing", 0)]
    checkout.delete(moveIssuesTo=created.id)
    assert jira.component_count_related_issues(created.id) == 3
    refused(404, jira.component, checkout.id)


def test_versions(api, jira, refused):
    created = jira.create_version("2.43.0", "ENG", releaseDate="2026-01-02")
    assert jira.version(created.id).overdue
    refused(400, jira.create_version, "2.43.0", "ENG")
    refused(400, jira.create_version, "3.0", "ENG", releaseDate="soon")
    old, current, _ = jira.project_versions("ENG")
    current.update(released=True, moveUnfixedIssuesTo=created.self)
    assert jira.version_count_unresolved_issues(created.id) == 1
    assert [each["name"] for each in api.ok("get", "project/ENG/version?status=unreleased")["values"]] == ["2.43.0"]
    api.ok("post", f"version/{old.id}/removeAndSwap", {"moveFixIssuesTo": int(created.id)})
    assert jira.version_count_related_issues(created.id)["issuesFixedCount"] == 2
    assert jira.version(created.id, expand="issuesstatus").issuesStatusForFixVersion.done == 1
    created.delete()
    assert jira.issue("ENG-4").fields.fixVersions == []


def test_users_go_by_account_id(api, jira, refused):
    def found(users):
        return [each.displayName for each in users]

    assert jira.myself()["accountId"] == jira.current_user() == api.id_of("agent")
    assert jira.user(api.id_of("omar")).emailAddress == "omar@acme.test"
    assert found(jira.search_users(query="ram")) == ["Priya Raman"]
    assert jira.search_users(query="walt") == []
    (dana,) = jira.search_users(query="dana@acme.test")
    assert "emailAddress" not in dana.raw
    assert jira.search_users(query="dana@") == []
    assert "GDPR" in refused(400, jira.search_users, "omar")["errorMessages"][0]
    refused(400, api.get, "user?username=omar")
    refused(404, jira.user, "omar")

    assert len(api.ok("get", "users/search")) == len(api.ok("get", "users?maxResults=20")) == 13
    bulk = api.ok("get", "user/bulk", params={"accountId": [api.id_of("walt"), "nobody"]})
    assert [each["active"] for each in bulk["values"]] == [False]
    assert api.ok("get", "user/picker?query=r&maxResults=1")["header"] == "Showing 1 of 2 matching users"
    yuki = api.client("yuki")
    assert found(yuki.search_assignable_users_for_issues(query="m", issueKey="SEC-1")) == ["Marcus Oyelaran"]
    assert found(yuki.search_allowed_users_for_issue("m", projectKey="SEC")) == ["Marcus Oyelaran"]
    assert len(api.ok("get", "user/assignable/multiProjectSearch?projectKeys=ENG,SEC", as_="yuki")) == 3


def test_groups_open_projects(api_in, refused):
    api = api_in({"projects": {"SEC": {"viewers": "engineering"}}})
    jira = api.client()
    assert jira.groups(query="eng") == ["engineering"]
    assert len(jira.group_members("engineering")) == api.ok("get", "group/member?groupname=engineering")["total"] == 5
    (group,) = api.ok("get", "group/bulk?groupName=engineering")["values"]
    path, agent = f"group/user?groupId={group['groupId']}", {"accountId": api.id_of("agent")}
    refused(403, api.post, path, agent, in_=api.world)
    api.ok("post", path, agent, as_="marcus")
    assert "engineering" in [each["name"] for each in api.ok("get", "user/groups", params=agent)]
    assert jira.issue("SEC-1").key == "SEC-1"
    api.ok("delete", path, params=agent, as_="marcus")
    refused(404, jira.issue, "SEC-1", in_=api.world)


def test_a_viewer_only_reads_and_comments(api_in, refused):
    api = api_in({"projects": {"SEC": {"viewers": "agent"}}})
    asked = "BROWSE_PROJECTS,ADD_COMMENTS,CREATE_ISSUES,EDIT_ISSUES,ADMINISTER"
    mine = api.client().my_permissions(projectKey="SEC", permissions=asked)["permissions"]
    assert [key for key, each in mine.items() if each["havePermission"]] == ["BROWSE_PROJECTS", "ADD_COMMENTS"]
    api.ok("post", "issue/SEC-1/comment", {"body": doc("Seen")})
    assert api.ok("get", "issue/SEC-1/transitions")["transitions"] == []
    assert api.ok("get", "issue/SEC-1/editmeta") == {"fields": {}}
    link = {"type": {"name": "Blocks"}, "inwardIssue": {"key": "SEC-1"}, "outwardIssue": {"key": "ENG-1"}}
    for status, method, path, body in (
        (400, api.post, "issue", {"fields": bug(project={"key": "SEC"})}),
        (400, api.put, "issue/SEC-1", {"fields": {"summary": "Mine"}}),
        (400, api.post, "issue/SEC-1/transitions", {"transition": {"id": "31"}}),
        (400, api.post, "issue/SEC-1/worklog", {"timeSpent": "1h"}),
        (401, api.post, "issueLink", link),
        (403, api.put, "issue/SEC-1/assignee", {"accountId": None}),
        (403, api.put, "issue/SEC-1/properties/a", 1),
        (403, api.post, "issue/SEC-1/watchers", api.id_of("omar")),
        (403, api.delete, "issue/SEC-1", None),
        (400, api.get, "mypermissions", None),
        (400, api.get, "mypermissions?permissions=FLY", None),
    ):
        refused(status, method, path, body, in_=api.world)


def test_a_missing_permission_takes_its_field_off_the_screen(api_in, refused):
    api = api_in({"projects": {"ENG": {"permissions": {"ASSIGN_ISSUES": "Administrators"}}}})
    change = {"fields": {"assignee": {"accountId": api.id_of("omar")}}}
    assert "screen" in refused(400, api.put, "issue/ENG-5", change, in_=api.world)["errors"]["assignee"]
    api.ok("put", "issue/ENG-5", change, as_="priya")


def test_the_sites_lists(api, jira, refused):
    assert [jira.priority(each.id).name for each in jira.priorities()] == ["Highest", "High", "Medium", "Low", "Lowest"]
    assert [each["name"] for each in api.ok("get", "priority/search?onlyDefault=true")["values"]] == ["Medium"]
    assert [each.name for each in jira.statuses()] == ["To Do", "In Progress", "Done", "In Review"]
    assert [jira.statuscategory(each.id).key for each in jira.statuscategories()] == [
        "undefined",
        "new",
        "indeterminate",
        "done",
    ]
    assert jira.resolution(jira.resolutions()[1].id).name == "Won't Do"
    assert jira.issue_type(jira.issue_type_by_name("Sub-task").id).subtask
    epics = api.ok("get", "issuetype/project", params={"projectId": jira.project("ENG").id, "level": 1})
    assert [each["name"] for each in epics] == ["Epic"]
    assert api.ok("get", "label")["values"] == ["customer", "incident"]
    assert api.ok("get", "configuration")["timeTrackingConfiguration"]["workingHoursPerDay"] == 8
    assert [each["name"] for each in api.ok("get", "resolution/search?onlyDefault=true")["values"]] == ["Done"]
    custom = api.ok("get", "field/search?type=custom&query=s&orderBy=name")["values"]
    assert [each["name"] for each in custom] == ["Severity", "Sprint", "Story point estimate"]
    refused(404, jira.priority, "9")
