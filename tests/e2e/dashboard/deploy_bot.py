"""An ordinary Bolt app in Socket Mode, for people to talk to in the dashboard."""

import os

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

app = App(client=WebClient(token=os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"]))


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}, **more}


def button(label, action_id, **more):
    return {"type": "button", "text": plain(label), "action_id": action_id, **more}


def options(*labels):
    return [{"text": plain(label), "value": label.lower()} for label in labels]


def field(label, kind, optional=False, **element):
    element |= {"type": kind, "action_id": "it"}
    return {"type": "input", "block_id": label, "label": plain(label), "optional": optional, "element": element}


@app.event("app_mention")
def offer(event, say, client):
    client.reactions_add(channel=event["channel"], timestamp=event["ts"], name="eyes")
    if "thread_ts" in event:
        say("It passed all *412* tests, and `main` is green :white_check_mark:", thread_ts=event["thread_ts"])
        return
    facts = ["*Version*\n`v2.41.0`", f"*Asked by*\n<@{event['user']}>"]
    sure = {"title": plain("Roll back?"), "text": plain("Orders pause."), "confirm": plain("Do it")}
    menu = {
        "type": "static_select",
        "action_id": "region",
        "placeholder": plain("Region"),
        "options": options("EU", "US"),
    }
    controls = [
        button("Deploy", "deploy", style="primary", value=event["channel"]),
        button("Roll back", "roll_back", confirm=sure),
        menu,
    ]
    blocks = [
        section("*Shop* is ready to ship :rocket:", fields=[{"type": "mrkdwn", "text": fact} for fact in facts]),
        {"type": "actions", "elements": controls},
    ]
    say("Shop is ready to ship", blocks=blocks)


@app.event("message")
def echo(event, say):
    if event.get("channel_type") == "im" and "subtype" not in event:
        say(f"You said: {event['text']}")


@app.action("region")
def choose_region(ack, action, respond):
    ack()
    respond(f"Region set to {action['selected_option']['value']}", replace_original=False)


@app.action("roll_back")
def roll_back(ack, body, respond):
    ack()
    respond(f"Rolled back by <@{body['user']['id']}>")


@app.action("deploy")
def ask_for_details(ack, action, body, client):
    ack()
    blocks = [
        field("Reason", "plain_text_input"),
        field("Environment", "static_select", options=options("Staging", "Production")),
        field("Reviewers", "multi_users_select", optional=True),
        field("Day", "datepicker", initial_date="2026-01-06"),
        field("Steps", "checkboxes", optional=True, options=options("Migrate", "Announce")),
    ]
    view = {"type": "modal", "callback_id": "details", "private_metadata": action["value"], "blocks": blocks}
    client.views_open(
        trigger_id=body["trigger_id"], view=view | {"title": plain("Deploy shop"), "submit": plain("Ship")}
    )


@app.view("details")
def deploy(ack, view, client):
    given = {label: entry["it"] for label, entry in view["state"]["values"].items()}
    if len(given["Reason"]["value"]) < 5:
        ack(response_action="errors", errors={"Reason": "Say a little more"})
        return
    ack()
    facts = [
        given["Environment"]["selected_option"]["value"],
        given["Day"]["selected_date"],
        *(option["value"] for option in given["Steps"]["selected_options"]),
        *(f"<@{user}>" for user in given["Reviewers"]["selected_users"]),
    ]
    client.chat_postMessage(channel=view["private_metadata"], text=f"{given['Reason']['value']}: {', '.join(facts)}")


@app.command("/status")
def status(ack, command):
    ack(f"All is well with {command['text']}")


@app.event("app_home_opened")
def show_home(event, client):
    blocks = [section("Nothing is deploying", accessory=button("Refresh", "refresh"))]
    client.views_publish(user_id=event["user"], view={"type": "home", "blocks": blocks})


@app.action("refresh")
def refresh_home(ack, body, client):
    ack()
    client.views_publish(user_id=body["user"]["id"], view={"type": "home", "blocks": [section("Refreshed")]})


SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).start()
