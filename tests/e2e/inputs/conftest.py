"""A project as the runner's tests have it, and one whose commands run under a cap on memory and time."""

import shlex

import pytest
from projects import Project

CPU_CAP, MEMORY_CAP = "--cpu=30", f"--data={768 << 20}"


@pytest.fixture
def project(sandlot_bin, tmp_path):
    return Project(sandlot_bin, tmp_path)


@pytest.fixture(scope="session")
def caps(is_sanitized):
    """What goes before a command. A sanitized build reserves terabytes and is slow, so only time is capped, loosely."""
    return ["prlimit", "--cpu=300"] if is_sanitized else ["prlimit", CPU_CAP, MEMORY_CAP]


@pytest.fixture
def capped(project, caps):
    project.launcher = caps
    return project


@pytest.fixture
def capped_server(sandlot_bin, caps, server, tmp_path):
    """`capped_server(*further_words, VARIABLE=value)` starts a server, which ends with the test."""
    started = []

    def start(*further_words, data=tmp_path / "data", **env):
        launcher = tmp_path / "capped-sandlot"
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*caps, *further_words, str(sandlot_bin)])} "$@"\n')
        launcher.chmod(0o755)
        started.append(type(server)(launcher, data, env=env))
        return started[-1]

    yield start
    for each in started:
        each.close()
