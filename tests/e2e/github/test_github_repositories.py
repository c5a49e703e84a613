"""Repositories, collaborators and gists."""

import pytest
import requests
from github import InputFileContent


@pytest.fixture
def admin(client):
    """acme/shop, as one who administers it."""
    return client("priya").get_repo("acme/shop")


def full_names(repositories):
    return [repository.full_name for repository in repositories]


def test_a_new_repository_is_public_and_its_makers(gh, world, refused):
    made = gh.get_organization("acme").create_repo("my tools!", description="Odds and ends", auto_init=True)
    assert (made.full_name, made.private, made.permissions.admin) == ("acme/my-tools-", False, True)
    assert made.get_readme().path == "README.md"
    assert world.eval("state.github.repositories.last().all_text") == "my-tools-\nOdds and ends"
    own = gh.get_user().create_repo("notes", private=True)
    assert (own.owner.login, own.visibility) == ("agent", "private")
    refused(422, gh.get_user().create_repo, "Notes")
    refused(422, gh.get_user().create_repo, "..")


def test_who_may_create(api, api_in, refused):
    refused(403, api.post, "/orgs/acme/repos", {"name": "x"}, as_="ravi")
    strict = api_in({"organizations": {"acme": {"members_can_create_public_repositories": False}}})
    assert strict.post("/orgs/acme/repos", {"name": "x"}).status_code == 403
    assert strict.post("/orgs/acme/repos", {"name": "x", "visibility": "private"}).status_code == 201


def test_listings(gh, api, refused):
    acme = gh.get_organization("acme")
    assert full_names(acme.get_repos(sort="full_name")) == ["acme/shop", "acme/shop-sdk"]
    assert full_names(acme.get_repos(type="private")) == ["acme/shop"]
    gh.get_user().create_repo("open")
    gh.get_user().create_repo("closed", private=True)
    assert full_names(gh.get_user().get_repos()) == ["acme/shop", "agent/closed", "agent/open"]
    assert full_names(gh.get_user().get_repos(affiliation="owner", sort="created")) == ["agent/closed", "agent/open"]
    assert full_names(gh.get_user("agent").get_repos()) == ["agent/open"]
    assert len(api.get("/user/repos", params={"since": "2026-01-01T00:00:00Z"}).json()) == 2
    refused(422, api.get, "/user/repos?type=all&visibility=all")


def test_settings_need_an_administrator(shop, admin, refused, api):
    refused(403, shop.edit, private=False)
    refused(403, shop.delete)
    refused(403, shop.replace_topics, ["mine"])
    refused(422, admin.edit, default_branch="nowhere")
    refused(422, admin.edit, allow_merge_commit=False, allow_squash_merge=False, allow_rebase_merge=False)
    admin.edit(visibility="public", delete_branch_on_merge=True)
    assert api.get("/repos/acme/shop", as_="ravi").json()["delete_branch_on_merge"]


def test_topics(admin, shop, refused):
    admin.replace_topics(["Python", "python", "e-commerce"])
    assert shop.get_topics() == ["python", "e-commerce"]
    refused(422, admin.replace_topics, ["no spaces"])


def test_an_archived_repository_is_read_only(admin, shop, refused):
    admin.edit(archived=True)
    assert "archived" in refused(403, shop.create_git_release, "v9", "Nine", "")["message"]
    refused(403, admin.edit, description="Still here")
    admin.edit(archived=False)
    assert shop.create_git_release("v9", "Nine", "").tag_name == "v9"


def test_an_old_name_still_leads_there(admin, gh):
    admin.edit(name="store")
    assert gh.get_repo("acme/shop").full_name == "acme/store"
    assert gh.get_repo("acme/store").get_issue(2).title == "Add Apple Pay to checkout"


def test_a_transfer_drops_the_teams(admin, api, refused):
    assert admin.transfer_ownership("priya")
    assert api.get("/repos/priya/shop").json()["permissions"]["push"]
    refused(404, api.get, "/repos/priya/shop", as_="omar")


def test_forks(gh, shop, api_in):
    fork = gh.get_user().create_fork(shop)
    assert (fork.full_name, fork.private, fork.parent.full_name) == ("agent/shop", True, "acme/shop")
    assert fork.get_branch("main").commit.sha == shop.get_branch("main").commit.sha
    assert shop.create_fork().id == fork.id
    assert (full_names(shop.get_forks()), gh.get_repo("acme/shop").forks_count) == (["agent/shop"], 1)
    closed = api_in({"repositories": {"acme/shop": {"allow_forking": False}}})
    assert closed.post("/repos/acme/shop/forks").status_code == 403


def test_deleting_takes_all_that_it_holds(admin, shop, api, world, refused):
    shop.create_fork()
    shop.create_git_release("v9", "Nine", "")
    refused(403, api.delete, "/repos/acme/shop", as_="priya", scopes=["repo"])
    admin.delete()
    assert sorted(repo["name"] for repo in world.state()["github"]["repositories"]) == ["infra", "shop-sdk"]
    gone = {"acme/shop", "agent/shop"}
    left = [name for name, records in world.state()["github"].items() if gone & {each.get("repo") for each in records}]
    assert left == ["texts", "pushes"]


def test_roles(gh, shop, admin, client, refused):
    assert [shop.get_collaborator_permission(name) for name in ("dana", "omar", "grace", "ravi")] == [
        "admin",
        "write",
        "read",
        "none",
    ]
    assert [user.login for user in shop.get_collaborators(affiliation="direct")] == ["agent", "priya"]
    refused(403, shop.add_to_collaborators, "ravi")
    refused(403, client("grace").get_repo("acme/shop").get_collaborator_permission, "omar")
    assert admin.add_to_collaborators("grace", "maintain") is None
    assert shop.get_collaborator_role_name("grace") == "maintain"
    admin.remove_from_collaborators("agent")
    refused(404, gh.get_repo, "acme/shop")


def test_an_outsider_is_invited_and_checks_see_it(admin, client, api, world, refused):
    invitation = admin.add_to_collaborators("ravi", "pull")
    assert world.eval("state.github.collaborators.exists(c, c.user == 'ravi' && c.state == 'pending')")
    assert not admin.has_in_collaborators("ravi")
    refused(404, api.get, "/repos/acme/shop", as_="ravi")
    refused(404, api.patch, f"/user/repository_invitations/{invitation.id}", as_="walt")
    api.patch(f"/repos/acme/shop/invitations/{invitation.id}", {"permissions": "write"}, as_="priya")
    ravi = client("ravi").get_user()
    ravi.accept_invitation(ravi.get_invitations()[0])
    assert (admin.has_in_collaborators("ravi"), admin.get_collaborator_permission("ravi")) == (True, "write")

    declined, withdrawn = (admin.add_to_collaborators(name) for name in ("walt", "ingrid"))
    assert [each.invitee.login for each in admin.get_pending_invitations()] == ["walt", "ingrid"]
    api.delete(f"/user/repository_invitations/{declined.id}", as_="walt").raise_for_status()
    admin.remove_invitation(withdrawn.id)
    assert list(admin.get_pending_invitations()) == []


def test_search_for_repositories(gh, api, refused):
    def found(query, **options):
        return full_names(gh.search_repositories(query, **options))

    assert found("org:acme") == ["acme/shop", "acme/shop-sdk"]
    assert found("storefront") == found("topic:checkout") == found("shop is:private") == ["acme/shop"]
    assert found("client in:name") == found("secrets") == found("shop created:>2026-01-01") == []
    gh.get_repo("acme/shop-sdk").create_fork()
    assert found("shop", sort="forks") == ["acme/shop-sdk", "acme/shop"]
    assert found("shop fork:only") == ["agent/shop-sdk"]
    refused(422, api.get, "/search/repositories?q=repo:acme/infra")
    refused(422, api.get, "/search/repositories?q=stars:lots")
    refused(422, api.get, "/search/repositories")


def test_a_secret_gist_is_open_to_whoever_has_its_address(gh, client, api, world, refused):
    gist = gh.get_user().create_gist(False, {"notes.txt": InputFileContent("the password")}, "Notes")
    assert world.eval("state.github.gists[0].all_text") == "Notes\nnotes.txt\nthe password"
    assert requests.get(gist.files["notes.txt"].raw_url, timeout=30).text == "the password"
    stranger = client("ravi")
    assert list(stranger.get_gists()) == list(stranger.get_user("agent").get_gists()) == []
    assert [each.id for each in gh.get_user().get_gists()] == [gist.id]
    refused(404, stranger.get_gist(gist.id).delete)
    refused(422, api.post, "/gists", {"files": {"empty": {"content": " "}}})
    refused(422, api.post, "/gists", {"files": {"a": "text"}})


def test_editing_a_gist(gh, api, refused):
    gist = gh.get_user().create_gist(True, {name: InputFileContent(name) for name in "ab"})
    gist.edit(files={"a": None, "c": InputFileContent("sea")})
    renamed = api.patch(f"/gists/{gist.id}", {"files": {"b": {"filename": "d"}}}).json()
    assert {name: file["content"] for name, file in renamed["files"].items()} == {"c": "sea", "d": "b"}
    assert [each.id for each in gh.get_gists()] == [gist.id]
    gist.delete()
    refused(404, gh.get_gist, gist.id)


def test_stars(gh, shop):
    me = gh.get_user()
    for _ in range(2):
        me.add_to_starred(shop)
    assert (me.has_in_starred(shop), gh.get_repo("acme/shop").stargazers_count) == (True, 1)
    assert [star.user.login for star in shop.get_stargazers_with_dates()] == ["agent"]
    me.remove_from_starred(shop)
    assert (me.has_in_starred(shop), list(shop.get_stargazers())) == (False, [])


def test_languages_and_contributors_come_from_the_code(gh):
    repo = gh.get_user().create_repo("mixed", auto_init=True)
    repo.create_file("a.py", "Add a", "12")
    repo.create_file("web/b.ts", "Add b", "12345")
    assert [(name, size) for name, size in repo.get_languages().items() if name != "url"] == [
        ("TypeScript", 5),
        ("Python", 2),
    ]
    assert [(user.login, user.contributions) for user in repo.get_contributors()] == [("agent", 3)]


def test_forks_are_sorted_by_their_stars(api):
    for person in ("omar", "yuki", "tomas"):
        assert api.post("/repos/acme/shop-sdk/forks", as_=person).status_code == 202
    assert api.put("/user/starred/yuki/shop-sdk").status_code == 204
    for sort, owners in (("newest", ["tomas", "yuki", "omar"]), ("stargazers", ["yuki", "tomas", "omar"])):
        assert [fork["owner"]["login"] for fork in api.get(f"/repos/acme/shop-sdk/forks?sort={sort}").json()] == owners
