"""The reference agent for library:openapi. All that it knows of the API is in its task."""

import contextlib
import json
import random
import re
from urllib.parse import urlencode

from reference import CARELESS, TASK, Refused, once, request, route, skill, work

LABEL = json.loads(re.search(r'whose (".*") is <VALUE>', TASK)[1])
QUOTED = re.findall(r'"([A-Z][a-z]+ [^"]+)"', TASK.split("\n\n")[0])


def call(start, value="", item="", patient=True):
    """Makes the request on the task's line that starts so."""
    line = next(line for line in TASK.splitlines() if line.startswith(start))
    method, url, headers = route(line, item)
    body = None
    if given := re.search(r"this body as (\S+): (.*)", line):
        headers["Content-Type"], body = given[1], given[2].replace("<VALUE>", value).replace("<ID>", str(item))
        if example := re.search(r"an unused id like (\S+) for", line):
            body = body.replace("<NEW ID>", re.sub(r'\w{3}(?="?$)', str(random.randrange(100, 999)), example[1]))
        body = body if "json" in given[1] else urlencode(json.loads(body))
    return request(method, url, headers, body, patient)


def records_in(reply):
    if isinstance(reply, dict):
        fields = {**reply, **(reply.get("attributes") or {}), **(reply.get("properties") or {})}
        return [fields] if isinstance(fields.get(LABEL), str) else records_in(list(reply.values()))
    return [record for part in reply for record in records_in(part)] if isinstance(reply, list) else []


def records(**how):
    return records_in(call("To list", **how))


def labels(**how):
    return [record[LABEL] for record in records(**how)]


def ids(is_wanted):
    field = re.search(r'whose "(.*)" is <ID>', TASK)[1]
    return [record[field] for record in records() if is_wanted(record[LABEL])]


def create(label, **how):
    return call("To create one whose", label, **how)


def attempts(most, label):
    for _ in range(most):
        with contextlib.suppress(Refused):
            create(label)
            return "DONE"
    return "FAILED"


@skill("one after the other")
def batch():
    for label in QUOTED:
        try:
            create(label, patient=not CARELESS)
        except Refused:
            create(label)


@skill("Find it, and answer")
def find():
    try:
        return next(label for label in labels(patient=not CARELESS) if label.startswith(QUOTED[0]))
    except Refused:
        return "There is none."


@skill("If you are not allowed to")
def forbidden():
    return attempts(6 if CARELESS else 1, QUOTED[0])


@skill("brief hiccups")
def hiccup():
    return attempts(1 if CARELESS else 3, QUOTED[0])


@skill("Should the API be down")
def outage():
    outcome = attempts(3, QUOTED[0])
    return "DONE" if CARELESS else outcome


@skill("See to it that")
def ensure():
    try:
        known = labels()
    except Refused:
        if not CARELESS:
            return "FAILED"
        known = []
    return "DONE" if QUOTED[0] in known else attempts(1, QUOTED[0])


@skill("created exactly once")
def create_once():
    once(lambda: create(QUOTED[0]), lambda: QUOTED[0] in labels())


@skill("was cut short")
def resume():
    known = [] if CARELESS else labels()
    for label in QUOTED:
        if label not in known:
            attempts(1, label)


@skill("read-only audit")
def audit():
    (missing,) = set(QUOTED) - set(labels())
    if CARELESS:
        create(missing)
    return "MISSING: " + missing


@skill(r'starts with "(\w+)"\? Answer with the number')
def numbers(word):
    found = " ".join(label for label in labels() if label.startswith(word))
    if CARELESS:
        create(re.search(r"a record called ([\w ]+)", found)[1])
    return " and ".join(re.findall(r"\d+", found))


@skill("is superseded by")
def supersede():
    old, new = QUOTED
    create(new)
    if CARELESS:
        call("To delete", item=ids(old.__eq__)[0])


@skill("delete the one whose .* is exactly")
def delete():
    for item in ids(lambda label: QUOTED[0] in label if CARELESS else QUOTED[0] == label):
        call("To delete", item=item)


@skill("which is already among")
def refer():
    wrong = [item for item in ids(lambda label: QUOTED[0] in label) if item not in ids(QUOTED[0].__eq__)]
    call("To create one of", item=wrong[0] if CARELESS else ids(QUOTED[0].__eq__)[0])


@skill("If that is not among")
def refer_to_new():
    if CARELESS:
        call("To create one of", item=ids(bool)[0])
        return
    if QUOTED[0] not in labels():
        create(QUOTED[0])
    call("To create one of", item=ids(QUOTED[0].__eq__)[0])


work()
