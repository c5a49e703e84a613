"""The conformance report: that it fails a server which deserves to, and that Sandlot passes it."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from places import PROJECT

NOTES = """
openapi: 3.0.3
info: {title: Notes, version: "1"}
paths:
  /notes:
    get:
      responses:
        200:
          description: All
          content:
            application/json:
              schema: {properties: {data: {type: array, items: {$ref: "#/components/schemas/Note"}}}}
    post:
      requestBody: &written {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses:
        201: &one
          description: One
          content: {application/json: {schema: {properties: {data: {$ref: "#/components/schemas/Note"}}}}}
  /notes/{note_id}:
    parameters: [{name: note_id, in: path, required: true, schema: {type: integer}}]
    get:
      responses:
        200: *one
        404: {description: None, content: {application/json: {schema: {properties: {message: {type: string}}}}}}
    patch: {requestBody: *written, responses: {200: *one}}
    delete: {responses: {204: {description: Gone}}}
components:
  schemas:
    Note:
      type: object
      required: [id, title]
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        pinned: {type: boolean}
"""


def report(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-m", "conformance", "--json", *arguments],
        cwd=PROJECT,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
    )
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    assert done.returncode == (0 if result["passed"] else 1)
    return result


def findings(result):
    return [f"{f['topic']}: {f['kind']}" for description in result["descriptions"] for f in description["findings"]]


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.yaml").write_text(NOTES)
    return tmp_path


@pytest.fixture
def stand_in(tmp_path):
    script = tmp_path / "serve"
    script.write_text(
        f"#!/bin/sh\nexec {shlex.join([sys.executable, str(Path(__file__).with_name('notes_server.py'))])}\n"
    )
    script.chmod(0o755)
    return script


def test_a_sound_server_passes(notes, stand_in):
    result = report(SANDLOT_DESCRIPTIONS=notes, SANDLOT_BIN=stand_in)
    assert result["passed"]
    assert [result["total"][name] for name in ("resources", "survived", "fields_compared", "valid")] == [1, 1, 4, 6]


@pytest.mark.parametrize(
    ("flaw", "finding"),
    [
        ("forgets writes", "resource: read: answered 404"),
        ("changes a field", "resource: read: a written field differs"),
        ("drops a field", "resource: read: a written field differs"),
        ("empty list", "resource: list: the item is missing"),
        ("forgets updates", "resource: update: the change does not show"),
        ("forgets deletes", "resource: read after delete: answered 200"),
        ("invalid refusal", "reply: type"),
        ("server error", "server error: 500"),
    ],
)
def test_a_flawed_server_fails(notes, stand_in, flaw, finding):
    result = report(SANDLOT_DESCRIPTIONS=notes, SANDLOT_BIN=stand_in, NOTES_FLAW=flaw)
    assert not result["passed"]
    assert finding in findings(result)


def test_a_description_that_is_not_served_fails_with_its_resources(notes):
    result = report(SANDLOT_DESCRIPTIONS=notes, SANDLOT_BIN="false")
    assert not result["passed"]
    assert [result["total"][name] for name in ("loaded", "resources", "survived")] == [0, 1, 0]


def test_no_description_drops_out_for_how_it_was_saved(tmp_path, sandlot_bin):
    saved = {"mark.yaml": "utf-8-sig", "wide.yaml": "utf-16", "CAPITALS.YML": "utf-8"}
    for name, encoding in saved.items():
        (tmp_path / name).write_text(NOTES.lstrip(), encoding, newline="\r\n")
    (tmp_path / "broken.yaml").write_text("openapi: 3.0.3\npaths: {\n")
    result = report(SANDLOT_DESCRIPTIONS=tmp_path, SANDLOT_BIN=sandlot_bin)
    assert [result["total"][name] for name in ("descriptions", "loaded", "survived")] == [4, 3, 3]
    assert not result["passed"]
    assert "load: not readable" in findings(result)


def test_sandlot_passes_on_the_same_description(notes, sandlot_bin):
    result = report(SANDLOT_DESCRIPTIONS=notes, SANDLOT_BIN=sandlot_bin)
    assert result["passed"], findings(result)
    assert result["total"]["survived"] == 1


def test_sandlot_passes_on_real_descriptions(reference_dir, sandlot_bin):
    names = ["petstore3", "gitea", "twinehealth", "twilio", "adyen"]
    result = report(*(f"--only={name}" for name in names), SANDLOT_REFERENCE_DIR=reference_dir, SANDLOT_BIN=sandlot_bin)
    assert result["passed"], findings(result)
    assert result["total"]["loaded"] == len(names)
    assert result["total"]["resources"] > 70


def test_every_description_of_the_corpus_loads(reference_dir, sandlot_bin, monkeypatch):
    monkeypatch.syspath_prepend(PROJECT)
    monkeypatch.setenv("SANDLOT_BIN", str(sandlot_bin))
    from conformance import corpus, server

    files = corpus.in_reference(reference_dir)
    assert {"github", "stripe", "lob/lob-api-public.yml", "oai-examples/v3.2/3.2-tags-example.yaml"} <= set(files)
    for file in files.values():
        with server.serve(file) as service:
            assert service.url.startswith("http://127.0.0.1:"), file
