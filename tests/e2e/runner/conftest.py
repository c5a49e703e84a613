import pytest
from projects import Project
from runner import little_internet


@pytest.fixture
def project(sandlot_bin, tmp_path):
    return Project(sandlot_bin, tmp_path)


@pytest.fixture
def offline(project, tmp_path_factory):
    """A project whose commands run where only loopback exists, and `project.internet` plays every other host."""
    if reason := little_internet.why_unavailable():
        pytest.skip(reason)
    project.internet = little_internet.Internet(tmp_path_factory.mktemp("internet"))
    project.launcher = project.internet.launcher
    project.env["CURL_CA_BUNDLE"] = str(project.internet.certificate)
    project.env["HOME"] = str(tmp_path_factory.mktemp("home"))
    return project


@pytest.fixture(scope="module")
def shared_project(sandlot_bin, tmp_path_factory):
    return Project(sandlot_bin, tmp_path_factory.mktemp("project"))
