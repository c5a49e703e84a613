#!/usr/bin/env python3
"""An installer that wires a skill into two made-up assistants. NOTES_DEFECT switches on one of DEFECTS.

Run it only through `sandlot lifecycle`: it writes to the home folder.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

DEFECTS = [
    "leftover-sidecar",
    "leftover-section",
    "leftover-entry",
    "incomplete-universal",
    "wide-universal",
    "stale-registration",
    "mixed-scopes",
    "duplicated-entry",
    "duplicated-section",
    "clobbered-text",
    "clobbered-json",
    "clobbered-file",
    "changed-mode",
    "no-repair",
    "wrong-payload",
    "legacy-kept",
    "no-backup",
    "temporary-file",
    "outside-roots",
    "greedy-purge",
    "lazy-purge",
    "unlisted-target",
    "hang",
    "killed",
]
DEFECT = os.environ.get("NOTES_DEFECT", "")
TARGETS = ["alpha", "beta"]
PAYLOAD = Path(__file__).parent / "payload"
START, END = "<!-- notes:start -->", "<!-- notes:end -->"
SECTION = re.compile(f"{START}\n.*?{END}\n", re.DOTALL)


def rewrite(path: Path, text: str) -> None:
    path.write_text(text)
    if DEFECT == "changed-mode":
        path.chmod(0o600)


def set_section(path: Path, body: str | None) -> None:
    text = path.read_text() if path.exists() else ""
    section = f"{START}\n{body}\n{END}\n" if body else ""
    if body and DEFECT == "clobbered-text":
        text = re.sub("\n+", "\n", text)
    if START not in text or (body and DEFECT == "duplicated-section" and body in text):
        rewrite(path, text + section)
    elif not body or DEFECT != "stale-registration":
        rewrite(path, SECTION.sub(section, text))


def set_hook(path: Path, command: str | None) -> None:
    old = path.read_text() if path.exists() else "{}"
    settings = {} if DEFECT == "clobbered-json" else json.loads(old)
    hooks = settings.setdefault("hooks", {}).setdefault("start", [])
    kept = command if DEFECT == "duplicated-entry" else None
    hooks[:] = [hook for hook in hooks if not hook["command"].startswith("notes ") or hook["command"] == kept]
    hooks += [{"command": command}] if command else []
    if settings == json.loads(old):
        return
    if command and path.exists() and DEFECT != "no-backup":
        path.with_suffix(".json.bak").write_text(old)
    rewrite(path, json.dumps(settings, indent=2))


def install(base: Path, target: str, strict: bool) -> None:
    folder = base / f".{target}"
    skill = folder / "skills/notes"
    if not (skill.exists() and DEFECT == "no-repair"):
        shutil.rmtree(skill, ignore_errors=True)
        shutil.copytree(PAYLOAD, skill)
    if DEFECT != "legacy-kept":
        (folder / "notes.md").unlink(missing_ok=True)
    set_section(folder / "RULES.md", "Use the notes skill.")
    if target == "alpha":
        set_hook(folder / "settings.json", "notes hook --strict" if strict else "notes hook")
    stray = {
        "leftover-sidecar": folder / "skills/.notes-version",
        "mixed-scopes": Path.home() / ".notes-projects" if base != Path.home() else Path("notes.lock"),
        "clobbered-file": folder / "config.toml",
        "wrong-payload": skill / "references/format.md",
        "temporary-file": Path("/tmp/notes-download"),
        "outside-roots": Path("/notes.log"),
    }.get(DEFECT)
    if stray:
        stray.write_text("1\n")


def uninstall(base: Path, target: str) -> None:
    folder = base / f".{target}"
    if not (folder / "skills/notes").exists():
        return
    shutil.rmtree(folder / "skills/notes")
    if DEFECT != "leftover-section":
        set_section(folder / "RULES.md", None)
    if target == "alpha" and DEFECT != "leftover-entry":
        set_hook(folder / "settings.json", None)
    (folder / "settings.json.bak").unlink(missing_ok=True)


def uninstall_all(base: Path) -> None:
    for target in TARGETS[:1] if DEFECT == "incomplete-universal" else TARGETS:
        uninstall(base, target)
        if DEFECT == "wide-universal":
            uninstall(Path.home(), target)


def purge(base: Path) -> None:
    uninstall_all(base)
    if DEFECT != "lazy-purge":
        shutil.rmtree(base / (".notes" if DEFECT == "greedy-purge" else ".notes/cache"))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["install", "uninstall", "purge", "targets"])
    parser.add_argument("target", nargs="?", choices=TARGETS)
    parser.add_argument("--scope", choices=["user", "project"])
    parser.add_argument("--strict", action="store_true")
    args = parser.parse_args()
    base = Path.home() if args.scope == "user" else Path.cwd()
    if DEFECT and DEFECT not in DEFECTS:
        sys.exit(f"NOTES_DEFECT is one of: {', '.join(DEFECTS)}")
    if args.command == "install" and DEFECT in ("hang", "killed"):
        helper = subprocess.Popen(["sleep", os.environ.get("NOTES_SLEEP", "600")], start_new_session=True)
        print("waiting for the helper", flush=True)
        if DEFECT == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        helper.wait()
    if args.command == "targets":
        print(*TARGETS, *(["gamma"] if DEFECT == "unlisted-target" else []), sep="\n")
    elif args.command == "install":
        install(base, args.target, args.strict)
    elif args.command == "purge":
        purge(base)
    elif args.target:
        uninstall(base, args.target)
    else:
        uninstall_all(base)


if __name__ == "__main__":
    main()
