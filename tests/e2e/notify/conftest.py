"""Fixtures for what Sandlot sends to others: Anthropic's API, GitHub and Jira, each with a stand-in on loopback."""

import contextlib
import functools
from pathlib import Path

import jsonschema
import pytest
import yaml
from pipeline import Office, Pipeline
from places import REFERENCE_DIR
from projects import Project
from stand_ins import KEY, Anthropic, StandIn


@functools.cache
def anthropic_components():
    text = (Path(REFERENCE_DIR) / "vendor/anthropic/openapi.yaml").read_text()
    return yaml.load(text, Loader=yaml.CSafeLoader)["components"]


def hold_to_description(model):
    """The requests that a stand-in got, and the replies that it gave."""
    for seen in model.seen:
        assert (seen.method, seen.headers["x-api-key"]) == ("POST", KEY)
        assert (seen.headers["anthropic-version"], seen.headers["Content-Type"]) == ("2023-06-01", "application/json")
        assert seen.path.endswith("/v1/messages")
    if not REFERENCE_DIR:
        return
    bodies = [("CreateMessageParams", seen.json) for seen in model.seen]
    bodies += [
        ("Message" if r.status == 200 else "ErrorResponse", r.body) for r in model.replies if type(r.body) is dict
    ]
    for name, body in bodies:
        schema = {"$ref": f"#/components/schemas/{name}", "components": anthropic_components()}
        jsonschema.Draft202012Validator(schema).validate(body)


@pytest.fixture
def project(sandlot_bin, tmp_path):
    return Project(sandlot_bin, tmp_path)


@pytest.fixture
def pipeline(project):
    """Has a baseline, and an agent that has since been broken."""
    return Pipeline(project).with_regression()


@pytest.fixture
def office(make_world):
    """`office(github={...}, jira={...})` is a small company with more in those services, and an open pull request."""

    def make(github=None, jira=None):
        shop = {"private": True, "collaborators": {"agent": "write", "priya": "admin"}, "files": {"README.md": "Shop"}}
        services = {
            "github": {"organizations": {"acme": {}}, "repositories": {"acme/shop": shop}} | (github or {}),
            "jira": {"projects": {"ENG": {"issues": [{"summary": "Tidy up"}]}}} | (jira or {}),
        }
        return Office(make_world({"people": {"priya": {"email": "priya@acme.test"}}, "services": services}))

    return make


@pytest.fixture
def stand_in():
    """`stand_in(respond, certificate=None)` starts a server that ends with the test."""
    with contextlib.ExitStack() as servers:
        yield lambda *arguments: servers.enter_context(contextlib.closing(StandIn(*arguments)))


@pytest.fixture
def anthropic():
    """`anthropic(*replies, certificate=None)`. All that passes through it is held to Anthropic's description."""
    started = []

    def start(*replies, certificate=None):
        started.append(Anthropic(replies, certificate))
        return started[-1]

    yield start
    for model in started:
        model.close()
    for model in started:
        hold_to_description(model)
