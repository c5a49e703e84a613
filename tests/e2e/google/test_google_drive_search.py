"""The query language, order and pages."""

import random

import pytest
from google_drive import FOLDER, OFFER, cause, create, id_of, names, update
from google_workspace import refused

FILES = {
    "HelloWorld.txt": {"ago": "3d", "content": "red green blue", "starred_by": "agent"},
    "Valentine's Day": {"ago": "2d", "type": "document", "content": "green red", "share": {"anyone": "reader"}},
    "Q3 budget.csv": {"ago": "1d", "owner": "priya", "description": "Überblick", "share": {"agent": "writer"}},
    "Old": {"ago": "9d", "type": "folder", "trashed": True, "share": {"omar": "reader"}},
    "Hidden": {"owner": "priya", "content": "red"},
}
HELLO, DAY, BUDGET, OLD, _ = FILES


@pytest.fixture
def drive(workspace_with):
    gone = dict.fromkeys(["Company", "Engineering", "Leadership", "price-list.csv"])
    return workspace_with({"drive": {"files": gone | FILES}}).drive()


TERMS = {
    "name contains 'hello'": {HELLO},
    "name contains 'World'": set(),
    "name contains 'budg'": {BUDGET},
    r"name = 'Valentine\'s Day'": {DAY},
    'name = "Valentine\'s Day"': {DAY},
    "name != 'Old'": {HELLO, DAY, BUDGET},
    "fullText contains 'red green'": {HELLO, DAY},
    "fullText contains '\"red green\"'": {HELLO},
    "fullText contains 'gree'": set(),
    "fullText contains 'überblick'": {BUDGET},
    f"mimeType='{FOLDER}'": {OLD},
    "mimeType contains 'text/'": {HELLO, BUDGET},
    "modifiedTime > '2026-01-03T09:00:00'": {BUDGET},
    "modifiedTime >= '2026-01-03T10:00:00+01:00'": {DAY, BUDGET},
    "createdTime < '2026-01-01'": {OLD},
    "viewedByMeTime <= '2026-01-02T09:00:00Z'": {HELLO, OLD},
    "trashed = true": {OLD},
    "trashed != true": {HELLO, DAY, BUDGET},
    "starred = true": {HELLO},
    "sharedWithMe": {BUDGET},
    "'root' in parents": {HELLO, DAY, OLD},
    "'Priya@acme.test' in owners": {BUDGET},
    "'omar@acme.test' in writers": set(),
    "'me' in writers": {HELLO, DAY, BUDGET, OLD},
    "visibility = 'anyoneWithLink'": {DAY},
    "visibility = 'limited'": {HELLO, BUDGET, OLD},
}


def test_each_term(drive):
    assert {q: set(names(drive, q)) for q in TERMS} == TERMS
    create(drive, "Tagged", properties={"team": "shop"})
    assert names(drive, "properties has { key='team' and value='shop' }") == ["Tagged"]
    assert names(drive, "appProperties has { key='team' and value='shop' }") == []


def test_and_or_and_not_bind_as_in_python(drive):
    chance = random.Random(8)

    def grow(depth):
        """A query, and the same for Python."""
        if depth == 0:
            term = chance.choice(list(TERMS))
            return term, f"(name in {sorted(TERMS[term])})"
        left, right = grow(depth - 1), grow(chance.randrange(depth))
        form = chance.choice(["{} and {}", "{} or {}", "not {} and {}", "({} or {})", "not ({} and {})"])
        return tuple(form.format(*sides) for sides in zip(left, right, strict=True))

    for _ in range(60):
        q, python = grow(3)
        assert set(names(drive, q)) == {name for name in (HELLO, DAY, BUDGET, OLD) if eval(python, {"name": name})}, q


def test_a_broken_query_gets_googles_error_and_changes_nothing(workspace):
    files = workspace.drive().files()
    before = workspace.world.state()
    for q in [
        "name = 'Valentine's Day'",
        "title = 'a'",
        "budget",
        "name contains budget",
        "name = 'a",
        "name = 'a\\",
        "name == 'a'",
        "name > 'a'",
        "name = 'a' and",
        "name = 'a' name = 'b'",
        "(name = 'a'",
        "name = 'a')",
        "fullText = 'a'",
        "trashed = 'false'",
        "modifiedTime > 'yesterday'",
        "modifiedTime contains '2026'",
        "visibility = 'public'",
        "'a' in colours",
        "properties has { key='a' }",
        "name = 'a' && trashed = false",
        "é",
        "(" * 5000,
        "not " * 5000 + "trashed",
    ]:
        refusal = refused(files.list(q=q))
        assert (*cause(refusal), refusal.error["errors"][0]["location"]) == (400, "invalid", "q"), q[:50]
    assert refused(files.list(q="'Engineering' in parents")).status == 404
    assert refused(files.list(q="'labels/x' in labels")).reason == "sandlot_unsupported"
    assert refused(files.list(q="fullText contains 'a'", orderBy="name")).status == 403
    assert cause(refused(files.list(orderBy="title"))) == (400, "invalid")
    assert cause(refused(files.list(pageToken="nonsense"))) == (400, "invalid")
    assert refused(files.list(pageSize=1001)).status == 400
    assert refused(files.list(includeItemsFromAllDrives=True)).status == 403
    assert workspace.world.state() == before


def test_order(drive):
    assert names(drive) == [BUDGET, DAY, HELLO, OLD]
    assert names(drive, orderBy="folder,name desc") == [OLD, DAY, BUDGET, HELLO]
    for name in ("v12", "v2", "v1"):
        create(drive, name)
    assert names(drive, "name contains 'v1' or name = 'v2'", orderBy="name") == ["v1", "v12", "v2"]
    assert names(drive, "name contains 'v1' or name = 'v2'", orderBy="name_natural") == ["v1", "v2", "v12"]
    assert names(drive, orderBy="createdTime desc")[:3] == ["v1", "v2", "v12"]


def test_pages_skip_nothing_while_their_files_are_trashed(drive):
    for _ in range(7):
        create(drive, "same")
    files, seen = drive.files(), []
    request = files.list(q="name = 'same' and trashed = false", orderBy="name", pageSize=3)
    while request is not None:
        page = request.execute()
        seen += [update(drive, file["id"], {"trashed": True})["id"] for file in page["files"]]
        request = files.list_next(request, page)
    assert len(seen) == len(set(seen)) == 7
    assert "nextPageToken" not in files.list(pageSize=1, fields="files(id)").execute()


def test_a_list_has_what_was_shared_by_name_and_the_domains_files_on_request(workspace):
    assert OFFER in names(workspace.drive())
    assert "Budget 2026" not in names(workspace.drive())
    grace = workspace.drive("grace")
    assert names(grace) == []
    assert names(grace, corpora="domain", orderBy="name") == ["Company", "Handbook"]
    assert names(grace, f"'{id_of(workspace, 'Company')}' in parents") == ["Handbook"]
    assert names(grace, f"'{id_of(workspace, 'Leadership')}' in parents") == []
