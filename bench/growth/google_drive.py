"""A Drive with more folders of files, and files with more grantees, comments and revisions."""

from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import urlencode

from probes import CONSTANT, LINEAR, Probe, Sandlot

USUAL = 500
FILES = "/drive/v3/files"
PER_FOLDER = 20


def folder(number: int) -> dict[str, object]:
    files = {f"Report {number}-{each}.txt": {"content": f"Figures n{number}x{each}"} for each in range(PER_FOLDER)}
    return {"id": f"folder{number}", "ago": f"{number + 1}h", "share": {"dana": "reader"}, "files": files}


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    grantees = {f"guest{number}@partner.test": "reader" for number in range(size // 20)}
    files = {
        "Archive": {"id": "archive", "files": {f"Folder {each}": folder(each) for each in range(size // PER_FOLDER)}},
        "Draft.txt": {"id": "draft", "comments": [{"as": "dana", "text": "Why?"}] * (size // 5)},
        "Shared": {"id": "shared", "share": grantees, "files": {"Terms.txt": {"id": "terms"}}},
    }
    document = {
        "people": {"dana": {"name": "Dana", "email": "dana@acme.test"}},
        "services": {"google": {"drive": {"files": files}}},
    }
    yield Probe("seeding", LINEAR, sandlot.seeder(document))

    world = sandlot.world(document)
    api = world.service("google")
    numbers = count()

    def listed(least: int, path: str = FILES, **query: object) -> Any:
        page = api.get(f"{path}?{urlencode({'pageSize': 20} | query)}")
        if len(page[path.rsplit("/", 1)[1]]) < least:
            raise RuntimeError(f"{path} with {query} gave fewer than {least}")
        return page

    def overwrite() -> None:
        api.call("PATCH", f"/upload{FILES}/draft?uploadType=media", b"Version %d" % next(numbers), "text/plain")

    late = listed(1, pageSize=1, q="name = 'Report 20-0.txt' or name = 'Report 21-0.txt'")["nextPageToken"]
    yield Probe("the first page of files", CONSTANT, lambda: listed(20))
    yield Probe("a later page of files", CONSTANT, lambda: listed(20, pageToken=late))
    yield Probe("a page in order of name", CONSTANT, lambda: listed(20, orderBy="name"))
    yield Probe("a page with folders first", CONSTANT, lambda: listed(20, orderBy="folder,name"))
    yield Probe("a folder's files", CONSTANT, lambda: listed(20, q="'folder7' in parents and trashed = false"))
    yield Probe("a file by name", CONSTANT, lambda: listed(1, q="name = 'Report 7-7.txt'"))
    yield Probe("a search for a word", LINEAR, lambda: listed(1, q="fullText contains 'n7x7'"))
    yield Probe("who the user is", CONSTANT, api.getter("/drive/v3/about?fields=user"))
    yield Probe("the sum of all sizes", LINEAR, api.getter("/drive/v3/about?fields=storageQuota"))
    yield Probe("a page of comments", CONSTANT, lambda: listed(20, f"{FILES}/draft/comments", fields="*"))
    yield Probe("a file's inherited permissions", LINEAR, api.getter(f"{FILES}/terms/permissions"))

    for _ in range(size // 10):
        overwrite()
    yield Probe("a page of revisions", CONSTANT, lambda: listed(20, f"{FILES}/draft/revisions"))
    yield Probe("a new revision", CONSTANT, overwrite)
    yield Probe("commenting", CONSTANT, lambda: api.post(f"{FILES}/draft/comments?fields=id", {"content": "Because"}))
    yield Probe("creating a file", CONSTANT, lambda: api.post(FILES, {"name": "New", "parents": ["folder3"]}))
    yield Probe("emptying the trash", CONSTANT, lambda: api.call("DELETE", f"{FILES}/trash"))

    def share(file: str) -> None:
        api.post(
            f"{FILES}/{file}/permissions", {"type": "domain", "domain": f"d{next(numbers)}.test", "role": "reader"}
        )

    yield Probe("sharing a small folder", CONSTANT, lambda: share("folder5"))
    yield Probe("sharing a file with many grantees", LINEAR, lambda: share("terms"))
    api.call("PATCH", f"{FILES}/archive", {"name": "Vault"})
    yield Probe("a page of changes", CONSTANT, lambda: listed(20, "/drive/v3/changes", pageToken=1))
    yield Probe("sharing everything", LINEAR, lambda: share("archive"))
    yield Probe("a check on every file", LINEAR, world.checker("!state.google.files.exists(f, f.is_public)"))
