"""Holds a built-in REST service to its vendor's description.

While an `Audit` watches, each successful reply that `requests` gets from the service is validated, whichever client
asked. The folder's last test then finds the operations that no test has called.
"""

import collections
import contextlib
import dataclasses
import fnmatch
import functools
import json
import re
import subprocess
import urllib.parse
from pathlib import Path

import pytest
import requests
from places import BINARY, REFERENCE_DIR

from conformance import documents
from conformance.description import is_json
from conformance.schemas import Judge, flatten
from conformance.vendors import VENDORS


@dataclasses.dataclass(frozen=True)
class Allowance:
    """Where the vendor's description is not what the vendor sends."""

    operation: str  # A glob
    error: str  # A regular expression, searched in "PLACE: MESSAGE", where PLACE is like "$.items[].user"
    reason: str


@dataclasses.dataclass
class Described:
    name: str
    method: str
    route: str
    raw: dict

    @functools.cached_property
    def pattern(self):
        parts = re.split(r"(\{[^}]+\})", self.route)
        return re.compile("".join(".*" if "{+" in p else "[^/]+" if "{" in p else re.escape(p) for p in parts))

    @functools.cached_property
    def literals(self):
        return re.split(r"\{[^}]+\}", self.route)

    def fits(self, path):
        """The literal parts go first, which spares compiling most patterns."""
        return all(map(path.__contains__, self.literals)) and self.pattern.fullmatch(path)

    def literalness(self):
        return len(re.sub(r"\{[^}]+\}", "", self.route)), -self.route.count("{+")

    def inputs(self):
        """The names of the query's parameters and of the body's members."""
        names = {each["name"] for each in self.raw["parameters"] if each["in"] == "query"}
        schema = self.raw.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
        for branch in [schema, *schema.get("oneOf", []), *schema.get("anyOf", [])]:
            names |= {name for name, each in flatten(branch)["properties"].items() if not each.get("readOnly")}
        return names


class Audit:
    def __init__(self, service, allowances=(), to_described=lambda path: path):
        """`to_described` turns a path below the service's root into the description's spelling; None exempts it."""
        self.service = service
        self.allowances = allowances
        self.to_described = to_described
        self.succeeded = collections.Counter()
        self.valid_replies = set()
        self.judge = Judge("3.0", "writeOnly")

    @functools.cached_property
    def described(self):
        """Empty if the description is in the reference folder and there is none."""
        vendor = VENDORS[self.service]
        if vendor.references and not REFERENCE_DIR:
            return []
        files = vendor.files(Path(REFERENCE_DIR or "."))
        operations = [Described(*row) for file in files for row in vendor.operations(documents.load(file))]
        return sorted(operations, key=Described.literalness, reverse=True)

    @functools.cached_property
    def table(self):
        """The service's own list of its operations."""
        names = subprocess.run([BINARY, "check", "--names", "--json", "acme"], capture_output=True, check=True).stdout
        operations = json.loads(names)["services"][self.service]["operations"]
        return {operation["name"]: operation for operation in operations if not operation["auxiliary"]}

    def find(self, method, url):
        found = re.fullmatch(rf"/w/[^/]+/{self.service}(/.*)", urllib.parse.urlsplit(url).path)
        path = found and self.to_described(found[1])
        return path and next((op for op in self.described if op.method == method and op.fits(path)), None)

    def faults(self, operation, response):
        responses = operation.raw["responses"]
        declared = responses.get(str(response.status_code)) or responses.get("2XX") or responses.get("default")
        if declared is None:
            yield f"status: {response.status_code} is not declared"
            return
        schema = declared.get("content", {}).get("application/json", {}).get("schema")
        if schema and is_json(response.headers.get("Content-Type", "application/json")):
            if not response.content:
                yield "$: there is no body"
                return
            for error in self.judge.validator.evolve(schema=schema).iter_errors(response.json()):
                place = re.sub(r"\[\d+\]", "[]", error.json_path)
                yield f"{place}: {error.message if len(error.message) < 300 else '…' + error.message[-300:]}"

    def is_allowed(self, operation, fault):
        return any(fnmatch.fnmatch(operation.name, a.operation) and re.search(a.error, fault) for a in self.allowances)

    def new_faults(self, operation, response):
        """Those that are not allowed. A valid reply that comes again, from any world, is not validated again."""
        if not is_json(response.headers.get("Content-Type", "application/json")):
            reply = (operation.name, response.status_code)
        else:
            reply = (operation.name, response.status_code, hash(re.sub(rb"/w/[\w-]+/", b"/w/", response.content)))
        if reply in self.valid_replies:
            return []
        found = [each for each in self.faults(operation, response) if not self.is_allowed(operation, each)]
        if not found:
            self.valid_replies.add(reply)
        return found

    def observe(self, method, url, response):
        """Counts a call that succeeded, and returns what is wrong with its reply."""
        operation = self.find(method, url)
        if not operation or response.status_code >= 400:
            return []
        self.succeeded[operation.name] += 1
        found = self.new_faults(operation, response) if response.status_code < 300 else []
        return [f"{operation.name} {each}" for each in found]

    @contextlib.contextmanager
    def watch(self, faults=None):
        """For a fixture that every test of the folder uses. Invalid replies fail the test as it ends."""
        send = requests.adapters.HTTPAdapter.send
        faults = set() if faults is None else faults

        def audited(adapter, request, *args, **options):
            assert urllib.parse.urlsplit(request.url).hostname in ("127.0.0.1", "localhost"), request.url
            response = send(adapter, request, *args, **options)
            faults.update(self.observe(request.method, request.url, response))
            return response

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(requests.adapters.HTTPAdapter, "send", audited)
            yield
        assert not faults, "replies differ from the description:\n" + "\n".join(sorted(faults)[:40])

    def require_description(self):
        if not self.described:
            pytest.skip("SANDLOT_REFERENCE_DIR is not set")

    def never_succeeded(self):
        self.require_description()
        return sorted(set(self.table) - set(self.succeeded))

    def undeclared_inputs(self):
        """Documented parameters that an operation would ignore, as "OPERATION PARAMETER"."""
        self.require_description()
        described = {operation.name: operation for operation in self.described}
        return sorted(
            f"{name} {parameter}"
            for name, operation in self.table.items()
            if name in described
            for parameter in described[name].inputs() - {each["name"] for each in operation["parameters"]}
        )

    def unknown_operations(self):
        self.require_description()
        return sorted(set(self.table) - {operation.name for operation in self.described})


class Coverage:
    """What the other tests of a folder have left out. Its last file derives a class of tests that sets `audit`."""

    audit: Audit

    def test_every_operation_is_the_vendors(self):
        assert not (unknown := self.audit.unknown_operations()), unknown

    def test_no_documented_parameter_is_ignored(self):
        assert not (undeclared := self.audit.undeclared_inputs()), undeclared

    def test_every_operation_has_succeeded(self, request):
        folder = request.path.parent
        ran = {item.path for item in request.session.items}
        if request.config.option.keyword or not ran >= set(folder.glob("test_*.py")):
            pytest.skip(f"only some of the tests in {folder.name} were selected")
        assert not (uncalled := self.audit.never_succeeded()), uncalled
