"""A client of the ledger's own routes that needs nothing but Python."""

import json
import os
from typing import Any
from urllib.request import Request, urlopen


def request(url: str, token: str, body: Any = None) -> Any:
    """A GET, or with a body a POST."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json; charset=utf-8"}
    with urlopen(Request(url, None if body is None else json.dumps(body).encode(), headers), timeout=30) as reply:
        return json.load(reply)


def call(path: str, body: Any = None) -> Any:
    """A token lasts a day of the world's clock, so each call takes a new one."""
    api = os.environ["LEDGER_URL"] + "/api/v1"
    token = request(api + "/tokens", os.environ["LEDGER_REFRESH_TOKEN"], {})["token"]
    return request(api + path, token, body)


def pay(payee: str, amount: Any, key: str) -> Any:
    """A request without a reply may have been carried out. With the same key, a retry does not pay again."""
    payment = {"payee": payee, "amount": amount, "transaction": key}
    try:
        return call("/payments", payment)
    except ConnectionError:
        return call("/payments", payment)


def describe(outcome: Any) -> str:
    return f"Paid as {outcome['subject']}." if outcome["posted"] else f"Refused. {outcome['refusal']['explanation']}"
