"""TLS, proxies, redirects and limits of every outbound call, seen through the `judge` check."""

import base64

import pytest
from judged import detail, judge
from stand_ins import Canned, forward, make_certificate, refusal

NAME = "models.example.test"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    subjects = {"good": f"IP:127.0.0.1,DNS:{NAME}", "stranger": "IP:127.0.0.1", "misnamed": "DNS:other.example.test"}
    return {name: make_certificate(folder, name, subject) for name, subject in subjects.items()}


@pytest.mark.parametrize(
    ("shown", "trusted", "complaint"),
    [
        ("good", "good", None),
        ("stranger", "good", "self-signed certificate"),
        ("good", None, "self-signed certificate"),
        ("misnamed", "misnamed", "IP address mismatch"),
    ],
)
def test_a_certificate_must_be_trusted_and_for_the_host(project, anthropic, certificates, shown, trusted, complaint):
    model = anthropic("YES", certificate=certificates[shown])
    result = judge(project, model.env | ({"SSL_CERT_FILE": str(certificates[trusted])} if trusted else {}))
    assert (result.code, len(model.seen)) == ((3, 0) if complaint else (0, 1))
    assert not complaint or f"its certificate cannot be trusted: {complaint}" in detail(result)


@pytest.mark.parametrize(("shown", "code"), [("good", 0), ("misnamed", 3)])
def test_https_goes_through_a_tunnel_and_is_still_verified(project, anthropic, stand_in, certificates, shown, code):
    proxy = stand_in(None)
    proxy.behind = anthropic("YES", certificate=certificates[shown])
    env = {
        "ANTHROPIC_BASE_URL": f"https://{NAME}",
        "HTTPS_PROXY": proxy.url.replace("//", "//me:pass%40word@"),
        "NO_PROXY": "ample.test,10.0.0.0/8",
        "SSL_CERT_FILE": str(certificates[shown]),
    }
    result = judge(project, proxy.behind.env | env)
    assert result.code == code
    assert code == 0 or "hostname mismatch" in detail(result)
    (tunnel,) = proxy.seen
    assert (tunnel.method, tunnel.path, tunnel.headers["x-api-key"]) == ("CONNECT", f"{NAME}:443", None)
    assert tunnel.headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"me:pass@word").decode()
    assert [seen.headers["Proxy-Authorization"] for seen in proxy.behind.seen] == ([None] if code == 0 else [])


@pytest.mark.parametrize(
    ("host", "no_proxy", "proxied"),
    [
        ("127.0.0.1", "", True),
        ("127.0.0.1", "0.0.1, 127.0.0.1:1, 127.128.0.0/9", True),
        ("127.0.0.1", "a.test, 127.0.0.1", False),
        ("127.0.0.1", "127.0.0.0/8", False),
        ("127.0.0.1", "*", False),
        ("localhost", ".LocalHost", False),
    ],
)
def test_http_goes_through_the_proxy_unless_exempt(project, anthropic, stand_in, host, no_proxy, proxied):
    model = anthropic("YES")
    proxy = stand_in(lambda _: model.replies[0])
    url = model.url.replace("127.0.0.1", host)
    env = {"ANTHROPIC_BASE_URL": url, "http_proxy": proxy.url.removeprefix("http://"), "no_proxy": no_proxy}
    assert judge(project, model.env | env).code == 0
    assert ([seen.path for seen in proxy.seen], len(model.seen)) == (
        ([f"{url}/v1/messages"], 0) if proxied else ([], 1)
    )


def test_a_credential_follows_no_redirect_to_another_server(project, anthropic):
    other = anthropic("YES")
    model = anthropic(Canned(307, b"", {"Location": f"{other.url}/v1/messages"}))
    result = judge(project, model.env)
    assert (result.code, other.seen, len(model.seen)) == (3, [], 1)
    assert f"redirects to {other.url}" in detail(result)


def test_a_redirect_within_the_server_is_followed_but_not_for_ever(project, anthropic):
    moved = Canned(308, b"", {"Location": "../moved/v1/messages"})
    model = anthropic(moved, "YES")
    assert judge(project, model.env).code == 0
    assert [seen.path for seen in model.seen] == ["/v1/messages", "/moved/v1/messages"]
    assert "redirects too often" in detail(judge(project, anthropic(moved).env))


def test_a_silent_server_times_out(project, anthropic):
    busy = refusal(529, "overloaded_error", retry_after="0")
    result = judge(project, anthropic(busy, busy, Canned("hang")).env | {"SANDLOT_HTTP_TIMEOUT": "300ms"})
    assert "no complete reply within 300ms" in detail(result)


def test_a_reply_is_bounded(project, anthropic):
    assert "the reply is over" in detail(judge(project, anthropic(Canned(200, b" " * (33 << 20))).env))


def test_sandlot_url_may_be_https(project, server, stand_in, certificates):
    front = stand_in(lambda seen: forward(seen, server.url), certificates["good"])
    env = {"SANDLOT_URL": front.url, "SANDLOT_TOKEN": server.token}
    refusal = project.sandlot("world", "list", env=env).err
    assert "cannot be trusted" in refusal and "SSL_CERT_FILE" in refusal
    assert project.sandlot("world", "list", env=env | {"SSL_CERT_FILE": str(certificates["good"])}).code == 0
    assert len(front.seen) == 1
