"""Reaching one world through any replica, and writing to it from many threads."""

import collections
import contextlib
import http.client
import itertools
import threading
import time

from background import until


def via(replica, world):
    """The same world with the same tokens, as a load balancer would send its requests to another replica."""
    return type(world)(replica, world.info)


def post(world, text):
    return world.request("chat.postMessage", channel="#general", text=text)


def said(world):
    """What the agent has posted, oldest first. Unlike `eval`, it can be read after an outage."""
    return [call["args"]["text"] for call in world.calls() if call["op"] == "slack.chat.postMessage" and call["ok"]]


def one_digest(replicas, world):
    (digest,) = {via(replica, world).digest() for replica in replicas}
    return digest


class Writers(contextlib.AbstractContextManager):
    """A thread for each of `routes`, which posts numbered texts to the world that the route gives it each time."""

    def __init__(self, routes):
        self.acknowledged = collections.defaultdict(list)
        self.statuses = collections.Counter()
        self._stop = threading.Event()
        self._lock = threading.Lock()
        self._threads = [threading.Thread(target=self._write, args=each) for each in enumerate(routes)]
        for thread in self._threads:
            thread.start()

    def _write(self, writer, route):
        for number in itertools.count():
            if self._stop.is_set():
                return
            world, text = route(number), f"{writer}/{number}"
            try:
                reply = post(world, text)
                status = "ok" if reply.status == 200 and reply.json["ok"] else reply.status
            except (OSError, http.client.HTTPException):
                status = "no reply"
            with self._lock:
                self.statuses[status] += 1
                if status == "ok":
                    self.acknowledged[world.id].append(text)
            if status != "ok":
                time.sleep(0.01)

    def await_more(self, status, count):
        goal = self.statuses[status] + count
        until(lambda: self.statuses[status] >= goal)

    def __exit__(self, *failure):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def assert_each_is_there_once(self, world):
        stored = [message["text"] for message in world.state()["slack"]["messages"] if message["created_seq"] > 0]
        assert stored == said(world)
        assert len(stored) == len(set(stored))
        assert self.acknowledged[world.id] and set(self.acknowledged[world.id]) <= set(stored)
