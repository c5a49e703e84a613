"""A fresh world for each test, from one server for each pytest process."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

import pytest

from ._wire import encode
from .errors import SandboxError
from .sandbox import Sandbox, Server, World

_SHOWN_ENTRIES = 100
_ARGS_WIDTH = 200
_SANDBOX = pytest.StashKey[Sandbox]()


class Worlds:
    """Seeds each distinct world once, and hands out forks of it, which cost the same however large it is."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._originals: dict[str, Sandbox] = {}

    def fresh(self, world: World = "acme", seed: int = 1) -> Sandbox:
        key = encode([world, seed])
        if key not in self._originals:
            self._originals[key] = self._server.world(world, seed=seed)
        return self._originals[key].fork()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("sandlot_world", "The `sandbox` fixture's world: a starter or a world file", default="acme")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sandlot(world, seed): the world that the `sandbox` fixture gives this test")


@pytest.fixture(scope="session")
def sandlot_server() -> Iterator[Server]:
    """This process's server. Under xdist, each worker has its own."""
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def _sandlot_worlds(sandlot_server: Server) -> Worlds:
    return Worlds(sandlot_server)


def _choice(default: str, world: World | None = None, seed: int = 1) -> tuple[World, int]:
    return default if world is None else world, seed


@pytest.fixture
def sandbox(request: pytest.FixtureRequest, _sandlot_worlds: Worlds) -> Iterator[Sandbox]:
    """A world of this test's own."""
    marker = request.node.get_closest_marker("sandlot")
    arguments, keywords = (marker.args, marker.kwargs) if marker else ((), {})
    world, seed = _choice(request.config.getini("sandlot_world"), *arguments, **keywords)
    if not isinstance(world, Mapping) and (not isinstance(world, str) or set(world) & set("./")):
        world = request.config.rootpath / world
    fresh = request.node.stash[_SANDBOX] = _sandlot_worlds.fresh(world, seed)
    yield fresh
    del request.node.stash[_SANDBOX]
    fresh.close(strict=False)  # `pytest_runtest_call` has seen to that


@pytest.fixture
def sandbox_env(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch, tmp_path_factory: pytest.TempPathFactory) -> Sandbox:
    """`sandbox`, with its `env` and the paths of its `files` in `os.environ` for the length of the test."""
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    folder = tmp_path_factory.mktemp("credentials")
    for number, (name, text) in enumerate(sandbox.files.items()):
        path = folder / f"{number}.json"
        path.write_text(text, encoding="utf-8")
        monkeypatch.setenv(name, str(path))
    return sandbox


def _line(entry: dict[str, Any]) -> str:
    args = encode(entry["args"])
    outcome = entry["error"] or entry["fault"] or "ok"
    line = f"{entry['seq']:>4} {entry['actor'] or '-'} {entry['op']} {args[:_ARGS_WIDTH]}"
    line += f"{'…' * (len(args) > _ARGS_WIDTH)} -> {outcome}"
    # The agent's text must not command the terminal.
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)


def _journal_text(world: Sandbox) -> str:
    try:
        entries = world.calls(strict=False)
    except SandboxError as error:
        return f"it cannot be read: {error}"
    earlier = [f"({len(entries) - _SHOWN_ENTRIES} earlier entries)"] if len(entries) > _SHOWN_ENTRIES else []
    return "\n".join([*earlier, *map(_line, entries[-_SHOWN_ENTRIES:])]) or "no call reached this world"


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Follows a test that raised nothing, and fails it if its world proves nothing."""
    if world := item.stash.get(_SANDBOX, None):
        try:
            world._require_fit_unless_gone()
        except SandboxError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and (world := item.stash.get(_SANDBOX, None)):
        report.sections.append(("Sandlot journal", _journal_text(world)))
