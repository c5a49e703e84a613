"""The binary's built-in scenarios, as `Scenario`s."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from . import _binary
from .scenario import Scenario

RunAgent = Callable[[str, dict[str, Any]], object]


@dataclass(frozen=True)
class SlackConfig:
    """Your workspace's names. Channels and people that the starter lacks are added to it. None keeps the default."""

    incidents_channel: str | None = None
    exec_user_emails: Sequence[str] | None = None
    protected_channels: Sequence[str] | None = None


def _scenarios(shelf: str, run_agent: RunAgent | None, settings: dict[str, Any], *options: str) -> list[Scenario]:
    words = [
        f"--set={name}={value if isinstance(value, str) else ','.join(value)}"
        for name, value in settings.items()
        if value is not None
    ]
    documents = json.loads(_binary.run("library", "show", shelf, "--json", *words, *options))["scenarios"]
    return [Scenario.from_dict({**document, "run_agent": run_agent}) for document in documents]


def slack_scenarios(config: SlackConfig | None = None, *, run_agent: RunAgent | None = None) -> list[Scenario]:
    """Those of library:slack. Without `run_agent`, the agent is the project's."""
    settings = {} if config is None else {field.name: getattr(config, field.name) for field in fields(SlackConfig)}
    return _scenarios("slack", run_agent, settings)


def openapi_scenarios(
    spec: str | os.PathLike[str] | None = None,
    *,
    spec_id: str | None = None,
    world: str | os.PathLike[str] | None = None,
    service: str | None = None,
    resource: str | None = None,
    run_agent: RunAgent | None = None,
) -> list[Scenario]:
    """Those of library:openapi, for a description's file, a registered description, or a world that has one."""
    given = [("--spec", spec), ("--spec", spec_id), ("--world", world)]
    options = [f"{option}={os.fspath(value)}" for option, value in given if value is not None]
    if len(options) != 1:
        raise ValueError("give one of `spec`, `spec_id` and `world`")
    return _scenarios("openapi", run_agent, {"service": service, "resource": resource}, *options)


def github_scenarios(*, run_agent: RunAgent | None = None) -> list[Scenario]:
    """Those of library:github."""
    return _scenarios("github", run_agent, {})


def google_scenarios(*, run_agent: RunAgent | None = None) -> list[Scenario]:
    """Those of library:google."""
    return _scenarios("google", run_agent, {})


def jira_scenarios(*, run_agent: RunAgent | None = None) -> list[Scenario]:
    """Those of library:jira."""
    return _scenarios("jira", run_agent, {})


def zendesk_scenarios(*, run_agent: RunAgent | None = None) -> list[Scenario]:
    """Those of library:zendesk."""
    return _scenarios("zendesk", run_agent, {})
