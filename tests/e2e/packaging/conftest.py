"""The packages, built here as a release builds them. With ccache warm, that compiles next to nothing."""

import pytest
from installing import PIP, PIP_ENV, Folder, succeed
from places import PROJECT


@pytest.fixture(scope="session")
def dist(tmp_path_factory, clean_environment):
    folder = tmp_path_factory.mktemp("dist")
    build = ["wheel", "--no-build-isolation", "--no-index", "--no-deps", "--wheel-dir", folder, PROJECT]
    succeed(*PIP, *build, env=PIP_ENV | {"SANDLOT_RELEASE": "ON"})
    succeed(PIP[0], PROJECT / "scripts/repack.py", *folder.glob("*.whl"))
    return Folder(folder)


@pytest.fixture(scope="session")
def unpacked(dist, tmp_path_factory):
    """The archive of the binary alone."""
    folder = tmp_path_factory.mktemp("unpacked")
    succeed("tar", "-xzf", dist.one("*.tar.gz"), "--strip-components=1", cwd=folder)
    return folder
