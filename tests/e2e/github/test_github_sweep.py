"""Every operation, with one odd argument at a time: no internal error, and two worlds end alike."""

import json
import random
import re
import urllib.parse

from github_audit import AUDIT

from conformance.schemas import flatten

ODD = [None, "", "\0", "a/../b", "é" * 300, "9999-99-99T", -1, 2**63 - 1, 1.5, True, [], [None], [[{}]], {"a": {}}]
USUAL = {
    "owner": "acme",
    "org": "acme",
    "repo": "shop",
    "issue_number": 3,
    "pull_number": 4,
    "milestone_number": 1,
    "team_slug": "engineering",
    "username": "omar",
    "workflow_id": "deploy.yml",
    "path": "README.md",
    "head": "apple-pay",
    "basehead": "main...apple-pay",
} | dict.fromkeys(["ref", "branch", "base", "sha", "commit_sha", "tree_sha"], "main")
BY_TYPE = {"integer": 1, "boolean": False, "array": [], "object": {}}
# The calls after these would find nothing.
LAST = ["repos/rename-branch", "repos/update", "teams/delete-in-org", "repos/transfer", "repos/delete"]


def usual(name, schema):
    schema = flatten(schema)
    return USUAL.get(name) or schema.get("enum", [BY_TYPE.get(schema.get("type"), "word")])[0]


def requests_for(operation, chance):
    body = flatten(
        operation.raw.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    )
    inputs = [(each["in"], each["name"], each["schema"], each.get("required")) for each in operation.raw["parameters"]]
    inputs += [("body", name, each, name in body["required"]) for name, each in body["properties"].items()]
    targets = [
        (place, name) for place, name, _, _ in inputs if name not in ("owner", "repo", "org", "page", "per_page")
    ]
    for place, name in chance.sample(targets, min(len(targets), 4)):
        args = {"path": {}, "query": {}, "body": {}, "header": {}}
        for home, each, schema, is_required in inputs:
            if is_required:
                args[home][each] = usual(each, schema)
        args[place][name] = chance.choice(ODD)
        path = operation.route
        for variable in re.findall(r"\{\+?(\w+)\}", path):
            path = re.sub(rf"\{{\+?{variable}\}}", urllib.parse.quote(str(args["path"][variable]), safe=""), path)
        content = None if operation.method == "GET" else json.dumps(args["body"])
        yield operation.method, f"{path}?{urllib.parse.urlencode(args['query'])}", content


def test_odd_arguments(server, make_world):
    chance = random.Random(5)
    operations = [each for each in AUDIT.described if each.name in AUDIT.table]
    operations.sort(key=lambda each: (each.name in LAST, each.method == "DELETE", each.name))
    calls = [call for operation in operations for call in requests_for(operation, chance)]
    assert len(calls) > 500
    digests = set()
    for world in (make_world(), make_world()):
        root = urllib.parse.urlsplit(world.env["GITHUB_API_URL"]).path
        headers = {"Authorization": f"Bearer {world.token('dana', service='github')}", "User-Agent": "test"}
        for method, path, content in calls:
            reply = server.request(method, root + path, content, headers)
            assert reply.status < 500 and b"internal" not in reply.body[:200], (method, path, content, reply.body)
        assert world.eval("journal.filter(entry, entry.ok == false && entry.changes.size() > 0).size()") == 0
        digests.add(world.digest())
    assert len(digests) == 1
