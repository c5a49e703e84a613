"""The proxy's connections, with clients that misbehave. Every tunnel here leads to the server's own address."""

import base64
import http.client
import random
import socket
import ssl
import urllib.parse

import pytest


@pytest.fixture
def proxied(start_server):
    return start_server("--proxy").new_world()


def tunnel(world, target=None, early=b""):
    """The socket, and the status of the CONNECT."""
    credentials, address = urllib.parse.urlsplit(world.env["HTTPS_PROXY"]).netloc.split("@")
    link = socket.create_connection(address.split(":"), timeout=30)
    header = f"Proxy-Authorization: Basic {base64.b64encode(credentials.encode()).decode()}"
    link.sendall(f"CONNECT {target or address} HTTP/1.1\r\n{header}\r\n\r\n".encode() + early)
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        head += link.recv(1) or pytest.fail("the proxy hung up")
    return link, int(head.split()[1])


def secure(world):
    context = ssl.create_default_context(cafile=world.env["SSL_CERT_FILE"])
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context.wrap_socket(tunnel(world)[0], server_hostname=world.server.host)


def request_for(world):
    return f"GET /api/auth.test HTTP/1.1\r\nAuthorization: Bearer {world.token()}\r\n\r\n".encode()


def reply_on(link):
    reply = http.client.HTTPResponse(link)
    reply.begin()
    return reply.status, reply.read()[:10]


def test_a_request_may_follow_its_connect_at_once(proxied):
    with tunnel(proxied, early=request_for(proxied))[0] as link:
        assert reply_on(link) == (200, b'{"ok":true')


def test_garbage_ends_its_own_tunnel_and_no_other(proxied):
    noise = random.Random(1)
    with secure(proxied) as kept:
        for start in [b"\x16", b"\x16\x03\x01\x00\x20", b"GET", b""] * 10:
            with tunnel(proxied)[0] as link:
                link.sendall(start + noise.randbytes(noise.randrange(200)))
                link.shutdown(socket.SHUT_WR)
                while link.recv(4096):
                    pass
        kept.sendall(request_for(proxied))
        assert reply_on(kept) == (200, b'{"ok":true')


def test_a_tunnel_does_not_lead_to_the_control_api(proxied):
    with secure(proxied) as link:
        link.sendall(
            f"GET /_sandlot/v1/worlds HTTP/1.1\r\nAuthorization: Bearer {proxied.server.token}\r\n\r\n".encode()
        )
        assert reply_on(link)[0] == 404


def test_a_target_that_is_no_host_is_refused_and_journaled(proxied):
    targets = ["a.test:0", "a.test:99999", "me@a.test:443", "a..test:443", "[::1"]
    for target in targets:
        link, status = tunnel(proxied, target)
        link.close()
        assert status == 403
    assert proxied.eval("egress.map(e, e.host)") == [f"{target} (malformed)" for target in targets]


def test_the_server_stops_with_tunnels_open(proxied):
    with secure(proxied) as one, tunnel(proxied, "a.test:80")[0] as other:
        assert proxied.server.stop() == 0
        assert (one.recv(1), other.recv(1)) == (b"", b"")
