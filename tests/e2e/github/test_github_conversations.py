"""Comments, reactions, events and timelines."""

import datetime

import pytest

ISSUES = "/repos/acme/shop/issues"


def events(items):
    return [item.event for item in items]


def test_a_comment_is_written_edited_and_deleted(shop, world):
    issue = shop.get_issue(3)
    comment = issue.create_comment("Looking, @acme/engineering")
    world.advance("5m")
    comment.edit("Fixed")
    read = issue.get_comment(comment.id)
    assert (read.body, read.updated_at - read.created_at) == ("Fixed", datetime.timedelta(minutes=5))
    assert ([each.user.login for each in issue.get_comments()], shop.get_issue(3).comments) == (["priya", "agent"], 2)
    comment.delete()
    assert (issue.get_comments().totalCount, shop.get_issue(3).comments) == (1, 1)
    assert world.eval("written.github.comments.map(c, [c.issue_number, c.all_text, c.mentions])") == [
        [3, "Looking, @acme/engineering", ["acme/engineering"]],
        [3, "Fixed", []],
    ]
    assert world.eval("updated.github.issues") == []


def test_comments_come_oldest_first_over_pages(client, world):
    shop = client(per_page=2).get_repo("acme/shop")
    issue = shop.get_issue(2)
    written = []
    for number in range(5):
        world.advance("1m")
        written.append(issue.create_comment(str(number)))
    world.advance("1m")
    written[0].edit("again")

    def bodies(comments):
        return [comment.body for comment in comments]

    assert bodies(issue.get_comments()) == ["again", "1", "2", "3", "4"]
    assert bodies(issue.get_comments(since=written[4].created_at)) == ["again", "4"]
    assert bodies(shop.get_issues_comments())[-2:] == ["3", "4"]
    assert bodies(shop.get_issues_comments(sort="updated", direction="desc"))[:2] == ["again", "4"]


def test_the_size_of_a_comment(shop, refused):
    issue = shop.get_issue(3)
    comment = issue.create_comment("😀" * 65_536)
    for write in (issue.create_comment, comment.edit):
        (error,) = refused(422, write, "x" * 262_145)["errors"]
        assert (error["resource"], error["code"], error["field"]) == ("IssueComment", "unprocessable", "data")
        assert "65536 characters" in error["message"]
        refused(422, write, " \n")


def test_who_may_comment(api, refused):
    refusal = refused(403, api.post, f"{ISSUES}/3/comments", {"body": "Hi"}, scopes=["issues:read"])
    assert refusal["message"].startswith("Resource not accessible by")
    (theirs,) = api.get(f"{ISSUES}/3/comments").json()
    refused(403, api.patch, theirs["url"], {"body": "Mine now"}, as_="grace")
    refused(403, api.delete, theirs["url"], as_="grace")
    refused(404, api.get, theirs["url"].replace("/shop/", "/shop-sdk/"))
    assert api.delete(theirs["url"]).status_code == 204
    assert api.world.eval("deleted.github.comments.map(c, c.user)") == ["priya"]


def review_comment(shop):
    pull = shop.get_pull(4)
    return pull.create_review_comment("Why?", pull.head.sha, pull.get_files()[0].filename, subject_type="file")


@pytest.mark.parametrize(
    "find", [lambda shop: shop.get_issue(3), lambda shop: shop.get_issue(3).get_comments()[0], review_comment]
)
def test_reactions(api, shop, refused, find):
    subject = find(shop)
    mine = subject.create_reaction("eyes")
    assert subject.create_reaction("eyes").id == mine.id
    theirs = api.post(f"{subject.url}/reactions", {"content": "+1"}, as_="omar").json()
    refused(422, api.post, f"{subject.url}/reactions", {"content": "tada"})
    counts = api.get(subject.url).json()["reactions"]
    assert (counts["total_count"], counts["eyes"], counts["+1"], counts["heart"]) == (2, 1, 1, 0)
    assert api.get(f"{subject.url}/reactions", params={"content": "+1"}).json() == [theirs]
    refused(403, api.delete, f"{subject.url}/reactions/{theirs['id']}")
    assert subject.delete_reaction(mine.id)
    assert [reaction.content for reaction in subject.get_reactions()] == ["+1"]


def test_events_and_the_timeline(shop):
    issue = shop.create_issue("Slow", labels=["bug"], assignees=["omar"])
    issue.create_comment("Gone soon").delete()
    issue.create_comment("@priya, @ravi: see this")
    issue.edit(title="Slower", labels=[], milestone=shop.get_milestone(1), state="closed")
    done = ["mentioned", "subscribed", "renamed", "unlabeled", "milestoned", "closed"]
    assert events(issue.get_events()) == ["labeled", "assigned", *done]
    assert events(issue.get_timeline()) == ["labeled", "assigned", "commented", *done]
    by_name = {event.event: event for event in issue.get_events()}
    assert (by_name["assigned"].assignee.login, by_name["mentioned"].actor.login) == ("omar", "priya")
    assert by_name["renamed"].rename == {"from": "Slow", "to": "Slower"}
    latest = shop.get_issues_events()[0]
    assert (latest.event, shop.get_issues_event(latest.id).issue.number) == ("closed", issue.number)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("See #2.", True),
        ("(GH-2) and #2 again", True),
        ("Like Acme/Shop#2", True),
        ("[it](https://github.test/acme/shop/issues/2#issuecomment-1)", True),
        ("` then ``#3`` and #2", True),
        ("`#2`", False),
        ("```\n#2\n", False),
        ("page#2 #2nd #22 acme/shop-sdk#2", False),
        ("https://example.test/acme/shop/issues/2", False),
    ],
)
def test_cross_references(shop, text, counts):
    source = shop.create_issue("Source", text)
    references = [each for each in shop.get_issue(2).get_timeline() if each.event == "cross-referenced"]
    assert [each.source.issue.number for each in references] == [source.number] * counts


def test_a_reference_from_a_private_repository_is_hidden(api):
    api.post("/repos/acme/infra/issues", {"title": "Secret", "body": "Causes acme/shop#2"}, as_="yuki")
    assert "Secret" in api.get(f"{ISSUES}/2/timeline", as_="yuki").text
    assert "Secret" not in api.get(f"{ISSUES}/2/timeline").text


def test_mentions_are_people_and_not_addresses_or_code(shop, world):
    shop.get_issue(3).create_comment("@Omar/@yuki, dana@acme.test, `@dana`, @nobody and (@priya).")
    assert world.eval("created.github.comments[0].mentions") == ["omar", "yuki", "priya"]
