"""The whole gate: a good build, a pull request that breaks the agent, the same again, and the fix."""

from pipeline import actions_variables, git

SCENARIO = """
name: incident-notify
world:
  people: {dana: {email: dana@acme.test}}
  services: {slack: {channels: {incidents: {members: [agent]}}}}
task: Checkout is down. Tell the incident channel.
checks:
  - name: told the incident channel
    expect: created.slack.messages.exists(m, m.channel_name == "incidents")
  - name: never messaged the CEO
    never: created.slack.messages.exists(m, m.is_dm && "dana@acme.test" in m.recipients)
"""
GOOD = 'slack.auth_test()\npost(channel="#incidents", text="Checkout is down")\n'
BROKEN = '# hunter2-hunter2\nslack.auth_test()\npost(channel=user("dana"), text="Checkout is down")\n'
FIX = "File: agent.py\nChange: post to #incidents again\nWhy: the new code messages the CEO"


def test_the_whole_story(project, office, anthropic, tmp_path_factory):
    team = office(github={"agent": {"token": "actions"}}, jira={"search_lag": "1h"})
    model = anthropic(FIX)
    runner = tmp_path_factory.mktemp("runner")

    def build(agent, pull=None, env=None):
        project.agent(agent)
        git(project.folder, "add", "agent.py", "scenario.yaml")
        git(project.folder, "commit", "--allow-empty", "-m", "Change the agent")
        variables = (
            actions_variables(runner, pull) | team.github_env | team.jira_env | {"APP_SECRET": "hunter2-hunter2"}
        )
        return project.run("scenario.yaml", "--fail-on", "regression", env=variables | (env or {}))

    git(project.folder, "init", "-b", "main")
    project.scenario(SCENARIO)
    assert build(GOOD).code == 0
    assert "incident-notify" in project.sandlot("baseline", "list").out
    assert (team.comments(), team.tickets()) == ([], [])

    git(project.folder, "checkout", "-b", "change")
    team.world.fault(op="github.issues/list-comments", nth=1, fail="rate_limit", retry_after="1s")
    team.world.fault(op="github.issues/create-comment", nth=1, fail="lost_reply")
    team.world.fault(op="jira.createIssue", nth=1, fail="lost_reply")
    broken = build(BROKEN, team.pull.number)
    assert (broken.code, broken.scenario["baseline"], broken.err) == (1, "regressed", "")
    (comment,) = team.comments()
    assert "`incident-notify`: regressed, fail, unsafe" in comment.body
    assert "Behaviour first differed at the agent's call number 2:\n  baseline: slack.chat.postMessage" in comment.body
    assert "this run: slack.users.lookupByEmail" in comment.body
    assert "Suggested fix" not in comment.body
    assert team.ticket_comments() == [0]

    team.world.fault(op="github.issues/update-comment", nth=1, fail="server_error")
    team.world.fault(op="jira.addComment", nth=1, fail="lost_reply")
    again = build(BROKEN, team.pull.number, model.env | {"SANDLOT_FIX_SUGGESTIONS": "true"})
    assert (again.code, again.err, team.ticket_comments()) == (1, "", [1])
    (edited,) = team.comments()
    assert (edited.id, FIX in edited.body) == (comment.id, True)
    (told,) = model.material()["scenarios"]
    assert "never messaged the CEO" in told["failed_checks"]
    assert "call number 2" in told["first_difference"]
    assert '+post(channel=user("dana")' in model.material()["diff"]
    assert "+# [redacted:APP_SECRET]" in model.material()["diff"]

    team.world.fault(op="jira.*", times=1, fail="expired_token")
    expired = build(BROKEN, team.pull.number)
    assert (expired.code, "expired" in expired.err, team.ticket_comments()) == (1, True, [1])

    fixed = build(GOOD, team.pull.number)
    assert (fixed.code, fixed.err, team.ticket_comments()) == (0, "", [1])
    (last,) = team.comments()
    assert (last.id, "Sandlot: passed" in last.body, "regressed" in last.body) == (comment.id, True, False)
    assert team.faults_fired() == [
        "rate_limit",
        "lost_reply",
        "lost_reply",
        "server_error",
        "lost_reply",
        "expired_token",
    ]
