"""The routes with which the dashboard follows a world."""

import json

import pytest


def say(world, text, channel="#incidents", person="priya", **more):
    return world.inject(person, "slack.chat.postMessage", channel=channel, text=text, **more)


def records(world, **query):
    return world.post("/records/search", {"collection": "slack.messages"} | query)


def test_a_reply_is_the_one_that_was_sent_and_asking_changes_nothing(world):
    assert "no call" in world.get("/reply")["missing"]
    history = [world.slack("conversations.history", channel=say(world, text)["channel"]) for text in ("One", "Two")]
    refused = world.slack("chat.postMessage", channel="nowhere", text="Three")
    digest = world.digest()
    replies = [json.loads(world.get(f"/reply{query}")["text"]) for query in ("?call=2", "?call=4", "")]
    assert replies == [*history, refused]
    assert world.digest() == digest
    assert "no call 6" in world.get("/reply?call=6")["missing"]
    assert world.control("GET", "/reply?call=first").status == 422


def test_an_outline_names_only_what_has_changed(world):
    first = world.get("/outline")
    state = world.state()
    assert not first["continues"]
    assert {each["name"]: each["count"] for each in first["collections"]} == {
        f"{service}.{name}": len(held) for service in state for name, held in state[service].items()
    }
    assert "slack.chat.postMessage" in first["operations"]
    assert "priya@acme.test" in [person["email"] for person in first["people"]]

    still = world.get(f"/outline?since={first['mark']}")
    assert (still["continues"], still["collections"], still["mark"]) == (True, [], first["mark"])

    world.fault(op="slack.auth.*", fail="server_error", times=1)
    world.slack("auth.test")
    say(world, "Down")
    later = world.get(f"/outline?since={first['mark']}")
    assert later["continues"]
    assert [(each["name"], each["count"]) for each in later["collections"]] == [
        ("slack.messages", len(state["slack"]["messages"]) + 1)
    ]
    assert later["faults"] == [{"op": "slack.auth.*", "fail": "server_error", "selected": 1, "fired": 1}]


def test_a_reset_is_noticed_even_if_the_journal_has_grown_back_to_the_same_last_entry(world):
    say(world, "One")
    world.slack("auth.test")
    before = world.get("/outline")
    world.post("/reset")
    assert not world.get(f"/outline?since={before['mark']}")["continues"]
    say(world, "Another")
    world.slack("auth.test")
    after = world.get(f"/outline?since={before['mark']}")
    assert (after["calls"], after["continues"]) == (before["calls"], False)


@pytest.mark.parametrize("mark", ["", "-", "x", "0-0", "-1-0", "99999999999999999999-1"])
def test_a_mark_that_names_nothing_starts_afresh(world, mark):
    assert not world.get(f"/outline?since={mark}")["continues"]


def test_pages_of_records_are_the_state_from_its_end(world):
    say(world, "Newest")
    expected = world.state()["slack"]["messages"][::-1]
    pages = [records(world, skip=skip, limit=7) for skip in range(0, len(expected) + 7, 7)]
    assert [record for page in pages for record in page["records"]] == expected
    assert {page["total"] for page in pages} == {len(expected)}


def test_records_are_found_by_fields_and_words(world):
    head = say(world, "Checkout ZEBRA is down")["ts"]
    say(world, "zebra crossing", thread_ts=head)
    say(world, "A zebra for you", channel="dana")

    def found(**query):
        return [record["text"] for record in records(world, **query)["records"]]

    assert found(text="zebra") == ["A zebra for you", "zebra crossing", "Checkout ZEBRA is down"]
    assert found(text=" DOWN  zebra") == ["Checkout ZEBRA is down"]
    assert found(text="zebra", where=[{"channel_name": ["incidents"], "parent_user_id": [None]}]) == [
        "Checkout ZEBRA is down"
    ]
    assert found(text="zebra", where=[{"is_dm": [True], "recipients": ["dana@acme.test"]}, {"ts": [head]}]) == [
        "A zebra for you",
        "Checkout ZEBRA is down",
    ]
    assert found(where=[{"ts": []}]) == []
    assert records(world, fields=["author", "subtype"], limit=1)["records"] == [{"author": "priya"}]


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"collection": "slack.mesages"}, "slack.messages"),
        ({"collection": "slack.workspace"}, "unknown collection"),
        ({"where": [{"chanel": ["x"]}]}, 'did you mean "channel"'),
        ({"where": [{"channel": "x"}]}, "takes a list"),
        ({"fields": ["txet"]}, 'did you mean "text"'),
        ({"limit": 10_001}, "body.limit"),
        ({"skip": -1}, "body.skip"),
    ],
)
def test_a_faulty_search_is_refused(world, query, named):
    reply = world.control("POST", "/records/search", {"collection": "slack.messages"} | query)
    assert reply.status == 422
    assert named in " ".join(str(part) for part in reply.json.values())


def test_calls_are_listed_in_brief(world):
    say(world, "x" * 3000)
    world.slack("chat.postMessage", channel="nowhere", text="Lost")
    world.slack("auth.test")

    def found(**query):
        page = world.post("/calls/search", query)
        return [call["seq"] for call in page["calls"]], page["more"]

    assert found() == ([3, 2, 1], False)
    assert found(limit=2) == ([3, 2], True)
    assert found(before=3, limit=2) == ([2, 1], False)
    assert found(by_agent=True, ok=True) == ([3], False)
    assert found(text="channel_not_found lost") == ([2], False)
    (step,) = world.post("/calls/search", {"by_agent": False})["calls"]
    assert (len(step["args"]["text"]), step["changes"]) == (120, 1)


def test_a_check_is_tried_with_its_reasons_and_the_place_of_each_problem(world):
    def tried(source):
        return world.post("/check", {"expr": source})

    false = tried("created.slack.messages.size() == 1")
    assert (false["value"], false["problems"]) == (False, [])
    assert "is 0" in false["because"][0]

    (error,) = tried('"é" != "" &&\n  "é" in state.slack.mesages')["problems"]
    assert (error["severity"], error["hint"]) == ("error", 'did you mean "messages"?')
    assert error["source_line"][error["column"] - 1 :][: error["width"]] == "mesages"

    doubtful = tried('state.slack.messages.exists(m, m.channel_name == "incidnets")')
    assert (doubtful["value"], doubtful["problems"][0]["severity"]) == (False, "warning")
    assert "zero" in tried("1 / calls.size()")["problems"][0]["detail"]

    long = tried("[" + "1," * 150 + "]")
    assert (len(long["value"]), long["size"]) == (100, 150)


def test_a_world_is_made_from_yaml_text(server):
    made = server.ok("POST", "/worlds", {"yaml": "services:\n  slack: {}\n"})
    assert list(made["services"]) == ["slack"]
    server.ok("DELETE", f"/worlds/{made['id']}")

    misspelt = server.control("POST", "/worlds", {"yaml": "services:\n  slack:\n    chanels: {}\n"})
    assert (misspelt.status, misspelt.json["place"]) == (422, "body.yaml:3:5")
    assert server.control("POST", "/worlds", {"yaml": "{}", "world": "acme"}).status == 422
    assert server.control("POST", "/worlds", {"yaml": "extends: ./world.yaml"}).status == 422
