"""The audit of Jira's replies against its descriptions."""

import re

from vendor_api import Allowance, Audit

ALLOWANCES = [
    Allowance("parseJqlQueries", r"\.structure\.where: ", "The schema of a clause forbids every member of one"),
    Allowance("*", r"\.\d{3}\+0000' is not a 'date-time'", "Jira's offsets have no colon"),
    Allowance("*", r"\.items\[\]\.(from|to)(String)?: None is not of type", "What a field lacked is null"),
    Allowance("getRemoteIssueLinks", r"^\$: .*\] is not of type", "It is a list, unless a globalId is given"),
    Allowance("linkIssues", r"^\$: there is no body", "It has none"),
    Allowance("set*Property", r"^\$: there is no body", "It has none"),
]


def to_described(path):
    """Every version is held to the description of version 3, in which rich text has no type."""
    return re.sub(r"^(/ex/jira/[^/]+)?/rest/api/(2|3|latest)/", "/rest/api/3/", path)


AUDIT = Audit("jira", ALLOWANCES, to_described)
