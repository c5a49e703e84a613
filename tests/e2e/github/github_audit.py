"""The audit of GitHub's replies against its description."""

import re

from vendor_api import Allowance, Audit

ALLOWANCES: list[Allowance] = []


def to_described(path):
    """GitHub's own links use routes by id that its description lacks."""
    path = path.removeprefix("/api/v3")
    path = re.sub(r"^/repositories/\d+", "/repos/owner/repo", path)
    return re.sub(r"^(/organizations/\d+/team|/teams)/\d+", "/orgs/org/teams/slug", path)


AUDIT = Audit("github", ALLOWANCES, to_described)
