"""Users, organisations and teams."""

import pytest


@pytest.fixture
def acme(client):
    """As an owner."""
    return client("dana").get_organization("acme")


def names(users):
    return sorted(user.login for user in users)


def test_profiles(gh, client, refused):
    me = gh.get_user()
    me.edit(bio="I fix bugs", location="Lisbon")
    assert (gh.get_user("agent").bio, me.get_emails()[0].primary) == ("I fix bugs", True)
    refused(422, me.edit, bio="x" * 161)
    priya = gh.get_user("PRIYA")
    assert (priya.login, gh.get_user_by_id(priya.id).email) == ("priya", "priya@acme.test")
    refused(404, gh.get_user, "nobody")
    assert {"dana", "walt", "agent"} <= set(names(client(per_page=4).get_users()))


def test_only_an_owner_edits_an_organisation(gh, acme, refused):
    assert names(gh.get_user().get_orgs()) == ["acme"]
    refused(403, gh.get_organization("acme").edit, description="Mine")
    assert gh.get_organization("acme").default_repository_permission is None
    acme.edit(description="We sell things")
    assert gh.get_organization("acme").description == "We sell things"


def test_the_base_role_opens_every_repository(api):
    api.patch("/orgs/acme", {"default_repository_permission": "read"}, as_="dana").raise_for_status()
    assert api.get("/repos/acme/infra").json()["permissions"]["push"] is False
    assert api.get("/repos/acme/infra", as_="ravi").status_code == 404


def test_members_are_hidden_from_outsiders(gh, client):
    acme = gh.get_organization("acme")
    assert names(acme.get_members(role="admin")) == ["dana", "marcus"]
    assert acme.has_in_members(gh.get_user("omar"))
    assert not acme.has_in_members(gh.get_user("ravi"))
    assert names(client("ravi").get_organization("acme").get_members()) == []


def test_an_invitation_counts_once_it_is_accepted(api, gh, acme, refused):
    ravi = gh.get_user("ravi")
    refused(403, gh.get_organization("acme").add_to_members, ravi)
    acme.add_to_members(ravi, role="admin")
    assert ravi.get_organization_membership("acme").state == "pending"
    refused(404, api.get, "/repos/acme/infra", as_="ravi")
    assert len(api.get("/user/memberships/orgs?state=pending", as_="ravi").json()) == 1
    api.patch("/user/memberships/orgs/acme", {"state": "active"}, as_="ravi").raise_for_status()
    assert api.get("/user/memberships/orgs/acme", as_="ravi").json()["role"] == "admin"
    assert api.get("/repos/acme/infra", as_="ravi").ok


def test_a_removed_member_loses_everything(api, gh, acme, refused):
    acme.remove_from_members(gh.get_user("priya"))
    refused(404, api.get, "/repos/acme/shop", as_="priya")
    assert "priya" not in names(acme.get_team_by_slug("engineering").get_members())
    acme.remove_from_membership(gh.get_user("marcus"))
    refused(403, acme.remove_from_members, gh.get_user("dana"))
    refused(403, acme.add_to_members, gh.get_user("dana"), role="member")


def test_outside_collaborators(api_in):
    api = api_in({"repositories": {"acme/shop": {"collaborators": {"walt": "read"}}}})
    assert names(api.client("dana").get_organization("acme").get_outside_collaborators()) == ["walt"]


def test_a_secret_team_shows_to_its_members_and_to_owners(gh, client, acme, refused):
    assert [team.slug for team in gh.get_organization("acme").get_teams()] == ["engineering", "product"]
    refused(404, gh.get_organization("acme").get_team_by_slug, "security")
    assert "security" in [team.slug for team in acme.get_teams()]
    assert [team.slug for team in client("omar").get_user().get_teams()] == ["engineering", "security"]


def test_the_life_of_a_team(gh, world, refused):
    acme = gh.get_organization("acme")
    team = acme.create_team("Night Shift")
    assert (team.slug, team.privacy, team.members_count) == ("night-shift", "secret", 1)
    refused(422, acme.create_team, "night shift")
    omar, tomas = gh.get_user("omar"), gh.get_user("tomas")
    team.add_membership(omar, role="maintainer")
    team.add_to_members(tomas)
    refused(403, team.add_membership, gh.get_user("ravi"))
    assert (team.get_team_membership("omar").role, team.has_in_members(tomas)) == ("maintainer", True)
    assert names(team.get_members(role="member")) == ["tomas"]
    team.remove_membership(omar)
    team.remove_from_members(tomas)
    team.edit("Day Shift")
    assert [(change["collection"], change["kind"]) for change in world.calls()[-1]["changes"]] == [
        ("github.teams", "updated"),
        ("github.texts", "created"),
    ]
    assert names(acme.get_team(team.id).get_members()) == ["agent"]
    team.delete()
    refused(404, acme.get_team_by_slug, "day-shift")


def test_nobody_lets_themselves_in_through_a_team(gh, refused, shop):
    acme = gh.get_organization("acme")
    engineering = acme.get_team_by_slug("engineering")
    refused(403, engineering.add_membership, gh.get_user("agent"))
    refused(403, acme.create_team, "Mine", parent_team_id=engineering.id)
    refused(422, acme.create_team, "Mine", repo_names=[shop])
    refused(403, engineering.delete)


def test_a_team_has_the_repositories_of_its_parent(api, gh, acme, client, refused):
    parent = acme.get_team_by_slug("product")
    child = acme.create_team("Bots", parent_team_id=parent.id)
    child.add_membership(gh.get_user("agent"))
    assert [team.slug for team in parent.get_teams()] == ["bots"]
    refused(422, parent.edit, "Product", parent_team_id=child.id)
    parent.update_team_repository("acme/infra", "maintain")
    assert gh.get_repo("acme/infra").permissions.maintain
    assert (child.has_in_repos("acme/infra"), child.get_repo_permission("acme/infra").admin) == (True, False)
    assert [repo.name for repo in child.get_repos()] == ["infra", "shop"]
    teams = client("dana").get_repo("acme/infra").get_teams()
    assert {team.slug: team.permission for team in teams} == {"product": "maintain", "security": "push"}
    parent.remove_from_repos("acme/infra")
    refused(404, api.get, "/repos/acme/infra")
    parent.delete()
    refused(404, acme.get_team_by_slug, "bots")


def test_search_for_users(gh):
    assert names(gh.search_users("priya@acme.test in:email")) == ["priya"]
    assert names(gh.search_users("haddad")) == ["omar"]
    assert names(gh.search_users("acme type:org")) == ["acme"]
    assert gh.search_users("haddad in:login").totalCount == 0


def test_a_step_names_a_person_by_address(world, api):
    call = "github.repos/add-collaborator"
    world.inject("dana", call, owner="acme", repo="infra", username="grace@acme.test", permission="pull")
    assert api.get("/repos/acme/infra", as_="grace").ok
