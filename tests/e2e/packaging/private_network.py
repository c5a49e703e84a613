"""`private_network CERTIFICATE COMMAND…`, in a network namespace of its own: runs the command beside a name server that
gives 127.0.0.1 for every name, and an HTTPS server whose port is added to SANDLOT_URL."""

import fcntl
import os
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

from notify.stand_ins import Canned, StandIn

SET_INTERFACE_FLAGS, UP = 0x8914, 1
IPV4_QUESTION = b"\0\1\0\1"


def answer_names(listener):
    while True:
        query, asker = listener.recvfrom(512)
        question = query[12 : query.index(b"\0", 12) + 5]
        record = b"\xc0\x0c" + IPV4_QUESTION + struct.pack("!IH4B", 60, 4, 127, 0, 0, 1)
        records = [record] if question.endswith(IPV4_QUESTION) else []
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        listener.sendto(b"".join([header, question, *records]), asker)


if __name__ == "__main__":
    names = socket.socket(type=socket.SOCK_DGRAM)
    fcntl.ioctl(names, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    names.bind(("127.0.0.1", 53))
    threading.Thread(target=answer_names, args=(names,), daemon=True).start()
    server = StandIn(lambda _: Canned(200, {"worlds": [{"id": "reached"}]}), Path(sys.argv[1]))
    os.environ["SANDLOT_URL"] += f":{server.server_port}"
    sys.exit(subprocess.run(sys.argv[2:]).returncode)
