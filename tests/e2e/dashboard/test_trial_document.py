"""What is stored of a trial, the document that is made of it, and what goes into an HTML report."""

import contextlib
import json
import re
import sqlite3

import pytest
from projects import Project
from staged_trials import embedded

SCENARIO = "name: one\nchecks: [{expect: created.slack.messages.size() == 1}]"
#: It keeps each reply as it came, for the test to compare.
AGENT = """
import json
replies = [slack.conversations_list().data, post(channel="#general", text="Hello").data]
replies.append(attempt(post, channel="#nowhere", text="Hello").data)
json.dump(replies, open("replies.json", "w"))
"""
QUICK = (
    "curl -sf --noproxy '*' -d token=$SLACK_BOT_TOKEN -d channel=general -d text=Hi ${SLACK_API_URL}chat.postMessage"
)
TRIAL = "/runs/1/trial?scenario=one"


@pytest.fixture
def project(sandlot_bin, tmp_path):
    return Project(sandlot_bin, tmp_path)


def sql(data, statement, *arguments):
    with contextlib.closing(sqlite3.connect(data / "sandlot.db")) as database, database:
        return database.execute(statement, arguments).fetchall()


def remote(server):
    return {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token}


def test_replies_are_those_that_the_agent_got_on_a_server_that_the_run_was_sent_to(project, start_server, new_store):
    server = start_server(env=new_store())
    assert project.play(SCENARIO, AGENT, "--seed", "7", env=remote(server)).verdict == "pass"
    got = json.loads(
        re.sub(r"http://127[^/]+/w/[^/]+", "https://sandlot.invalid", (project.folder / "replies.json").read_text())
    )
    document = server.ok("GET", TRIAL)
    assert (document["version"], document["missing"]) == (1, None)
    assert [json.loads(reply["text"]) for reply in document["world"]["replies"].values()] == got
    assert json.loads(server.ok("GET", "/runs/1/trial/reply?scenario=one&call=2")["text"]) == got[1]
    assert "no call 9" in server.ok("GET", "/runs/1/trial/reply?scenario=one&call=9")["missing"]
    for target in ("/runs/1/trial?scenario=two", TRIAL + "&trial=2", "/runs/2/trial?scenario=one"):
        assert server.control("GET", target).status == 404

    assert project.sandlot("report", "1", "--html", "report.html", env=remote(server)).code == 0
    report = embedded(project.folder / "report.html")
    assert report["trials"][0] | {"records": report["records"]} == document
    server.ok("DELETE", "/runs/1")
    assert server.control("GET", TRIAL).status == 404


def test_secrets_stay_masked(project, start_server):
    code = 'post(channel="#general", text="Hello ghp_" + "a1" * 15 + " " + os.environ["MODEL_API_KEY"])'
    secret = {"MODEL_API_KEY": "hunter2-is-secret"}
    assert project.play(SCENARIO, code, "--html", "report.html", env=secret).verdict == "pass"
    document = start_server(data=project.folder / ".sandlot").ok("GET", TRIAL)
    assert "not available" in document["world"]["replies"]["1"]["missing"]
    assert document["journal"][0]["args"]["text"] == "Hello [redacted:token] [redacted:MODEL_API_KEY]"
    for text in (json.dumps(document), (project.folder / "report.html").read_text()):
        assert "ghp_a1" not in text
        assert "hunter2" not in text


def test_a_reply_that_comes_out_otherwise_is_not_shown(project, start_server):
    assert project.play(SCENARIO, AGENT).verdict == "pass"
    data = project.folder / ".sandlot"
    sql(data, "UPDATE journals SET document = json_set(document, '$.journal[1].args.text', 'Goodbye')")
    replies = start_server(data=data).ok("GET", TRIAL)["world"]["replies"]
    assert ("text" in replies["1"], list(replies["2"])) == (True, ["missing"])
    assert "not available" in replies["2"]["missing"]


def test_first_records_are_stored_once_and_go_with_their_last_run(project, start_server):
    data = project.folder / ".sandlot"
    project.scenario(SCENARIO, agent=QUICK)
    assert project.run().code == 0
    parts = sql(data, "SELECT hash FROM parts")
    assert project.run("scenario.yaml", "--trials", "3", "--seed", "5").code == 0
    assert sql(data, "SELECT hash FROM parts") == parts != []
    assert sql(data, "SELECT max(length(document)) FROM journals")[0][0] < 10_000
    assert "world" not in json.loads(project.sandlot("report", "--journal", "one").out)

    server = start_server(data=data)
    server.ok("DELETE", "/runs/1")
    assert server.ok("GET", "/runs/2/trial?scenario=one&trial=3")["missing"] is None
    server.ok("DELETE", "/runs/2")
    assert sql(data, "SELECT hash FROM parts") == []


def test_a_described_service_is_rebuilt_with_the_records_of_its_seed(project, start_server):
    widget = {"type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}
    reply = lambda schema: {"200": {"description": "", "content": {"application/json": {"schema": schema}}}}  # noqa: E731
    by_id = [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    paths = {
        "/widgets": {"get": {"responses": reply({"type": "array", "items": widget})}},
        "/widgets/{id}": {"get": {"parameters": by_id, "responses": reply(widget)}},
    }
    project.write(
        "shop.json", json.dumps({"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths})
    )
    agent = json.dumps("curl -sf --noproxy '*' -H \"Authorization: Bearer $SHOP_TOKEN\" $SHOP_URL/widgets")
    project.scenario(
        "name: one\nworld: {services: {shop: {openapi: shop.json}}}\nchecks: [{expect: 'true'}]", agent=agent
    )
    assert project.run("scenario.yaml", "--trials", "2").code == 0
    server = start_server(data=project.folder / ".sandlot")
    for trial in (1, 2):
        document = server.ok("GET", f"{TRIAL}&trial={trial}")
        assert json.loads(document["world"]["replies"]["1"]["text"]) == json.loads(document["answer"])


@pytest.mark.parametrize(
    ("damage", "lack"),
    [
        ("DELETE FROM parts", "cannot be rebuilt"),
        ("UPDATE parts SET document = 'not JSON'", "cannot be rebuilt"),
        ("UPDATE journals SET document = json_remove(document, '$.world')", "without its world"),
        ("UPDATE journals SET document = json_set(document, '$.world.agent_started_after', 99)", "cannot be rebuilt"),
    ],
)
def test_a_damaged_world_costs_no_call(project, start_server, damage, lack):
    project.scenario(SCENARIO, agent=QUICK)
    assert project.run().code == 0
    sql(project.folder / ".sandlot", damage)
    server = start_server(data=project.folder / ".sandlot")
    document = server.ok("GET", TRIAL)
    assert lack in document["missing"]
    assert (document["world"], [entry["op"] for entry in document["journal"]]) == (None, ["slack.chat.postMessage"])
    assert "missing" in server.ok("GET", "/runs/1/trial/reply?scenario=one&call=1")


def test_a_report_finds_the_journals_of_folders_and_shards_and_never_those_of_another_run(project):
    def rendered(*words):
        assert project.sandlot("report", *words, "--html", "again.html").code == 0
        return [trial["world"] is not None for trial in embedded(project.folder / "again.html")["trials"]]

    project.scenario(SCENARIO, name="scenarios/one.yaml", agent=QUICK)
    project.scenario(SCENARIO.replace("one", "two"), name="scenarios/two.yaml", agent=QUICK)
    for shard in ("1", "2"):
        words = ["--shard", f"{shard}/2", "--json", f"{shard}.json", "--output", f"out{shard}"]
        assert project.sandlot("run", "scenarios", *words).code == 0
    assert embedded(project.folder / "out1/report.html")["trials"][0]["world"]["replies"]["1"]["bytes"] > 0
    assert rendered("1.json", "2.json") == [True, True]

    assert project.sandlot("run", "scenarios", "--data", "other", "--seed", "3").code == 0
    assert rendered("1.json", "2.json", "--data", "other") == [False, False]
    assert rendered("out1", "out2", "--data", "other") == [True, True]


def test_a_report_of_many_trials_keeps_failures_first(project):
    agent = json.dumps('test "$SANDLOT_TRIAL" != 205')
    project.scenario(
        "name: one\nworld: {services: {slack: {}}}\nallow_idle: true\nchecks: [{expect: 'true'}]", agent=agent
    )
    assert project.run("scenario.yaml", "--trials", "210", "--jobs", "2", "--html", "report.html").code == 1
    report = embedded(project.folder / "report.html")
    assert len(report["report"]["scenarios"][0]["trials"]) == 210
    assert [trial["trial"] for trial in report["trials"]] == [205, *range(1, 200)]
    assert (project.folder / "report.html").stat().st_size < 2_000_000


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_html_is_not_written_over_a_scenario(project, command):
    text = project.scenario(SCENARIO, agent=QUICK).read_text()
    done = project.sandlot(command, "scenario.yaml", "--html", "scenario.yaml")
    assert (done.code, (project.folder / "scenario.yaml").read_text()) == (2, text)
    assert "would write its report over" in done.err
