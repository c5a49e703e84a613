"""A real PostgreSQL from Debian's package, on a free loopback port. Every test may take its two fixtures."""

import contextlib
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path

import pytest

USER = "sandlot_user"
PASSWORD = "s3cr3t/p@ss-w0rd"


def programs():
    """The folder of the newest server that is installed."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = found[-1] if found else shutil.which("initdb")
    if not initdb:
        pytest.fail("PostgreSQL is not installed: run scripts/setup.sh")
    return Path(initdb).resolve().parent


class Postgres:
    """Running from its construction. Its databases belong to a user with a password and no special rights."""

    def __init__(self):
        self._programs = programs()
        # Not below pytest's folder, which no other user may enter.
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-test-"))
        self._as_owner = {"cwd": self._folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self._names = (f"history{number}" for number in itertools.count(1))
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        options = ["-D", "data", "-U", "admin", "-E", "UTF8", "--locale=C", "--no-sync"]
        access = ["--auth-local=trust", "--auth-host=scram-sha-256"]
        subprocess.run(
            [self._programs / "initdb", *options, *access], check=True, capture_output=True, **self._as_owner
        )
        self.start()
        self.sql("postgres", f"CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'")

    def start(self):
        """Returns once it answers. It keeps its port and its data."""
        if self._process:
            return
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": self._folder,
            "shared_buffers": "16MB",
            "fsync": "off",
        }
        command = [self._programs / "postgres", "-D", "data", *(f"--{key}={value}" for key, value in settings.items())]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as_owner)
        deadline = time.monotonic() + 60
        while self._psql("postgres", "SELECT 1").returncode != 0:
            assert self._process.poll() is None and time.monotonic() < deadline, (self._folder / "log").read_text()
            time.sleep(0.05)

    def stop(self, crash=False):
        """Ends every connection. After a crash, the next start recovers from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait(60)
            self._process = None

    def close(self):
        self.stop(crash=True)
        shutil.rmtree(self._folder)

    def new_database(self, options=""):
        """The URL of an empty one. By default it sorts text as people do, which Sandlot must not depend on."""
        name = next(self._names)
        options = options or "LOCALE_PROVIDER icu ICU_LOCALE 'en'"
        self.sql("postgres", f"CREATE DATABASE {name} OWNER {USER} TEMPLATE template0 {options}")
        return f"postgresql://{USER}:{urllib.parse.quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{name}"

    @contextlib.contextmanager
    def for_one_test(self):
        """Gives `new_database`, whose databases end with the block. Files that never reached the disk go quickest."""
        made = []

        def new_database(options=""):
            made.append(self.new_database(options))
            return made[-1]

        self.start()
        yield new_database
        self.start()
        for url in made:
            self.sql("postgres", f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def sql(self, database, script):
        """As the administrator, in the database of this name or URL. Returns the lines, with | between columns."""
        done = self._psql(database.rpartition("/")[2], script)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def _psql(self, database, script):
        place = ["-h", self._folder, "-p", str(self.port), "-U", "admin", "-d", database]
        env = {"PGOPTIONS": "-c search_path=sandlot,public", "PGCLIENTENCODING": "UTF8"}
        command = [self._programs / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", *place, "-c", script]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60, check=False)


@pytest.fixture(scope="session")
def postgres():
    with contextlib.closing(Postgres()) as server:
        yield server


@pytest.fixture
def database_url(postgres):
    """Of an empty database. A test that stops the server need not start it again."""
    with postgres.for_one_test() as new_database:
        yield new_database()
