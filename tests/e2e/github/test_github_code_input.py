"""Odd input to the operations on code: each is answered as GitHub might, and a refusal changes nothing."""

import pytest

SHOP = "/repos/acme/shop"
ODD = [None, "", "\0", "a/../b", ":", "main~9^2", "é" * 300, -1, 2**63 - 1, 1.5, True, [], [None], {}, {"name": 1}]


def variations(value):
    """The value, with one part at a time replaced by each odd one."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for other in [*ODD, *variations(value[key])]:
                changed = value.copy()
                changed[key] = other
                yield changed


def calls(head):
    person = {"name": "N", "email": "n@example.test", "date": "2026-01-01T00:00:00+01:00"}
    place = {"path": "shop/payments.py", "body": "B", "line": 1, "side": "RIGHT"}
    return {
        "contents": ("put", "/contents/new", {"message": "M", "content": "", "branch": "main", "author": person}),
        "trees": ("post", "/git/trees", {"base_tree": head, "tree": [{"path": "a", "mode": "100644", "content": ""}]}),
        "refs": ("post", "/git/refs", {"ref": "refs/heads/new", "sha": head}),
        "merges": ("post", "/merges", {"base": "main", "head": head}),
        "pulls": ("post", "/pulls", {"title": "T", "head": "apple-pay", "head_repo": "shop", "base": "main"}),
        "reviews": ("post", "/pulls/4/reviews", {"event": "COMMENT", "comments": [place | {"start_line": None}]}),
        "comments": (
            "post",
            "/pulls/4/comments",
            {"path": "shop/payments.py", "body": "B", "commit_id": head, "position": 1},
        ),
        "protection": (
            "put",
            "/branches/main/protection",
            {
                "required_status_checks": {"checks": [{"context": "ci"}]},
                "required_pull_request_reviews": {"required_approving_review_count": 1},
                "restrictions": {"users": ["omar"]},
                "enforce_admins": True,
            },
        ),
    }


@pytest.mark.parametrize("name", calls(""))
def test_odd_bodies(api, world, name):
    method, path, body = calls(api.get(f"{SHOP}/pulls/4").json()["head"]["sha"])[name]
    for variation in variations(body):
        reply = api.request(method, SHOP + path, variation, as_="priya")
        assert reply.status_code in (200, 201, 204, 404, 409, 422), (variation, reply.text)
    assert world.eval("journal.filter(entry, entry.ok == false && entry.changes.size() > 0).size()") == 0


@pytest.mark.parametrize(
    "route", ["commits/", "git/trees/", "git/blobs/", "compare/main...", "contents/?ref=", "branches/"]
)
def test_odd_names(api, route):
    for name in ["%00", "~", "^", ":", "a:b:c:d", "main~99999999999999999999", "main^-1", "0" * 40, "%FF", "main:nope"]:
        assert api.get(f"{SHOP}/{route}{name}").status_code in (404, 422), name
