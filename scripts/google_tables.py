"""Rewrites the names of Google's methods and fields from its discovery documents: google_tables.py REFERENCE_FOLDER.

Run it from the project's root, as `python -m scripts.google_tables`.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SOURCE = """\
// scripts/google_tables.py writes this file.

#include <array>

#include "services/google/frame/vendor.hpp"

namespace sandlot::google {{

// clang-format off
std::span<const std::string_view> vendor_routes() {{
  static constexpr auto routes = std::to_array<std::string_view>({{
{routes}
  }});
  return routes;
}}

std::span<const std::string_view> vendor_schemas() {{
  static constexpr auto schemas = std::to_array<std::string_view>({{
{schemas}
  }});
  return schemas;
}}
// clang-format on

}}  // namespace sandlot::google
"""

Json = dict[str, Any]


def methods(resource: Json) -> Iterator[Json]:
    yield from resource.get("methods", {}).values()
    for child in resource.get("resources", {}).values():
        yield from methods(child)


def short_scope(scope: str) -> str:
    return "mail" if scope == "https://mail.google.com/" else scope.removeprefix("https://www.googleapis.com/auth/")


def route(document: Json, method: Json) -> str:
    media = "u" * ("mediaUpload" in method) + "d" * method.get("supportsMediaDownload", False)
    response = method.get("response", {}).get("$ref", "-")
    path = "/" + document["servicePath"] + method["path"]
    scopes = map(short_scope, method.get("scopes", []))
    return " ".join([method["id"], method["httpMethod"], path, response, media or "-", *scopes])


def type_of(schema: Json, name: str, rows: dict[str, str]) -> str:
    """Adds a row for each object that has fields, under `name` if it has none of its own."""
    if "$ref" in schema:
        return str(schema["$ref"])
    if schema["type"] == "array":
        return "[" + type_of(schema["items"], name, rows)
    if "additionalProperties" in schema:
        return "{" + type_of(schema["additionalProperties"], name, rows)
    if schema["type"] != "object":
        return str(schema["type"][0])
    fields = sorted(schema.get("properties", {}).items())
    rows[name] = "".join(f" {key}:{type_of(field, f'{name}_{key}', rows)}" for key, field in fields)
    return name


def main(reference: Path) -> None:
    routes: list[str] = []
    schemas: list[str] = []
    for file in (reference / "vendor/google").glob("*.json"):
        document = json.loads(file.read_text())
        routes += [route(document, method) for method in methods(document)]
        rows: dict[str, str] = {}
        for name, schema in document["schemas"].items():
            type_of(schema, name, rows)
        schemas += [f"{document['name']}.{name}{fields}" for name, fields in rows.items()]

    def lines(texts: list[str]) -> str:
        return "\n".join(f"      {json.dumps(text)}," for text in sorted(texts))

    source = SOURCE.format(routes=lines(routes), schemas=lines(schemas))
    Path("src/services/google/frame/vendor_tables.cpp").write_text(source)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
