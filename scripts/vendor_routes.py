"""Rewrites the list of each REST vendor's operations from its descriptions: vendor_routes.py REFERENCE_FOLDER.

Run it from the project's root, as `python -m scripts.vendor_routes`.
"""

import re
import sys
from pathlib import Path

from conformance import documents
from conformance.vendors import VENDORS

SOURCE = """\
// scripts/vendor_routes.py writes this file.

#include <array>

#include "services/{name}/{name}.hpp"

namespace sandlot::{name} {{

std::span<const std::string_view> vendor_routes() {{
  // clang-format off
  static constexpr auto routes = std::to_array<std::string_view>({{
{rows}
  }});
  // clang-format on
  return routes;
}}

}}  // namespace sandlot::{name}
"""


def main(reference: Path) -> None:
    for name, vendor in VENDORS.items():
        routes = {}
        for file in vendor.files(reference):
            for operation, method, path, _ in vendor.operations(documents.load(file)):
                routes[operation] = f"{operation} {method} {path}"
        assert all(re.fullmatch(r'[^\s"\\]+ [A-Z]+ /[^\s"\\]*', route) for route in routes.values())
        rows = "\n".join(f'      "{route}",' for route in sorted(routes.values()))
        Path(f"src/services/{name}/vendor_routes.cpp").write_text(SOURCE.format(name=name, rows=rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
