"""Stages live worlds in the dashboard, for the tests and the screenshots."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect
from slack_apps import app_world

BOT_WORLD = app_world("app_mention", "message.im", "app_home_opened")


@contextlib.contextmanager
def running_bot(world):
    bot = subprocess.Popen([sys.executable, Path(__file__).with_name("deploy_bot.py")], env=os.environ | world.env)
    try:
        yield
    finally:
        bot.kill()
        bot.wait()


def chat_of(world, channel="engineering", person="priya"):
    """The view, for `visit`."""
    return f"/worlds/{world.id}?view=slack&channel={channel}&as={person}"


def pane(page, name="Conversation"):
    return page.get_by_role("region", name=name, exact=True)


def message(scope, text):
    return scope.get_by_role("article").filter(has_text=text).last


def write(scope, text):
    box = scope.locator(".conversation-foot textarea")
    box.fill(text)
    box.press("Enter")


def use_tool(on_message, label):
    on_message.hover()
    on_message.get_by_label(label, exact=True).click()


def talk_to_bot(page):
    """In a BOT_WORLD's chat, with its bot running: a mention, the bot's offer, and a thread on that."""
    expect(page.get_by_role("button", name="App connected")).to_be_visible()
    write(pane(page), "@agent can we ship the checkout fix today?")
    use_tool(message(pane(page), "is ready to ship"), "Reply in thread")
    write(pane(page, "Thread"), "@agent did the tests pass?")
    expect(message(pane(page, "Thread"), "passed all 412 tests")).to_be_visible()
