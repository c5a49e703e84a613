"""Clients that are slow, silent, half closed or too many harm no other world."""

import contextlib
import http.client
import socket
import urllib.parse

import pytest


@pytest.fixture
def connect():
    with contextlib.ExitStack() as sockets:

        def open_one(server, sent=b""):
            client = sockets.enter_context(socket.create_connection((server.host, server.port), timeout=30))
            # The server may have dropped it already.
            with contextlib.suppress(ConnectionError):
                client.sendall(sent)
            return client

        yield open_one


def head(world, operation, length=0):
    path = urllib.parse.urlsplit(world.url()).path + operation
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {world.token()}"]
    lines += ["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {length}"]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def reply_to(client):
    reply = http.client.HTTPResponse(client)
    reply.begin()
    return reply.status, reply.read()


def is_closed(client):
    with contextlib.suppress(ConnectionError):
        while client.recv(1 << 20):
            pass
    return True


def works(world):
    return world.slack("chat.postMessage", channel="#general", text="Still here")["ok"]


@pytest.mark.parametrize(
    ("words", "settings"), [(["--nofile=128"], {}), ([], {"SANDLOT_MAX_CONNECTIONS": "50"})], ids=["system", "setting"]
)
def test_a_full_server_drops_the_client_that_has_kept_it_waiting_longest(capped_server, connect, words, settings):
    server = capped_server(*words, **settings)
    noisy, quiet = server.new_world(), server.new_world()
    noisy.fault(op="slack.auth.test", fail="timeout")
    stalls = [b"", b"POST /w/", head(noisy, "chat.postMessage", 16 << 20) + b"text=", head(noisy, "auth.test")]
    with server.connect() as kept_alive:
        clients = []
        for count in range(300):
            clients.append(connect(server, stalls[count % len(stalls)]))
            if count % 10 == 0:
                assert works(quiet)
                kept_alive.request("GET", "/healthz")
                assert kept_alive.getresponse().read()
    assert all(map(is_closed, clients[:200]))
    # It has descriptors left for its files.
    assert works(server.new_world(name="kept"))


def test_a_low_soft_limit_on_descriptors_is_raised(capped_server, connect):
    server = capped_server("--nofile=64:1024")
    clients = [connect(server) for _ in range(200)]
    for client in clients:
        client.sendall(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    assert {reply_to(client)[0] for client in clients} == {200}


def test_with_nobody_to_drop_a_new_client_is_told_why(capped_server, connect):
    server = capped_server(SANDLOT_MAX_CONNECTIONS="20")
    world = server.new_world()
    world.fault(op="slack.auth.test", fail="slow", delay="1h")
    for _ in range(200):
        connect(server, head(world, "auth.test"))
        # Until all wait for their replies, this one may be the client that is dropped.
        with contextlib.suppress(ConnectionError):
            if (reply := world.request("team.info")).status != 200:
                break
    assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
    assert b"SANDLOT_MAX_CONNECTIONS" in reply.body


def test_unfinished_requests_cannot_take_all_memory(capped_server, connect):
    """Together they are larger than the server's cap."""
    server = capped_server(SANDLOT_MAX_BUFFERED_MIB="64")
    noisy, quiet = server.new_world(), server.new_world()
    unfinished = head(noisy, "chat.postMessage", 16 << 20) + b"x" * (15 << 20)
    clients = [connect(server, unfinished) for _ in range(60)]
    assert all(map(is_closed, clients[:40]))
    assert server.control("POST", "/worlds", b'{"world": "acme"}'.ljust(16 << 20)).status == 201
    assert works(quiet)


def test_a_client_that_never_reads_holds_up_nobody(capped_server, connect):
    server = capped_server()
    noisy, quiet = server.new_world(), server.new_world()
    for _ in range(20):
        noisy.slack("chat.postMessage", channel="#general", text="x" * 30_000)
    read = head(noisy, f"conversations.history?channel={noisy.channel_id('general')}")
    for _ in range(8):
        connect(server, read * 100)
    assert works(quiet)
    assert works(noisy)


def test_a_half_closed_client_gets_its_reply_and_half_a_request_does_nothing(capped_server, connect):
    server = capped_server()
    world = server.new_world()
    body = b"channel=general&text=whole"
    cut = connect(server, head(world, "chat.postMessage", len(body)) + body[:-2])
    whole = connect(server, head(world, "chat.postMessage", len(body)) + body)
    for client in cut, whole:
        client.shutdown(socket.SHUT_WR)
    assert reply_to(whole)[0] == 200
    assert is_closed(cut)
    assert world.eval("calls.map(c, c.args.text)") == ["whole"]
