"""Where the descriptions of the built-in REST services are, and what Sandlot calls their operations."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import PROJECT
from .description import METHODS

Row = tuple[str, str, str, dict[str, Any]]


@dataclasses.dataclass(frozen=True)
class Vendor:
    references: tuple[str, ...] = ()  # Below the reference folder
    packages: tuple[str, ...] = ()  # Below node_modules
    # Path variables that may hold slashes, besides those that the description marks.
    spanning: tuple[str, ...] = ()
    # By method and path, where two of the vendor's descriptions use one operationId.
    renamed: dict[str, str] = dataclasses.field(default_factory=dict)

    def files(self, reference: Path) -> list[Path]:
        packaged = [PROJECT / "node_modules" / name for name in self.packages]
        return packaged + [reference / name for name in self.references]

    def operations(self, document: dict[str, Any]) -> Iterator[Row]:
        """Each one's name, method, route in the router's spelling, and description."""
        for path, item in document["paths"].items():
            for method in METHODS:
                if raw := item.get(method):
                    parameters = [*item.get("parameters", []), *raw.get("parameters", [])]
                    spanning = {each["name"] for each in parameters if each.get("x-multi-segment")}
                    route = path
                    for name in spanning | set(self.spanning):
                        route = route.replace(f"{{{name}}}", f"{{+{name}}}")
                    name = self.renamed.get(f"{method.upper()} {path}", raw["operationId"])
                    yield re.sub(r"\s", "_", name), method.upper(), route, raw | {"parameters": parameters}


VENDORS = {
    "github": Vendor(packages=("@octokit/openapi/generated/api.github.com.json",), spanning=("basehead", "dir", "tag")),
    "jira": Vendor(
        references=("vendor/jira/platform-v3.json", "vendor/jira/software-agile.json"),
        renamed={
            "GET /rest/agile/1.0/issue/{issueIdOrKey}": "getAgileIssue",
            "GET /rest/agile/1.0/board/{boardId}/configuration": "getBoardConfiguration",
        },
    ),
    "zendesk": Vendor(references=("vendor/zendesk/support.yaml",)),
}
