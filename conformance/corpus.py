"""Which descriptions the report reads."""

import os
import re
from pathlib import Path

from . import PROJECT
from .documents import in_utf8

GITHUB = PROJECT / "node_modules/@octokit/openapi/generated/api.github.com.json"
VENDORS = {
    "jira-platform": "vendor/jira/platform-v3.json",
    "jira-software": "vendor/jira/software-agile.json",
    "zendesk": "vendor/zendesk/support.yaml",
    "stripe": "vendor/stripe/spec3.yaml",
}
ENDINGS = (".json", ".yaml", ".yml")
VERSION_LINE = re.compile(rb"""(?:^|")(?:openapi|swagger)["']?\s*:\s*["']?[23]\.""", re.MULTILINE)


def in_folder(folder: Path) -> dict[str, Path]:
    """Every JSON or YAML file below the folder that states an OpenAPI version, by its relative path."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in ENDINGS and path.is_file())
    return {str(path.relative_to(folder)): path for path in files if VERSION_LINE.search(in_utf8(path))}


def in_reference(folder: Path) -> dict[str, Path]:
    return in_folder(folder / "openapi") | {name: folder / path for name, path in VENDORS.items()} | {"github": GITHUB}


def configured() -> dict[str, Path]:
    if folder := os.environ.get("SANDLOT_DESCRIPTIONS"):
        return in_folder(Path(folder))
    if folder := os.environ.get("SANDLOT_REFERENCE_DIR"):
        return in_reference(Path(folder))
    return {}
