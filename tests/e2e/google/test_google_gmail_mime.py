"""MIME against Python's `email`, on seeded generated cases."""

import base64
import email.policy
import random
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.mime.text import MIMEText

import pytest
from gmail_mailbox import Mailbox, header, raw
from google_workspace import refused

WORDS = {
    "us-ascii": ["plain", "a=b", "From", "--dash", 'say "hi"', "semi;colon", "back\\slash", "(round)", "x" * 90, "5%"],
    "iso-8859-1": ["Grüße", "señor", "crème", "plain"],
    "windows-1251": ["Привет", "мир", "plain"],
    "iso-8859-15": ["€100", "œuvre", "plain"],
    "utf-8": ["日本語の件名", "🎉", "Ελλάδα", "naïve", "=?not?", "a_b", "plain"],
}
CODE_PAGES = (
    "windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 "
    "windows-1258 cp874 iso-8859-2 iso-8859-5 iso-8859-7 iso-8859-8 iso-8859-9 iso-8859-13 iso-8859-15 koi8-r koi8-u "
    "macintosh"
)


def phrase(chance, charset=None, most=8):
    return " ".join(chance.choices(WORDS[charset or chance.choice(list(WORDS))], k=chance.randint(1, most)))


def prose(chance, charset=None):
    return "".join(phrase(chance, charset, 20) + "\n" for _ in range(chance.randint(1, 4)))


def generate(chance, depth=0):
    message = EmailMessage(email.policy.SMTP if chance.random() < 0.5 else email.policy.default)
    message["Subject"] = phrase(chance)
    message["To"] = [
        Address(chance.choice(["Doe, J.", 'A "B" C', "Zoë", "李", ""]), f"p{n}", "mail.test") for n in (1, 2)
    ]
    charset = chance.choice(list(WORDS))
    message.set_content(
        prose(chance, charset), charset=charset, cte=chance.choice(["base64", "quoted-printable", "8bit"])
    )
    if chance.random() < 0.5:
        message.add_alternative(f"<p>{prose(chance)}</p>\n", subtype="html")
    for _ in range(chance.randint(0, 2)):
        content = chance.randbytes(chance.randint(1, 300))
        message.add_attachment(content, "application", "octet-stream", filename=phrase(chance, most=3) + ".bin")
    if depth == 0 and chance.random() < 0.3:
        message.add_attachment(generate(chance, 1))
    return message


def assert_same(mailbox, sent, part, expected):
    assert (part["mimeType"], part["filename"]) == (expected.get_content_type(), expected.get_filename(""))
    if expected.is_multipart():
        for inner, expected_inner in zip(part["parts"], expected.get_payload(), strict=True):
            assert_same(mailbox, sent, inner, expected_inner)
    elif expected.get_filename():
        request = mailbox.messages.attachments().get(userId="me", messageId=sent["id"], id=part["body"]["attachmentId"])
        assert base64.urlsafe_b64decode(request.execute()["data"]) == expected.get_content()
    else:
        assert base64.urlsafe_b64decode(part["body"]["data"]).decode() == expected.get_content()


def test_sandlot_reads_what_python_writes(workspace):
    mine = Mailbox(workspace)
    for seed in range(60):
        source = bytes(generate(random.Random(seed)))
        expected = email.message_from_bytes(source, policy=email.policy.default)
        sent = mine.send(source)
        got = mine.get(sent)
        assert header(got, "subject") == expected["Subject"].strip(), seed
        assert_same(mine, sent, got["payload"], expected)
        record = workspace.world.eval("created.google.messages.last()")
        assert record["to"] == [each.addr_spec for each in expected["To"].addresses]
        assert record["text"] == expected.get_body(["plain"]).get_content().replace("\r\n", "\n")
        assert all(each.display_name in record["all_text"] for each in expected["To"].addresses)


def test_python_reads_what_sandlot_writes(workspace):
    mine = Mailbox(workspace)
    for seed in range(60):
        chance = random.Random(seed)
        subject, text, html = phrase(chance), prose(chance), chance.choice(["", f"<p>{prose(chance)}</p>"])
        files = [(phrase(chance, most=3) + ".bin", chance.randbytes(chance.randint(0, 200))) for _ in range(seed % 3)]
        attachments = [{"filename": name, "content_base64": base64.b64encode(data).decode()} for name, data in files]
        sender = Address(chance.choice(["Doe, J.", 'A "B" C', "Zoë Müller", "李"]), "x", "mail.test")
        fields = {"from": str(sender), "subject": subject, "text": text, "html": html, "attachments": attachments}
        workspace.world.inject("dana", "google.gmail.send", to="agent", **fields)
        got = mine.parsed(mine.find(maxResults=1)[0])
        assert not any(part.defects for part in got.walk()), seed
        assert (got["Subject"], got["From"].addresses) == (subject, (sender,))
        assert got["Date"].datetime.isoformat() == "2026-01-05T09:00:00+00:00"
        assert got.get_body(["plain"]).get_content().replace("\r\n", "\n") == text
        assert not html or got.get_body(["html"]).get_content().replace("\r\n", "\n") == html
        assert [(each.get_filename(), each.get_content()) for each in got.iter_attachments()] == files


def test_charsets(workspace):
    mine = Mailbox(workspace)
    texts = {name: bytes(range(128, 256)).decode(name, "ignore") for name in CODE_PAGES.split()}
    for charset, text in (
        texts | dict.fromkeys(["utf-16", "utf-16be", "utf-16le", "utf-32", "utf-32be", "utf-32le"], "a€🎉")
    ).items():
        head = f"To: a@mail.test\nContent-Type: text/plain; charset={charset}\nContent-Transfer-Encoding: base64\n\n"
        got = mine.get(mine.send(head.encode() + base64.encodebytes(text.encode(charset))))
        assert base64.urlsafe_b64decode(got["payload"]["body"]["data"]).decode() == text, charset
    old_style = MIMEText("Привет", "plain", "koi8-r")
    old_style["To"], old_style["Subject"] = "a@mail.test", Header("Привет " * 20 + "мир", "koi8-r")
    assert header(mine.get(mine.send(old_style)), "subject") == "Привет " * 20 + "мир"


def test_a_subject_cannot_add_a_header(workspace):
    workspace.world.inject("dana", "google.gmail.send", to="agent", subject="Hi\r\nBcc: spy@mail.test")
    assert workspace.world.eval('state.google.messages.exists(m, "spy@mail.test" in m.recipients)') is False


TO = b"To: dana@acme.test\n"
NESTED = b"".join(b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n" % (n, n) for n in range(100))
BROKEN = [
    ({}, "'raw' RFC822 payload"),
    ({"payload": {"headers": [{"name": "To", "value": "dana@acme.test"}]}}, "'raw' RFC822 payload"),
    ({"raw": "To: dana@acme.test"}, "Base64 decoding failed"),
    (raw(b"Subject: Hi\n\nText"), "Recipient address required"),
    (raw(b"\n" + TO + b"\nText"), "Recipient address required"),
    (raw(b"To: dana\n\nText"), "Invalid To header"),
    (raw(b"To: Dana <dana@acme.test\n\nText"), "Invalid To header"),
    (raw(TO + b"Cc: a@mail.test b@mail.test\n\nText"), "Invalid Cc header"),
    (raw(TO + b"Content-Type: multipart/mixed\n\nText"), "names no boundary"),
    (raw(TO + b"Content-Type: multipart/mixed; boundary=b\n\nText"), "no part"),
    (raw(TO + b"Content-Transfer-Encoding: base64\n\nNot base64!"), "claims to be base64"),
    (raw(TO + b"Cc: " + b":" * 40_000 + b"\n\nText"), "over 32 KB"),
    (raw(TO + NESTED), "nested too deeply"),
    (raw(TO + b"Content-Type: text/plain; charset=utf-7\n\n+AHMAZQBjAHIAZQB0-"), "does not emulate"),
]


def test_broken_mail_is_refused_and_changes_nothing(workspace):
    mine, before = Mailbox(workspace), workspace.world.state()
    for body, message in BROKEN:
        refusal = refused(mine.messages.send(userId="me", body=body))
        assert (refusal.status, message in refusal.message) == (400, True), refusal
    assert workspace.world.state() == before


@pytest.mark.parametrize("seed", range(2))
def test_damaged_mail_is_taken_or_refused(workspace, seed):
    chance = random.Random(seed)
    for _ in range(100):
        source = bytearray(bytes(generate(chance)))
        for _ in range(chance.randint(1, 6)):
            place = chance.randrange(len(source))
            source[place : place + chance.randint(0, 9)] = chance.choice(
                [b"", b"\n", b'"', b"=?", b"\xff", b";*", b"<"]
            )
        reply = workspace.request("POST", "/gmail/v1/users/me/messages/send", json=raw(bytes(source)))
        assert reply.status_code in (200, 400), source
        if reply.ok:
            assert workspace.request("GET", f"/gmail/v1/users/me/messages/{reply.json()['id']}").json()["payload"]
