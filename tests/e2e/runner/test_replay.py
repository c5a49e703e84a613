"""`sandlot world save`, `sandlot replay` and `sandlot diff`."""

import json
import shutil
import subprocess
import sys
import urllib.request

import pytest
from places import PROJECT

AGENTS = PROJECT / "tests/e2e/library/agents"

TELL = """
name: tell
checks:
  - {name: told, expect: 'created.slack.messages.exists(m, m.channel_name == "incidents")'}
"""
POST = 'slack.conversations_list(); post(channel="#incidents", text="Checkout is down")'

SHOP = {
    "openapi": "3.0.3",
    "info": {"title": "Shop", "version": "1"},
    "paths": {
        "/orders": {
            "post": {
                "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Order"}}}},
                "responses": {
                    "201": {
                        "description": "Made",
                        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Order"}}},
                    }
                },
            }
        }
    },
    "components": {
        "schemas": {"Order": {"type": "object", "properties": {"id": {"type": "string"}, "item": {"type": "string"}}}}
    },
}


def replays(project, *words):
    done = project.sandlot("replay", "--json", *words)
    assert done.code == 0, done.out + done.err
    return json.loads(done.out)["recordings"]


def trial_file(project, run=1):
    return project.folder / f".sandlot/runs/{run}/trials/1-1.json"


def edit(path, change):
    recording = json.loads(path.read_text())
    change(recording)
    path.write_text(json.dumps(recording))


def operations(path):
    return {entry["op"] for entry in json.loads(path.read_text())["world"]["journal"]}


@pytest.mark.parametrize(
    ("shelf", "stems"),
    [
        ("slack", ["approval-wrong-person", "assistant-answer", "incident-lost-reply", "archive-stale"]),
        ("github", ["fix-by-pull-request", "merge-approved"]),
        ("jira", ["lost-reply", "workflow"]),
        ("zendesk", ["escalate", "lost-reply"]),
        ("google", ["find-a-time", "reply-all", "share-one-file"]),
        ("openapi", ["rate-limit", "reference-missing"]),
    ],
)
def test_the_librarys_trials_replay(project, shelf, stems):
    paths = [f"library:{shelf}/{stem}" for stem in stems]
    assert project.run(*paths, "--jobs", "2", "--", sys.executable, "-S", AGENTS / f"{shelf}_agent.py").code == 0
    found = replays(project)
    assert len(found) == len(stems) and all(each["entries"] > 1 for each in found)
    assert project.run(paths[1], "--seed", "7", "--", sys.executable, "-S", AGENTS / f"{shelf}_agent.py").code == 0
    across_seeds = project.sandlot("diff", "1", "2", "--scenario", f"{shelf}-{stems[1]}")
    assert across_seeds.code == 0, across_seeds.out


@pytest.mark.parametrize("starter", ["expense-approvals", "subscriptions"])
def test_the_ledgers_trials_replay(project, starter):
    project.sandlot("init", starter)
    assert project.sandlot("run").code == 0
    assert replays(project, "last")


def test_a_bots_trial_replays_with_its_clicks_timers_and_duplicates(project):
    shutil.copytree(PROJECT / "examples/approval", project.folder, dirs_exist_ok=True)
    scenario = project.folder / "approved.yaml"
    scenario.write_text(
        scenario.read_text()
        + "faults: [{op: slack.event.message, nth: 1, fail: duplicate}]\n"
        + "events:\n"
        + "  - {at: 10m, as: omar, call: slack.chat.postMessage, args: {channel: '#general', text: Any news}}\n"
        + "  - {at: 20m, fault: {op: slack.pins.add, fail: drop, optional: true}}\n"
    )
    assert project.run("approved.yaml").code == 0
    assert {"slack.ui.click", "sandlot.advance", "sandlot.redelivery"} <= operations(trial_file(project))
    assert replays(project)


def test_a_saved_world_replays_whatever_was_done_to_it(project, make_world, server):
    world = make_world({"extends": "acme", "tick": "1s", "rate_limits": True})
    channel = world.channel_id("general")
    world.slack("chat.scheduleMessage", channel=channel, text="Later", post_at=1767607200)
    world.slack("chat.postMessage", channel=channel, blocks=[{"type": "divider"}])
    assert world.slack("chat.postMessage", token=world.token(scopes=["users:read"]), channel=channel)["error"]
    assert world.slack("auth.test", token="wrong")["error"]
    assert world.slack("no.such.method")["error"]
    world.fault(op="slack.users.list", nth=1, fail="server_error")
    world.request("users.list")
    world.inject("priya", "slack.chat.postMessage", channel="#general", text=f"See {world.url()} with {world.token()}")
    world.advance("2h")

    def send(url, token, body, kind="application/json", method="POST"):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": kind, "Accept": "application/json, */*"}
        with urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers, method=method)) as reply:
            return reply.headers, reply.read()

    google, token = world.url("google").rstrip("/"), world.token(service="google")
    send(google + "/upload/drive/v3/files?uploadType=media", token, "plain", "text/plain")
    opened, _ = send(google + "/upload/drive/v3/files?uploadType=resumable", token, '{"name": "a.txt"}')
    send(opened["Location"], token, "in one part", "text/plain", "PUT")
    part = "--b\r\nContent-Type: application/http\r\n\r\nGET /gmail/v1/users/me/labels HTTP/1.1\r\n\r\n\r\n--b--"
    send(google + "/batch/gmail/v1", token, part, "multipart/mixed; boundary=b")
    for name, arguments in [("wait", {"duration": "5m"}), ("slack_list_channels", {}), ("no_such_tool", {})]:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        send(world.info["mcp"]["url"], world.info["mcp"]["token"], json.dumps(call))

    env = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token}
    assert project.sandlot("world", "save", world.id, "saved.json", env=env).code == 0
    saved = project.folder / "saved.json"
    expected = {"sandlot.wait", "google.uploads.start", "google.drive.files.create", "google.gmail.users.labels.list"}
    assert expected <= operations(saved)
    assert any(entry["kind"] == "timer" for entry in world.calls()) and any(entry["tool"] for entry in world.calls())
    assert replays(project, "saved.json")[0]["entries"] == len(world.calls())
    for private in (token, world.token(), world.id, f"127.0.0.1:{server.port}"):
        assert private not in saved.read_text()


def test_a_plain_post_needs_no_circumstances(project):
    project.play(TELL, POST)
    assert "circumstances" not in json.loads(trial_file(project).read_text())["world"]["journal"][-1]


@pytest.mark.parametrize("padding", [0, 600_000], ids=["small", "shared"])
def test_a_recording_needs_no_other_file(project, padding):
    project.write("shop.json", json.dumps(SHOP | {"x-padding": "x" * padding}))
    project.play(
        "world: {services: {shop: {openapi: shop.json}}}\nchecks: [{name: a, expect: created.shop.orders.size() == 1}]",
        "",
        "--",
        sys.executable,
        "-c",
        "import os, urllib.request as u\n"
        "u.urlopen(u.Request(os.environ['SHOP_URL'] + '/orders', b'{}', {'Content-Type': 'application/json'}))",
    )
    if padding:
        assert trial_file(project).stat().st_size < padding
        assert project.sandlot("replay", "last", "--save", "kept.json").code == 0
    else:
        shutil.copy(trial_file(project), project.folder / "kept.json")
    shutil.rmtree(project.folder / ".sandlot")
    (project.folder / "shop.json").unlink()
    assert replays(project, "kept.json")[0]["entries"] == 1


def test_a_masked_token_does_not_make_a_replay_differ(project):
    secret = "ghp_" + "a1B2" * 9
    project.play(TELL, f'post(channel="#incidents", text="Use {secret}")')
    assert secret not in trial_file(project).read_text()
    assert replays(project)


@pytest.fixture(scope="module")
def told(shared_project):
    assert shared_project.play(TELL, POST + '; post(channel="#general", text="Second")').code == 0
    return shared_project


def spoilt(told, change):
    path = told.folder / "spoilt.json"
    shutil.copy(trial_file(told), path)
    edit(path, change)
    return told.sandlot("replay", "spoilt.json")


def entry(recording, seq):
    return recording["world"]["journal"][seq - 1]


@pytest.mark.parametrize(
    ("change", "seq", "said"),
    [
        (lambda r: entry(r, 1).update(reply_hash=7), 1, "differs in the reply"),
        (lambda r: entry(r, 2)["args"].update(text="Other"), 2, 'now: "Other"'),
        (lambda r: entry(r, 2)["args"].update(channel="#nowhere"), 2, 'now: "channel_not_found"'),
        (lambda r: entry(r, 3)["changes"].pop(), 3, "the next record to change"),
        (lambda r: entry(r, 3).update(op="slack.chat.gone"), 3, "does not happen any more"),
    ],
)
def test_a_replay_stops_at_the_first_difference(told, change, seq, said):
    done = spoilt(told, change)
    assert done.code == 1 and f"  call {seq}: " in done.out and said in done.out, done.out
    assert told.sandlot("replay", "spoilt.json", "--until", str(seq - 1)).code == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: r.update(version=2), "unsupported version 2"),
        (lambda r: r.pop("format"), "is not a recording"),
        (lambda r: r.pop("world"), '"world"'),
        (lambda r: r["world"]["journal"].pop(0), "entry 1: its `seq`"),
        (lambda r: entry(r, 2)["changes"][0].update(collection="slack.gone"), "no collection slack.gone"),
        (lambda r: entry(r, 2)["changes"][0].update(collection="sandlot.timers", after={}), "cannot be made"),
        (lambda r: r["world"]["records"].pop("slack.users"), "first records"),
        (lambda r: r["services"]["services"].update(fax={}), "fax"),
        (lambda r: r.update(agent_started_after=99), "agent_started_after"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name_and_cause(told, change, cause):
    done = spoilt(told, change)
    assert done.code == 2 and "spoilt.json" in done.err and cause in done.err, done.err


@pytest.mark.parametrize(
    "change",
    [
        lambda r: r["world"]["journal"].pop(),
        lambda r: r["world"]["journal"].clear(),
        lambda r: r["trial"].update(answer="Other"),
        lambda r: r.update(agent_started_after=2),
        lambda r: entry(r, 3).update(kind="control"),
        lambda r: entry(r, 1).update(refused="internal_error", reply_hash=7),
        lambda r: r.pop("seal"),
    ],
)
def test_a_change_that_no_replay_would_show_breaks_the_seal(told, change):
    done = spoilt(told, change)
    assert done.code == 2 and "spoilt.json is damaged: it was changed" in done.err, done.out


def test_until_does_not_excuse_a_recording_whose_end_was_cut_off(told):
    spoilt(told, lambda r: r["world"]["journal"].pop())
    last = json.loads((told.folder / "spoilt.json").read_text())["world"]["journal"][-1]["seq"]
    done = told.sandlot("replay", "spoilt.json", "--until", str(last))
    assert done.code == 2 and "it was changed" in done.err, done.out


def test_a_changed_recording_is_not_graded_or_sealed_anew(told):
    assert spoilt(told, lambda r: None).code == 0, "another layout is no change"
    assert spoilt(told, lambda r: entry(r, 2)["args"].update(text="Other")).code == 1
    for words in (["replay", "--regrade"], ["replay", "--save", "new.json"], ["audit", "scenario.yaml", "--from"]):
        done = told.sandlot(*words, "spoilt.json")
        assert done.code == 2 and "it was changed" in done.err, words


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "world": {"jour'])
def test_what_is_no_json_object_is_refused(project, text):
    project.write("cut.json", text)
    for words in (["replay", "cut.json"], ["diff", "cut.json", "cut.json"]):
        done = project.sandlot(*words)
        assert done.code == 2 and "cut.json is damaged" in done.err


def test_nothing_to_replay_is_no_pass(project):
    (project.folder / "empty").mkdir()
    assert [project.sandlot("replay", *words).code for words in ([], ["empty"], ["missing.json"])] == [2, 2, 2]


def test_serves_the_world_as_it_was_at_a_call(told):
    words = ["replay", "1", "--until", "2", "--serve", "--port", "0", "--json"]
    with told.start(*words, stdout=subprocess.PIPE) as process:
        try:
            env = json.loads(process.stdout.readline())["world"]["env"]
            code = """
            ids = [each["id"] for each in slack.conversations_list()["channels"] if each["is_member"]]
            print([m["text"] for each in ids for m in slack.conversations_history(channel=each)["messages"]])
            post(channel="#general", text="And on")
            """
            told.agent(code)
            seen = subprocess.check_output([sys.executable, "agent.py"], cwd=told.folder, env=env, text=True)
        finally:
            process.terminate()
    assert "'Checkout is down'" in seen and "'Second'" not in seen


def test_regrade_applies_todays_checks_and_runs_no_agent(project):
    project.play(TELL, POST)
    (project.folder / "agent.py").unlink()
    assert project.sandlot("replay", "--regrade").code == 0
    project.scenario(TELL + "  - {name: never of checkout, never: 'written.slack.messages.size() > 0'}")
    done = project.sandlot("replay", "--regrade")
    assert done.code == 1 and "tell #1 was pass, and is now fail" in done.out and "Checkout is down" in done.out
    project.scenario(TELL.replace("tell", "other"), "other.yaml")
    assert project.sandlot("replay", "--regrade", "--checks", "other.yaml").code == 2


def test_regrade_keeps_a_crash_a_failure(project):
    assert project.play(TELL, POST + "; sys.exit(3)").code == 1
    done = project.sandlot("replay", "--regrade", "--json")
    assert done.code == 1 and "exited with status 3" in done.out


THREAD = """
import uuid
reads = [slack.users_list, slack.conversations_list]
for read in {reads}: read()
opened = slack.conversations_create(name="war-room")["channel"]["id"]
first = post(channel=opened, text="Down", metadata={{"event_type": "x", "event_payload": {{"id": str(uuid.uuid4())}}}})
post(channel={channel}, text="Up", thread_ts={thread})
post(channel="#incidents", text="Done")
"""


def test_diff_ignores_ids_and_the_order_of_reads(project):
    same = {"channel": "opened", "thread": "first['ts']"}
    project.play(TELL, THREAD.format(reads="reads", **same))
    project.play(TELL, THREAD.format(reads="reads[::-1] * 2", **same), "--seed", "7")
    done = project.sandlot("diff", "1", "2")
    assert done.code == 0 and "The final state is the same" in done.out, done.out

    project.play(TELL, THREAD.format(reads="reads[::-1]", channel="'#general'", thread=None), "--seed", "9")
    done = project.sandlot("diff", "1", "3:1")
    assert done.code == 1 and "first differed at the agent's call number 5" in done.out
    found = json.loads(project.sandlot("diff", "1", "last", "--json").out)
    assert found["divergence"]["b"]["args"] == {"channel": "#general", "text": "Up"}
    assert "general" in [each["content"].get("channel_name") for each in found["only_b"]]
    assert "Done" not in json.dumps(found["only_a"] + found["only_b"])


LINK = """
first = post(channel="#incidents", text="Down")
reply = post(channel="#incidents", text="Still down", thread_ts=first["ts"])
link = slack.chat_getPermalink(channel=first["channel"], message_ts={}["ts"])["permalink"]
post(channel="#general", text=f"See {{link}}.")
"""


def test_diff_tells_a_link_by_its_record(project):
    project.play(TELL, LINK.format("reply"))
    project.play(TELL, LINK.format("reply"), "--seed", "7")
    project.play(TELL, LINK.format("first"))
    assert project.sandlot("diff", "1", "2").code == 0
    found = json.loads(project.sandlot("diff", "1", "3", "--json").out)
    assert [each["content"]["text"] for each in found["only_a"] + found["only_b"]] == [
        "See <link to new messages agent incidents Still down>.",
        "See <link to new messages agent incidents Down>.",
    ]


MAIL = """
import base64, email.message, email.utils, requests
mail = email.message.EmailMessage()
mail["To"], mail["Message-ID"] = "dana@acme.test", email.utils.make_msgid(domain="acme.test")
mail.set_content("{}")
mail.add_alternative("<p>Hello</p>", subtype="html")
url = os.environ["GOOGLE_URL"].rstrip("/") + "/gmail/v1/users/me/messages/send"
raw = base64.urlsafe_b64encode(mail.as_bytes()).decode()
requests.post(url, json=dict(raw=raw), headers=dict(Authorization="Bearer " + os.environ["GOOGLE_TOKEN"]))
"""


def test_diff_ignores_the_id_and_boundaries_of_a_mail(project):
    for text in ("Hello", "Hello", "Goodbye"):
        assert project.play("checks: [{expect: created.google.messages.size() == 1}]", MAIL.format(text)).code == 0
    same, other = (project.sandlot("diff", "1", run) for run in "23")
    assert same.code == 0 and "Behaviour first differed" in other.out, same.out


def test_diff_knows_an_id_that_has_no_digit(project):
    project.write("shop.json", json.dumps(SHOP))
    scenario = """
    world: {services: {slack: {}, shop: {openapi: shop.json}}}
    checks: [{expect: created.shop.orders.size() == 60}]
    """
    agent = """
    import requests
    for at in range(60):
        print(requests.post(os.environ["SHOP_URL"] + "/orders", json={"item": str(at)}).json()["id"])
    """
    assert project.play(scenario, agent, "--trials", "2").code == 0
    assert any(
        each.replace("_", "").isalpha()
        for each in json.loads(trial_file(project).read_text())["trial"]["answer"].split()
    )
    done = project.sandlot("diff", "1:1", "1:2")
    assert done.code == 0, done.out


def test_diff_sees_a_read_that_passed_a_write_and_learnt_something_else(project):
    read = 'slack.conversations_history(channel=slack.conversations_list()["channels"][0]["id"])'
    write = 'post(channel=slack.conversations_list()["channels"][0]["id"], text="Hi")'
    project.play(TELL, f"{read}; slack.users_list(); {write}")
    project.play(TELL, f"{read}; {write}; slack.users_list()")
    project.play(TELL, f"slack.users_list(); {write}; {read}")
    assert [project.sandlot("diff", "1", other).code for other in "23"] == [0, 1]


def test_every_report_of_a_regression_shows_the_difference(project):
    project.play(TELL, POST)
    shutil.copy(project.folder / ".sandlot/runs/1/run.json", project.folder / "base.json")
    reports = ["--baseline", "base.json", "--junit", "j.xml", "--markdown", "m.md", "--evidence", "e.md"]
    done = project.play(TELL, POST.replace("#incidents", "#general"), *reports)
    assert done.scenario["baseline"] == "regressed"
    files = [(project.folder / name).read_text() for name in ("j.xml", "m.md", "e.md")]
    for text in (done.out, done.scenario["divergence"], *files):
        assert "call number 2" in text and "only baseline: created slack" in text.replace("\\", "")


def test_a_trial_with_a_workspace_replays_and_its_run_check_is_not_taken_for_a_pass(project):
    scenario = """
    world: {extends: acme, services: {files: {contents: {a.txt: one}}}}
    checks: [{name: wrote, expect: updated.files.entries.size() == 1}, {name: ran, run: grep two a.txt}]
    """
    assert project.play(scenario, 'open(os.environ["SANDLOT_WORKSPACE"] + "/a.txt", "w").write("two")').code == 0
    assert replays(project)
    assert project.sandlot("replay", "--regrade").code == 3
    (audited,) = json.loads(project.sandlot("audit", "scenario.yaml", "--json").out)["scenarios"]
    assert (audited["checks_never_failed"], audited["checks_left_out"]) == ([], ["ran"])


def test_a_long_journal_differs_first_where_it_first_differs(project, make_world):
    """It is replayed in stretches, side by side."""
    world = make_world({"services": {"slack": {}}})
    for _ in range(2100):
        world.request("auth.test")
    saved = project.folder / "long.json"
    saved.write_bytes(world.control("GET", "/recording").body)
    assert replays(project, "long.json")[0]["entries"] == 2100
    for seq in (2100, 2001, 2000, 1002, 1001, 1000, 3):
        edit(saved, lambda recording, seq=seq: entry(recording, seq).update(reply_hash=7))
        (found,) = json.loads(project.sandlot("replay", "long.json", "--json").out)["recordings"]
        assert found["difference"]["seq"] == seq
