"""The wheel, and `pip install git+file://…`, each in a virtual environment that has nothing else."""

import sys
import sysconfig
import zipfile

import pytest
from installing import PASSED, PIP, PIP_ENV, Machine, succeed
from places import PROJECT

# Lends the build backend, pytest or mypy to one command.
TOOLS = sysconfig.get_path("purelib")


def install(folder, requirement):
    succeed(sys.executable, "-m", "venv", "--without-pip", folder)
    words = ["--python", folder / "bin/python", "install", "--no-build-isolation", "--no-index", requirement]
    succeed(*PIP, *words, env=PIP_ENV | {"PYTHONPATH": TOOLS})
    return Machine(folder)


@pytest.fixture
def machine(dist, tmp_path):
    return install(tmp_path, dist.one("*.whl"))


def test_the_wheel_gives_a_first_graded_run(machine):
    assert machine.shell("python -c 'import importlib.util as u; print(u.find_spec(\"slack_sdk\"))'") == "None\n"
    assert machine.first_run() == PASSED


def test_pip_installs_from_git(dist, tmp_path):
    assert install(tmp_path, f"git+{PROJECT.as_uri()}").first_run() == PASSED


def test_the_wheel_is_for_any_python_and_has_the_binarys_version(dist, machine):
    name, version, python, abi, _ = dist.one("*.whl").stem.split("-")
    assert (name, python, abi) == ("sandlot", "py3", "none")
    assert version in machine.shell("sandlot --version").split()
    with zipfile.ZipFile(dist.one("*.whl")) as wheel:
        assert {path.split("/")[0] for path in wheel.namelist()} == {"sandlot", f"sandlot-{version}.dist-info"}


def test_sandlot_bin_names_another_binary(machine):
    other = machine.bin / "other"
    other.write_text('#!/bin/sh\necho other "$@"\n')
    other.chmod(0o755)
    assert machine.shell("sandlot init", SANDLOT_BIN=str(other)) == "other init\n"


@pytest.mark.parametrize("options", ["", "-p sandlot.pytest_plugin"])
def test_pytest_finds_the_plugin(machine, options):
    (machine.project / "test_it.py").write_text("def test_it(sandbox):\n    assert sandbox.now.startswith('2026')\n")
    assert "1 passed" in machine.shell(f"python -m pytest -q {options}", PYTHONPATH=TOOLS)


def test_mypy_sees_the_types(machine):
    (machine.project / "use.py").write_text("import sandlot\nreveal_type(sandlot.Sandbox.starter().snapshot())\n")
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", machine.bin / "python", "use.py"]
    assert 'str"' in succeed(*mypy, cwd=machine.project)
