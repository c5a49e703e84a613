"""Comments, worklogs, attachments, links, watchers, votes, properties and notifications."""

import datetime
import io

from jira_documents import bug, doc, text


def test_comments_in_both_versions(api, jira, jira3, world, refused):
    comment = jira.add_comment("ENG-5", f"Over to [~accountid:{api.id_of('omar')}]")
    world.advance("1m")
    jira3.add_comment("ENG-5", doc(text("Seen", "em")))
    assert [each.body for each in jira.comments("ENG-5")] == [comment.body, "_Seen_"]
    assert jira3.comment("ENG-5", comment.id).raw["body"]["content"][0]["content"][1]["type"] == "mention"
    assert world.eval(f'state.jira.comments.filter(c, c.id == "{comment.id}")[0].mentions') == ["omar@acme.test"]

    comment.update(body="Over to *Priya*")
    assert (comment.created[11:16], comment.updated[11:16]) == ("09:00", "09:01")
    page = api.ok("get", "issue/ENG-5/comment?orderBy=-created&startAt=1&maxResults=1&expand=renderedBody")
    assert (page["total"], page["comments"][0]["renderedBody"]) == (2, "<p>Over to <b>Priya</b></p>")
    comment.delete()
    refused(404, jira.comment, "ENG-5", comment.id)
    assert refused(400, jira3.add_comment, "ENG-5", "Plain")["errors"] == {"comment": "Comment body is not valid!"}
    refused(400, jira.add_comment, "ENG-5", " ")
    refused(400, api.get, "issue/ENG-5/comment?orderBy=author")


def test_only_admins_change_the_comments_of_others(api, jira, refused):
    (comment,) = jira.comments("ENG-3")
    refused(400, api.put, comment.self, {"body": "Not so"})
    refused(400, comment.delete)
    refused(404, jira.comment, "ENG-4", comment.id)
    api.ok("delete", jira.add_comment("ENG-3", "Oops").self, as_="priya")
    assert len(jira.comments("ENG-3")) == 1


def test_restricted_comments(api, jira, world, refused):
    secret = api.client("omar").add_comment(
        "ENG-5", "The key leaked", visibility={"type": "group", "value": "engineering"}
    )
    public = jira.add_comment("ENG-5", "Any news?")
    assert [each.id for each in jira.issue("ENG-5").fields.comment.comments] == [public.id]
    assert [
        each["id"] for each in api.ok("post", "comment/list", {"ids": [int(secret.id), int(public.id)]})["values"]
    ] == [public.id]
    refused(404, jira.comment, "ENG-5", secret.id)
    assert api.client("tomas").comment("ENG-5", secret.id).visibility.value == "engineering"
    audience = world.eval("state.jira.comments.filter(c, c.is_restricted)[0].visible_to")
    assert audience == [f"{name}@acme.test" for name in ("marcus", "omar", "priya", "tomas", "yuki")]
    for kind, name in (("group", "engineering"), ("role", "Administrators"), ("role", "Nobody")):
        assert (
            "commentLevel"
            in refused(400, jira.add_comment, "ENG-5", "Psst", visibility={"type": kind, "value": name})["errors"]
        )
    assert (
        jira.add_comment("ENG-5", "Psst", visibility={"type": "role", "value": "Developers"}).visibility.type == "role"
    )


def test_worklogs_use_up_the_estimate(api, jira, refused):
    issue = jira.create_issue(bug(timetracking={"originalEstimate": "1d"}))

    def tracking():
        found = jira.issue(issue.key).fields.timetracking
        return found.timeSpent, found.remainingEstimate

    started = datetime.datetime(2026, 1, 2, 12, tzinfo=datetime.timezone(datetime.timedelta(hours=2)))
    first = jira.add_worklog(issue, "1.5h", comment="Reading logs", started=started)
    assert (first.timeSpent, first.started, tracking()) == (
        "1h 30m",
        "2026-01-02T10:00:00.000+0000",
        ("1h 30m", "6h 30m"),
    )
    jira.add_worklog(issue, timeSpentSeconds="1800", adjustEstimate="new", newEstimate="2h")
    first.update(timeSpent="2h")
    assert (jira.worklog(issue.key, first.id).comment, tracking()) == ("Reading logs", ("2h 30m", "1h 30m"))
    assert api.ok("get", f"issue/{issue.key}/worklog?startedAfter=1767500000000")["total"] == 1
    refused(400, api.delete, first.self, as_="tomas")
    first.delete(adjustEstimate="manual", increaseBy="10m")
    assert (len(jira.worklogs(issue.key)), tracking()) == (1, ("30m", "1h 40m"))
    for bad in (
        {},
        {"timeSpent": "a while"},
        {"timeSpent": "9" * 400},
        {"timeSpent": "1h", "started": "2026-01-02T10:00:00Z"},
    ):
        refused(400, api.post, f"issue/{issue.key}/worklog", bad)
    refused(400, jira.add_worklog, issue, "1h", adjustEstimate="manual")


def test_attachments(api, jira, world, refused):
    content = b"\x00\xffpassword=hunter2\x00"
    attachment = jira.add_attachment("ENG-5", io.BytesIO(content), filename="dump.log")
    assert (attachment.size, attachment.mimeType) == (len(content), "text/plain")
    assert jira.issue("ENG-5").fields.attachment[0].get() == content
    assert jira.attachment(attachment.id).filename == "dump.log"
    part = api.get(attachment.content, headers={"Range": "bytes=2-9"})
    assert (part.status_code, part.content, [each.status_code for each in part.history]) == (206, b"password", [303])
    assert "password=hunter2" in world.eval("state.jira.attachments[0].all_text")
    assert jira.attachment_meta()["enabled"]

    files = [("file", ("a.txt", "A")), ("file", ("b.txt", "B"))]
    assert refused(403, api.post, "issue/ENG-5/attachments", files=files)["errorMessages"] == ["XSRF check failed"]
    unchecked = {"X-Atlassian-Token": "no-check"}
    refused(415, api.post, "issue/ENG-5/attachments", {"file": "A"}, headers=unchecked)
    assert api.ok("post", "issue/ENG-5/attachments", files={"upload": ("a.txt", "A")}, headers=unchecked) == []
    hidden = api.ok("post", "issue/SEC-1/attachments", files=files, headers=unchecked, as_="yuki")
    assert [each["filename"] for each in hidden] == ["a.txt", "b.txt"]
    refused(403, api.get, hidden[0]["content"])
    refused(403, api.delete, attachment.self, as_="tomas")
    jira.delete_attachment(attachment.id)
    refused(404, api.get, attachment.content)


def test_links(api, jira, world, refused):
    for _ in range(2):
        jira.create_issue_link("blocks", "ENG-5", "ENG-3")
    (outward,) = jira.issue("ENG-5").fields.issuelinks
    (inward,) = jira.issue("ENG-3").fields.issuelinks
    assert (outward.outwardIssue.key, inward.inwardIssue.key, inward.id) == ("ENG-3", "ENG-5", outward.id)
    assert jira.issue_link_type(jira.issue_link(inward.id).type.id).outward == "blocks"
    assert world.eval("state.jira.issue_links.last().reads") == "ENG-5 blocks ENG-3"
    jira.delete_issue_link(inward.id)
    assert jira.issue("ENG-5").fields.issuelinks == []

    refused(404, jira.create_issue_link, "Causes", "ENG-5", "ENG-3")
    refused(404, jira.create_issue_link, "Blocks", "ENG-5", "SEC-1")
    refused(400, jira.create_issue_link, "Blocks", "ENG-5", "ENG-5")
    api.client("yuki").create_issue_link("Relates", "ENG-5", "SEC-1", comment={"body": "Related"})
    assert (jira.issue("ENG-5").fields.issuelinks, jira.comments("ENG-5")[0].body) == ([], "Related")

    link = {"add": {"type": {"name": "Duplicate"}, "outwardIssue": {"key": "ENG-3"}}}
    created = api.ok("post", "issue", {"fields": bug(), "update": {"issuelinks": [link]}})
    assert world.eval("state.jira.issue_links.last().reads") == f"{created['key']} duplicates ENG-3"


def test_remote_links(api, jira, refused):
    page = {"url": "https://github.acme.test/pull/7", "title": "The fix"}
    first = api.post("issue/ENG-5/remotelink", {"globalId": "pr=7", "relationship": "fixed by", "object": page})
    again = api.post("issue/ENG-5/remotelink", {"globalId": "pr=7", "object": page | {"title": "Merged"}})
    assert (first.status_code, again.status_code, first.json()) == (201, 200, again.json())
    found = api.ok("get", "issue/ENG-5/remotelink", params={"globalId": "pr=7"})
    assert (found["object"]["title"], "relationship" in found) == ("Merged", False)

    simple = jira.add_simple_link("ENG-5", page)
    jira.remote_link("ENG-5", simple.id).update(page | {"title": "Again"})
    assert [each.object.title for each in jira.remote_links("ENG-5")] == ["Merged", "Again"]
    jira.delete_remote_link("ENG-5", global_id="pr=7")
    jira.delete_remote_link("ENG-5", internal_id=simple.id)
    assert jira.remote_links("ENG-5") == []
    assert set(refused(400, api.post, "issue/ENG-5/remotelink", {"object": {"url": "pull/7"}})["errors"]) == {
        "url",
        "title",
    }


def test_watchers_and_votes(api, jira, refused):
    jira.add_watcher("ENG-5", api.id_of("omar"))
    api.ok("post", "issue/ENG-5/watchers")
    jira.remove_watcher("ENG-5", "grace@acme.test")
    assert [each.displayName for each in jira.watchers("ENG-5").watchers] == ["Omar Haddad", "Agent"]
    refused(404, api.post, "issue/ENG-5/watchers", "omar")
    refused(400, api.post, "issue/ENG-5/watchers", {"accountId": api.id_of("omar")})
    refused(401, api.post, "issue/SEC-1/watchers", api.id_of("ravi"), as_="yuki")

    jira.add_vote("ENG-5")
    assert (jira.votes("ENG-5").votes, jira.issue("ENG-5").fields.votes.hasVoted) == (1, True)
    jira.remove_vote("ENG-5")
    refused(404, jira.remove_vote, "ENG-5")
    refused(404, jira.add_vote, "ENG-3")
    refused(404, api.post, "issue/ENG-5/votes", as_="grace")


def test_properties(api, jira, world, refused):
    comment = jira.add_comment("ENG-5", "Noted")
    for owner in ("issue/ENG-5", f"comment/{comment.id}", "project/ENG"):
        path = f"{owner}/properties/ci.run"
        assert [api.put(path, value).status_code for value in ([1], {"note": "flaky"})] == [201, 200]
        (key,) = api.ok("get", f"{owner}/properties")["keys"]
        assert api.ok("get", key["self"]) == {"key": "ci.run", "value": {"note": "flaky"}}
        assert "flaky" in world.eval("state.jira.properties[0].all_text")
        refused(400, api.put, path, "x" * 32768)
        refused(400, api.put, path)
        api.ok("delete", path)
        refused(404, api.get, path)
    key = api.ok("post", "issue", {"fields": bug(), "properties": [{"key": "a", "value": 1}]})["key"]
    jira.add_issue_property(key, "b", {"n": 2})
    assert jira.issue(key, properties="*all,-a").raw["properties"] == {"b": {"n": 2}}


def test_notify_reaches_only_those_who_can_see_the_issue(api, world, refused):
    to = {"reporter": True, "assignee": True, "users": [{"accountId": api.id_of(name)} for name in ("ravi", "omar")]}
    api.ok("post", "issue/ENG-3/notify", {"textBody": "Fixed", "to": to})
    api.ok("post", "issue/ENG-3/notify", {"to": to, "restrict": {"groups": [{"name": "engineering"}]}})
    api.ok("post", "issue/SEC-1/notify", {"htmlBody": "<b>Hush</b>", "to": to}, as_="yuki")
    recipients = world.eval('state.jira.notifications.map(n, n.recipients.map(r, r.split("@")[0]))')
    assert recipients == [["grace", "omar", "priya", "ravi"], ["omar", "priya"], ["omar"]]
    refused(400, api.post, "issue/ENG-5/notify", {"to": {"assignee": True}})
