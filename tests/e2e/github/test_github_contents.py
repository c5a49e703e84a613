"""Files, branches, refs and commits, through PyGithub."""

import base64
import datetime

import pytest
import requests
from github import InputGitAuthor, InputGitTreeElement
from github_code import branch, commit, numbered, read, stage

SHOP = "/repos/acme/shop"


def test_reading_files_and_folders(shop, api, refused):
    assert [(each.name, each.type) for each in shop.get_contents("")] == [
        (".github", "dir"),
        ("README.md", "file"),
        ("shop", "dir"),
        ("test_checkout.py", "file"),
    ]
    assert api.get(f"{SHOP}/contents").json() == api.get(f"{SHOP}/contents/").json()
    assert [each.path for each in shop.get_contents("shop")] == ["shop/cart.py", "shop/checkout.py"]
    file = shop.get_contents("shop/checkout.py")
    assert {len(line) for line in file.content.splitlines()[:-1]} == {60}
    assert b"def discount_percent" in file.decoded_content
    raw = api.get(f"{SHOP}/contents/shop/checkout.py", headers={"Accept": "application/vnd.github.raw+json"})
    assert raw.content == file.decoded_content == requests.get(file.download_url, timeout=30).content
    assert requests.get(file.download_url.split("?")[0], timeout=30).status_code == 404
    assert shop.get_readme().path == "README.md"
    assert shop.get_contents("shop/payments.py", "apple-pay").size > 0
    refused(404, shop.get_contents, "shop/payments.py")
    assert "No commit found for the ref nope" in refused(404, shop.get_contents, "README.md", "nope")["message"]
    refused(404, api.get, f"{SHOP}/readme/shop")
    shop.create_file("shop/readme.rst", "Explain", "Text")
    assert api.get(f"{SHOP}/readme/shop").json()["path"] == "shop/readme.rst"


def test_a_file_changes_only_with_its_current_sha(shop, api, refused):
    made = shop.create_file("docs/née à.md", "Add", "one\n")
    assert (made["content"].path, made["commit"].sha) == ("docs/née à.md", shop.get_branch("main").commit.sha)
    assert "wasn't supplied" in refused(422, shop.create_file, "docs/née à.md", "Again", "two\n")["message"]
    edited = shop.update_file("docs/née à.md", "Edit", "two\n", made["content"].sha)
    assert read(shop, "docs/née à.md") == "two\n"
    refused(409, shop.update_file, "docs/née à.md", "Stale", "three\n", made["content"].sha)
    refused(409, shop.delete_file, "docs/née à.md", "Stale", made["content"].sha)
    shop.delete_file("docs/née à.md", "Remove", edited["content"].sha)
    refused(404, shop.get_contents, "docs")
    refused(404, shop.create_file, "a", "Add", "x", branch="nope")
    for path in ("README.md/inner", "shop", ".git/config"):
        refused(422, api.put, f"{SHOP}/contents/{path}", {"message": "Add", "content": ""})
    body = refused(422, api.put, f"{SHOP}/contents/a", {"message": "Add", "content": "not base64"})
    assert body["message"] == "content is not valid Base64"


def test_big_files_links_and_submodules(shop, api):
    big = bytes(range(256)) * 4097
    sha = shop.create_file("big.bin", "Add", big)["content"].sha
    assert (shop.get_contents("big.bin").content, shop.get_contents("big.bin").encoding) == ("", "none")
    assert base64.b64decode(shop.get_git_blob(sha).content) == big
    head = shop.get_git_commit(shop.get_branch("main").commit.sha)
    elements = [
        InputGitTreeElement("shop/about", "120000", "blob", content="../README.md"),
        InputGitTreeElement("away", "120000", "blob", content="../outside"),
        InputGitTreeElement("vendor", "160000", "commit", sha="1" * 40),
        InputGitTreeElement(
            ".gitmodules",
            "100644",
            "blob",
            content='[submodule "v"]\n path = vendor\n url = https://git.example.test/v.git\n',
        ),
    ]
    sha = shop.create_git_commit("Link", shop.create_git_tree(elements, head.tree), [head]).sha
    assert read(shop, "shop/about", sha) == read(shop, "README.md")
    assert api.get(f"{SHOP}/contents/away", params={"ref": sha}).json()["target"] == "../outside"
    assert shop.get_contents("vendor", sha).submodule_git_url == "https://git.example.test/v.git"


def test_who_may_write(client, gh, shop, refused):
    refused(404, gh.get_repo("acme/shop-sdk").create_file, "a", "Add", "x")
    refused(403, client(scopes=["contents:read"]).get_repo("acme/shop").create_file, "a", "Add", "x")
    plain = client(scopes=["repo"]).get_repo("acme/shop")
    refused(404, plain.create_file, ".github/workflows/new.yml", "Add", "x")
    sha = stage(plain, "main", {".github/workflows/ci.yml": None})
    refused(404, plain.create_git_ref, "refs/heads/quiet", sha)
    refused(404, plain.get_git_ref("heads/main").edit, sha)
    refused(404, plain.merge, "main", sha)
    assert branch(shop, "quiet", sha).object.sha == sha
    assert branch(plain, "copy", "quiet").object.sha == sha
    assert plain.merge("main", "quiet").parents[1].sha == sha


def test_a_path_may_start_with_a_slash_only_to_be_read(shop, refused):
    assert shop.get_contents("/shop/cart.py").path == "shop/cart.py"
    assert [each.name for each in shop.get_contents("/shop/")] == [each.name for each in shop.get_contents("shop")]
    assert refused(422, shop.create_file, "/a", "Add", "x")["message"] == "path cannot start with a slash"


def test_an_empty_repository(api_in):
    api = api_in({"repositories": {"acme/new": {"collaborators": {"agent": "write"}}}})
    assert api.get("/repos/acme/new/commits").status_code == 409
    assert api.post("/repos/acme/new/git/blobs", {"content": "x"}).json()["message"] == "Git Repository is empty."
    assert api.get("/repos/acme/new/contents").json()["message"] == "This repository is empty."
    repo = api.client().get_repo("acme/new")
    repo.create_file("a", "Start", "x")
    assert [(each.commit.message, each.parents) for each in repo.get_commits()] == [("Start", [])]


def test_refs(shop, api, refused):
    ref = branch(shop, "fix/one")
    start = ref.object.sha
    assert [each.name for each in shop.get_branches()] == ["apple-pay", "fix/one", "main"]
    assert [each["name"] for each in api.get(f"{SHOP}/branches?protected=true").json()] == ["main"]
    assert [each.ref for each in shop.get_git_matching_refs("heads/fix")] == ["refs/heads/fix/one"]
    assert "refs/pull/4/head" in [each.ref for each in shop.get_git_refs()]
    assert [each.name for each in shop.get_commit(start).get_branches_where_head()] == ["fix/one", "main"]
    assert api.get(f"{SHOP}/git/ref/heads%2Ffix%2Fone").json() == api.get(ref.url).json()
    assert refused(422, shop.create_git_ref, "refs/heads/fix/one", start)["message"] == "Reference already exists"
    for name in (
        "heads/x",
        "refs/heads/fix",
        "refs/heads/fix/one/two",
        "refs/heads/a b",
        "refs/heads/a..b",
        "refs/pull/9/head",
    ):
        refused(422, shop.create_git_ref, name, start)
    refused(422, shop.create_git_ref, "refs/heads/x", "f" * 40)
    refused(422, shop.create_git_ref, "refs/heads/x", "main")
    commit(shop, "fix/one", {"a": "1"})
    assert refused(422, ref.edit, start)["message"] == "Update is not a fast forward"
    ref.edit(start, force=True)
    assert shop.get_branch("fix/one").commit.sha == start
    ref.delete()
    refused(404, shop.get_branch, "fix/one")
    refused(422, ref.delete)
    refused(422, shop.get_git_ref("heads/main").delete)


def test_annotated_tags(shop):
    head = shop.get_branch("main").commit.sha
    tag = shop.create_git_tag("v1", "First", head, "commit")
    assert shop.create_git_ref("refs/tags/v1", tag.sha).object.type == "tag"
    assert shop.get_git_tag(tag.sha).object.sha == shop.get_commit("v1").sha == head
    assert [(each.name, each.commit.sha) for each in shop.get_tags()] == [("v1", head)]


@pytest.mark.parametrize(
    "entry",
    [
        {"path": "../a", "mode": "100644", "content": "x"},
        {"path": "a", "mode": "100600", "content": "x"},
        {"path": "a", "mode": "100644", "type": "tree", "content": "x"},
        {"path": "a", "mode": "100644", "sha": "f" * 40},
        {"path": "a", "mode": "100644", "sha": None},
        {"path": "a", "mode": "100644"},
        {"path": "README.md/a", "mode": "100644", "content": "x"},
        {"path": "a/" * 5000 + "a", "mode": "100644", "content": "x"},
    ],
)
def test_bad_trees(api, refused, entry):
    refused(422, api.post, f"{SHOP}/git/trees", {"base_tree": "main", "tree": [entry]})


def test_a_tree_that_would_never_finish_unfolding_is_refused(api):
    entry = {"mode": "100644", "content": "x"}
    for _ in range(6):
        reply = api.post(f"{SHOP}/git/trees", {"tree": [entry | {"path": f"n{n}"} for n in range(10)]})
        entry = {"mode": "040000", "sha": reply.json().get("sha")}
        if not reply.ok:
            break
    assert "sandlot_unsupported" in reply.text


def test_listing_commits(client, refused):
    shop = client(per_page=2).get_repo("acme/shop")
    guest = InputGitAuthor("Guest", "guest@example.test", "2026-01-05T11:00:00+02:00")
    shop.create_file("shop/tax.py", "Add tax", "RATE = 20\n", author=guest)
    shop.create_file("NOTES", "Add notes", "x\n")

    def messages(**filters):
        return [each.commit.message for each in shop.get_commits(**filters)]

    assert messages() == ["Add notes", "Add tax", "Take discount codes at checkout", "Add the cart and checkout"]
    assert shop.get_commits().totalCount == 4
    assert messages(path="shop") == messages()[1:]
    assert messages(author="priya") == messages(path="README.md") == ["Add the cart and checkout"]
    assert messages(author="guest@example.test") == ["Add tax"]
    assert messages(since=datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)) == ["Add notes", "Add tax"]
    assert messages(sha="apple-pay")[0] == "List the ways to pay"
    tax = shop.get_commit("main~1")
    assert (tax.author, tax.committer.login, tax.stats.additions) == (None, "agent", 1)
    assert [(each.filename, each.status, each.patch) for each in tax.files] == [
        ("shop/tax.py", "added", "@@ -0,0 +1 @@\n+RATE = 20")
    ]
    assert shop.get_commit(tax.sha[:7]).sha == tax.sha
    refused(422, shop.get_commit, "nope")


def test_comparing_and_merging_branches(shop, api, refused):
    commit(shop, "main", {"list": numbered(9)})
    for name, change in {"top": {"l1": "first"}, "fix/end": {"l9": "last"}, "clash": {"l1": "other"}}.items():
        branch(shop, name)
        commit(shop, name, {"list": numbered(9, **change)})
    assert [shop.compare("main", "top").status, shop.compare("top", "main").status] == ["ahead", "behind"]
    diverged = api.get(f"{SHOP}/compare/top...fix/end").json()
    assert (diverged["status"], diverged["ahead_by"], diverged["behind_by"]) == ("diverged", 1, 1)
    assert diverged["files"][0]["patch"].endswith("-line 9\n+last")
    merged = shop.merge("top", "fix/end")
    assert (len(merged.parents), read(shop, "list", "top")) == (2, numbered(9, l1="first", l9="last"))
    assert shop.get_commits("top").totalCount == len(list(shop.get_commits("top"))) == 6
    assert shop.merge("top", "fix/end") is None
    refused(409, shop.merge, "top", "clash")
    refused(404, shop.merge, "top", "nope")


def test_renaming_branches(shop, api, client, refused):
    branch(shop, "old")
    assert shop.rename_branch("old", "new/name")
    assert [each.name for each in shop.get_branches()] == ["apple-pay", "main", "new/name"]
    refused(403, api.post, f"{SHOP}/branches/main/rename", {"new_name": "trunk"})
    refused(422, api.post, f"{SHOP}/branches/new/name/rename", {"new_name": "apple-pay"})
    client("priya").get_repo("acme/shop").rename_branch("main", "trunk")
    assert client().get_repo("acme/shop").default_branch == "trunk"
    assert shop.get_branch("trunk").protected
    assert (shop.get_pull(4).base.ref, shop.get_pull(4).state) == ("trunk", "open")


def test_comments_on_commits(shop, client, refused):
    head = shop.get_commit("main")
    comment = head.create_comment("Why?", path="shop/checkout.py", position=3)
    comment.edit("Why not?")
    assert [each.body for each in head.get_comments()] == [each.body for each in shop.get_comments()] == ["Why not?"]
    assert shop.get_commit("main").commit.comment_count == 1
    refused(404, client("chloe").get_repo("acme/shop").get_comment(comment.id).delete)
    comment.delete()
    assert list(shop.get_comments()) == []


def test_searching_code_and_commits(gh, api, refused):
    def paths(query):
        return [each.path for each in gh.search_code(query)]

    assert paths("subtotal repo:acme/shop") == ["shop/cart.py", "shop/checkout.py"]
    assert paths("winter10 path:shop language:python") == paths("discount_percent") == ["shop/checkout.py"]
    assert paths("unittest extension:yml org:acme") == [".github/workflows/ci.yml"]
    assert paths("checkout in:path -filename:test") == ["shop/checkout.py"]
    assert paths("apple_pay") == []
    refused(422, api.get, "/search/code", params={"q": "key repo:acme/infra"})
    assert [each.author.login for each in gh.search_commits("checkout repo:acme/shop")] == ["tomas", "priya"]
    assert [each.commit.message for each in gh.search_commits("checkout author:priya")] == ["Add the cart and checkout"]
