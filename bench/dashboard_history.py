"""dashboard_history.py URL KEY COUNT: stores that many runs of ten scenarios on a server, through its API."""

import http.client
import json
import os
import sys
import tempfile
import urllib.parse
from pathlib import Path

from sample_runs import Suite, seeded_history


def main() -> None:
    url, key, count = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        model = Suite(Path(os.environ["SANDLOT_BIN"]).resolve(), Path(folder)).model()
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc)
    for report in seeded_history(model, int(count), trials=2):
        connection.request("POST", "/_sandlot/v1/runs", json.dumps(report), {"Authorization": f"Bearer {key}"})
        reply = connection.getresponse()
        body = reply.read()
        if reply.status != http.HTTPStatus.CREATED:
            sys.exit(body.decode())


if __name__ == "__main__":
    main()
