"""Fixtures for the tests of a shared server."""

import pytest
from redis_server import redis, start_redis  # noqa: F401 - fixtures

SHARED_SETTINGS = {
    "ADMIN_TOKEN": "admin-key-of-the-team-tests-7c1f90d2b64e",
    "TOKEN_SECRET": "5f0c9b7e2a41d8c36e95f1a0b7d42c8e9a63f50d1b2c7e84",
}


@pytest.fixture
def team_server(start_server):
    """`team_server(*arguments, data=FOLDER, env={...}, REDIS_URL=...)` starts a `serve --team` for the test.

    Each setting gets SANDLOT_ before its name. All have one admin key and one token secret, unless they are given.
    """

    def start(*arguments, data=None, env=None, **settings):
        own = {f"SANDLOT_{name}": str(value) for name, value in (SHARED_SETTINGS | settings).items()}
        # The developer's own must not be taken for the test's.
        return start_server(
            "--team", *arguments, data=data, env={"DATABASE_URL": "", "REDIS_URL": ""} | own | (env or {})
        )

    return start


@pytest.fixture
def replicas(redis, team_server):  # noqa: F811 - the fixture that is imported above
    """`replicas(COUNT, *arguments, **settings)` starts that many more servers on the test's Redis."""

    def start(count, *arguments, **settings):
        return [team_server(*arguments, **{"REDIS_URL": redis.url} | settings) for _ in range(count)]

    return start
