"""Pull requests and their merging, through PyGithub."""

import pytest
from github_code import branch, commit, numbered, propose, read, stage

SHOP = "/repos/acme/shop"


def problem(body):
    return body["errors"][0].get("message") or body["errors"][0]["field"]


def test_fixing_the_checkout_bug(shop, api):
    branch(shop, "fix/codes")
    file = shop.get_contents("shop/checkout.py")
    fixed = file.decoded_content.decode().replace("    if code not in", "    code = code.upper()\n    if code not in")
    shop.update_file(file.path, "Ignore the case of codes", fixed, file.sha, branch="fix/codes")
    opened = shop.create_pull("main", "fix/codes", title="Take codes in any case", body="Fixes #3")
    assert (opened.number, opened.mergeable, opened.mergeable_state) == (5, None, "unknown")

    pull = shop.get_pull(5)
    assert (pull.mergeable, pull.rebaseable, pull.mergeable_state) == (True, True, "clean")
    assert (pull.commits, pull.changed_files, pull.additions, pull.deletions) == (1, 1, 1, 0)
    assert pull.as_issue().id != pull.id
    assert [each.commit.message for each in pull.get_commits()] == ["Ignore the case of codes"]
    (change,) = pull.get_files()
    assert "\n+    code = code.upper()\n" in change.patch
    diff = api.get(pull.url, headers={"Accept": "application/vnd.github.v3.diff"}).text
    assert diff.startswith("diff --git a/shop/checkout.py") and diff.endswith(change.patch + "\n")
    assert read(shop, file.path, pull.merge_commit_sha) == read(shop, file.path, "refs/pull/5/head") == fixed
    assert not pull.is_merged()

    result = pull.merge(sha=pull.head.sha)
    assert pull.is_merged()
    pull = shop.get_pull(5)
    assert (pull.state, pull.merged_by.login, pull.merge_commit_sha) == ("closed", "agent", result.sha)
    assert (read(shop, file.path), shop.get_issue(3).state) == (fixed, "closed")
    assert [each.filename for each in pull.get_files()] == [file.path]
    assert [each.number for each in shop.get_commit(pull.head.sha).get_pulls()] == [5]
    assert [each["event"] for each in api.get(f"{SHOP}/issues/5/timeline").json()] == ["committed", "merged", "closed"]


def test_what_cannot_be_opened(shop, gh, refused):
    branch(shop, "idle")
    assert problem(refused(422, shop.create_pull, "main", "idle", title="T")) == "No commits between main and idle"
    assert problem(refused(422, shop.create_pull, "main", "nope", title="T")) == "head"
    assert problem(refused(422, shop.create_pull, "nope", "apple-pay", title="T")) == "base"
    for head in ("apple-pay", "acme:apple-pay", "refs/heads/apple-pay"):
        body = refused(422, shop.create_pull, "main", head, title="T")
        assert problem(body) == "A pull request already exists for acme:apple-pay."
    assert problem(refused(422, shop.create_pull, "idle", "apple-pay", title=" ")) == "title"
    root = shop.create_git_commit("Alone", shop.get_git_tree("main"), [])
    branch(shop, "orphan", root.sha)
    assert "no history in common" in problem(refused(422, shop.create_pull, "main", "orphan", title="T"))


def test_listing(client, api):
    shop = client(per_page=2).get_repo("acme/shop")
    first, _, _ = (propose(shop, name, {name: "x"}) for name in "abc")
    propose(shop, "d", {"d": "x"}, base="c").edit(state="closed")
    api.world.advance("1m")
    first.create_issue_comment("Ready")

    def numbers(**filters):
        return [each.number for each in shop.get_pulls(**filters)]

    assert numbers() == [7, 6, 5, 4]
    assert numbers(state="all", direction="asc") == [4, 5, 6, 7, 8]
    assert numbers(state="closed") == numbers(state="all", base="c") == [8]
    assert numbers(head="acme:b") == [6]
    assert numbers(head="b") == numbers()
    assert numbers(sort="updated", direction="desc")[0] == numbers(sort="popularity", direction="desc")[0] == 5
    assert shop.get_pulls().totalCount == 4


@pytest.mark.parametrize(
    ("method", "messages", "parents"),
    [
        ("merge", ["Merge pull request #5 from acme/topic\n\nPropose topic"], 2),
        ("squash", ["Propose topic (#5)\n\n* Work on topic\n\n* More\n\nFixes #3", "Meanwhile"], 1),
        ("rebase", ["More\n\nFixes #3", "Work on topic", "Meanwhile"], 1),
    ],
)
def test_merge_methods(shop, method, messages, parents):
    commit(shop, "main", {"list": numbered(9)})
    pull = propose(shop, "topic", {"list": numbered(9, l1="first")})
    commit(shop, "topic", {"extra": "x"}, "More\n\nFixes #3")
    commit(shop, "main", {"list": numbered(9, l9="last")}, "Meanwhile")
    assert shop.get_issue(3).state == "open"
    tip = shop.get_commit(pull.merge(merge_method=method).sha)
    assert [each.commit.message for each in shop.get_commits()[: len(messages)]] == messages
    assert (len(tip.parents), read(shop, "list")) == (parents, numbered(9, l1="first", l9="last"))
    assert shop.get_issue(3).state == "closed"


def test_keywords_close_nothing_off_the_default_branch(shop):
    propose(shop, "topic", {"a": "x"}, base="apple-pay", body="Fixes #3").merge()
    assert shop.get_issue(3).state == "open"


def test_what_cannot_be_merged(shop, client, refused):
    pull = propose(shop, "topic", {"README.md": "ours\n"})
    stale = pull.head.sha
    commit(shop, "topic", {"a": "x"})
    assert "Head branch was modified" in refused(409, pull.merge, sha=stale)["message"]
    refused(404, client("chloe").get_repo("acme/shop").get_pull(5).merge)
    assert "draft" in refused(405, propose(shop, "early", {"b": "x"}, draft=True).merge)["message"]

    commit(shop, "main", {"README.md": "theirs\n"})
    assert (shop.get_pull(5).mergeable, shop.get_pull(5).mergeable_state) == (False, "dirty")
    refused(405, pull.merge)
    commit(shop, "topic", {"README.md": "theirs\n"})
    assert (shop.get_pull(5).mergeable, shop.get_pull(5).rebaseable) == (True, False)
    refused(405, pull.merge, merge_method="rebase")
    pull.merge()
    refused(405, pull.merge)


def test_a_repositorys_merge_settings(api_in):
    api = api_in({"repositories": {"acme/shop": {"allow_merge_commit": False, "delete_branch_on_merge": True}}})
    shop = api.client().get_repo("acme/shop")
    propose(shop, "stacked", {"a": "x"}, base="apple-pay")
    assert api.put(f"{SHOP}/pulls/4/merge").json()["message"] == "Merge commits are not allowed on this repository."
    merged = shop.get_commit(shop.get_pull(4).merge(merge_method="squash").sha)
    assert (merged.commit.message, merged.author.login) == ("List the ways to pay (#4)", "tomas")
    assert [each.name for each in shop.get_branches()] == ["main", "stacked"]
    assert (shop.get_pull(5).state, shop.get_pull(5).base.ref) == ("open", "main")


def test_updating_a_branch(shop, api, refused):
    path = f"{SHOP}/pulls/4/update-branch"
    assert "no new commits" in refused(422, api.put, path)["message"]
    commit(shop, "main", {"a": "x"})
    refused(422, api.put, path, {"expected_head_sha": "f" * 40})
    assert shop.get_pull(4).update_branch()
    assert (read(shop, "a", "apple-pay"), shop.get_pull(4).commits, shop.get_pull(4).changed_files) == ("x", 2, 1)


def test_editing_closing_and_reopening(shop, client, refused):
    pull = propose(shop, "topic", {"a": "x"})
    pull.edit(title="New", body="Words", base="apple-pay")
    assert (pull.title, pull.body, pull.base.ref) == ("New", "Words", "apple-pay")
    refused(422, pull.edit, base="nope")
    refused(404, client("chloe").get_repo("acme/shop").get_pull(5).edit, title="Mine")
    pull.edit(state="closed")
    commit(shop, "topic", {"b": "x"})
    assert shop.get_pull(5).changed_files == 1
    second = shop.create_pull("apple-pay", "topic", title="Again")
    refused(422, pull.edit, state="open")
    refused(422, pull.as_issue().edit, state="open")
    second.edit(state="closed")
    pull.edit(state="open")
    assert pull.changed_files == 2

    shop.get_git_ref("heads/topic").delete()
    assert (shop.get_pull(5).state, shop.get_pull(5).merged) == ("closed", False)
    assert "has been deleted" in problem(refused(422, pull.edit, state="open"))


def test_pushing_its_commits_to_the_base_merges_it(shop):
    shop.get_git_ref("heads/main").edit(shop.get_pull(4).head.sha)
    assert (shop.get_pull(4).merged, shop.get_pull(4).merged_by.login) == (True, "agent")


def test_a_diff_that_is_too_large(shop, api, refused):
    pull = propose(shop, "many", {f"files/{n:03}": f"{n}\n" for n in range(301)})
    body = refused(406, api.get, pull.url, headers={"Accept": "application/vnd.github.diff"})
    assert body["errors"][0]["code"] == "too_large"
    assert len(api.get(f"{pull.url}/files?per_page=100&page=4").json()) == 1
    assert len(list(shop.get_commit(pull.head.sha).files)) == 301


def test_contributing_from_a_fork(gh, client, api, refused):
    upstream = gh.get_repo("acme/shop-sdk")
    fork = upstream.create_fork()
    branch(fork, "typo")
    commit(fork, "typo", {"README.md": "# Shop SDK\n"})
    assert problem(refused(422, upstream.create_pull, "main", "typo", title="T")) == "head"
    assert upstream.compare("main", "agent:typo").ahead_by == 1
    pull = upstream.create_pull("main", "agent:typo", title="Fix the title")
    assert (pull.head.repo.full_name, pull.head.label, pull.maintainer_can_modify) == (
        "agent/shop-sdk",
        "agent:typo",
        True,
    )
    commit(fork, "typo", {"a": "x"})
    refused(404, pull.merge)
    client("priya").get_repo("acme/shop-sdk").get_pull(1).merge()
    assert read(upstream, "a") == "x"
    assert fork.merge_upstream("main").merge_type == "fast-forward"
    assert read(fork, "README.md") == "# Shop SDK\n"

    commit(fork, "typo", {"b": "x"})
    upstream.create_pull("main", "agent:typo", title="More")
    fork.delete()
    left = api.get("/repos/acme/shop-sdk/pulls/2").json()
    assert (left["state"], left["head"]["repo"]) == ("closed", None)


def test_a_pull_request_with_two_merge_bases_has_only_its_own_commits(shop):
    tips = {}
    for name in ("left", "right"):
        branch(shop, name)
        tips[name] = commit(shop, name, {name: "text"})
    shop.merge("left", tips["right"])
    merge = shop.merge("right", tips["left"]).sha
    own = commit(shop, "right", {"more": "text"})
    pull = shop.create_pull("left", "right", title="Crossed")
    assert ([each.sha for each in pull.get_commits()], pull.commits) == ([merge, own], 2)
    for sha, expected in ((own, [pull.number]), (tips["left"], []), (tips["right"], [])):
        assert [each.number for each in shop.get_commit(sha).get_pulls()] == expected


def test_a_pull_request_follows_each_kind_of_move_of_its_base(shop, world):
    def check(merge_base, commits):
        (record,) = world.eval(f"state.github.pull_requests.filter(p, p.number == {pull.number})")
        assert (record["merge_base"], record["commits"], record["state"]) == (merge_base, commits, "open")
        assert shop.compare("base", "work").merge_base_commit.sha == merge_base

    root = branch(shop, "base").object.sha
    start = commit(shop, "base", {"start": "text"})
    branch(shop, "work", "base")
    own = [commit(shop, "work", {f"own{n}": "text"}) for n in range(3)]
    pull = shop.create_pull("base", "work", title="Work")
    aside = commit(shop, "base", {"aside": "text"})
    check(start, 3)
    shop.merge("base", own[0])
    check(own[0], 2)
    shop.get_git_ref("heads/base").edit(stage(shop, root, {"anew": "text"}), force=True)
    check(root, 4)
    shop.get_git_ref("heads/base").edit(aside, force=True)
    check(start, 3)
    shop.merge("work", aside)
    shop.merge("base", own[2])
    commit(shop, "base", {"later": "text"})
    check(own[2], 1)  # The later of two
