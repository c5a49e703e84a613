import pytest
from google_audit import AUDIT
from google_workspace import Workspace


@pytest.fixture(autouse=True)
def audited():
    with AUDIT.watch():
        yield


@pytest.fixture
def workspace(world):
    return Workspace(world)


@pytest.fixture
def workspace_with(make_world):
    """`workspace_with(SECTION, **keys)` is the Google of an acme with these changes."""
    return lambda section, **keys: Workspace(make_world({"extends": "acme", "services": {"google": section}, **keys}))
