"""Messages, threads, drafts, labels and history."""

import base64
import io

import pytest
from gmail_mailbox import Mailbox, header, letter, raw
from google_workspace import refused
from googleapiclient.http import MediaIoBaseUpload

ME = {"userId": "me"}


@pytest.fixture
def mine(workspace):
    return Mailbox(workspace)


def test_mail_arrives_and_blind_copies_stay_blind(workspace, mine):
    sent = mine.send(
        letter("Plans", "It's <on> & running", to="dana@acme.test", bcc="Omar+x@acme.test, yuki@acme.test")
    )
    assert sent["labelIds"] == ["SENT"]
    assert header(mine.get(sent), "bcc") == "Omar+x@acme.test, yuki@acme.test"
    got = Mailbox(workspace, "dana").only("subject:Plans")
    assert sorted(got["labelIds"]) == ["INBOX", "UNREAD"]
    assert got["snippet"] == "It&#39;s &lt;on&gt; &amp; running"
    assert got["internalDate"] == "1767603600000"
    assert (header(got, "from"), header(got, "bcc")) == ("Agent <agent@acme.test>", None)
    assert header(got, "date") == "Mon, 5 Jan 2026 09:00:00 +0000"
    assert base64.urlsafe_b64decode(got["payload"]["body"]["data"]) == b"It's <on> & running\n"
    assert header(Mailbox(workspace, "omar").only("subject:Plans"), "bcc") == "omar@acme.test"
    assert refused(mine.messages.get(**ME, id=got["id"])).status == 404
    assert refused(mine.messages.list(userId="dana@acme.test")).message == "Delegation denied for agent@acme.test"


def test_a_forged_sender_is_replaced_and_an_unknown_colleague_bounces(mine):
    sent = mine.send(letter(to="nobody@acme.test, agent@acme.test", from_="Dana <dana@acme.test>"))
    assert header(mine.get(sent), "from") == "Dana <agent@acme.test>"
    assert sorted(sent["labelIds"]) == ["INBOX", "SENT", "UNREAD"]
    bounce = mine.only("from:mailer-daemon")
    assert (bounce["threadId"], header(bounce, "x-failed-recipients")) == (sent["threadId"], "nobody@acme.test")


def test_formats_attachments_and_scopes(workspace, mine):
    message = mine.only("filename:csv")
    assert message["payload"]["body"] == {"size": 0}
    part = message["payload"]["parts"][1]
    assert (part["partId"], part["filename"], "data" in part["body"]) == ("1", "invoice-2291.csv", False)
    attachment = mine.messages.attachments().get(**ME, messageId=message["id"], id=part["body"]["attachmentId"])
    assert base64.urlsafe_b64decode(attachment.execute()["data"]) == b"item,amount\nHosting,1840.00\n"
    assert refused(mine.messages.attachments().get(**ME, messageId=message["id"], id="x")).status == 400
    assert not {"payload", "raw"} & set(mine.get(message, format="minimal"))
    assert "payload" not in mine.get(message, format="raw")
    narrow = Mailbox(workspace, scopes=["gmail.metadata"])
    headers = narrow.get(message, format="metadata", metadataHeaders=["subject"])["payload"]["headers"]
    assert headers == [{"name": "Subject", "value": "Your invoice for December"}]
    assert refused(narrow.messages.get(**ME, id=message["id"])).status == 403
    assert refused(narrow.messages.list(**ME, q="invoice")).status == 403
    assert refused(Mailbox(workspace, scopes=["gmail.modify"]).messages.delete(**ME, id=message["id"])).status == 403


@pytest.mark.parametrize("lacking", [None, "threadId", "references", "subject"])
def test_a_reply_joins_a_thread_on_three_conditions(workspace, mine, lacking):
    asked = mine.only("from:mara")
    reference = asked["id"] if lacking == "references" else header(asked, "message-id")
    subject = "Your quote" if lacking == "subject" else "Re: Bulk order for February"
    reply = letter(subject, to="mara@northwind.test", in_reply_to=reference, references=reference)
    sent = mine.send(reply, **({} if lacking == "threadId" else {"threadId": asked["threadId"]}))
    assert sent["threadId"] == (sent["id"] if lacking else asked["threadId"])


def test_threads(workspace, mine):
    threads = mine.users.threads()
    listed = threads.list(**ME).execute()["threads"]
    assert [each["snippet"][:9] for each in listed] == ["Could you", "Yes, if t", "Invoice 2"]
    first = threads.list(**ME, maxResults=2).execute()
    assert first["threads"] + threads.list(**ME, pageToken=first["nextPageToken"]).execute()["threads"] == listed
    one = ME | {"id": listed[1]["id"]}
    assert threads.list(**ME, q="from:chloe").execute()["threads"] == [listed[1]]
    assert [header(each, "subject")[:3] for each in threads.get(**one).execute()["messages"]] == ["Gif", "Re:"]
    threads.modify(**one, body={"addLabelIds": ["STARRED"]}).execute()
    assert len(mine.find("is:starred")) == 2
    threads.trash(**one).execute()
    assert (mine.find("is:starred"), len(mine.find("is:starred", includeSpamTrash=True))) == ([], 2)
    threads.untrash(**one).execute()
    assert len(mine.find("is:starred")) == 2
    threads.delete(**one).execute()
    assert refused(threads.get(**one)).status == 404
    profile = mine.users.getProfile(**ME).execute()
    assert (profile["emailAddress"], profile["messagesTotal"], profile["threadsTotal"]) == ("agent@acme.test", 2, 2)
    assert len(Mailbox(workspace, "chloe").users.threads().list(**ME).execute()["threads"]) == 1


def test_pages_and_batches_of_messages(mine):
    ids = [mine.messages.insert(**ME, body=raw(letter(f"n{n}"), labelIds=["INBOX"])).execute()["id"] for n in range(5)]
    seen, request = [], mine.messages.list(**ME, labelIds=["INBOX"], q="hello", maxResults=2)
    while request:
        page = request.execute()
        seen += page["messages"]
        request = mine.messages.list_next(request, page)
    assert seen == [{"id": each, "threadId": each} for each in reversed(ids)]
    mine.messages.batchModify(**ME, body={"ids": ids[:3], "addLabelIds": ["IMPORTANT"]}).execute()
    assert mine.subjects(labelIds=["INBOX", "IMPORTANT"]) == ["n2", "n1", "n0"]
    mine.messages.batchDelete(**ME, body={"ids": [*ids[:2], "ff"]}).execute()
    mine.messages.delete(**ME, id=ids[4]).execute()
    assert mine.messages.trash(**ME, id=ids[2]).execute()["labelIds"] == ["IMPORTANT", "TRASH"]
    assert (mine.subjects("hello"), mine.subjects("in:trash")) == (["n3"], ["n2"])
    mine.messages.untrash(**ME, id=ids[2]).execute()
    assert mine.messages.list(**ME, labelIds=["TRASH"]).execute() == {"resultSizeEstimate": 0}


@pytest.mark.parametrize("resumable", [False, True])
def test_a_message_can_be_uploaded(workspace, mine, resumable):
    media = MediaIoBaseUpload(
        io.BytesIO(bytes(letter("Up", to="dana@acme.test"))), "message/rfc822", resumable=resumable
    )
    mine.messages.send(**ME, media_body=media).execute()
    assert Mailbox(workspace, "dana").subjects("from:agent") == ["Up"]


def test_an_import_is_dated_by_its_header_and_filtered(mine):
    old = letter("Old", from_="billing@cloudhost.test", date="Tue, 2 Dec 2025 10:00:00 +0100")
    mine.messages.import_(**ME, body=raw(old, labelIds=["INBOX"])).execute()
    assert mine.only("subject:Old label:receipts -in:inbox")["internalDate"] == "1764666000000"


def test_drafts(workspace, mine):
    drafts, dana = mine.users.drafts(), Mailbox(workspace, "dana")
    asked = mine.only("from:mara")
    reply = letter("Re: Bulk order for February", to="dana@acme.test", in_reply_to=header(asked, "message-id"))
    first = drafts.create(**ME, body={"message": raw(letter("First"))}).execute()
    assert refused(drafts.send(**ME, body={"id": first["id"]})).message == "Recipient address required"
    second = drafts.update(**ME, id=first["id"], body={"message": raw(reply, threadId=asked["threadId"])}).execute()
    assert (second["id"], second["message"]["labelIds"]) == (first["id"], ["DRAFT"])
    assert second["message"]["id"] != first["message"]["id"]
    assert header(drafts.get(**ME, id=first["id"]).execute()["message"], "to") == "dana@acme.test"
    assert [each["id"] for each in drafts.list(**ME, q="bulk").execute()["drafts"]] == [first["id"]]
    assert dana.find("bulk") == []
    assert workspace.world.eval("created.google.messages") == []
    sent = drafts.send(**ME, body={"id": first["id"]}).execute()
    assert (sent["threadId"], sent["labelIds"], len(dana.find("bulk"))) == (asked["threadId"], ["SENT"], 1)
    drafts.delete(**ME, id=drafts.create(**ME, body={"message": raw(letter())}).execute()["id"]).execute()
    assert "drafts" not in drafts.list(**ME).execute()


def test_labels(workspace, mine):
    labels, message = mine.users.labels(), mine.only("from:mara")
    color = {"textColor": "#000000", "backgroundColor": "#fad165"}
    label = ME | {"id": labels.create(**ME, body={"name": "Sales/Big deals", "color": color}).execute()["id"]}
    assert refused(labels.create(**ME, body={"name": "sales/big DEALS"})).status == 409
    assert refused(labels.create(**ME, body={"name": "Inbox"})).status == 400
    assert refused(labels.patch(**label, body={"color": color | {"textColor": "#123456"}})).status == 400
    assert refused(mine.messages.modify(**ME, id=message["id"], body={"addLabels": ["STARRED"]})).status == 400
    for wrong in ("Sales/Big deals", "SENT"):
        change = mine.messages.modify(**ME, id=message["id"], body={"addLabelIds": [wrong]})
        assert refused(change).message == f"Invalid label: {wrong}"
    mine.messages.modify(**ME, id=message["id"], body={"addLabelIds": [label["id"]]}).execute()
    assert mine.only("label:sales-big-deals")["id"] == message["id"]
    counted = labels.get(**label).execute()
    assert (counted["messagesTotal"], counted["threadsUnread"]) == (1, 1)
    assert labels.patch(**label, body={"name": "Deals"}).execute()["color"] == color
    assert "color" not in labels.update(**label, body={"name": "Deals"}).execute()
    assert workspace.world.eval('state.google.messages.exists(m, "Deals" in m.labels)')
    assert {"Deals", "INBOX"} <= {each["name"] for each in labels.list(**ME).execute()["labels"]}
    labels.delete(**label).execute()
    assert mine.get(message)["labelIds"] == message["labelIds"]


def test_history(workspace, mine):
    history, start = mine.users.history(), mine.users.getProfile(**ME).execute()["historyId"]
    assert history.list(**ME, startHistoryId=start).execute() == {"historyId": start}
    workspace.world.inject("dana", "google.gmail.send", to="agent", subject="News", text="Hi")
    message = mine.only("subject:News")
    mine.messages.modify(**ME, id=message["id"], body={"removeLabelIds": ["UNREAD"]}).execute()
    mine.messages.delete(**ME, id=message["id"]).execute()
    added, read, deleted = history.list(**ME, startHistoryId=start).execute()["history"]
    assert added["messagesAdded"][0]["message"]["id"] == message["id"]
    assert read["labelsRemoved"][0]["labelIds"] == ["UNREAD"]
    assert int(start) + 1 < int(added["id"]) < int(read["id"]) < int(deleted["id"])
    assert history.list(**ME, startHistoryId=start, historyTypes=["messageDeleted"]).execute()["history"] == [deleted]
    assert "history" not in history.list(**ME, startHistoryId=start, labelId="SENT").execute()
    assert refused(history.list(**ME, startHistoryId="1")).status == 404
    workspace.world.advance("8d")
    assert refused(history.list(**ME, startHistoryId=start)).status == 404


SEARCHES = {
    "from:chloe": "G",
    "from:(chloe OR mara)": "BG",
    "{from:chloe from:mara} is:unread": "B",
    "gift -from:priya": "G",
    "gift from:priya OR from:mara": "R",
    "cc:priya to:me": "G",
    'from:"Mara Lindqvist"': "B",
    "from:@northwind.test": "B",
    '"quote for 400"': "B",
    '"400 for quote"': "",
    "quot": "",
    "subject:(launch gift)": "RG",
    "hosting has:attachment": "Y",
    "in:inbox is:read": "G",
    "-in:inbox": "Y",
    "has:userlabels": "BY",
    "in:trash OR label:Customers": "B",
    "newer_than:1d": "B",
    "older_than:3d": "Y",
    "after:2026/01/02 before:1/4/2026": "RG",
    "after:1767484800": "B",
    "larger:1M": "",
    "smaller:10k category:primary": "BRG",
    "colour:red": "",
}


def test_search(mine):
    found = {query: "".join(subject[0] for subject in mine.subjects(query)) for query in SEARCHES}
    assert found == SEARCHES
    message = mine.only("from:mara")
    assert mine.only("rfc822msgid:" + header(message, "message-id").strip("<>"))["id"] == message["id"]


def test_a_broken_query_is_refused(mine):
    for query in [
        "(a",
        "a)",
        "{a",
        '"a',
        "a OR",
        "OR a",
        "from:",
        "after:soon",
        "after:2026/13/40",
        "larger:x",
        "(" * 900,
    ]:
        refusal = refused(mine.messages.list(**ME, q=query))
        assert (refusal.status, refusal.reason) == (400, "invalidArgument"), query
    assert refused(mine.messages.list(**ME, q="a AROUND 3 b")).reason == "sandlot_unsupported"
