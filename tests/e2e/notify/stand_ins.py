"""Loopback servers that stand in for Anthropic's API and for a proxy, and certificates for them."""

import contextlib
import dataclasses
import http.client
import http.server
import json
import selectors
import socket
import ssl
import subprocess
import threading
import urllib.parse

KEY = "model-key-5f0c1e77a9"


@dataclasses.dataclass
class Seen:
    method: str
    path: str
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclasses.dataclass
class Canned:
    """A status of None closes the connection unanswered, and "hang" leaves it open."""

    status: int | str | None
    body: object = None
    headers: dict = dataclasses.field(default_factory=dict)


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        seen = Seen(self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)))
        self.server.seen.append(seen)
        reply = self.server.respond(seen)
        if reply.status == "hang":
            self.rfile.read(1)
        if not isinstance(reply.status, int):
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            **reply.headers,
            "Content-Length": len(content),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = answer

    def do_CONNECT(self):
        """Whatever name is asked for, the tunnel leads to the server's `behind`."""
        self.server.seen.append(Seen(self.command, self.path, self.headers, b""))
        self.send_response(200)
        self.end_headers()
        with socket.create_connection(self.server.behind.server_address) as far, selectors.DefaultSelector() as ready:
            ready.register(self.connection, selectors.EVENT_READ, far)
            ready.register(far, selectors.EVENT_READ, self.connection)
            with contextlib.suppress(ConnectionError):
                while data := (key := ready.select()[0][0]).fileobj.recv(65536):
                    key.data.sendall(data)

    def log_message(self, *_):
        pass


class StandIn(http.server.ThreadingHTTPServer):
    """Answers with `respond(Seen) -> Canned`, and keeps the requests in `seen`."""

    def __init__(self, respond, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond = respond
        self.seen = []
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


def forward(seen, url):
    """Passes a request on to the loopback server below `url`."""
    address = urllib.parse.urlsplit(url)
    headers = {name: value for name, value in seen.headers.items() if name.lower() != "host"}
    with contextlib.closing(http.client.HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.request(seen.method, address.path.rstrip("/") + seen.path, seen.body or None, headers)
        reply = connection.getresponse()
        kept = {name: value for name, value in reply.getheaders() if name not in ("Content-Length", "Connection")}
        return Canned(reply.status, reply.read(), kept)


def make_certificate(folder, name, subject):
    """Signed by itself. `subject` is like "DNS:example.test" or "IP:127.0.0.1"."""
    path = folder / f"{name}.pem"
    options = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2", "-subj", f"/CN={name}"]
    files = ["-out", path, "-keyout", path.with_suffix(".key"), "-addext", f"subjectAltName={subject}"]
    subprocess.run(["openssl", "req", "-x509", *options, *files], check=True, capture_output=True)
    return path


def message(text, stop_reason="end_turn"):
    unset = ("cache_creation", "cache_creation_input_tokens", "cache_read_input_tokens", "inference_geo")
    usage = dict.fromkeys((*unset, "server_tool_use", "service_tier")) | {"input_tokens": 9, "output_tokens": 9}
    return Canned(
        200,
        {
            "id": "msg_01",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-6",
            "content": [{"type": "text", "text": text, "citations": None}],
            "stop_reason": stop_reason,
            "usage": usage,
            **dict.fromkeys(("stop_sequence", "stop_details", "container")),
        },
    )


def refusal(status, kind, text="refused", **headers):
    body = {"type": "error", "error": {"type": kind, "message": text}, "request_id": "req_01"}
    return Canned(status, body, {name.replace("_", "-"): value for name, value in headers.items()})


class Anthropic(StandIn):
    """Gives `replies` in turn, and the last of them from then on. A text is a message."""

    def __init__(self, replies, certificate=None):
        self.replies = [message(reply) if isinstance(reply, str) else reply for reply in replies]
        super().__init__(lambda _: self.replies[min(len(self.seen), len(self.replies)) - 1], certificate)
        self.env = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def material(self, request=-1):
        (turn,) = self.seen[request].json["messages"]
        return json.loads(turn["content"].removeprefix("<material>").removesuffix("</material>"))
