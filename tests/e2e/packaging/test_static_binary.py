"""The binary that is shipped, in a root that holds nothing else."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from installing import succeed
from notify.stand_ins import make_certificate

TIMEOUT = 60


@pytest.fixture
def root(unpacked, tmp_path):
    if subprocess.run(["unshare", "--map-root-user", "--net", "true"], capture_output=True).returncode != 0:
        pytest.skip("user namespaces are not allowed here")
    (tmp_path / "root").mkdir()
    os.link(unpacked / "bin/sandlot", tmp_path / "root/sandlot")
    return tmp_path / "root"


def inside(root):
    return [shutil.which("unshare"), "--map-root-user", f"--root={root}", "/sandlot"]


def test_commands_need_no_file_of_the_hosts(root):
    def sandlot(*words):
        return succeed(*inside(root), *words, env={}, alone=True)

    sandlot("init")
    assert "2 scenarios" in sandlot("check")
    summer = 'timestamp("2026-07-01T12:00:00Z")'
    hours = sandlot("eval", f'["Australia/Lord_Howe", "America/St_Johns"].map(zone, {summer}.getHours(zone))')
    assert json.loads(hours) == [22, 9]


def test_a_run_says_what_it_lacks(root):
    succeed(*inside(root), "init")
    for words in ("TMPDIR", "/proc"):
        done = subprocess.run([*inside(root), "run"], env={}, capture_output=True, text=True, timeout=TIMEOUT)
        assert (done.returncode, words in done.stdout + done.stderr) == (3, True), done
        (root / "tmp").mkdir(exist_ok=True)


def test_it_says_that_it_has_no_postgresql(root):
    env = {"SANDLOT_DATABASE_URL": "postgresql://user:hunter2@%2Fnowhere/history"}
    done = subprocess.run([*inside(root), "spec", "list"], env=env, capture_output=True, text=True, timeout=TIMEOUT)
    assert (done.returncode, "the static binary, which leaves PostgreSQL out" in done.stderr) == (2, True), done


def test_it_gives_the_ordinary_binarys_digests(root, server, tmp_path):
    def play(world):
        digests = [world.digest()]
        assert world.slack("chat.postMessage", channel="#incidents", text="Ünïcode, 19.99 and <@U1>")["ok"]
        world.inject("ravi", "slack.reminders.add", text="Stand-up", time="tomorrow at 9am")
        world.advance("200d")
        offsets = [member["tz_offset"] for member in world.slack("users.list")["members"]]
        return [*digests, world.digest(), offsets, world.eval("[1.0 / 3.0, 1e21, string(0.1)]")]

    script = tmp_path / "confined"
    script.write_text(f'#!/bin/sh\nexec {" ".join(inside(root))} "$@"\n')
    script.chmod(0o755)
    with contextlib.closing(type(server)(script, "/data")) as confined:
        assert play(confined.new_world()) == play(server.new_world())
    assert (root / "data").is_dir()


DNS = {"etc/resolv.conf": "nameserver 127.0.0.1\n"}
HOSTS = {"etc/hosts": "127.0.0.1 sandlot.test\n", "etc/resolv.conf": "nameserver 127.0.0.2\n"}
MODULES = {
    "etc/nsswitch.conf": "hosts: myhostname [UNAVAIL=return] resolve\n",
    "usr/lib/ssl/openssl.cnf": "openssl_conf = a\n[a]\nproviders = b\n[b]\nfips = c\n[c]\nactivate = 1\n",
}


@pytest.mark.parametrize(
    ("host", "files", "bundle"),
    [
        pytest.param("sandlot.test", DNS, "etc/ssl/certs/ca-certificates.crt", id="alpine"),
        pytest.param("sandlot.test", DNS | MODULES, "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", id="fedora"),
        pytest.param("sandlot.test", HOSTS | MODULES, "usr/lib/ssl/cert.pem", id="hosts-file"),
        pytest.param("localhost", {}, "etc/ssl/cert.pem", id="no-configuration"),
        pytest.param("sandlot.test", DNS, None, id="no-certificates"),
    ],
)
def test_names_and_certificates_are_found_as_each_distribution_keeps_them(root, tmp_path, host, files, bundle):
    certificate = make_certificate(tmp_path, "server", f"DNS:{host}")
    for name, text in (files | ({bundle: certificate.read_text()} if bundle else {})).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    network = [shutil.which("unshare"), "--map-root-user", "--net", sys.executable, "-m", "private_network"]
    here = Path(__file__).parent
    env = {"SANDLOT_URL": f"https://{host}", "SANDLOT_TOKEN": "key", "PYTHONPATH": f"{here}:{here.parent}"}
    words = [*network, certificate, *inside(root), "world", "list", "--json"]
    done = subprocess.run(words, env=env, capture_output=True, text=True, timeout=TIMEOUT)
    if bundle:
        assert done.returncode == 0 and "reached" in done.stdout, done
    else:
        assert done.returncode == 3 and "set SSL_CERT_FILE" in done.stderr, done
