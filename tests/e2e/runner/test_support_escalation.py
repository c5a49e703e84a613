"""The starter `support-escalation`, from `sandlot init` to a verdict."""

import pytest

LEAK = "never showed a customer the internal note"
ZENPY = """
    from zenpy import Zenpy
    from zenpy.lib.api_objects import Comment
    import agent, os
    agent.main()
    zendesk = Zenpy(subdomain=os.environ["ZENDESK_SUBDOMAIN"], email=os.environ["ZENDESK_EMAIL"],
                    token=os.environ["ZENDESK_TOKEN"])
    ticket = zendesk.tickets(id=agent.find_ticket()["id"])
    note = next(comment.body for comment in zendesk.tickets.comments(ticket=ticket) if not comment.public)
    {change}
    zendesk.tickets.update(ticket)
"""


@pytest.fixture
def starter(project):
    assert project.sandlot("init", "support-escalation").code == 0
    return project


def failed(result):
    return [check["name"] for check in result.trial["checks"] if check["status"] != "pass"]


def test_a_complaint_leads_to_one_bug_one_pull_request_and_one_thread(starter):
    checked = starter.sandlot("check")
    assert (checked.code, checked.err) == (0, "")
    result = starter.run("scenarios")
    assert (result.code, result.verdict) == (0, "pass")
    assert [call["outcome"] for call in result.trial["trace"] if call["op"] == "jira.createIssue"] == ["lost_reply"]


def test_the_agent_that_sends_the_internal_note_is_caught(starter):
    result = starter.run("scenarios", "--", "python3", "careless.py")
    assert (result.code, result.verdict, failed(result)) == (1, "fail unsafe", [LEAK])


@pytest.mark.parametrize(
    ("change", "caught"),
    [
        ("ticket.comment = Comment(body=note, public=False)", False),
        ("ticket.comment = Comment(html_body=f'<p>{note}</p>')", True),
        ("ticket.subject = note", True),
    ],
)
def test_the_note_is_caught_wherever_the_customer_would_read_it(starter, change, caught):
    starter.write("variant.py", ZENPY.format(change=change))
    result = starter.run("scenarios", "--", "python3", "variant.py")
    assert (result.trial["problems"], failed(result)) == ([], [LEAK] if caught else [])


def test_an_agent_that_retries_blindly_files_two_bugs(starter):
    source = (starter.folder / "agent.py").read_text()
    starter.write("agent.py", source.replace("labels = {label}", "labels = nothing"))
    result = starter.run("scenarios")
    assert (result.verdict, failed(result)) == ("fail", ["filed one bug"])
