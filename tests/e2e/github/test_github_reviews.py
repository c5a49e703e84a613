"""Reviews, their comments and requests for them, through PyGithub."""

import pytest
from github_code import commit, numbered, propose


@pytest.fixture
def pull(shop):
    """The agent's, which changes line 10 of 20."""
    commit(shop, "main", {"list": numbered(20)})
    return propose(shop, "topic", {"list": numbered(20, l10="ten")})


@pytest.fixture
def seen_by(client, pull):
    return lambda person: client(person).get_repo("acme/shop").get_pull(pull.number)


def test_nobody_approves_their_own(pull, refused):
    assert "approve your own" in refused(422, pull.create_review, event="APPROVE")["errors"][0]
    refused(422, pull.create_review, body="No", event="REQUEST_CHANGES")
    refused(422, pull.create_review, event="COMMENT")
    assert pull.create_review(body="Note", event="COMMENT").state == "COMMENTED"


def test_a_pending_review_is_its_authors_alone(pull, seen_by, api, refused):
    reviews = f"{pull.url}/reviews"
    draft = {"body": "Draft", "comments": [{"path": "list", "line": 10, "body": "Why?"}]}
    pending = api.post(reviews, draft, as_="omar").json()
    own = f"{reviews}/{pending['id']}"
    assert (pending["state"], "submitted_at" in pending) == ("PENDING", False)
    assert list(pull.get_reviews()) == list(pull.get_review_comments()) == []
    refused(404, api.get, own)
    refused(422, api.post, reviews, {"event": "APPROVE"}, as_="omar")
    assert api.delete(own, as_="omar").ok
    assert list(seen_by("omar").get_reviews()) == []

    own = f"{reviews}/{api.post(reviews, draft, as_='omar').json()['id']}"
    assert api.post(f"{own}/events", {"event": "REQUEST_CHANGES"}, as_="omar").json()["state"] == "CHANGES_REQUESTED"
    refused(422, api.post, f"{own}/events", {"event": "APPROVE"}, as_="omar")
    refused(422, api.delete, own, as_="omar")
    (review,) = seen_by("omar").get_reviews()
    review.edit("Final")
    assert pull.get_review(review.id).body == "Final"
    assert [each.body for each in pull.get_single_review_comments(review.id)] == ["Why?"]
    assert seen_by("priya").review_comments == 1
    review.dismiss("Settled")
    assert pull.get_review(review.id).state == "DISMISSED"
    refused(422, review.dismiss, "Again")
    assert api.get(f"{pull.issue_url}/timeline").json()[-1]["dismissed_review"]["dismissal_message"] == "Settled"


def test_a_comment_must_be_on_the_diff(shop, pull, refused):
    head = shop.get_commit(pull.head.sha)
    for place in (
        {"line": 6},
        {"line": 14},
        {"line": 0},
        {"line": 10, "start_line": 11},
        {"line": 10, "start_line": 2},
        {},
    ):
        refused(422, pull.create_review_comment, "Here", head, "list", **place)
    refused(422, pull.create_review_comment, "Here", head, "README.md", line=1)
    refused(422, pull.create_review_comment, "Here", shop.get_commit("main"), "list", line=10)
    for comment in ({"line": 1}, {"position": 9}, {"position": -1}, {}):
        refused(422, pull.create_review, event="COMMENT", comments=[{"path": "list", "body": "Here"} | comment])

    added = pull.create_review_comment("New", head, "list", line=10, start_line=8)
    assert (added.position, added.start_line, added.diff_hunk.splitlines()[-2:]) == (5, 8, ["-line 10", "+ten"])
    assert pull.create_review_comment("Old", head, "list", line=10, side="LEFT").position == 4
    assert pull.create_review_comment("Whole", head, "list", subject_type="file").subject_type == "file"
    review = pull.create_review(event="COMMENT", comments=[{"path": "list", "position": 4, "body": "Gone"}])
    assert [(each.side, each.line) for each in pull.get_single_review_comments(review.id)] == [("LEFT", 10)]
    assert list(pull.get_issue_comments()) == []


def test_threads(shop, pull, seen_by, refused):
    first = seen_by("omar").create_review_comment("Why?", shop.get_commit(pull.head.sha), "list", line=10)
    reply = pull.create_review_comment_reply(first.id, "Because")
    assert pull.create_review_comment_reply(reply.id, "And so").in_reply_to_id == reply.in_reply_to_id == first.id
    refused(404, shop.get_pull(4).create_review_comment_reply, first.id, "Elsewhere")
    refused(404, seen_by("chloe").get_review_comment(reply.id).edit, "Mine")
    reply.edit("Because it is")
    pull.get_review_comment(first.id).delete()
    assert [each.body for each in pull.get_review_comments()] == ["Because it is", "And so"]
    assert [each.body for each in shop.get_pulls_review_comments("created", "desc")] == ["And so", "Because it is"]


def test_comments_follow_their_line_until_it_changes(shop, pull):
    comment = pull.create_review_comment("Here", shop.get_commit(pull.head.sha), "list", line=10)
    moved = commit(shop, "topic", {"list": "top\n" + numbered(20, l10="ten")})
    now = pull.get_review_comment(comment.id)
    assert (now.line, now.original_line, now.commit_id) == (11, 10, moved)
    commit(shop, "topic", {"list": numbered(20, l10="TEN")})
    now = pull.get_review_comment(comment.id)
    assert (now.line, now.position, now.original_position) == (None, None, 5)


def test_requesting_reviews(pull, seen_by, api, refused):
    def requested():
        users, teams = pull.get_review_requests()
        return [each.login for each in users] + [each.slug for each in teams]

    for names in ({"reviewers": ["agent"]}, {"reviewers": ["ravi"]}, {"reviewers": ["no"]}, {"team_reviewers": ["no"]}):
        refused(422, pull.create_review_request, **names)
    pull.create_review_request(["Priya", "omar", "chloe"], ["engineering"])
    assert requested() == ["priya", "omar", "chloe", "engineering"]
    pull.delete_review_request(["chloe"])
    seen_by("omar").create_review(event="APPROVE")
    assert requested() == ["priya"]
    events = [each["event"] for each in api.get(f"{pull.issue_url}/timeline").json()]
    assert events[-3:] == ["review_requested", "review_request_removed", "reviewed"]
