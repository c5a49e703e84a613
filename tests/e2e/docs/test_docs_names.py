"""The commands, options, variables, operations and files that the manual names, in prose or in a block, exist."""

import functools
import json
import re
import subprocess

import pytest
from manual import PAGES, Page, tracked_files
from places import BINARY, PROJECT

OPTION = r"(?<![\w-])--[a-z][a-z-]*"
PATH = re.compile(r"(src|tests|scripts|examples|sdk|cmake|starters|deploy|bench)/[a-z_\d./-]+")
WORLD_NAME = re.compile(
    r"(?:state|before|created|updated|deleted|written)\.([a-z]+\.\w+)"
    r"|((?:slack|github|jira|zendesk|google|ledger)\.(?!com$|js$|test$|invalid|protobuf|auth|event\.)[\w./-]+)"
)
# Options of other programs, and files of other projects.
FOREIGN = {"--only", "--topic", "--write", "--examples", "--pids-limit", "--memory", "--require", "--build-arg"}
FOREIGN |= {"tests/simple/testdata", "tests/lib/tools/__inline_snapshot__/test_runners", "src/main.py"}


def sandlot(*words):
    return subprocess.run([BINARY, *words], capture_output=True, text=True, check=True).stdout


@functools.cache
def help_of(*command):
    """Its subcommands and its options."""
    text = sandlot(*command, "--help")
    commands, options = (text.partition(f"\n{title}:\n")[2].partition("\n\n")[0] for title in ("Commands", "Options"))
    return re.findall(r"^  (\S+)", commands, re.MULTILINE), set(
        re.findall(r"^  (?:-h,)?(--\S+)", options, re.MULTILINE)
    )


@functools.cache
def all_options(*command):
    commands, options = help_of(*command)
    return options.union(*(all_options(*command, each) for each in commands))


def unknown_in_command(line):
    command, words = (), line.partition(" -- ")[0].split()
    while words and words[0] in help_of(*command)[0]:
        command += (words.pop(0),)
    if words and words[0].isalpha() and words[0].islower() and help_of(*command)[0]:
        return [words[0]]
    known = help_of(*command)[1] if command else all_options()
    return [option for option in re.findall(OPTION, " ".join(words)) if option not in known]


@functools.cache
def variables():
    sources = (file for file in tracked_files() if file.suffix != ".md" and file.parent.name != "docs")
    return {name.decode() for file in sources for name in re.findall(rb"SANDLOT_\w+", file.read_bytes())}


@functools.cache
def world_names():
    """Collections and operations."""
    worlds = [json.loads(sandlot("check", "--names", "--json", starter)) for starter in ("acme", "agent-payments")]
    services = [service for world in worlds for service in world["services"].items()]
    return {
        f"{name}.{each}"
        for name, service in services
        for each in (*service["collections"], *(operation["name"] for operation in service["operations"]))
    }


def unknown_anywhere(code):
    for line in re.findall(r"(?:^|\$\(|\$ |build/|npx |=\S+ )sandlot ([^#;&|)\n]+)", code, re.MULTILINE):
        yield from unknown_in_command(line)
    yield from set(re.findall(r"SANDLOT_\w*[A-Z]\b", code)) - variables()
    targets = re.search(r"\.PHONY:(.*)", (PROJECT / "Makefile").read_text())[1].split()
    yield from set(re.findall(r"(?:^|=\S+ )make ([a-z]+)", code, re.MULTILINE)) - set(targets)


def unknown_in_span(code):
    yield from unknown_anywhere(code)
    if code.startswith("--"):
        yield from set(re.findall(OPTION, code)) - all_options()
    if PATH.fullmatch(code) and not (PROJECT / code).exists():
        yield code
    if (named := WORLD_NAME.fullmatch(code)) and named[named.lastindex] not in world_names():
        yield code


def unknown_on(page):
    found = [(place, name) for place, code in page.spans() for name in unknown_in_span(code)]
    found += [(block.place, name) for block in page.blocks() for name in unknown_anywhere(block.text)]
    return [f"{place}: {name}" for place, name in found if name not in FOREIGN]


def test_all_that_the_manual_names_exists(sandlot_bin):
    problems = [problem for page in PAGES for problem in unknown_on(page)]
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(
    "text",
    [
        "`sandlot rum`",
        "`sandlot world envy ID`",
        "`sandlot check --trials 5`",
        "```sh\nid=$(sandlot world new --nam a)\n```",
        "`--trails N`",
        "`SANDLOT_TRAILS`",
        "`make tests`",
        "`src/world/nothing.hpp`",
        "`written.slack.mesages`",
        "`slack.chat.post`",
    ],
)
def test_an_unknown_name_is_found(sandlot_bin, text):
    assert len(unknown_on(Page("page.md", text))) == 1
