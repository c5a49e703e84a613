"""The audit of GitHub's replies against its description."""

import re

from vendor_api import Allowance, Audit

ALLOWANCES = [
    Allowance("*", r"\.state_reason: None is not one of", "It is nullable, and its enum lacks null"),
    Allowance("*", r"\.archived_by: None is not of type object", "It is required and nullable, beside an allOf"),
    Allowance("search/issues-and-pull-requests", r"\.body: None is not of type", "An empty body is null everywhere"),
    Allowance("*commit*", r"\.(author|committer): 0 of the 2 branches", "It is null for an address that no user has"),
    Allowance("pulls/*comment*", r"\.(line|position): None is not of type", "They are null once a comment is outdated"),
    Allowance("pulls/*comment*", r"\.start_side: None is not one of", "It is nullable, and its enum lacks null"),
    Allowance("pulls/*", r"\.head\.repo: None is not of type", "It is null once the fork is deleted"),
    Allowance("*", r"\.conclusion: None is not one of", "It is nullable, and its enum lacks null"),
    Allowance("apps/*", r"\.account: '\w+' is a required", "It is a user or an enterprise, and never both at once"),
]


def to_described(path):
    """GitHub's own links use routes by id that its description lacks."""
    path = path.removeprefix("/api/v3")
    path = re.sub(r"^/repositories/\d+", "/repos/owner/repo", path)
    path = re.sub(r"^/organizations/\d+/team/", "/teams/", path)
    return re.sub(r"^/teams/\d+(?!\d|/members/)", "/orgs/org/teams/slug", path)


AUDIT = Audit("github", ALLOWANCES, to_described)
