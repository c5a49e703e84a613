"""python -m conformance: exits with 1 if a target is missed, and with 2 for bad input."""

import argparse
import contextlib
import dataclasses
import gc
import json
import re
import sys
from pathlib import Path

from . import corpus, render
from .caller import Caller
from .description import Description
from .documents import Unreadable
from .lifecycle import Driver
from .results import Finding, Result
from .server import NotServed, serve
from .wire import Client

TOPICS = ["load", "server error", "resource", "reply", "refused", "undeclared"]
FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)


def examine(name: str, file: Path, seed: int) -> Result:
    try:
        description = Description(file)
    except Unreadable as error:
        return Result(name, descriptions=1, findings=[Finding("load", "not readable", str(file), str(error))])
    result = Result(name, descriptions=1, operations=len(description.operations), resources=len(description.resources))
    try:
        with serve(file) as service:
            result.loaded = 1
            client = Client(service.url, service.token)
            with contextlib.closing(client.connection):
                Driver(description, Caller(description.version, client, result, seed)).run()
    except NotServed as error:
        result.findings.append(Finding("load", "not served", str(file), str(error)))
    return result


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance", description="See docs/conformance.md.")
    parser.add_argument("--only", action="append", metavar="NAME", help="descriptions whose name has NAME in it")
    parser.add_argument("--json", action="store_true", help="print the counts and every finding as JSON")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each finding's requests and replies")
    parser.add_argument("--topic", action="append", choices=TOPICS, help="show only such findings")
    parser.add_argument("--seed", type=int, default=0, help="of the generated requests")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="rewrite the figures in this Markdown page")
    options = parser.parse_args()

    files = {name: file for name, file in corpus.configured().items() if any(n in name for n in options.only or [""])}
    if not files:
        parser.error("no descriptions: check SANDLOT_DESCRIPTIONS or SANDLOT_REFERENCE_DIR, and --only")
    if missing := [str(file) for file in files.values() if not file.is_file()]:
        parser.error(f"missing: {', '.join(missing)}")
    if options.write and not (options.write.is_file() and FIGURES.search(options.write.read_text())):
        parser.error(f"{options.write} has no <!-- figures --> and <!-- end of figures --> lines")

    gc.set_threshold(200_000)  # A description is a large graph that every collection would walk.
    results = [examine(name, file, options.seed) for name, file in files.items()]
    whole = render.total("All", results)
    figures = f"{render.summary(whole)}\n\n{render.table(results)}\n"
    if options.write:
        options.write.write_text(FIGURES.sub(lambda _: figures, options.write.read_text()))
    if options.json:
        plain = [vars(r) | {"findings": [dataclasses.asdict(f) for f in r.findings]} for r in [whole, *results]]
        print(json.dumps({"version": 1, "passed": whole.passed, "total": plain[0], "descriptions": plain[1:]}))
    else:
        found = render.findings(results, options.topic or TOPICS[:-1], options.verbose)
        print(f"{found}\n\n{render.table(results)}\n\n{render.summary(whole)}".lstrip())
    return 0 if whole.passed else 1


if __name__ == "__main__":
    sys.exit(main())
