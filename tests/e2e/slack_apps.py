"""An app's two ends of Slack's deliveries, bare enough to misbehave: an HTTP receiver and a Socket Mode client."""

import contextlib
import dataclasses
import http.client
import http.server
import json
import queue
import socket
import struct
import threading
import urllib.parse

from background import until

PATIENCE = 15
TEXT, CLOSE, PING, PONG = 1, 8, 9, 10


def app_world(*events, **app):
    """acme, whose app is subscribed to these events, or to mentions alone."""
    return {"extends": "acme", "services": {"slack": {"app": {"events": list(events or ["app_mention"]), **app}}}}


def mention_text(world, words):
    bot = next(user for user in world.state()["slack"]["users"] if user["handle"] == "agent")
    return f"<@{bot['id']}> {words}"


def mention(world, words="hello"):
    return world.inject("priya", "slack.chat.postMessage", channel="#incidents", text=mention_text(world, words))


def words_of(payload):
    return payload["event"]["text"].split(" ", 1)[1]


def settle(world):
    """The receiver's state, once nothing is queued or under way."""
    return until(lambda: (state := world.get("/receiver"))["unacknowledged"] == 0 and state)


def deliveries(world):
    """The journal's entries about deliveries, as (op, retry, error or fault)."""
    entries = [entry for entry in world.calls() if entry["op"].endswith("delivery")]
    return [(e["op"].removeprefix("sandlot."), e["args"]["retry"], e["error"] or e["fault"]) for e in entries]


def said_by_agent(world):
    return world.eval("created.slack.messages.map(m, m.text)")


@dataclasses.dataclass
class Request:
    path: str
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body) if self.headers["Content-Type"] == "application/json" else {}

    @property
    def form(self):
        return dict(urllib.parse.parse_qsl(self.body.decode()))

    @property
    def retry(self):
        return self.headers["X-Slack-Retry-Num"], self.headers["X-Slack-Retry-Reason"]


class Receiver:
    """`answer(request)` and `verify(request)` give (status, headers, body), or None to hang."""

    def __init__(self, port=0):
        self.challenges = []
        self.requests = queue.Queue()
        self.answer = lambda request: (200, {}, "")
        self.verify = lambda request: (200, {}, request.json["challenge"])
        self._closing = threading.Event()
        receiver = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                request = Request(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
                is_challenge = request.json.get("type") == "url_verification"
                reply = (receiver.verify if is_challenge else receiver.answer)(request)
                (receiver.challenges.append if is_challenge else receiver.requests.put)(request)
                if reply is None:
                    receiver._closing.wait()
                    return
                status, headers, body = reply
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(body.encode())}.items():
                    self.send_header(name, value)
                self.end_headers()
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(body.encode())

            def log_message(self, *arguments):
                pass

        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/slack/events"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def attach(self, world):
        world.post("/receiver", {"url": self.url})
        until(lambda: world.get("/receiver")["verified"])
        return world

    def next(self):
        return self.requests.get(timeout=PATIENCE)

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()


def socket_url(world):
    return world.slack("apps.connections.open", token=world.env["SLACK_APP_TOKEN"])["url"]


class Link:
    """A WebSocket. `status` is that of the handshake, and `hello` the first message."""

    def __init__(self, url):
        address = urllib.parse.urlsplit(url)
        self.socket = socket.create_connection((address.hostname, address.port), PATIENCE)
        self.socket.sendall(
            f"GET {address.path}?{address.query} HTTP/1.1\r\nHost: {address.netloc}\r\nUpgrade: websocket\r\n"
            "Connection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n".encode()
        )
        self._input = self.socket.makefile("rb")
        self.status = int(self._input.readline().split()[1])
        self.headers = http.client.parse_headers(self._input)
        self.hello = self.next() if self.status == 101 else None

    def frame(self):
        """(opcode, payload)"""
        first, length = self._input.read(2)
        if length >= 126:
            length = int.from_bytes(self._input.read(2 if length == 126 else 8))
        return first & 15, self._input.read(length)

    def skip_to(self, wanted):
        opcode, payload = self.frame()
        while opcode == PING != wanted:
            opcode, payload = self.frame()
        assert opcode == wanted, (opcode, payload)
        return payload

    def next(self):
        return json.loads(self.skip_to(TEXT))

    def close_code(self):
        return int.from_bytes(self.skip_to(CLOSE)[:2])

    def send(self, payload, opcode=TEXT, final=True, size=None):
        """Under a mask of zeros. `size` is what the frame declares, if not the truth."""
        size = size or len(payload)
        if size < 126:
            length = bytes([128 | size])
        else:
            length = struct.pack("!BH", 254, size) if size < 65536 else struct.pack("!BQ", 255, size)
        self.socket.sendall(bytes([final << 7 | opcode]) + length + bytes(4) + payload)

    def ack(self, envelope, **more):
        self.send(json.dumps({"envelope_id": envelope["envelope_id"], **more}).encode())
        return envelope

    def close(self):
        self._input.close()
        self.socket.close()
