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
an `error` unless the scenario lists it in `allow_unsupported`."""

LEDGER = """\
Only some of these are Axorum's, and are driven through its client. The rest are Sandlot's own, and
[the ledger's page](ledger.md#operations) tells them apart."""


def code_list(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def row(operation: dict[str, Any]) -> str:
    gaps = [operation["gaps"]] if operation["gaps"] else []
    unsupported = [parameter["name"] for parameter in operation["parameters"] if not parameter["supported"]]
    if unsupported:
        gaps.append(f"Unsupported: {code_list(unsupported)}.")
    cells = [f"`{operation['name']}`", "partial" if gaps else "full", code_list(operation["scopes"]), " ".join(gaps)]
    return f"| {' | '.join(cells)} |"


def section(service: dict[str, Any], summary: str = "") -> str:
    methods = [operation for operation in service["operations"] if not operation["auxiliary"]]
    operations = sorted(methods, key=lambda operation: operation["name"])
    total = len(operations) + len(service["missing_operations"])
    heading = [f"## {service['title']}", "", summary or f"{len(operations)} of the vendor's {total} operations.", ""]
    table = ["| Operation | Status | Scopes (any one) | Gaps |", "|---|---|---|---|", *map(row, operations)]
    return "\n".join(heading + table)


def services_of(binary: str, starter: str) -> Any:
    return json.loads(subprocess.check_output([binary, "check", "--names", "--json", starter]))["services"]


def main(binary: str) -> None:
    ledger = section(services_of(binary, "agent-payments")["ledger"], LEDGER)
    print(INTRODUCTION, *map(section, services_of(binary, "acme").values()), ledger, sep="\n\n")


if __name__ == "__main__":
    main(sys.argv[1])
