"""What a server tells those who run it, and how it stops."""

import concurrent.futures
import contextlib
import json
import os
import signal
import socket
import subprocess
import urllib.parse

import pytest
from background import until
from prometheus_client.parser import text_string_to_metric_families
from slack_apps import Link, socket_url


def metrics(server):
    """`metrics(server)(NAME, **labels)` is the sum of the samples that fit."""
    reply = server.request("GET", "/metrics")
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/plain")
    samples = [each for family in text_string_to_metric_families(reply.body.decode()) for each in family.samples]
    return lambda name, **labels: sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def log_of(server):
    """Stops it, and parses each line."""
    assert server.stop() == 0
    return [json.loads(line) for line in server.errors().splitlines()]


def is_refusing(server):
    try:
        socket.create_connection((server.host, server.port), 5).close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SANDLOT_PUBLIC_URL", "sandlot.example.com"),
        ("SANDLOT_PUBLIC_URL", "https://example.com/sandlot"),
        ("SANDLOT_PUBLIC_URL", "https://me:hunter2@example.com"),
        ("SANDLOT_PUBLIC_URL", "https://"),
        ("SANDLOT_LOG_LEVEL", "loud"),
        ("SANDLOT_DRAIN_TIMEOUT", "20"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/shop"),
        ("REDIS_URL", "me:hunter2@127.0.0.1"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(sandlot_bin, tmp_path, name, value):
    command = [sandlot_bin, "serve", "--team", "--port", "0", "--data", tmp_path]
    environment = os.environ | {"DATABASE_URL": "", "REDIS_URL": "", name: value}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
    assert done.returncode == 2
    assert name in done.stderr
    assert "hunter2" not in done.stderr


def test_without_team_the_common_names_are_left_alone_and_nothing_is_logged(start_server):
    server = start_server(env={"DATABASE_URL": "mysql://127.0.0.1/shop", "REDIS_URL": "the application's own"})
    assert server.new_world().slack("auth.test")["ok"]
    assert log_of(server) == []


def test_metrics_count_requests_and_tell_nothing_of_a_project(team_server):
    server = team_server()
    world = server.new_world(name="hush-hush")
    world.fault(op="slack.auth.test", nth=2, fail="server_error")
    statuses = [world.request("auth.test").status for _ in range(3)]
    with contextlib.closing(Link(socket_url(world))):
        value = metrics(server)
    assert statuses == [200, 500, 200]
    assert value("sandlot_requests_total", api="slack", code="200") == 3
    assert value("sandlot_requests_total", api="slack", code="500") == 1
    assert value("sandlot_requests_total", api="slack", code="101") == 1
    assert value("sandlot_requests_total", api="control", code="201") == 2
    assert value("sandlot_request_failures_total") == 0
    assert value("sandlot_request_duration_seconds_bucket", api="slack", le="+Inf") == 5
    assert value("sandlot_request_duration_seconds_count", api="slack") == 5
    assert value("sandlot_request_duration_seconds_sum", api="slack") > 0
    assert (value("sandlot_worlds"), value("sandlot_websockets"), value("sandlot_draining")) == (1, 1, 0)
    assert value("process_resident_memory_bytes") > 1 << 20
    assert b"hush" not in server.request("GET", "/metrics").body


def test_clients_cannot_add_series(team_server):
    server = team_server()

    def series_after(word):
        for path in (f"/{word}", f"/w/{word}/{word}/x", f"/api/{word}", f"/_sandlot/v1/{word}"):
            server.request(word.upper(), path)
        return {line.rsplit(b" ", 1)[0] for line in server.request("GET", "/metrics").body.splitlines()}

    assert series_after("one") == series_after("two")


def test_the_log_has_each_request_and_no_secret(team_server):
    server = team_server()
    world = server.new_world()
    token, stray = world.token(), "aNyThInG-a-client-may-send"
    world.slack("chat.postMessage", channel="#general", text=stray)
    for secret in (token, server.token, stray):
        headers = {"Authorization": f"Bearer {secret}", "Cookie": f"a={secret}", "User-Agent": secret, "Host": secret}
        for path in ("/{}", "/api/{}", "/api/auth.test?token={}", "/w/{0}/{0}", "/w/{1}/slack/api/{0}", "/w/{0}/mcp"):
            server.request("GET", path.format(secret, world.id), headers=headers)
        server.request(secret, "/")
        server.control("GET", f"/worlds/{secret}/state?key={secret}")
        server.control("POST", "/worlds", {secret: secret})
    url = socket_url(world)
    Link(url).close()

    log = log_of(server)
    assert all({"time", "level", "event"} <= set(line) for line in log)
    assert [line["event"] for line in log if line["event"] != "request"] == ["listening", "draining", "stopping"]
    requests = [line for line in log if line["event"] == "request"]
    assert len(requests) == 31
    made = {"method": "POST", "api": "control", "op": "createWorld", "project": "default", "status": 201}
    posted = {"method": "POST", "api": "slack", "op": "chat.postMessage", "world": world.id, "status": 200}
    assert made.items() <= requests[0].items()
    assert posted.items() <= requests[1].items()
    for secret in (token, server.token, stray, world.env["SLACK_APP_TOKEN"], url.partition("ticket=")[2]):
        assert secret[-16:] not in server.errors()


def test_the_level_chooses_what_is_logged(start_server, team_server):
    assert log_of(team_server(LOG_LEVEL="warn")) == []
    assert log_of(start_server(env={"SANDLOT_LOG_LEVEL": "info"}))[0]["event"] == "listening"


def test_a_log_that_nobody_reads_holds_nothing_up(sandlot_bin, tmp_path):
    command = [sandlot_bin, "serve", "--json", "--port", "0", "--data", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | {"SANDLOT_LOG_LEVEL": "info"}, **pipes) as process:
        try:
            address = urllib.parse.urlsplit(json.loads(process.stdout.readline())["url"])
            with socket.create_connection((address.hostname, address.port), 30) as client:
                requests = b"GET /w/a/b HTTP/1.1\r\nHost: a\r\n\r\n" * 25_000
                last = b"GET /metrics HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
                with concurrent.futures.ThreadPoolExecutor() as pool, client.makefile("rb") as replies:
                    pool.submit(client.sendall, requests + last)
                    text = replies.read()
            assert text.count(b"HTTP/1.1 404") == 25_000
            assert float(text.partition(b"\nsandlot_log_lines_dropped_total ")[2].split()[0]) > 0
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()


def test_a_draining_server_is_not_ready_but_still_serves(team_server):
    server = team_server(DRAIN_DELAY="1h")
    world = server.new_world()
    assert server.request("GET", "/readyz").status == 200
    server.process.terminate()
    assert until(lambda: (reply := server.request("GET", "/readyz")).status == 503 and reply).json == {
        "status": "draining"
    }
    assert server.request("GET", "/healthz").status == 200
    assert until(lambda: (reply := world.request("auth.test")).headers["Connection"] == "close" and reply).json["ok"]
    server.stop(signal.SIGKILL)


def test_draining_finishes_requests_and_tells_sockets_to_reconnect(team_server):
    server = team_server(DRAIN_TIMEOUT="1h")
    world = server.new_world()
    world.fault(op="slack.auth.test", fail="slow", delay="1500ms")
    world.fault(op="slack.users.list", fail="timeout")
    body = json.dumps({"channel": "#general", "text": "half sent"}).encode()
    with (
        contextlib.closing(Link(socket_url(world))) as link,
        server.connect() as idle,
        server.connect() as hung,
        server.connect() as slow,
        server.connect() as uploading,
    ):
        headers = {"Authorization": f"Bearer {world.token()}", "Content-Type": "application/json"}
        idle.connect()
        uploading.request("POST", "/api/chat.postMessage", body[:9], headers | {"Content-Length": str(len(body))})
        hung.request("GET", "/api/users.list", headers=headers)
        slow.request("GET", "/api/auth.test", headers=headers)
        until(lambda: world.eval("calls.filter(c, c.fault != null).size()") == 2)

        server.process.terminate()
        assert link.next()["reason"] == "refresh_requested"
        link.close()
        assert is_refusing(server)
        assert json.load(slow.getresponse())["ok"]
        uploading.send(body[9:])
        assert json.load(uploading.getresponse())["message"]["text"] == "half sent"
        assert server.process.wait(30) == 0


def test_draining_gives_up_at_its_timeout(team_server):
    server = team_server(DRAIN_TIMEOUT="200ms")
    world = server.new_world()
    world.fault(op="slack.auth.test", fail="slow", delay="1m")
    with server.connect() as slow:
        slow.request("GET", f"/api/auth.test?token={world.token()}")
        until(lambda: world.eval("calls.size()") == 1)
        assert [line["requests"] for line in log_of(server) if line["event"] == "drain_timed_out"] == [1]


def test_readiness_follows_each_store_and_the_log_has_no_password(team_server, start_redis, postgres, database_url):
    redis = start_redis("--requirepass", "letmein")
    server = team_server(env={"DATABASE_URL": database_url, "REDIS_URL": redis.url.replace("//", "//:letmein@")})
    world = server.new_world()

    def await_down(*stores):
        wanted = {"status": "unavailable", "down": list(stores)} if stores else {"status": "ok"}
        reply = until(lambda: (each := server.request("GET", "/readyz")).json == wanted and each)
        assert (reply.status, server.request("GET", "/healthz").status) == (503 if stores else 200, 200)
        assert metrics(server)("sandlot_store_up") == 2 - len(stores)

    await_down()
    redis.process.send_signal(signal.SIGSTOP)
    await_down("redis")
    redis.kill()
    assert world.request("auth.test").status == 503
    redis.start()
    postgres.stop()
    await_down("postgresql")
    assert server.control("GET", "/runs").status == 503
    postgres.start()
    await_down()
    assert metrics(server)("sandlot_request_failures_total") == 2

    log = log_of(server)
    changes = {(line["event"], line["store"]) for line in log if "store" in line}
    assert changes == {(event, store) for event in ("store_down", "store_up") for store in ("redis", "postgresql")}
    failures = [(line["api"], bool(line["cause"])) for line in log if line["event"] == "request_failed"]
    assert failures == [("slack", True), ("control", True)]
    for password in ("letmein", "s3cr3t"):
        assert password not in server.errors()
