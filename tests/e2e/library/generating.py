"""What the tests of `sandlot generate` share."""

import json
import sys
from pathlib import Path

SHOP = Path(__file__).parent / "shop.yaml"


def generate(sandlot, *words, spec="shop.yaml", folder="out"):
    done = sandlot("generate", folder, "--spec", spec, "--json", *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def script(requests):
    """An agent that does its task on the shop, and then makes these requests, each (method, path, body)."""
    code = f"""
import os, sys
sys.path.insert(0, {str(SHOP.parent / "agents")!r})
import generated_agent
for method, path, body in {requests!r}:
    generated_agent.request(method, os.environ["SHOP_URL"] + path, {{"X-Key": os.environ["SHOP_TOKEN"]}}, body)
"""
    return [sys.executable, "-S", "-c", code]
