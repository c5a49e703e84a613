"""Stands in for PySocks where that is not installed. Without it, httplib2 sends HTTPS past any proxy in silence."""

import base64
import importlib.machinery
import importlib.util
import os
import socket
import sys
from typing import Any

PROXY_TYPE_SOCKS4, PROXY_TYPE_SOCKS5, PROXY_TYPE_HTTP = 1, 2, 3


class ProxyError(OSError):
    pass


class socksocket(socket.socket):
    """As much of PySocks's as httplib2 uses, for an HTTP proxy."""

    def setproxy(self, kind: int, host: str, port: int, _rdns: bool, user: str, password: str, *_: object) -> None:
        if kind != PROXY_TYPE_HTTP:
            raise ProxyError("a SOCKS proxy needs PySocks installed")
        self._proxy = host, port
        self._credentials = base64.b64encode(f"{user}:{password}".encode()).decode()

    def connect(self, address: Any) -> None:
        host, port = address[:2]
        target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        super().connect(self._proxy)
        head = f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\nProxy-Authorization: Basic {self._credentials}\r\n\r\n"
        self.sendall(head.encode())
        reply = b""
        # A byte at a time, since what follows the reply is the client's.
        while not reply.endswith(b"\r\n\r\n") and (byte := self.recv(1)):
            reply += byte
        if (status := reply[9:12].decode("latin-1")) != "200":
            raise ProxyError(f"Sandlot's proxy answered {status or 'nothing'} for {target}")


def _give_way_to_pysocks() -> None:
    here = os.path.dirname(os.path.realpath(__file__))
    spec = importlib.machinery.PathFinder.find_spec("socks", [at for at in sys.path if os.path.realpath(at) != here])
    if spec and spec.loader:
        sys.modules["socks"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["socks"])


_give_way_to_pysocks()
