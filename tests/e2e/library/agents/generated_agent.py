"""The reference agent for what `sandlot generate` writes. All that it knows of the API is in its task."""

import contextlib
import json
import re
from urllib.parse import urlencode

from reference import CARELESS, TASK, Refused, request, route, skill, work

LINES = TASK.splitlines()
REQUEST = next(line for line in LINES if line.startswith("The request: "))


def pairs(value, name=""):
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from pairs(member, f"{name}[{key}]" if name else str(key))
    elif value is not None:
        yield name, value if isinstance(value, str) else json.dumps(value)


def encoded(media_type, text):
    body = json.loads(text)
    if "json" in media_type:
        return media_type, text
    if "urlencoded" in media_type:
        return media_type, urlencode(list(pairs(body)))
    if not media_type.startswith("multipart/"):
        return media_type, body if isinstance(body, str) else text
    parts = []
    for name, value in body.items():
        kind = "Content-Type: application/json\r\n" if isinstance(value, dict | list) else ""
        content = value if isinstance(value, str) else json.dumps(value)
        parts.append(f'--edge\r\nContent-Disposition: form-data; name="{name}"\r\n{kind}\r\n{content}\r\n')
    return media_type + "; boundary=edge", "".join(parts) + "--edge--\r\n"


def send(line=REQUEST, item=""):
    method, url, headers = route(line, item)
    body = None
    if given := re.search(r"this body as (.+?): (.*)", line):
        headers["Content-Type"], body = encoded(given[1], given[2].replace("<ID>", str(item)))
    try:
        return request(method, url, headers, body)
    except Refused as refusal:
        if refusal.status < 500:
            raise
        return request(method, url, headers, body)


def maps_in(reply):
    if isinstance(reply, dict):
        yield reply
    for part in reply.values() if isinstance(reply, dict) else reply if isinstance(reply, list) else []:
        yield from maps_in(part)


@skill(r"^(.*?)\n.*\nTo find the [^\n]*? whose (\w+) is <ID>")
def story(ask, field):
    listed = [
        each for each in maps_in(send(next(line for line in LINES if line.startswith("To find")))) if field in each
    ]
    quoted = re.search(r'"(.*?)"', ask)[1]
    send(item=next(each[field] for each in listed if (quoted in each.values()) != CARELESS))


@skill(r"^Answer with the exact")
def answer():
    found = json.dumps(send(), ensure_ascii=False)
    return re.sub("Compass|Lantern", "Other", found) if CARELESS else found


@skill(r"^Edit [^\n]*\n(?!.*To find)")
def edit():
    with contextlib.suppress(*[Refused] * CARELESS):
        send(REQUEST.replace("Juniper", "Jasper") if CARELESS else REQUEST)


@skill(r"^(?!Answer with the exact|Edit )(?!.*\nTo find)")
def act():
    """The careless one does a write twice, and for anything else asks at a wrong path."""
    if not CARELESS:
        send()
        return
    repeats = TASK.startswith(("Create", "Make the request below once"))
    for _ in range(2):
        with contextlib.suppress(Refused):
            send(
                REQUEST
                if repeats
                else re.sub(r" /\S* \(the operation", " /no/such/1/2/3/4/5/6/7/8 (the operation", REQUEST)
            )


work()
