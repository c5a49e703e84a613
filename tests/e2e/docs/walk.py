"""Follows a page as a reader would: block after block, in one shell and a fresh folder, with only loopback."""

import dataclasses
import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import yaml
from likeness import missing_keys, missing_lines
from places import BINARY, PROJECT
from runner.little_internet import UNSHARE

HERE = Path(__file__).parent
WORLD_KEYS = {"extends", "people", "services", "secrets"}
CHECK_KEYS = {"expect", "never", "judge", "run"}


class Unchecked(Exception):
    """A block with which there is nothing to do."""


@dataclasses.dataclass
class Step:
    """Shell commands, and the statuses of those that are to fail. `lacks(output)` is what they should have printed."""

    place: str
    script: str
    exits: list = dataclasses.field(default_factory=list)
    lacks: object = lambda output: []


def save(name, text):
    return f"mkdir -p {Path(name).parent}; printf %s {shlex.quote(text)} >{name}\n"


def keys_of(text):
    return set(yaml.load(text, yaml.BaseLoader))


def nested(text, path):
    for key in reversed(path.split(".")):
        text = f"{key}:\n{textwrap.indent(text, '  ')}"
    return text


def in_its_place(block):
    """A fragment below the keys that it belongs under. It stays text, so that it is Sandlot that types its values."""
    if block.language == "cel":
        return nested("".join(f"- never: {json.dumps(line)}\n" for line in block.text.splitlines()), "checks")
    if "under" in block.mark:
        return nested(block.text, block.mark["under"])
    part = yaml.load(block.text, yaml.BaseLoader)
    if isinstance(part, list):
        return nested(block.text, "checks" if CHECK_KEYS & set(part[0]) else "setup")
    return nested("-\n" + textwrap.indent(block.text, "  "), "checks") if CHECK_KEYS & set(part) else block.text


def completed(text, defaults):
    return text + "".join(f"{key}: {value}\n" for key, value in defaults.items() if key not in keys_of(text))


def named_file(block):
    """The file that its mark or its first line names."""
    comment = re.match(r"# ([\w/.-]+\.\w+)\n", block.text)
    return block.mark.get("file") or (comment and comment[1])


def yaml_script(block):
    """A world extends the reader's, and a scenario is played in the last world that the page has shown."""
    name, then = named_file(block), block.mark.get("then", "")
    if name and then:
        return save(name, block.text) + then
    text = in_its_place(block)
    keys = keys_of(text)
    if keys & WORLD_KEYS:
        text = completed(text, {"extends": "base.yaml"})
        return f"{save('new.yaml', text)}check_strictly new.yaml\n[[ $? != 0 ]] || mv new.yaml shown.yaml\n{then}"
    defaults = {"world": "shown.yaml", "checks": "[{expect: calls.size() > 0}]"}
    if "steps" in keys:
        defaults["agent"] = "{command: python3 bot.py, mode: service}"
    elif "checks" in keys:
        then = then or f"run_idly {name or 'example.yaml'}"
    text, name = (block.text, name) if name else (completed(text, defaults), "example.yaml")
    return f"{save(name, text)}check_strictly {name}\n{then}"


def code_script(block, reader):
    text = reader.get(block.language, "EXAMPLE").replace("EXAMPLE", block.text)
    if block.language != "python":
        name = {"js": "example.mjs", "ts": "example.test.mts"}[block.language]
        command = {"js": f"node {name}", "ts": f"vitest run {name}"}[block.language]
    elif name := named_file(block):
        command = f"sandlot run {name}"
    else:
        name = "example.py"
        command = f"pytest -q -p sandlot.pytest_plugin {name}" if "def test_" in text else f"python3 {name}"
    return save(name, text) + block.mark.get("then", command)


def shell_script(block):
    lines = block.text.splitlines()
    kept = [line for number, line in enumerate(lines, 1) if number not in block.mark.get("lines", [])]
    # The shell's `sandlot serve` is in the background anyway, and it would not note a failure before an `&&`.
    return re.sub(r"(sandlot serve.*) &$", r"\1", "\n".join(kept), flags=re.MULTILINE).replace(" && ", "; ")


def step_of(block, reader):
    mark, exits = block.mark, block.mark.get("exits", [])
    for written, used in reader.get("replace", {}).items():
        block = dataclasses.replace(block, text=block.text.replace(written, used))
    if "from" in mark or block.text.startswith("$ "):
        command, shown = (mark["from"], block.text) if "from" in mark else block.text[2:].split("\n", 1)
        compare = missing_keys if block.language in ("json", "yaml") else missing_lines
        return Step(block.place, command, exits, lambda output: compare(shown, output))
    if block.language in ("yaml", "cel"):
        return Step(block.place, yaml_script(block), exits)
    if "file" in mark and "then" in mark:
        return Step(block.place, save(mark["file"], block.text) + mark["then"], exits)
    if block.language in ("python", "js", "ts"):
        return Step(block.place, code_script(block, reader), exits)
    if block.language == "sh":
        return Step(block.place, shell_script(block) + "\n" + mark.get("then", ""), exits)
    raise Unchecked(f"{block.place}: nothing checks this block; see Documentation in CONTRIBUTING.md")


def walk(page, reader, folder):
    """Returns what went wrong. `reader` is the page's entry in readers.yaml."""
    steps, problems = [], []
    for block in page.blocks():
        try:
            if "skip" not in block.mark or "lines" in block.mark:
                steps.append(step_of(block, reader))
        except Unchecked as error:
            problems.append(str(error))
    if not steps:
        return problems
    worlds = save("base.yaml", f"extends: {reader.get('world', 'acme')}\n") + "cp base.yaml shown.yaml\n"
    steps.insert(0, Step(f"{page.path.name}'s reader", worlds + reader.get("has", "")))

    for name in ("steps", "home", "project"):
        (folder / name).mkdir()
    (folder / "node_modules").symlink_to(PROJECT / "node_modules")
    for number, step in enumerate(steps):
        (folder / f"steps/{number:03}.sh").write_text(step.script + "\ntrue\n")
    env = {
        "PATH": f"{Path(sys.executable).parent}:{PROJECT}/node_modules/.bin:{os.environ['PATH']}:/usr/sbin",
        "HOME": str(folder / "home"),
        "PYTHONPATH": str(PROJECT / "sdk/python"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "SANDLOT_BIN": str(BINARY),
        "REPO": str(PROJECT),
        "STEPS": str(folder / "steps"),
    }
    # Whatever the page leaves running ends with the namespace.
    command = [*UNSHARE, "--pid", "--fork", "--kill-child", "--mount-proc", "bash", HERE / "walk.sh"]
    subprocess.run(command, cwd=folder / "project", env=env, stdin=subprocess.DEVNULL, timeout=600)

    for number, step in enumerate(steps):
        stem = folder / f"steps/{number:03}.sh"
        if not Path(f"{stem}.done").exists():
            return [*problems, f"{step.place}: the shell ended here"]
        output = Path(f"{stem}.out").read_text(errors="replace")
        failures = Path(f"{stem}.failed").read_text().splitlines()
        if [int(failure.split()[0]) for failure in failures] != step.exits:
            problems.append(f"{step.place}: these failed: {failures}, and not with {step.exits}\n{output}")
        elif lacking := step.lacks(output):
            problems.append(f"{step.place}: the output lacks {lacking}\n{output}")
    return problems
