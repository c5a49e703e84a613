"""Installing the app through OAuth v2, and ending tokens."""

import contextlib
import http.client
import json
import threading
import urllib.parse
from wsgiref.simple_server import make_server

import pytest
from background import until
from slack_apps import mention, said_by_agent
from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_bolt.oauth.oauth_settings import OAuthSettings
from slack_listener import Listener
from slack_sdk import WebClient
from slack_sdk.oauth.installation_store import FileInstallationStore
from slack_sdk.oauth.state_store import FileOAuthStateStore

CALLBACK = "https://app.test/slack/done"
OAUTH = {
    "redirect_urls": [CALLBACK, "http://127.0.0.1:*/slack"],
    "installers": ["dana", "omar"],
    "user_scopes": ["chat:write", "search:read", "identity.basic"],
}


def installable(oauth=OAUTH, **app):
    return {"extends": "acme", "services": {"slack": {"app": {"oauth": oauth, **app}}}}


@pytest.fixture
def world(make_world):
    return make_world(installable())


def browse(url, form=None, headers=None):
    """One request to loopback, whose redirect is not followed."""
    address = urllib.parse.urlsplit(url)
    assert address.hostname == "127.0.0.1"
    with contextlib.closing(http.client.HTTPConnection(address.netloc, timeout=30)) as connection:
        sent = {"Content-Type": "application/x-www-form-urlencoded"} | (headers or {})
        method, body = ("POST", urllib.parse.urlencode(form)) if form else ("GET", None)
        connection.request(method, f"{address.path}?{address.query}", body, sent)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def page(world, **query):
    query = {"client_id": world.env["SLACK_CLIENT_ID"], "scope": "chat:write"} | query
    return f"{world.env['SLACK_AUTHORIZE_URL']}?{urllib.parse.urlencode(query)}"


def answer(world, form=None, **query):
    """Where the browser is sent, and with what."""
    status, headers, body = browse(page(world, **query), form or {"person": "dana"})
    assert status == 302, body
    url, _, parameters = headers["Location"].partition("?")
    return url, dict(urllib.parse.parse_qsl(parameters))


def exchange(world, **args):
    app = {"client_id": world.env["SLACK_CLIENT_ID"], "client_secret": world.env["SLACK_CLIENT_SECRET"]}
    return WebClient(base_url=world.url()).oauth_v2_access(**app | args)


def install(world, **query):
    return exchange(world, code=answer(world, **query)[1]["code"])


def acting(world, token):
    return WebClient(token=token, base_url=world.url())


def test_an_install_gives_tokens_with_the_scopes_asked_for(world, ids, refused):
    installed = install(world, scope="chat:write,users:read", user_scope="chat:write search:read")
    user = installed["authed_user"]
    assert (installed["scope"], user["scope"]) == ("chat:write,users:read", "chat:write,search:read")
    assert (installed["bot_user_id"], user["id"]) == (ids["agent"], ids["dana"])
    assert (installed["access_token"][:5], user["access_token"][:5]) == ("xoxb-", "xoxp-")
    bot, dana = acting(world, installed["access_token"]), acting(world, user["access_token"])
    bot.chat_postMessage(channel="#general", text="one")
    dana.chat_postMessage(channel="#exec", text="two")
    assert world.eval("created.slack.messages.map(m, m.author)") == ["agent", "dana"]
    assert refused("missing_scope", bot.conversations_list)["provided"] == "chat:write,users:read"
    refused("missing_scope", dana.users_list)
    signed_in = install(world, scope="", user_scope="identity.basic")
    assert "access_token" not in signed_in.data
    assert acting(world, signed_in["authed_user"]["access_token"]).users_identity()["user"]["id"] == ids["dana"]


def test_the_page_shows_text_as_text_and_grants_nothing(make_world):
    people = {"people": {"dana": {"name": "<img src=x>", "email": "dana@acme.test"}}}
    world = make_world(installable(name='<script>"x"</script>') | people)
    status, headers, body = browse(page(world, user_scope="search:read", person="dana", decision="allow"))
    assert (status, headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert all(part in body for part in ("chat:write", "search:read", 'value="omar"', "&lt;script", "&lt;img"))
    assert not any(part in body for part in ("<script", "<img", "http", 'value="priya"'))
    assert world.calls()[-1]["changes"] == []
    assert "<b>" not in browse(page(world, redirect_uri="https://x.test/<b>"))[2]


def test_state_comes_back_whatever_the_decision(world):
    state = "a b&c=d\r\né"
    assert answer(world, state=state)[1]["state"] == state
    cancelled = answer(world, {"person": "dana", "decision": "cancel"}, state=state, redirect_uri=CALLBACK + "?x=1")
    assert cancelled == (CALLBACK, {"x": "1", "error": "access_denied", "state": state})


def refusal(world, form=None, **query):
    status, headers, body = browse(page(world, **query), form or {"person": "dana"})
    assert (status, headers["Location"], headers["x-slack-failure"] in body) == (400, None, True)
    return headers["x-slack-failure"]


def test_a_redirect_must_be_at_or_below_a_registered_url(world):
    for url in (CALLBACK, CALLBACK + "/more/", "https://APP.test:443/slack/done", "http://127.0.0.1:3000/slack/x"):
        assert answer(world, redirect_uri=url)[0] == url
    for url in (
        "http://app.test/slack/done",
        "https://app.test:8443/slack/done",
        "https://app.test/slack",
        "https://sub.app.test/slack/done",
        "https://app.test.other.test/slack/done",
        "http://127.0.0.1:80@other.test/slack",
        *(CALLBACK + end for end in ("r", "/../x", "/%2e%2e/x", "/\\..\\x", "#x", "/\r\nX: y")),
        "/slack/done",
    ):
        assert refusal(world, redirect_uri=url) == "bad_redirect_uri", url


def test_the_world_bounds_what_can_be_granted(world, make_world):
    assert refusal(world, scope="chat:write.public") == refusal(world, user_scope="im:history") == "unapproved_scope"
    assert refusal(world, {"person": "priya"}) == refusal(world, {"person": "agent"}) == "access_denied"
    for scope in ("chat:wrote", "search:read", "connections:write", "client_secret"):
        assert refusal(world, scope=scope) == "invalid_scope"
    assert refusal(world, user_scope="identity.basic,chat:write") == "invalid_scope"
    assert (refusal(world, scope=""), refusal(world, client_id="1.2")) == ("no_scopes", "invalid_client_id")
    assert refusal(make_world(installable({"redirect_urls": CALLBACK})), user_scope="chat:write") == "unapproved_scope"

    closed = make_world()
    assert not {"SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_AUTHORIZE_URL"} & closed.env.keys()
    closed.env = {key: value.replace(world.id, closed.id) for key, value in world.env.items()}
    assert refusal(closed) == "invalid_client_id"


@pytest.mark.parametrize(
    ("oauth", "message"),
    [
        ({}, "redirect_urls"),
        ({"redirect_urls": "http://app.test/x"}, "cannot be a redirect URL"),
        (OAUTH | {"scopes": ["search:read"]}, "no bot token has search:read"),
        (OAUTH | {"installers": ["walt"]}, "only an active person"),
    ],
)
def test_mistakes_in_a_world_file(server, oauth, message):
    reply = server.control("POST", "/worlds", {"world": installable(oauth)})
    assert (reply.status // 100, message in reply.body.decode()) == (4, True), reply.body


def test_a_code_works_once_and_for_ten_minutes(world, make_world, refused):
    first, late = (answer(world, redirect_uri=CALLBACK + "/x")[1]["code"] for _ in range(2))
    right = {"code": first, "redirect_uri": CALLBACK + "/x"}
    world.advance("9m59s")
    refused("bad_redirect_uri", exchange, world, code=first)
    refused("bad_redirect_uri", exchange, world, code=first, redirect_uri=CALLBACK)
    refused("invalid_client_id", exchange, world, **right, client_id="1.2")
    refused("invalid_grant_type", exchange, world, **right, grant_type="password")
    for secret in ("x", "", world.token(), make_world(installable()).env["SLACK_CLIENT_SECRET"]):
        refused("bad_client_secret", exchange, world, **right, client_secret=secret)
    refused("invalid_auth", acting(world, world.env["SLACK_CLIENT_SECRET"]).auth_test)
    # In the body, and at Slack's own path.
    app = {"client_id": world.env["SLACK_CLIENT_ID"], "client_secret": world.env["SLACK_CLIENT_SECRET"]}
    assert json.loads(browse(f"{world.server.url}/api/oauth.v2.access", app | right)[2])["token_type"] == "bot"
    refused("invalid_code", exchange, world, **right)
    world.advance("1s")
    refused("invalid_code", exchange, world, **right | {"code": late})


def test_no_secret_is_kept_and_no_text_becomes_a_token(world, start_server):
    def play(place):
        token = install(place)["access_token"]
        text = f"{token} {place.env['SLACK_CLIENT_SECRET']}"
        acting(place, token).chat_postMessage(channel="#general", text=text)
        assert place.slack("chat.postMessage", channel="#general", text="sandlot-issued-0")["message"]["text"] == (
            "sandlot-issued-0"
        )
        kept = json.dumps([place.state(), place.calls(), place.slack("conversations.history", channel=general)])
        assert not any(secret[-32:] in kept for secret in text.split())
        return place.digest()

    general = world.channel_id("general")
    assert play(world) == play(start_server().new_world(installable()))


def test_revoking_ends_that_token_alone(world, bot, client, refused):
    first, second = (acting(world, install(world)["access_token"]) for _ in range(2))
    dana = client("dana")
    assert first.auth_revoke(test=True)["revoked"] is False
    living = [first, bot, dana, second, client(scopes=["chat:write"])]
    while living:
        assert all(each.auth_test()["ok"] for each in living)
        assert living[0].auth_revoke()["revoked"]
        refused("token_revoked", living.pop(0).auth_test)
    world.inject("dana", "slack.chat.postMessage", channel="#general", text="People need no token")
    world.post("/reset")
    assert bot.auth_test()["ok"]
    refused("invalid_auth", second.auth_test)


def test_uninstalling_ends_all_of_the_apps_tokens_and_its_events(world, bot, client, ids, refused):
    installed = install(world, user_scope="chat:write")
    app = {"client_id": world.env["SLACK_CLIENT_ID"], "client_secret": world.env["SLACK_CLIENT_SECRET"]}
    for secret in ("x", bot.token):
        refused("bad_client_secret", bot.apps_uninstall, **app | {"client_secret": secret})
    with contextlib.closing(Listener(world)) as listener:
        bot.apps_uninstall(**app)
        mention(world)
        revoked, uninstalled = listener.events()
        assert revoked["tokens"] == {"oauth": [ids["dana"]], "bot": [ids["agent"]]}
        assert uninstalled["type"] == "app_uninstalled"
        assert acting(world, install(world)["access_token"]).auth_test()["ok"]
        mention(world)
        assert "app_mention" in listener.kinds()
    refused("account_inactive", bot.auth_test)
    refused("account_inactive", acting(world, installed["access_token"]).auth_test)
    refused("token_revoked", acting(world, installed["authed_user"]["access_token"]).auth_test)
    logs = client("dana", ["admin"]).team_integrationLogs
    assert [log["change_type"] for log in logs()["logs"]] == ["added", "removed", "added"]
    assert [log["user_name"] for log in logs(change_type="removed")["logs"]] == ["agent"]


def test_bolt_is_installed_and_answers_with_the_token_that_it_got(world, bot, tmp_path, monkeypatch):
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_SIGNING_SECRET"):
        monkeypatch.setenv(name, world.env[name])
    bot.auth_revoke()
    with make_server("127.0.0.1", 0, None) as server:
        root = f"http://127.0.0.1:{server.server_port}/slack"
        settings = OAuthSettings(
            scopes=["app_mentions:read", "chat:write"],
            user_scopes=["search:read"],
            authorization_url=world.env["SLACK_AUTHORIZE_URL"],
            redirect_uri=f"{root}/oauth_redirect",
            install_page_rendering_enabled=False,
            installation_store=FileInstallationStore(base_dir=str(tmp_path)),
            state_store=FileOAuthStateStore(expiration_seconds=600, base_dir=str(tmp_path)),
        )
        app = App(client=WebClient(base_url=world.env["SLACK_API_URL"]), oauth_settings=settings)
        app.event("app_mention")(lambda say: say("Installed"))
        server.set_app(SlackRequestHandler(app))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            started = browse(f"{root}/install")[1]
            assert "search:read" in browse(started["Location"])[2]
            allowed = browse(started["Location"], {"person": "omar", "decision": "allow"})[1]
            assert browse(allowed["Location"], headers={"Cookie": started["Set-Cookie"].split(";")[0]})[0] == 200
            world.post("/receiver", {"url": f"{root}/events"})
            mention(world)
            assert until(lambda: said_by_agent(world)) == ["Installed"]
        finally:
            server.shutdown()
    assert world.eval("state.slack.grants.filter(g, !g.revoked).map(g, [g.actor, g.approver])") == [
        ["agent", "omar"],
        ["omar", "omar"],
    ]
