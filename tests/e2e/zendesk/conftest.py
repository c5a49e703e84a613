import pytest
from zendesk_desk import AUDIT, Desk
from zenpy import Zenpy


@pytest.fixture(autouse=True)
def audited():
    with AUDIT.watch():
        yield


@pytest.fixture
def desk(world):
    return Desk(world)


@pytest.fixture
def zenpy(world, monkeypatch):
    """Made from the agent's variables alone."""
    for name, value in world.env.items():
        if name.startswith("ZENPY_"):
            monkeypatch.setenv(name, value)
    env = world.env
    return Zenpy(
        subdomain=env["ZENDESK_SUBDOMAIN"],
        email=env["ZENDESK_EMAIL"],
        token=env["ZENDESK_API_TOKEN"],
        disable_cache=True,
    )


@pytest.fixture
def desk_with(make_world):
    """`desk_with(SECTION, **keys)` is the Zendesk of an acme with these changes."""
    return lambda section, **keys: Desk(make_world({"extends": "acme", "services": {"zendesk": section}, **keys}))
