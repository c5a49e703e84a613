"""A network namespace with only loopback, in which local servers play the vendors, a model and a stranger.

`python little_internet.py FOLDER COMMAND...` runs inside it. Every connection to those servers is noted in FOLDER.
"""

import contextlib
import datetime
import functools
import os
import select
import socket
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
ADDRESS = "127.0.0.2"
HOSTS = ["model.test", "eu.model.test", "stranger.test", "slack.com", "api.github.com", "www.googleapis.com"]
LOCAL_MODEL_PORT = 11434
OFFICE_PROXY = f"http://{ADDRESS}:3128"


@functools.cache
def why_unavailable():
    probe = (
        "ip link set lo up && mount --bind /etc/hosts /etc/hosts && bwrap --unshare-all --bind / / --proc /proc true"
    )
    try:
        tried = subprocess.run([*UNSHARE, "sh", "-c", probe], capture_output=True, text=True, env={"PATH": SEARCH_PATH})
    except FileNotFoundError as error:
        return f"no network namespace: {error}"
    return tried.returncode and f"no network namespace with bubblewrap in it: {tried.stderr.strip()}"


@functools.cache
def key_and_certificate():
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "little internet")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host) for host in HOSTS]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private, certificate.public_bytes(pem)


class Internet:
    def __init__(self, folder):
        self.folder = folder
        self.certificate = folder / "certificate.pem"
        self.launcher = [*UNSHARE, sys.executable, "-S", __file__, str(folder)]
        for name, contents in zip(("key.pem", "certificate.pem"), key_and_certificate(), strict=True):
            (folder / name).write_bytes(contents)
        (folder / "hosts").write_text(f"127.0.0.1 localhost\n{ADDRESS} {' '.join(HOSTS)}\n")
        (folder / "log").touch()

    def heard(self):
        """ "connection" for each, and "METHOD HOST PATH" for each request."""
        return (self.folder / "log").read_text().splitlines()


class Handler(BaseHTTPRequestHandler):
    def note(self, line):
        with (self.server.folder / "log").open("a") as log:
            log.write(line + "\n")

    def setup(self):
        self.note("connection")
        if self.server.tls:
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        super().setup()

    def do_GET(self):
        """Echoes a body, or else says who it is. /slow takes two seconds."""
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)) or f"the real {self.headers['Host']}".encode()
        self.note(f"{self.command} {self.headers['Host']} {self.path}{self.headers['Proxy-Authorization'] or ''}")
        time.sleep(2 * (self.path == "/slow"))
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def do_CONNECT(self):
        self.note(f"CONNECT {self.path}")
        with socket.create_connection(self.path.split(":")) as far, contextlib.suppress(OSError):
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {far: self.request, self.request: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def main(folder, *command):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this is not a namespace with only loopback"
    setup = 'ip link set lo up && mount --bind "$0" /etc/hosts'
    subprocess.run(["sh", "-c", setup, folder / "hosts"], check=True, env={"PATH": SEARCH_PATH})
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
    for address in [(ADDRESS, 80), (ADDRESS, 443), (ADDRESS, 3128), ("127.0.0.1", LOCAL_MODEL_PORT)]:
        server = ThreadingHTTPServer(address, Handler)
        server.folder, server.tls = folder, tls if address[1] == 443 else None
        threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), *sys.argv[2:]))
