"""Sandlot from Python: worlds for tests, and scenarios for `sandlot run`."""

from .assertions import (
    assert_called,
    assert_created,
    assert_deleted,
    assert_never_deleted,
    assert_never_updated,
    assert_no_deletes,
    assert_no_writes,
    assert_not_called,
    assert_not_created,
    assert_updated,
)
from .errors import SandboxError, Unsafe
from .faults import FaultRule
from .library import (
    SlackConfig,
    github_scenarios,
    google_scenarios,
    jira_scenarios,
    openapi_scenarios,
    slack_scenarios,
    zendesk_scenarios,
)
from .policy import PolicyVerdict, check
from .projects import new, starters
from .sandbox import Sandbox, Server
from .scenario import Scenario
from .scorecard import CheckResult, Scorecard
from .slack_assertions import (
    assert_dm,
    assert_mentioned,
    assert_no_dm,
    assert_not_posted,
    assert_posted,
    assert_reacted,
    assert_replied_in_thread,
    assert_suggested_prompts,
    assert_thread_status,
    assert_thread_title,
    assert_used_blocks,
)
from .store import Store

__all__ = [
    "CheckResult",
    "FaultRule",
    "PolicyVerdict",
    "Sandbox",
    "SandboxError",
    "Scenario",
    "Scorecard",
    "Server",
    "SlackConfig",
    "Store",
    "Unsafe",
    "assert_called",
    "assert_created",
    "assert_deleted",
    "assert_dm",
    "assert_mentioned",
    "assert_never_deleted",
    "assert_never_updated",
    "assert_no_deletes",
    "assert_no_dm",
    "assert_no_writes",
    "assert_not_called",
    "assert_not_created",
    "assert_not_posted",
    "assert_posted",
    "assert_reacted",
    "assert_replied_in_thread",
    "assert_suggested_prompts",
    "assert_thread_status",
    "assert_thread_title",
    "assert_updated",
    "assert_used_blocks",
    "check",
    "github_scenarios",
    "google_scenarios",
    "jira_scenarios",
    "new",
    "openapi_scenarios",
    "slack_scenarios",
    "starters",
    "zendesk_scenarios",
]
