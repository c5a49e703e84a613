"""Holds the service `google` to the discovery documents, whether a reply came to httplib2 or to requests."""

import contextlib
import functools
import json
import re
import types
import urllib.parse
from pathlib import Path

import httplib2
import pytest
from places import REFERENCE_DIR
from requests.structures import CaseInsensitiveDict
from vendor_api import Allowance, Audit, Described

from conformance.schemas import is_date_time
from scripts.google_tables import methods

ALLOWANCES: list[Allowance] = []

TYPES = {"string": str, "integer": int, "number": (int, float), "boolean": bool, "array": list, "object": dict}
FORMS = {
    "int64": re.compile(r"-?\d+").fullmatch,
    "uint64": re.compile(r"\d+").fullmatch,
    "byte": re.compile(r"[\w+/-]*=*").fullmatch,
    "date": re.compile(r"\d{4}-\d\d-\d\d").fullmatch,
    "date-time": is_date_time,
    "google-datetime": is_date_time,
}


def differences(value, schema, schemas, place="$"):
    """A member that the schema lacks is one, and so is a null, which Google leaves out."""
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    kind = schema["type"]
    if kind == "any":
        return
    if not isinstance(value, TYPES[kind]) or isinstance(value, bool) != (kind == "boolean"):
        yield f"{place}: {value!r:.200} is not of type {kind}"
    elif kind == "array":
        for item in value:
            yield from differences(item, schema["items"], schemas, f"{place}[]")
    elif kind == "object":
        for name, member in value.items():
            if inner := schema.get("properties", {}).get(name) or schema.get("additionalProperties"):
                yield from differences(member, inner, schemas, f"{place}.{name}")
            else:
                yield f"{place}.{name}: there is no such field"
    elif value not in schema.get("enum", [value]):
        yield f"{place}: {value!r} is not one of {schema['enum']}"
    elif kind == "string" and not FORMS.get(schema.get("format"), lambda _: True)(value):
        yield f"{place}: {value!r:.200} is no {schema['format']}"


class Method(Described):
    def inputs(self):
        """Leaves out the members of a body that only Google sets."""
        names = {name for name, each in self.raw.get("parameters", {}).items() if each["location"] == "query"}
        body = self.raw["schemas"].get(self.raw.get("request", {}).get("$ref"), {})
        return names | {
            name
            for name, each in body.get("properties", {}).items()
            if name not in ("kind", "etag")
            and not each.get("readOnly")
            and not re.search(r"read-only|output only", each.get("description", ""), re.IGNORECASE)
        }


class GoogleAudit(Audit):
    @functools.cached_property
    def described(self):
        files = Path(REFERENCE_DIR).glob("vendor/google/*.json") if REFERENCE_DIR else []
        found = [
            Method(
                raw["id"], raw["httpMethod"], f"/{api['servicePath']}{raw['path']}", raw | {"schemas": api["schemas"]}
            )
            for api in (json.loads(file.read_text()) for file in files)
            for raw in methods(api)
        ]
        return sorted(found, key=Described.literalness, reverse=True)

    def find(self, method, url):
        """The id of a resumable upload starts with the method that opened it."""
        upload = re.search(r"[?&]upload_id=([A-Z]+)\.", url)
        return super().find(upload[1] if upload else method, url)

    def faults(self, operation, response):
        is_download = "alt=media" in response.url or operation.name == "drive.files.export"
        opens_upload = "Location" in response.headers
        if is_download or opens_upload or not response.content:
            return
        if schema := operation.raw.get("response"):
            yield from differences(json.loads(response.content), schema, operation.raw["schemas"])
        elif json.loads(response.content):
            yield "$: this method has no reply"

    @contextlib.contextmanager
    def watch(self):
        send = httplib2.Http.request
        faults = set()

        def audited(http, uri, method="GET", *args, **options):
            assert urllib.parse.urlsplit(uri).hostname in ("127.0.0.1", "localhost"), uri
            head, content = send(http, uri, method, *args, **options)
            meant = (options.get("headers") or {}).get("x-http-method-override", method)
            reply = {"status_code": head.status, "headers": CaseInsensitiveDict(head), "content": content, "url": uri}
            faults.update(self.observe(meant, uri, types.SimpleNamespace(**reply)))
            return head, content

        with super().watch(faults), pytest.MonkeyPatch.context() as patch:
            patch.setattr(httplib2.Http, "request", audited)
            yield


AUDIT = GoogleAudit("google", ALLOWANCES, lambda path: re.sub(r"^(/resumable)?/upload/", "/", path))
