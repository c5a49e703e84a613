"""Prints docs/coverage.md from the service tables of a built binary: coverage_page.py BINARY."""

import json
import subprocess
import sys
from typing import Any

INTRODUCTION = """\
# Coverage

`make docs` generates this page from the service tables. The suite fails unless each operation here is driven through
the vendor's own client, and has the keys and types of a reply held to those in the vendor's reference. Those of
`canvases.getContent` come from its type in `@slack/web-api`.

A real operation or parameter that Sandlot lacks is answered with the error `sandlot_unsupported`, which makes the trial
an `error` unless the scenario lists it in `allow_unsupported`. Gaps also lists where an operation works but is
simpler than the vendor's."""

NOTES = {
    "slack": """\
Where the scopes are for several kinds of conversation, a call needs the one for its own kind.
`users.discoverableContacts.lookup` needs both of its scopes. Some methods, such as those of search and reminders,
take only [a user's token](slack-search.md#giving-the-agent-a-users-token).""",
    "github": """\
The column of scopes is empty here, though calls do need them: see [Credentials](github.md#credentials).""",
}

LEDGER = """\
Only some of these are Axorum's, and are driven through its client. The rest are Sandlot's own, and
[the ledger's page](ledger.md#operations) tells them apart."""


def code_list(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def row(operation: dict[str, Any]) -> str:
    gaps = [operation["gaps"].removesuffix(".") + "."] if operation["gaps"] else []
    unsupported = [parameter["name"] for parameter in operation["parameters"] if not parameter["supported"]]
    if unsupported:
        gaps.append(f"Unsupported: {code_list(unsupported)}.")
    cells = [f"`{operation['name']}`", "partial" if gaps else "full", code_list(operation["scopes"]), " ".join(gaps)]
    return f"| {' | '.join(cells)} |"


def section(service: dict[str, Any], summary: str = "", note: str = "") -> str:
    methods = [operation for operation in service["operations"] if not operation["auxiliary"]]
    operations = sorted(methods, key=lambda operation: operation["name"])
    total = len(operations) + len(service["missing_operations"])
    heading = [f"## {service['title']}", "", summary or f"{len(operations)} of the vendor's {total} operations.", ""]
    table = ["| Operation | Status | Scopes (any one) | Gaps |", "|---|---|---|---|", *map(row, operations)]
    return "\n".join(heading + ([note, ""] if note else []) + table)


def services_of(binary: str, starter: str) -> Any:
    return json.loads(subprocess.check_output([binary, "check", "--names", "--json", starter]))["services"]


def main(binary: str) -> None:
    ledger = section(services_of(binary, "agent-payments")["ledger"], LEDGER)
    vendors = [section(service, note=NOTES.get(name, "")) for name, service in services_of(binary, "acme").items()]
    print(INTRODUCTION, *vendors, ledger, sep="\n\n")


if __name__ == "__main__":
    main(sys.argv[1])
