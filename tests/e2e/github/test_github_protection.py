"""Protected branches, through PyGithub."""

import pytest
from github_code import branch, commit, propose, stage

SHOP = "/repos/acme/shop"


@pytest.fixture
def admin(client):
    return client("priya").get_repo("acme/shop")


@pytest.fixture
def main(admin):
    return admin.get_branch("main")


@pytest.fixture
def review(client):
    def give(person, pull, event="APPROVE"):
        return client(person).get_repo("acme/shop").get_pull(pull.number).create_review(body="Seen", event=event)

    return give


def test_settings(main, shop, api, refused):
    refused(404, shop.get_branch("main").get_protection)
    refused(404, shop.get_branch("main").remove_protection)
    refused(422, api.put, main.protection_url, {"enforce_admins": True}, as_="priya")
    refused(422, main.edit_protection, required_approving_review_count=7)
    main.edit_protection(
        strict=True, contexts=["ci"], required_approving_review_count=2, team_push_restrictions=["engineering"]
    )
    assert shop.get_branch("main").protected
    assert main.get_protection().required_pull_request_reviews.required_approving_review_count == 2

    main.edit_required_pull_request_reviews(dismiss_stale_reviews=True, dismissal_users=["omar"])
    reviews = main.get_required_pull_request_reviews()
    assert (reviews.dismiss_stale_reviews, reviews.required_approving_review_count) == (True, 2)
    main.edit_required_status_checks(strict=False)
    assert (main.get_required_status_checks().strict, main.get_required_status_checks().contexts) == (False, ["ci"])
    contexts = f"{main.protection_url}/required_status_checks/contexts"
    assert api.post(contexts, ["lint", "ci"], as_="priya").json() == ["ci", "lint"]
    assert api.delete(contexts, {"contexts": ["ci"]}, as_="priya").json() == ["lint"]
    assert api.put(contexts, ["test"], as_="priya").json() == api.get(contexts, as_="priya").json() == ["test"]
    main.set_admin_enforcement()
    assert main.get_admin_enforcement()
    assert api.get(f"{main.protection_url}/restrictions", as_="priya").json()["teams"][0]["slug"] == "engineering"

    main.remove_admin_enforcement()
    main.remove_push_restrictions()
    main.remove_required_status_checks()
    main.remove_required_pull_request_reviews()
    left = api.get(main.protection_url, as_="priya").json()
    assert not left["enforce_admins"]["enabled"]
    assert not {"restrictions", "required_status_checks", "required_pull_request_reviews"} & set(left)
    main.remove_protection()
    assert refused(404, main.get_protection)["message"] == "Branch not protected"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"required_approving_review_count": 0}, "Changes must be made through a pull request."),
        ({"strict": False, "contexts": ["ci"]}, 'Required status check "ci" is expected.'),
        ({"user_push_restrictions": ["omar"]}, "You're not authorized to push to this branch."),
        ({"lock_branch": True}, "Cannot change this locked branch."),
    ],
)
def test_no_route_writes_past_protection(shop, admin, main, refused, rule, message):
    main.edit_protection(**rule)
    readme = shop.get_contents("README.md")
    staged = stage(shop, "main", {"a": "x"})
    for status, call, *args in [
        (409, shop.create_file, "a", "Add", "x"),
        (409, shop.update_file, "README.md", "Edit", "x", readme.sha),
        (409, shop.delete_file, "README.md", "Remove", readme.sha),
        (409, shop.merge, "main", "apple-pay"),
        (422, shop.get_git_ref("heads/main").edit, staged),
        (422, shop.get_git_ref("heads/main").edit, staged, True),
    ]:
        assert refused(status, call, *args)["message"].endswith(message)
    admin.create_file("a", "Add", "x")
    main.set_admin_enforcement()
    if "user_push_restrictions" not in rule:
        refused(409, admin.create_file, "b", "Add", "x")


def test_force_pushes_and_deletions_bind_administrators_too(admin, refused):
    ref = branch(admin, "release/1")
    older = admin.get_commit("main~1").sha
    admin.get_branch("release/1").edit_protection(enforce_admins=False)
    assert "Cannot force-push" in refused(422, ref.edit, older, force=True)["message"]
    assert "Cannot delete" in refused(422, ref.delete)["message"]
    admin.get_branch("release/1").edit_protection(allow_force_pushes=True, allow_deletions=True)
    ref.edit(older, force=True)
    ref.delete()
    assert [each.name for each in admin.get_branches()] == ["apple-pay", "main"]


def test_required_reviews(shop, main, review, refused):
    main.edit_protection(required_approving_review_count=1, dismissal_users=["omar"])
    pull = propose(shop, "topic", {"a": "x"})
    review("chloe", pull)
    assert shop.get_pull(5).mergeable_state == "blocked"
    assert (
        refused(405, pull.merge)["message"] == "At least 1 approving review is required by reviewers with write access."
    )
    review("omar", pull)
    objection = review("yuki", pull, "REQUEST_CHANGES")
    review("yuki", pull, "COMMENT")
    assert "requesting changes" in refused(405, pull.merge)["message"]
    refused(422, pull.get_review(objection.id).dismiss, "Never mind")
    review("yuki", pull)
    assert shop.get_pull(5).mergeable_state == "clean"
    assert pull.merge().merged


def test_administrators_merge_past_it_unless_it_binds_them(admin, main, refused):
    main.edit_protection(required_approving_review_count=1, enforce_admins=True)
    refused(405, admin.get_pull(4).merge)
    main.remove_admin_enforcement()
    assert admin.get_pull(4).merge().merged


def test_a_push_dismisses_stale_approvals(shop, admin, main, review, refused):
    main.edit_protection(required_approving_review_count=1, dismiss_stale_reviews=True)
    pull = propose(shop, "topic", {"a": "x"})
    review("omar", pull)
    commit(admin, "main", {"b": "x"})
    pull.update_branch()
    assert [each.state for each in pull.get_reviews()] == ["APPROVED"]
    commit(shop, "topic", {"a": "sneaked in"})
    assert [each.state for each in pull.get_reviews()] == ["DISMISSED"]
    refused(405, pull.merge)


def test_the_last_pusher_cannot_be_the_one_who_approves(shop, main, review, refused):
    main.edit_protection(required_approving_review_count=1, require_last_push_approval=True)
    commit(shop, "apple-pay", {"a": "x"})
    pull = shop.get_pull(4)
    pull.create_review(event="APPROVE")
    assert "other than agent" in refused(405, pull.merge)["message"]
    review("omar", pull)
    assert pull.merge().merged


def test_code_owners(shop, main, review, refused):
    commit(shop, "main", {".github/CODEOWNERS": "* @priya\n/shop/ @yuki # Money\ndocs/* @omar\n"})
    main.edit_protection(required_approving_review_count=1, require_code_owner_reviews=True)
    pull = propose(shop, "topic", {"shop/deep/a.py": "x", "docs/deep/a.md": "x"})
    assert [each.login for each in pull.requested_reviewers] == ["priya", "yuki"]
    review("priya", pull)
    assert refused(405, pull.merge)["message"] == "Waiting on code owner review from yuki."
    review("yuki", pull)
    assert pull.merge().merged


def test_required_checks(shop, admin, main, refused):
    def report(state, context="ci"):
        shop.get_commit("apple-pay").create_status(state, context=context)
        return shop.get_pull(4).mergeable_state

    main.edit_protection(strict=True, contexts=["ci"], required_linear_history=True)
    pull = shop.get_pull(4)
    assert report("failure") == "blocked"
    assert refused(405, pull.merge, merge_method="squash")["message"] == 'Required status check "ci" is failing.'
    assert (report("success"), report("failure", "optional")) == ("clean", "unstable")
    commit(admin, "main", {"a": "x"})
    assert shop.get_pull(4).mergeable_state == "behind"
    refused(405, pull.merge, merge_method="squash")
    pull.update_branch()
    assert (shop.get_pull(4).mergeable_state, report("success")) == ("blocked", "clean")
    assert "merge commits" in refused(405, pull.merge)["message"]
    assert pull.merge(merge_method="squash").merged
