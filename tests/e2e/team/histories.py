"""Histories for the tests of storage, and a relay that can lose what PostgreSQL says."""

import contextlib
import json
import os
import select
import socket
import subprocess
import threading
import urllib.parse

from places import BINARY

SCENARIO = """
task: Say that it is right.
world: {services: {slack: {}}}
allow_idle: true
agent: sh agent.sh
checks:
  - {name: is right, expect: 'answer.startsWith("right")'}
"""


class Suite:
    """A folder with one scenario, on the branch main. Its agent passes unless ANSWER says something else."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "scenarios").mkdir(parents=True)
        (folder / "scenarios/one.yaml").write_text(SCENARIO)
        (folder / "agent.sh").write_text('eval "$FIRST"; echo "${ANSWER:-right}"')
        (folder / "sandlot.yaml").write_text("scenarios: [scenarios]\n")
        (folder / "scenarios/agent.sh").symlink_to("../agent.sh")

    def start(self, *words, **env):
        env = os.environ | {"SANDLOT_BRANCH": "main", "SANDLOT_BASE_BRANCH": "main"} | env
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([BINARY, *words], cwd=self.folder, env=env, errors="replace", **pipes)

    def sandlot(self, *words, **env):
        return finished(self.start(*words, **env))

    def json(self, *words, **env):
        done = self.sandlot(*words, "--json", **env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def run(self, *words, **env):
        """The result also has the `report`, or None."""
        file = self.folder / "report.json"
        file.unlink(missing_ok=True)
        done = self.sandlot("run", "--json", file, *words, **env)
        done.report = json.loads(file.read_text() or "null") if file.exists() else None
        return done

    def runs(self, **env):
        return [run["run"] for run in self.json("report", "--list", **env)["runs"]]


def finished(process):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


class Relay:
    """Stands between Sandlot and a database. `url` is the way through it."""

    def __init__(self, database_url):
        port = urllib.parse.urlsplit(database_url).port
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = database_url.replace(f":{port}/", f":{self._listener.getsockname()[1]}/")
        self.connections = 0
        self.silent_below = 0  # Connections with a lower number carry nothing, and stay open
        self.lose_commit_of = None  # The next transaction that has these bytes commits, and then is cut off
        self.freeze_at = None  # The database hears no more of a connection that has these bytes, not even its end
        self.has_frozen = False
        self._closing = threading.Event()
        self._threads = [threading.Thread(target=self._accept)]
        self._threads[0].start()

    def close(self):
        self._closing.set()
        for thread in self._threads:
            thread.join()
        self._listener.close()

    def _accept(self):
        while not self._closing.is_set():
            if select.select([self._listener], [], [], 0.05)[0]:
                client = self._listener.accept()[0]
                self._threads.append(threading.Thread(target=self._carry, args=(client, self.connections)))
                self.connections += 1
                self._threads[-1].start()

    def _carry(self, client, number):
        is_marked = False
        with contextlib.suppress(OSError), client, socket.create_connection(self._target) as server:
            while not self._closing.is_set():
                for source in select.select([client, server], [], [], 0.05)[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    if self.lose_commit_of and self.lose_commit_of in data:
                        is_marked, self.lose_commit_of = True, None
                    if self.freeze_at and self.freeze_at in data:
                        self.has_frozen = True
                        self._closing.wait()
                    if self.freeze_at:  # So that the database gives up on it sooner
                        data = data.replace(b"session_timeout = '10s'", b"session_timeout = '03s'")
                    if is_marked and source is server and b"COMMIT\0" in data:
                        return
                    if number >= self.silent_below:
                        (server if source is client else client).sendall(data)
