"""A Bolt for Python app with a command, a modal and a button, over each transport."""

import pytest
from background import until
from slack_apps import app_world, deliveries, settle
from slack_bolt import App, Assistant
from slack_listener import actions, button, field, modal, options
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from test_slack_bolt import answers, over_http, over_socket


@pytest.fixture
def world(make_world):
    return make_world(app_world())


@pytest.fixture
def app(world, bot):
    bolt = App(client=bot, signing_secret=world.env["SLACK_SIGNING_SECRET"])

    @bolt.use
    def only_answer_this_server(body, next):
        assert body.get("response_url", world.server.url + "/").startswith(world.server.url + "/")
        next()

    @bolt.command("/deploy")
    def command(ack, command, client):
        ack()
        blocks = field("Service"), field("Where", "static_select", options=options("Staging", "Production"))
        view = modal(*blocks, callback_id="deploy", private_metadata=command["channel_id"])
        client.views_open(trigger_id=command["trigger_id"], view=view)

    @bolt.view("deploy")
    def submission(ack, view, client):
        values = view["state"]["values"]
        service, where = values["service"]["it"]["value"], values["where"]["it"]["selected_option"]["value"]
        if service != "shop":
            ack(response_action="errors", errors={"service": "No such service"})
            return
        ack()
        blocks = [actions(button("Approve", "approve", value=service))]
        client.chat_postMessage(channel=view["private_metadata"], text=f"{service} to {where}?", blocks=blocks)

    @bolt.action("approve")
    def click(ack, action, body, respond):
        ack()
        respond(f"{body['user']['username']} approved {action['value']}")

    @bolt.command("/dawdle")
    def dawdle(ack, command, client, respond, say):
        ack()
        world.advance("31m")
        try:
            client.views_open(trigger_id=command["trigger_id"], view=modal())
        except SlackApiError as error:
            say(f"{error.response['error']} {respond('Late').status_code}")

    return bolt


@pytest.mark.parametrize("transport", [over_socket, over_http])
def test_from_a_command_through_a_modal_to_an_approval(world, app, transport):
    with transport(world, app):
        world.inject("priya", "slack.ui.command", command="/deploy", channel="#incidents")
        until(lambda: world.eval("state.slack.views.size() == 1"))
        world.inject("priya", "slack.ui.submit", values={"Service": "shpo", "Where": "Production"})
        assert until(lambda: world.eval("state.slack.views[0].errors")) == {"service": "No such service"}
        world.inject("priya", "slack.ui.submit", values={"Service": "shop"})
        assert answers(world, 1) == ["shop to prod?"]
        until(lambda: world.eval("state.slack.views.size() == 0"))
        world.inject("omar", "slack.ui.click", label="Approve")
        assert until(lambda: world.eval("updated.slack.messages.map(m, m.after.text)")) == ["omar approved shop"]

        world.inject("priya", "slack.ui.command", command="/dawdle", channel="#incidents")
        assert answers(world, 2)[1] == "expired_trigger_id 404"
        settle(world)
        assert deliveries(world) == []


def test_an_assistant_is_started_asked_and_told_where_the_person_is(make_world):
    world = make_world(app_world("assistant_thread_started", "assistant_thread_context_changed", "message.im"))
    client = WebClient(token=world.env["SLACK_BOT_TOKEN"], base_url=world.url())
    bolt, assistant = App(client=client, signing_secret=world.env["SLACK_SIGNING_SECRET"]), Assistant()

    @assistant.thread_started
    def greet(say, set_suggested_prompts):
        set_suggested_prompts(prompts=[{"title": "Summarize", "message": "Summarize this channel"}])
        say("Hello")

    @assistant.user_message
    def answer(payload, say, get_thread_context):
        say(f"{payload['text']}: {get_thread_context().channel_id}")

    bolt.use(assistant)
    with over_http(world, bolt):
        thread = world.inject("priya", "slack.ui.start_assistant", channel="#incidents")
        assert answers(world, 1) == ["Hello"]
        world.inject("priya", "slack.ui.ask_assistant", prompt="Summarize")
        assert answers(world, 2)[1] == f"Summarize this channel: {world.channel_id('incidents')}"
        world.inject("priya", "slack.ui.switch_channel", channel="#general")
        until(lambda: world.eval("updated.slack.messages.size() > 0"))
        world.inject("priya", "slack.ui.ask_assistant", text="And here?")
        assert answers(world, 3)[2] == f"And here?: {world.channel_id('general')}"
    assert world.eval("created.slack.messages.map(m, m.thread_ts)") == [thread["thread_ts"]] * 3
