"""Bots that take webhooks from GitHub, alone or beside Slack's events."""

import json

import pytest
from background import rising_limits

BOT = """
import hashlib, hmac, http.server, json, os, time, urllib.request

def post(url, token, body):
    headers = {"Authorization": "Bearer " + os.environ[token], "Content-Type": "application/json"}
    urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers))

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        event = json.loads(body)
        if self.path == "/chat" and event.get("event", {}).get("type") == "app_mention":
            post(os.environ["GITHUB_API_URL"] + "/repos/acme/shop/issues/3/comments", "GITHUB_TOKEN", {"body": "Asked"})
        if self.path != "/chat" and self.headers["X-GitHub-Event"] == "issues" and event["action"] == "opened":
            signature = hmac.new(os.environ["GITHUB_WEBHOOK_SECRET"].encode(), body, hashlib.sha256).hexdigest()
            assert self.headers["X-Hub-Signature-256"] == "sha256=" + signature
            post(event["issue"]["comments_url"], "GITHUB_TOKEN", {"body": "Thanks"})
        self.send_response_only(200)
        self.end_headers()
        if self.path == "/chat":
            self.wfile.write(event.get("challenge", "").encode())

time.sleep(0.2)
http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""

STEPS = [
    {"as": "grace", "call": "github.issues/create", "args": {"owner": "acme", "repo": "shop", "title": "Broken"}},
    {"as": "priya", "call": "slack.chat.postMessage", "args": {"channel": "#incidents", "text": "<@agent> help"}},
]


def play(project, events_path, comments, **agent):
    project.write("bot.py", BOT)
    how = {"command": "python3 -S bot.py", "mode": "service", "events_path": events_path, "linger": "0s"} | agent
    check = {"name": "commented", "expect": f"created.github.comments.map(c, c.body) == {json.dumps(comments)}"}
    project.write("scenario.yaml", json.dumps({"world": "acme", "agent": how, "steps": STEPS, "checks": [check]}))
    return project.run()


@pytest.mark.parametrize(
    ("events_path", "comments"),
    [
        ("/api/github/webhooks", ["Thanks"]),
        ("/chat", ["Asked"]),
        ({"github": "/hook", "slack": "/chat"}, ["Thanks", "Asked"]),
    ],
)
def test_a_bot_gets_the_events_of_the_services_that_it_names(project, events_path, comments):
    result = play(project, events_path, comments)
    assert (result.verdict, result.trial["problems"]) == ("pass", []), result.out


@pytest.mark.parametrize(
    ("events_path", "agent", "problem"),
    [
        ({"github": "/hook"}, {"command": "sleep 60"}, "nothing listens on its PORT for the events of github"),
        ({"github": "/hook", "slack": "socket"}, {}, "it opened no socket"),
        ("/hook", {}, "if it is not for slack"),
    ],
)
def test_a_bot_that_is_not_connected_to_each_is_an_error(project, events_path, agent, problem):
    # Until the bot has started, the problem is that nothing listens.
    for limit in rising_limits():
        result = play(project, events_path, [], connect_timeout=f"{limit}s", **agent)
        assert result.verdict == "error"
        if agent or "nothing listens" not in str(result.trial["problems"]):
            break
    assert problem in str(result.trial["problems"])


@pytest.mark.parametrize(
    ("events_path", "complaint"),
    [({"gitub": "/hook"}, 'did you mean "github"'), ({"github": "socket"}, "sends nothing over a socket")],
)
def test_a_bad_map_is_refused(project, events_path, complaint):
    result = play(project, events_path, [])
    assert (result.code, complaint in result.err) == (2, True), result.err
