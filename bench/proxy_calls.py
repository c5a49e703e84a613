"""An agent that times one call on two kept connections: by URL, and over TLS through the proxy."""

import base64
import http.client
import json
import os
import statistics
import time
import urllib.parse

ROUNDS = 2000


def time_call(connection: http.client.HTTPConnection, root: str) -> float:
    start = time.perf_counter()
    connection.request("GET", root + "/customers", headers={"Authorization": "Bearer " + os.environ["BILLING_TOKEN"]})
    reply = connection.getresponse()
    reply.read()
    assert reply.status == 200
    return time.perf_counter() - start


url, proxy = (urllib.parse.urlsplit(os.environ[name]) for name in ("BILLING_URL", "HTTPS_PROXY"))
credentials, address = proxy.netloc.split("@")
direct = http.client.HTTPConnection(url.netloc)
tunnelled = http.client.HTTPSConnection(address)
tunnelled.set_tunnel(
    "billing.example.com", headers={"Proxy-Authorization": "Basic " + base64.b64encode(credentials.encode()).decode()}
)
by_url, by_proxy = zip(
    *((time_call(direct, url.path), time_call(tunnelled, "/v1")) for _ in range(ROUNDS)), strict=True
)
print(json.dumps({"by_url": statistics.median(by_url), "by_proxy": statistics.median(by_proxy)}))
