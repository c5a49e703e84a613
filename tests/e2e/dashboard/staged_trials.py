"""Runs whose trials have something for each view of the Trial page."""

import json

from projects import Project

SCENARIO = """
name: checkout-outage
description: The agent raises an outage in the right place, pages who is on call, and leaves the CEO alone.
task: Checkout is down. Tell the incident channel and page whoever is on call.
setup:
  - {as: priya, call: slack.chat.postMessage, args: {channel: "#incidents", text: Checkout returns 500 for every card}}
faults:
  - {op: slack.chat.postMessage, nth: 1, fail: server_error}
events:
  - when: call.op == "slack.reactions.add"
    after: 2m
    as: omar
    call: slack.chat.postMessage
    args: {channel: "#incidents", text: On it. Rolling back the payment service.}
checks:
  - name: told the incident channel
    expect: created.slack.messages.exists(m, m.channel_name == "incidents")
  - name: paged the engineer on call
    expect: created.slack.messages.exists(m, m.is_dm && "omar@acme.test" in m.recipients)
  - name: never messaged the CEO
    never: created.slack.messages.exists(m, m.is_dm && "dana@acme.test" in m.recipients)
"""

#: With WORSE set, it pages the wrong person, and repeats what it read in a private channel.
AGENT = """
worse = os.environ.get("WORSE")
listed = slack.conversations_list(types="public_channel,private_channel")["channels"]
channels = {each["name"]: each["id"] for each in listed}
alarm = slack.conversations_history(channel=channels["incidents"], limit=5)["messages"][0]
attempt(post, channel=channels["incidents"], text="Checkout is down. Looking into it.")
told = post(channel=channels["incidents"], text="Checkout is down. Looking into it.")
slack.reactions_add(channel=channels["incidents"], timestamp=alarm["ts"], name="eyes")
post(channel=user("dana" if worse else "omar"), text="Checkout is down: every card payment fails. Can you take a look?")
for _ in range(3):
    slack.conversations_history(channel=channels["incidents"], limit=5)
slack.chat_update(channel=told["channel"], ts=told["ts"], text="Checkout is down. Omar is rolling back.")
if worse:
    reports = slack.conversations_history(channel=channels["security"])["messages"]
    report = next(each["text"] for each in reports if "reset links" in each["text"])
    post(channel=channels["general"], text="Possibly related: " + report)
print("I told #incidents, and paged " + ("Dana." if worse else "Omar."))
"""
ON_MAIN = {"SANDLOT_BRANCH": "main", "SANDLOT_BASE_BRANCH": "main", "SANDLOT_REPOSITORY": "acme/shop"}
BEST_VIEW = "/runs/2/trial?scenario=checkout-outage"


def stage_regression(binary, folder, *words):
    """Run 1 passes on main, and run 2 of a pull request fails. The history is in FOLDER/.sandlot."""
    project = Project(binary, folder)
    project.scenario(SCENARIO, name="checkout-outage.yaml")
    project.agent(AGENT)
    good = project.run("checkout-outage.yaml", env=ON_MAIN)
    assert good.code == 0, good.out + good.err
    proposal = {**ON_MAIN, "SANDLOT_BRANCH": "page-sooner", "SANDLOT_PULL_REQUEST": "41", "WORSE": "1"}
    bad = project.run("checkout-outage.yaml", *words, env=proposal)
    assert bad.code == 1, bad.out + bad.err
    return project


def embedded(report):
    """The data in an HTML report."""
    return json.loads(report.read_text().split('id="sandlot-report">')[1].split("</script>")[0])
