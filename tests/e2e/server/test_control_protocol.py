"""What all routes of the control API share: the key, errors and the description."""

import jsonschema
import pytest

STEP = {"as": "priya", "call": "slack.auth.test"}
ROUTES = {
    ("POST", "/worlds"): {"world": "acme", "seed": 2},
    ("GET", "/worlds"): None,
    ("GET", "/worlds/{id}"): None,
    ("GET", "/worlds/{id}/state"): None,
    ("GET", "/worlds/{id}/calls"): None,
    ("POST", "/worlds/{id}/snapshots"): {},
    ("POST", "/worlds/{id}/reset"): {},
    ("POST", "/worlds/{id}/fork"): {"at_call": 0},
    ("GET", "/worlds/{id}/diff"): None,
    ("GET", "/worlds/{id}/outbox"): None,
    ("GET", "/worlds/{id}/recording"): None,
    ("POST", "/worlds/{id}/advance"): {"by": "1s"},
    ("POST", "/worlds/{id}/faults"): {"op": "slack.*", "fail": "drop"},
    ("POST", "/worlds/{id}/inject"): STEP,
    ("POST", "/worlds/{id}/tokens"): {"service": "slack"},
    ("POST", "/worlds/{id}/eval"): {"expr": "now"},
    ("GET", "/worlds/{id}/reports/{name}"): None,
    ("GET", "/starters"): None,
    ("GET", "/worlds/{id}/outline"): None,
    ("POST", "/worlds/{id}/records/search"): {"collection": "slack.messages"},
    ("POST", "/worlds/{id}/calls/search"): {},
    ("GET", "/worlds/{id}/reply"): None,
    ("POST", "/worlds/{id}/check"): {"expr": "now"},
    ("GET", "/worlds/{id}/receiver"): None,
    ("DELETE", "/worlds/{id}/receiver"): None,
    ("POST", "/worlds/{id}/disconnect"): {},
    ("DELETE", "/worlds/{id}"): None,
}
# It needs an app that listens. See slack/test_slack_webhooks.py.
RECEIVER_ROUTES = {("POST", "/worlds/{id}/receiver")}
# It needs a described service. See sdk/test_python_sandbox.py.
RECORD_ROUTES = {("POST", "/worlds/{id}/records")}
# See openapi/test_openapi_specs.py.
SPEC_ROUTES = {
    ("POST", "/byo/register"),
    ("POST", "/specs"),
    ("GET", "/specs"),
    ("GET", "/specs/{spec_id}"),
    ("GET", "/specs/{spec_id}/document"),
    ("DELETE", "/specs/{spec_id}"),
}
# See runner/test_gate_history.py.
HISTORY_ROUTES = {
    (method, path)
    for path, methods in {
        "/runs": "GET POST",
        "/run-ids": "POST",
        "/runs/{run}": "GET PUT DELETE",
        "/runs/{run}/journals": "GET POST",
        "/runs/{run}/unpin": "POST",
        "/baselines": "GET POST",
        "/baselines/{baseline}": "GET DELETE",
    }.items()
    for method in methods.split()
}
# See dashboard/test_trial_document.py, test_dashboard_run_index.py and test_dashboard_specs.py.
DASHBOARD_ROUTES = {("POST", "/runs/{run}/parts"), ("GET", "/specs/{spec_id}/inspection")} | {
    *(("GET", f"/runs/{{run}}/{part}") for part in ("parts", "trial", "trial/reply", "trial/leaks")),
    *(("GET", f"/history/{part}") for part in ("runs", "trend", "names", "pins")),
}
# See team/test_attach.py.
ATTACH_ROUTES = {("POST", "/mirrors"), ("POST", "/worlds/{id}/entries"), ("POST", "/recordings")}
# See team/test_keys.py.
KEY_ROUTES = {("GET", "/keys"), ("POST", "/keys"), ("DELETE", "/keys/{key}"), ("GET", "/projects")} | {
    (method, "/session") for method in ("GET", "POST", "DELETE")
}


@pytest.fixture(scope="module")
def operations(server):
    paths = server.request("GET", "/_sandlot/openapi.json").json["paths"]
    return {
        (method.upper(), path.removeprefix("/_sandlot/v1")): operation
        for path, methods in paths.items()
        for method, operation in methods.items()
    }


def problem(reply, status):
    assert reply.status == status
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json["status"] == status
    assert reply.json["title"]
    return reply.json


def test_the_description_lists_exactly_the_routes(operations):
    tested_elsewhere = RECEIVER_ROUTES | RECORD_ROUTES | SPEC_ROUTES | HISTORY_ROUTES | KEY_ROUTES
    assert set(operations) == set(ROUTES) | tested_elsewhere | DASHBOARD_ROUTES | ATTACH_ROUTES


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_each_route_does_as_described(server, world, operations, method, path):
    operation, body = operations[method, path], ROUTES[method, path]
    reply = server.control(method, path.format(id=world.id, name="activity"), body)
    described = operation["responses"][str(reply.status)]
    if body is not None:
        jsonschema.validate(body, operation["requestBody"]["content"]["application/json"]["schema"])
    if reply.status != 204:
        jsonschema.validate(reply.json, described["content"]["application/json"]["schema"])


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_each_route_needs_the_admin_key(server, world, method, path):
    target = "/_sandlot/v1" + path.format(id=world.id, name="activity")
    for credential in (None, f"Bearer {world.token()}", f"Bearer {server.token[:-1]}", "Bearer ", server.token):
        reply = server.request(method, target, "{}", {"Authorization": credential} if credential else {})
        problem(reply, 401)
        assert reply.headers["WWW-Authenticate"] == "Bearer"
    assert world.control("GET").status == 200


@pytest.mark.parametrize("path", [path for method, path in ROUTES if method == "POST"])
def test_each_body_is_checked(server, world, path):
    target, digest = path.format(id=world.id), world.digest()
    problem(server.control("POST", target, b"{"), 400)
    problem(server.control("POST", target, b"[" * 100_000), 400)
    problem(server.control("POST", target, [1]), 422)
    assert "stray" in problem(server.control("POST", target, ROUTES["POST", path] | {"stray": 1}), 422)["detail"]
    assert world.digest() == digest


def test_a_problem_has_message_place_and_hint(server):
    found = problem(server.control("POST", "/worlds", {"world": {"extends": "acme", "peple": {}}}), 422)
    assert found["detail"] == 'unknown key "peple"'
    assert found["place"] == "body.world.peple"
    assert found["hint"] == 'did you mean "people"?'


def test_unknown_paths_and_methods(server, world):
    for path in ("", "/", "/worlds/", "/worlds/nope", "/worlds/%ff%00/state", f"/worlds/{world.id}/nope"):
        problem(server.control("GET", path), 404)
    problem(server.request("GET", "/nope"), 404)
    reply = world.control("PUT")
    problem(reply, 405)
    assert reply.headers["Allow"] == "DELETE, GET, HEAD"
    assert world.control("GET", "/reset").headers["Allow"] == "POST"


def test_an_oversized_body(server):
    problem(server.control("POST", "/worlds", b" " * (16 * 2**20 + 1)), 413)


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_health_needs_no_key(server, path):
    assert server.request("GET", path).json == {"status": "ok"}
    assert server.request("HEAD", path).status == 200
    problem(server.request("POST", path), 405)
