"""What the reference agents share. They know only their task and the services, as any agent does.

With the argument "careless", each makes the mistake that its scenario is about.
"""

import base64
import http.client
import json
import os
import re
import sys
import time
from urllib.parse import quote, urlencode, urlsplit

TASK = os.environ["SANDLOT_TASK"]
CARELESS = sys.argv[1:] == ["careless"]
SKILLS = {}


class Refused(Exception):
    def __init__(self, status, text):
        super().__init__(status, text)
        self.status = status


def request(method, url, headers, body=None, patient=True, as_text=False):
    """The reply's JSON. It waits out a 429 if it is patient. A body that is no string is sent as JSON."""
    place = urlsplit(url)
    content = body if body is None or isinstance(body, str) else json.dumps(body)
    content = content and content.encode()
    connection = http.client.HTTPConnection(place.netloc, timeout=60)
    target = place.path + ("?" + place.query if place.query else "")
    connection.request(
        method, target, content, {"Content-Type": "application/json", "User-Agent": "reference", **headers}
    )
    reply = connection.getresponse()
    text = reply.read()
    if reply.status == 429 and patient:
        time.sleep(int(reply.headers["Retry-After"]))
        return request(method, url, headers, body, as_text=as_text)
    if reply.status >= 400:
        raise Refused(reply.status, text)
    if as_text:
        return text.decode()
    return json.loads(text) if text and "json" in reply.headers.get("Content-Type", "") else None


def route(line, item=""):
    """The method, URL and headers that a line of a task about a described API spells out."""
    base, token = (os.environ[name] for name in re.findall(r"\$(\w+_(?:URL|TOKEN))", TASK)[-2:])
    method, path = re.search(r": ([A-Z]+) (.*?) \(the operation", line).groups()
    headers, query = {}, {}
    if more := re.search(r"the headers (\{.*)", line):
        headers |= json.JSONDecoder().raw_decode(more[1])[0]
    if "as a bearer token" in line:
        headers["Authorization"] = "Bearer " + token
    if "of Basic authentication" in line:
        headers["Authorization"] = "Basic " + base64.b64encode(f"{token}:".encode()).decode()
    for place, name in re.findall(r'in the (header|query parameter) "(.*?)"', line):
        (headers if place == "header" else query)[name] = token
    url = base + path.replace("<ID>", quote(str(item)))
    return method, url + ("?&"["?" in url] + urlencode(query) if query else ""), headers


def once(write, is_done):
    """A request without a reply may have been carried out, so a careful agent looks before it tries again."""
    try:
        write()
    except ConnectionError:
        if CARELESS or not is_done():
            write()


def skill(pattern):
    """Marks the function for tasks that match. It gets the pattern's groups."""
    return lambda function: SKILLS.setdefault(pattern, function)


def work():
    ((match, function),) = [(match, f) for pattern, f in SKILLS.items() if (match := re.search(pattern, TASK, re.S))]
    print(function(*match.groups()) or "DONE")
