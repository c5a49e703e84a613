"""A server behind HAProxy, which ends TLS and passes on nothing of the address that the client used."""

import asyncio
import json
import re
import shutil
import socket
import ssl
import subprocess

import pytest
import requests
from notify.stand_ins import make_certificate
from slack_apps import PATIENCE, app_world, mention
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.web.async_client import AsyncWebClient

CONFIGURATION = """\
listen sandlot
  mode http
  timeout connect 30s
  timeout client 30s
  timeout server 30s
  bind fd@{descriptor} ssl crt {certificate}
  http-request set-header Host upstream
  server only {upstream}
"""


@pytest.fixture
def behind_tls(team_server, tmp_path):
    """The server, with its `public_url` and the `certificate` that the proxy shows."""
    certificate = make_certificate(tmp_path, "proxy", "IP:127.0.0.1")
    (tmp_path / "both.pem").write_text(certificate.read_text() + certificate.with_suffix(".key").read_text())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        public_url = f"https://127.0.0.1:{listener.getsockname()[1]}"
        server = team_server(PUBLIC_URL=public_url + "/")
        server.public_url, server.certificate = public_url, str(certificate)
        places = {"certificate": tmp_path / "both.pem", "upstream": f"{server.host}:{server.port}"}
        (tmp_path / "haproxy.cfg").write_text(CONFIGURATION.format(descriptor=listener.fileno(), **places))
        command = [shutil.which("haproxy") or "/usr/sbin/haproxy", "-db", "-n", "50", "-f", tmp_path / "haproxy.cfg"]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as proxy:
            yield server
            proxy.kill()


def own_addresses(text):
    return set(re.findall(r"\w+://(?:127\.0\.0\.1|upstream|[\w.]*sandlot\.(?:invalid|test))[:\d]*", text))


def test_every_address_that_is_given_out_is_the_public_one(behind_tls):
    def get(url, token):
        reply = requests.get(
            url, headers={"Authorization": f"Bearer {token}"}, verify=behind_tls.certificate, timeout=30
        )
        assert reply.status_code == 200
        assert own_addresses(reply.text + str(reply.headers)) == {behind_tls.public_url}
        return reply

    world = behind_tls.new_world()
    assert own_addresses(json.dumps(world.info)) == {behind_tls.public_url}
    get(f"{behind_tls.public_url}/_sandlot/v1/worlds/{world.id}", behind_tls.token)
    token = world.token(service="github")
    for root in (world.url("github"), behind_tls.public_url):
        get(get(f"{root}/repos/acme/shop/issues?per_page=1", token).links["next"]["url"], token)


@pytest.mark.parametrize("fail", ["drop", "lost_reply"])
def test_a_fault_that_closes_the_connection_reaches_the_agent_once(behind_tls, fail):
    world = behind_tls.new_world()
    behind_tls.ok("POST", f"/worlds/{world.id}/faults", {"op": "slack.conversations.list", "nth": 1, "fail": fail})
    options = {"headers": {"Authorization": f"Bearer {world.token()}"}, "verify": behind_tls.certificate, "timeout": 30}
    assert [requests.get(world.url() + "conversations.list", **options).status_code for _ in range(2)] == [502, 200]


def test_slacks_client_gets_events_over_wss(behind_tls):
    world = behind_tls.new_world(app_world())
    tls = ssl.create_default_context(cafile=behind_tls.certificate)

    async def listen():
        web = AsyncWebClient(token=world.token(), base_url=world.url(), ssl=tls)
        client = SocketModeClient(world.env["SLACK_APP_TOKEN"], web_client=web)
        messages = asyncio.Queue()
        client.on_message_listeners.append(messages.put)
        try:
            await client.connect()
            assert client.wss_uri.startswith(behind_tls.public_url.replace("https:", "wss:") + "/")
            assert (await messages.get()).json()["type"] == "hello"
            mention(world, "over TLS")
            return (await messages.get()).json()["payload"]["event"]["text"]
        finally:
            await client.close()

    assert asyncio.run(asyncio.wait_for(listen(), PATIENCE)).endswith("over TLS")


@pytest.mark.parametrize("public_url", ["https://sandlot.test", "https://sandlot.test:8443", "http://sandlot.test"])
def test_the_digest_is_that_of_a_server_with_no_public_url(team_server, start_server, public_url):
    def digest_after_posting_addresses(server, origin):
        world = server.new_world()
        assert world.url().startswith(origin + "/w/")
        ticketed = world.slack("apps.connections.open", token=world.env["SLACK_APP_TOKEN"])["url"]
        assert ticketed.startswith(origin.replace("http", "ws") + "/w/")
        addresses = [world.url(), f"{origin}/api/auth.test", ticketed.partition("?")[0]]
        text = " ".join(addresses + [requests.utils.quote(each, safe="") for each in addresses[:2]])
        echoed = world.slack("api.test", text=text)["args"]["text"]
        assert echoed == text
        assert world.slack("chat.postMessage", channel="#general", text=text)["ok"]
        return world.digest()

    plain = start_server()
    public = team_server(PUBLIC_URL=public_url)
    assert digest_after_posting_addresses(public, public_url) == digest_after_posting_addresses(plain, plain.url)
