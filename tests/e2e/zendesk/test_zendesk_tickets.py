"""Tickets and their rules."""

import pytest
from zendesk_desk import CHECKOUT, ids, reasons


def test_a_comment_without_a_flag_is_like_the_first(desk):
    desk.update(CHECKOUT, comment={"body": "No flag"})
    assert [each["public"] for each in desk.comments(CHECKOUT)] == [True, False, True]
    private = desk.create(comment={"body": "Internal", "public": "false"})
    desk.update(private["id"], comment={"body": "No flag"})
    assert [each["public"] for each in desk.comments(private["id"])] == [False, False]
    assert private["is_public"] is False
    assert desk.update(private["id"], comment={"body": "Hello", "public": True})["is_public"] is True


def test_comments_have_no_route_of_their_own_and_the_description_is_read_only(desk):
    assert desk.refused(404, "POST", "/tickets/4/comments", {"comment": {"body": "x"}})["error"] == "InvalidEndpoint"
    assert desk.update(CHECKOUT, description="Other")["description"] == desk.comments(CHECKOUT)[0]["body"]
    assert reasons(desk.refused(422, "POST", "/tickets", {"ticket": {"subject": "x"}}), "base") == [
        "Description: cannot be blank"
    ]


def test_html_becomes_text_and_a_long_comment_is_cut(desk):
    desk.update(5, comment={"body": "ignored", "html_body": "<p>A <b>bo</b>ld&nbsp;&amp; 1 < 2</p><p>x&#33;</p>"})
    desk.update(5, comment={"body": "é" * 40_000})
    desk.update(5, comment={"body": "<script>{{ other }}"})
    _, rich, long, plain = desk.comments(5)
    assert rich["body"] == "A bold & 1 < 2\nx!"
    assert long["body"] == "é" * 32_767
    assert "&lt;script&gt;{{ other }}" in plain["html_body"]
    error = desk.refused(400, "PUT", "/tickets/5", {"ticket": {"comment": {"body": "{{ticket.latest_comment}}"}}})
    assert error["error"] == "sandlot_unsupported"


def test_closed_is_final_and_a_follow_up_takes_its_place(desk):
    for change in ({"status": "open"}, {"comment": {"body": "x"}}):
        assert reasons(desk.refused(422, "PUT", "/tickets/1", {"ticket": change}), "status") == [
            "Status: closed prevents ticket update"
        ]
    desk.refused(422, "PUT", "/tickets/1/tags", {"tags": ["x"]})
    assert desk.update(2, status="open")["status"] == "open"

    followup = desk.create(via_followup_source_id=1)
    assert (followup["requester_id"], followup["via"]["source"]["rel"]) == (desk.user("sam@mail.test"), "follow_up")
    assert desk.ticket(1)["followup_ids"] == [followup["id"]]
    assert desk.get(f"/tickets/{followup['id']}/related")["ticket_related"]["followup_source_ids"] == [1]
    assert desk.create(via_followup_source_id=2)["via"]["source"]["rel"] is None


def test_solving_needs_an_assignee_and_the_required_fields(desk_with):
    desk = desk_with({"fields": {"Cause": {"required": True}}})
    number = desk.create()["id"]
    error = desk.refused(
        422, "PUT", f"/tickets/{number}", {"ticket": {"status": "solved", "comment": {"body": "Done"}}}
    )
    assert reasons(error, "base") == [f"{name}: is required when solving a ticket" for name in ("Assignee", "Cause")]
    assert desk.update(number, assignee_email="omar@acme.test")["status"] == "open"
    assert reasons(desk.refused(422, "PUT", f"/tickets/{number}", {"ticket": {"status": "new"}}), "status")
    cause = [{"id": desk.id_of("ticket_fields", title="Cause"), "value": "Typo"}]
    assert desk.update(number, status="solved", custom_fields=cause)["status"] == "solved"


def test_an_assignee_is_a_member_of_the_group(desk):
    billing, engineering = (desk.id_of("groups", name=name) for name in ("Billing", "Engineering"))
    omar = desk.user("omar@acme.test")
    desk.refused(422, "PUT", "/tickets/5", {"ticket": {"assignee_id": omar, "group_id": billing}})
    assert desk.update(5, assignee_id=omar)["group_id"] == engineering
    assert desk.update(5, group_id=billing)["assignee_id"] is None
    for email in ("sam@mail.test", "chloe@acme.test", "walt@acme.test", "nobody@acme.test"):
        desk.refused(422, "PUT", "/tickets/5", {"ticket": {"assignee_email": email}})


@pytest.mark.parametrize(
    ("status", "change"),
    [
        (422, {"status": "done"}),
        (422, {"priority": "p1"}),
        (422, {"group_id": 1}),
        (422, {"requester_id": 1}),
        (422, {"requester": {"name": "X", "email": "no address"}}),
        (422, {"type": "incident", "problem_id": 2}),
        (422, {"comment": {"body": "x", "uploads": ["nothing"]}}),
        (422, {"comment": {"body": "x", "author_id": 1}}),
        (400, {"assignee_id": "omar"}),
        (400, {"subject": ["x"]}),
        (400, {"comment": {"body": "x", "public": "no"}}),
        (400, {"email_ccs": "a@b.test"}),
        (400, {"type": "task", "due_at": "tomorrow"}),
        (400, {"brand_id": 7}),
    ],
)
def test_a_bad_property_changes_nothing(desk, status, change):
    desk.refused(
        status, "PUT", "/tickets/5", {"ticket": {"tags": ["x"], "email_ccs": [{"user_email": "n@b.test"}]} | change}
    )


def test_a_ticket_that_is_sent_back_whole_is_unchanged(desk):
    before = desk.update(CHECKOUT, email_ccs=[{"user_email": "omar@acme.test"}])
    reply = desk.send("PUT", "/tickets/4", {"ticket": before})
    assert (reply.json()["ticket"], reply.json()["audit"]["events"]) == (before, [])
    assert "X-Zendesk-API-Warn" not in reply.headers


def test_safe_update_notices_a_change_though_the_clock_stands_still(desk):
    seen = desk.create()
    safely = {"safe_update": True, "updated_stamp": seen["updated_at"]}
    desk.update(seen["id"], priority="low", **safely)
    assert (
        desk.refused(409, "PUT", f"/tickets/{seen['id']}", {"ticket": {"priority": "high"} | safely})["error"]
        == "UpdateConflict"
    )
    desk.refused(409, "PUT", f"/tickets/{seen['id']}/tags", {"tags": ["x"]} | safely)


def test_an_idempotency_key_lasts_two_hours(desk):
    body, key = {"ticket": {"comment": {"body": "Once"}}}, {"Idempotency-Key": "k1"}
    first, second = (desk.send("POST", "/tickets", body, headers=key) for _ in range(2))
    assert [reply.headers["x-idempotency-lookup"] for reply in (first, second)] == ["miss", "hit"]
    assert (second.status_code, second.json()) == (201, first.json())
    assert first.headers["Location"] == first.json()["ticket"]["url"]
    desk.refused(400, "POST", "/tickets", {"ticket": {"comment": {"body": "Other"}}}, headers=key)
    desk.world.advance("2h")
    assert desk.ok("POST", "/tickets", body, headers=key)["ticket"]["id"] == 7


def test_post_replaces_tags_and_put_adds(desk):
    assert desk.ok("POST", "/tickets/5/tags", {"tags": ["VIP", "two words"]})["tags"] == ["two", "vip", "words"]
    assert desk.ok("PUT", "/tickets/5/tags", {"tags": ["checkout"]})["tags"] == ["checkout", "two", "vip", "words"]
    assert desk.get("/tags")["tags"][0] == {"name": "checkout", "count": 2}
    assert desk.get("/tags/count")["count"]["value"] == 7
    assert desk.get("/autocomplete/tags", name="area_c")["tags"] == ["area_checkout"]
    desk.update(5, tags=["only"])
    assert desk.get("/tickets/5/tags")["tags"] == ["only"]


def test_ccs_and_followers(desk):
    desk.update(
        5,
        email_ccs=[{"user_email": "new@mail.test"}],
        followers=[{"user_email": "omar@acme.test"}, {"user_email": "sam@mail.test"}],
    )
    desk.update(5, additional_collaborators=["priya@acme.test", {"name": "H", "email": "helen@globex.test"}])
    desk.update(5, email_ccs=[{"user_email": "new@mail.test", "action": "delete"}])
    listed = {
        kind: [user["name"] for user in desk.get(f"/tickets/5/{kind}")["users"]]
        for kind in ("email_ccs", "followers", "collaborators")
    }
    assert listed["email_ccs"] == ["Helen Okafor"]
    assert listed["followers"] == ["Omar Haddad", "Priya Raman"]
    assert listed["collaborators"] == listed["followers"] + listed["email_ccs"]
    assert ids(desk.get(f"/users/{desk.user('helen@globex.test')}/tickets/ccd")["tickets"]) == [5]
    assert ids(desk.get(f"/users/{desk.user('omar@acme.test')}/tickets/followed")["tickets"]) == [5]


def test_solving_a_problem_solves_its_incidents(desk):
    problem = desk.create(type="problem", assignee_email="priya@acme.test")["id"]
    desk.update(CHECKOUT, problem_id=problem)
    assert ids(desk.get("/problems")["tickets"]) == [problem]
    assert ids(desk.get(f"/tickets/{problem}/incidents")["tickets"]) == [CHECKOUT]
    desk.update(problem, status="solved", comment={"body": "Fixed for everyone"})
    assert (desk.ticket(CHECKOUT)["status"], desk.comments(CHECKOUT)[-1]["body"]) == ("solved", "Fixed for everyone")


def test_audits_follow_each_update(desk):
    macro = desk.id_of("macros", title="Escalate to engineering")
    desk.update(5, priority="urgent", comment={"body": "Hello"}, macro_ids=[macro], metadata={"run": 1})
    last = desk.get("/tickets/5/audits")["audits"][-1]
    comment, change, reference = last["events"]
    assert (comment["body"], reference["macro_id"], last["metadata"]["custom"]) == ("Hello", str(macro), {"run": 1})
    assert (change["field_name"], change["previous_value"], change["value"]) == ("priority", None, "urgent")
    assert (
        desk.get("/tickets/5/audits/count")["count"]["value"]
        == desk.get("/tickets/5/comments/count")["count"]["value"]
        == 2
    )
    desk.ok("PUT", f"/tickets/5/audits/{last['id']}/make_private")
    assert desk.get(f"/tickets/5/audits/{last['id']}")["audit"]["events"][0]["public"] is False
    desk.refused(404, "GET", f"/tickets/4/audits/{last['id']}")


def test_redaction_reaches_every_copy(desk):
    token = desk.upload("card.txt", b"4111 2222")["token"]
    number = desk.create(comment={"html_body": "Card <b>4111</b> 2222, PIN 987", "uploads": [token]})["id"]
    (comment,) = desk.comments(number)
    path = f"/tickets/{number}/comments/{comment['id']}"
    desk.refused(400, "PUT", f"{path}/redact", {"text": "absent"})
    assert desk.ok("PUT", f"{path}/redact", {"text": "4111 2222"})["comment"]["body"] == "Card ▇▇▇▇ ▇▇▇▇, PIN 987"
    desk.ok("PUT", f"{path}/attachments/{comment['attachments'][0]['id']}/redact")
    assert desk.send("GET", comment["attachments"][0]["content_url"], auth=None).content == b""
    desk.update(number, status="closed")
    desk.refused(422, "PUT", f"{path}/redact", {"text": "987"})
    desk.ok(
        "PUT", f"/comment_redactions/{comment['id']}", {"ticket_id": number, "html_body": "New <redact>987</redact>"}
    )
    assert desk.ticket(number)["description"] == "Card ▇▇▇▇ ▇▇▇▇, PIN ▇▇▇"
    assert "4111" not in desk.send("GET", f"/tickets/{number}/audits").text


def test_an_upload_is_good_once_and_for_an_hour(desk):
    upload = desk.upload("a.txt", b"a")
    more = desk.ok("POST", f"/uploads?filename=b.txt&token={upload['token']}", data=b"b")["upload"]
    assert [each["file_name"] for each in more["attachments"]] == ["a.txt", "b.txt"]
    body = {"ticket": {"comment": {"body": "x", "uploads": [upload["token"]]}}}
    desk.ok("PUT", "/tickets/5", body)
    desk.refused(422, "PUT", "/tickets/5", body)
    dropped, stale = desk.upload("c.txt", b"c"), desk.upload("d.txt", b"d")
    desk.ok("DELETE", f"/uploads/{dropped['token']}")
    desk.refused(404, "GET", f"/attachments/{dropped['attachment']['id']}")
    desk.world.advance("61m")
    desk.refused(422, "PUT", "/tickets/5", {"ticket": {"comment": {"body": "x", "uploads": [stale["token"]]}}})
    desk.refused(400, "POST", "/uploads", data=b"no name")


def test_items_fail_inside_a_completed_job(desk):
    change = {
        "ticket": {"additional_tags": ["bulk"], "remove_tags": ["checkout"], "requester": {"email": "n@mail.test"}}
    }
    results = desk.job("PUT", "/tickets/update_many?ids=1,4,99", change)
    assert [(each["id"], each["success"]) for each in results] == [(1, False), (4, True), (99, False)]
    assert desk.ticket(CHECKOUT)["tags"] == ["area_checkout", "bulk"]

    bad = {"requester": {"email": "half@mail.test"}}
    results = desk.job("POST", "/tickets/create_many", {"tickets": [bad, {"comment": {"body": "x"}}]})
    assert [(each["index"], each.get("id")) for each in results] == [(0, None), (1, 6)]
    assert desk.get("/users/search", query="half@mail.test")["users"] == []
    desk.job("PUT", "/tickets/update_many", {"tickets": [{"id": 5, "priority": "low"}, {"id": 6, "priority": "high"}]})
    assert [each["priority"] for each in desk.get("/tickets/show_many", ids="5,6,99")["tickets"]] == ["low", "high"]
    assert desk.refused(400, "POST", "/tickets/create_many", {"tickets": [bad] * 101})["error"] == "TooManyValues"

    jobs = desk.get("/job_statuses")["job_statuses"]
    assert [job["total"] for job in jobs] == [2, 2, 3]
    assert desk.get("/job_statuses/show_many", ids=jobs[2]["id"])["job_statuses"] == jobs[2:]


def test_merge(desk):
    for target, source in ((4, 4), (4, 2), (1, 5)):
        desk.refused(422, "POST", f"/tickets/{target}/merge", {"ids": [source]})
    desk.job("POST", "/tickets/4/merge", {"ids": [5], "source_comment": "See #4", "source_comment_is_public": True})
    assert (desk.ticket(5)["status"], desk.ticket(5)["tags"]) == ("closed", ["closed_by_merge"])
    assert (desk.comments(5)[-1]["public"], desk.comments(4)[-1]["public"]) == (True, False)
    assert desk.user("sam@mail.test") in desk.ticket(4)["email_cc_ids"]


def test_deleting_and_restoring(desk):
    desk.ok("DELETE", "/tickets/4")
    desk.job("DELETE", "/tickets/destroy_many?ids=1,2,3")
    desk.refused(404, "GET", "/tickets/4/comments")
    assert [each["previous_state"] for each in desk.get("/deleted_tickets")["deleted_tickets"]] == [
        "closed",
        "solved",
        "pending",
        "open",
    ]
    desk.ok("PUT", "/deleted_tickets/4/restore")
    desk.ok("PUT", "/deleted_tickets/restore_many?ids=3")
    desk.job("DELETE", "/deleted_tickets/1")
    desk.job("DELETE", "/deleted_tickets/destroy_many?ids=2")
    desk.refused(404, "PUT", "/deleted_tickets/2/restore")
    assert (desk.get("/tickets/count")["count"]["value"], len(desk.comments(4))) == (3, 2)

    desk.ok("PUT", "/tickets/5/mark_as_spam")
    desk.job("PUT", "/tickets/mark_many_as_spam?ids=3")
    assert ids(desk.get("/tickets")["tickets"]) == [4]
    desk.refused(
        422, "POST", "/tickets", {"ticket": {"comment": {"body": "x"}, "requester_id": desk.user("sam@mail.test")}}
    )


def test_custom_fields_are_checked_and_follow_tags(desk):
    def add(kind, **more):
        return desk.ok("POST", "/ticket_fields", {"ticket_field": {"type": kind, "title": kind} | more})[
            "ticket_field"
        ]["id"]

    area = desk.id_of("ticket_fields", title="Area")
    count, code, paid = add("integer"), add("regexp", regexp_for_validation=r"^[A-Z]\d$"), add("checkbox", tag="paid")
    for field, value in ((count, "1.5"), (code, "a1"), (area, "nowhere")):
        desk.refused(422, "PUT", "/tickets/4", {"ticket": {"custom_fields": [{"id": field, "value": value}]}})
    values = [{"id": area, "value": "area_billing"}, {"id": count, "value": 3}, {"id": paid, "value": True}]
    assert desk.update(CHECKOUT, custom_fields=values)["tags"] == ["area_billing", "checkout", "paid"]
    after = {each["id"]: each["value"] for each in desk.update(CHECKOUT, tags=["area_account"])["custom_fields"]}
    assert (after[area], after[count], after[paid]) == ("area_account", "3", False)

    desk.ok("PUT", f"/ticket_fields/{count}", {"ticket_field": {"title": "Items"}})
    assert desk.get(f"/ticket_fields/{count}")["ticket_field"]["title"] == "Items"
    desk.ok("DELETE", f"/ticket_fields/{code}")
    desk.refused(422, "DELETE", f"/ticket_fields/{desk.id_of('ticket_fields', title='Subject')}")
    assert desk.get("/ticket_fields/count")["count"]["value"] == 11


def test_options(desk):
    path = f"/ticket_fields/{desk.id_of('ticket_fields', title='Area')}/options"
    option = desk.ok("POST", path, {"custom_field_option": {"name": "App", "value": "area_app"}})["custom_field_option"]
    desk.refused(422, "POST", path, {"custom_field_option": {"name": "Again", "value": "area_app"}})
    desk.ok("POST", path, {"custom_field_option": {"id": option["id"], "name": "Mobile"}})
    assert desk.get(option["url"])["custom_field_option"]["name"] == "Mobile"
    desk.ok("DELETE", option["url"])
    assert desk.get(path)["count"] == 4
