"""Completions, as real shells give them, and the examples in `--help`."""

import contextlib
import os
import pty
import select
import shutil
import signal
import subprocess

import pytest

#: What is typed before Tab, and the line after it.
LINES = [
    ("sandlot gen", "sandlot generate"),
    ("sandlot world snap", "sandlot world snapshot"),
    ("sandlot run --fail-o", "sandlot run --fail-on"),
    ("sandlot run x --fail-on reg", "sandlot run x --fail-on regression"),
    ("sandlot run x --fail-on=reg", "sandlot run x --fail-on=regression"),
    ("sandlot run library:zend", "sandlot run library:zendesk"),
    ("sandlot generate out --spec bil", "sandlot generate out --spec billing.yaml"),
    ("sandlot run x -- cat bil", "sandlot run x -- cat billing.yaml"),
]
#: How each starts, and is told to load the script and to write the line to a file, and clear it, at Ctrl-T.
SHELLS = {
    "bash": (
        ["--norc", "--noprofile"],
        "source <(sandlot completions bash); "
        """keep() { echo "$READLINE_LINE" >>lines; READLINE_LINE=; }; bind -x '"\\C-t": keep'""",
    ),
    "zsh": (
        ["--no-rcs"],
        "autoload compinit; compinit -u -D; source <(sandlot completions zsh); "
        "keep() { print -r -- $BUFFER >>lines; BUFFER= }; zle -N keep; bindkey '^T' keep",
    ),
    "fish": (
        ["--no-config"],
        "sandlot completions fish | source; bind \\t complete; bind \\ct 'commandline >>lines; commandline \"\"'",
    ),
}


@contextlib.contextmanager
def terminal(words, folder, environment):
    """Gives `type(keys, done)`, which returns once `done()` is true."""
    ours, theirs = pty.openpty()
    shell = subprocess.Popen(
        ["setsid", "--ctty", *words], stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder, env=environment
    )

    def type_(keys, done):
        os.write(ours, keys.encode())
        screen = b""
        for _ in range(3000):
            if done():
                return
            if select.select([ours], [], [], 0.01)[0]:
                screen += os.read(ours, 65536)
        pytest.fail(f"the shell did not answer {keys!r}: {screen!r}")

    try:
        yield type_
    finally:
        shell.send_signal(signal.SIGKILL)
        shell.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(sandlot_bin, tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "billing.yaml").touch()
    (tmp_path / "commands").mkdir()
    (tmp_path / "commands/sandlot").symlink_to(sandlot_bin)
    environment = {"PATH": f"{tmp_path}/commands:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "xterm"}
    options, set_up = SHELLS[shell]
    lines = tmp_path / "lines"
    with terminal([shell, *options], tmp_path, environment) as type_:
        type_(f"{set_up}; touch lines\r", lines.exists)
        for count, (typed, _) in enumerate(LINES, 1):
            type_(f"{typed}\t\x14", lambda count=count: lines.read_text().count("\n") == count)
    assert [line.strip() for line in lines.read_text().splitlines()] == [line for _, line in LINES]


def test_each_commands_help_ends_with_an_example_of_it(sandlot_bin):
    def sandlot(*words):
        return subprocess.run([sandlot_bin, *words], capture_output=True, text=True, check=True).stdout

    def visit(path):
        text = sandlot(*path, "--help")
        assert " ".join(["sandlot", *path]) in text.partition("Examples:\n")[2]
        offered = sandlot("completions", "bash", "--", *path, "").splitlines() if "Commands:" in text else []
        return 1 + sum(visit([*path, line.partition("\t")[0]]) for line in offered)

    assert visit([]) > 30
