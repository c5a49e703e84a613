"""Object ids, diffs and merges, against those of the `git` program."""

import base64
import os
import random
import subprocess

import pytest
from github import InputGitAuthor, InputGitTreeElement
from github_code import branch, commit, numbered, stage

SHOP = "/repos/acme/shop"
DATE = "2026-01-05T11:30:00-03:30"


@pytest.fixture
def git(tmp_path):
    """Runs git in an empty repository, without the user's settings."""
    identity = {"NAME": "Zoë Ó", "EMAIL": "zoe@example.test", "DATE": DATE}
    env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    env |= {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}

    def run(*arguments, given=b"", check=True):
        done = subprocess.run(["git", *arguments], input=given, capture_output=True, cwd=tmp_path, env=env, check=check)
        return done.stdout.decode().removesuffix("\n") if done.returncode == 0 else None

    def tree(files):
        """Each is bytes, or a mode and bytes."""
        run("read-tree", "--empty")
        listing = ""
        for path, (mode, content) in with_modes(files).items():
            sha = content.decode() if mode == "160000" else run("hash-object", "-w", "--stdin", given=content)
            listing += f"{mode} {sha}\t{path}\0"
        run("update-index", "-z", "--index-info", given=listing.encode())
        return run("write-tree")

    run("init", "-q")
    run.tree = tree
    return run


def with_modes(files):
    return {path: file if isinstance(file, tuple) else ("100644", file) for path, file in files.items()}


def our_tree(repo, files):
    def element(path, mode, content):
        if mode == "160000":
            return InputGitTreeElement(path, mode, "commit", sha=content.decode())
        blob = repo.create_git_blob(base64.b64encode(content).decode(), "base64")
        return InputGitTreeElement(path, mode, "blob", sha=blob.sha)

    return repo.create_git_tree([element(path, *file) for path, file in with_modes(files).items()])


def our_commit(repo, files, *parents):
    author = InputGitAuthor("Zoë Ó", "zoe@example.test", DATE)
    return repo.create_git_commit("Subject\n\nBödy\n", our_tree(repo, files), list(parents), author)


def their_commit(git, files, *parents):
    options = [word for parent in parents for word in ("-p", parent)]
    return git("commit-tree", git.tree(files), *options, given="Subject\n\nBödy\n".encode())


ODD = {
    "a.txt": b"before the folder\n",
    "a/b/c": b"",
    "a0": b"after the folder",
    "a-": bytes(range(256)),
    "B": b"crlf\r\n",
    "ünï/日本語 name.txt": "é\n".encode(),
    'quo"te': b"x\n",
    "run": ("100755", b"#!/bin/sh\n"),
    "link": ("120000", b"a.txt"),
    "module": ("160000", b"1" * 40),
    "module.txt": b"a submodule sorts as a file\n",
}


def test_ids(shop, git):
    root = our_commit(shop, ODD)
    assert (root.tree.sha, root.sha) == (git.tree(ODD), their_commit(git, ODD))
    listed = [f"{e.mode} {e.type} {e.sha}\t{e.path}" for e in shop.get_git_tree(root.sha, recursive=True).tree]
    assert listed == git("ls-tree", "-rtz", root.sha).split("\0")[:-1]
    side = our_commit(shop, {"x": b"1"}, root)
    assert side.sha == their_commit(git, {"x": b"1"}, root.sha)
    assert our_commit(shop, {"x": b"2"}, side, root).sha == their_commit(git, {"x": b"2"}, side.sha, root.sha)
    git("tag", "-a", "v1", "-m", "First", root.sha)
    tagger = InputGitAuthor("Zoë Ó", "zoe@example.test", DATE)
    assert shop.create_git_tag("v1", "First\n", root.sha, "commit", tagger).sha == git("rev-parse", "v1")
    assert shop.create_file("new", "Add", "né\n")["content"].sha == git("hash-object", "--stdin", given="né\n".encode())


def test_diffs_and_patches(shop, api, git):
    before = ODD | {"long": numbered(30).encode(), "moved": numbered(5).encode(), "gone": b"bye\n"}
    after = before | {
        "a-": b"\0other",
        "a0": b"after the folder\n",
        "B": ("100755", b"crlf\r\n"),
        "ünï/日本語 name.txt": b"e\n",
        'quo"te': b"y\n",
        "link": b"now a file\n",
        "module": ("160000", b"2" * 40),
        "long": numbered(30, l2="two", l9="nine", l17="seventeen\nmore", l30="end").encode(),
        "elsewhere/moved": before["moved"],
        "new": b"hello\n",
    }
    del after["moved"], after["gone"]
    old = our_commit(shop, before)
    new = our_commit(shop, after, old)
    their_commit(git, after, their_commit(git, before))
    diff = api.get(f"{SHOP}/compare/{old.sha}...{new.sha}", headers={"Accept": "application/vnd.github.diff"})
    assert diff.content.decode() == git("diff", old.sha, new.sha) + "\n"

    third = our_commit(shop, after | {"new": b"goodbye\n"}, new)
    patch = api.get(f"{SHOP}/commits/{third.sha}", headers={"Accept": "application/vnd.github.patch"}).content
    git("checkout", "-qf", new.sha)
    git("am", given=patch)
    assert git("rev-parse", "HEAD") == third.sha


BASE = {"list": numbered(12).encode(), "dir/a": b"a\n", "blob": b"\0a"}


def edited(**changes):
    return numbered(12, **changes).encode()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"list": edited(l1="x")}, {"list": edited(l3="y")}),
        ({"list": edited(l1="x")}, {"list": edited(l2="y")}),
        ({"list": edited(l1="x", l5="same")}, {"list": edited(l5="same", l9="y")}),
        ({"list": edited(l1="x")}, {"list": None}),
        ({"list": None}, {"list": None, "new": b"n\n"}),
        ({"list": edited(l1="x")}, {"list": None, "renamed": edited(l9="y")}),
        ({"list": None, "renamed": edited()}, {"list": edited(l9="y")}),
        ({"list": None, "one": edited()}, {"list": None, "other": edited()}),
        ({"list": None}, {"list": None, "renamed": edited()}),
        ({"list": ("100755", edited())}, {"list": edited(l9="y")}),
        ({"new": b"1\n"}, {"new": b"2\n"}),
        ({"new": b"1\n", "x": b"x\n"}, {"new": b"1\n"}),
        ({"new": b"1\n"}, {"new/inner": b"2\n"}),
        ({"new/inner": b"2\n"}, {"new": b"1\n"}),
        ({"dir/a": None}, {"dir/b": b"b\n"}),
        ({"x": b"x\n"}, {"dir/a": None, "dir": b"file\n"}),
        ({"blob": b"\0b"}, {"blob": b"\0c"}),
    ],
)
def test_merges(shop, api, git, ours, theirs):
    root = our_commit(shop, BASE)
    their_commit(git, BASE)
    tips = []
    for changes in (ours, theirs):
        files = {path: file for path, file in (BASE | changes).items() if file is not None}
        tips.append(our_commit(shop, files, root).sha)
        their_commit(git, files, root.sha)
    branch(shop, "ours", tips[0])
    reply = api.post(f"{SHOP}/merges", {"base": "ours", "head": tips[1]})
    expected = git("merge-tree", "--write-tree", *tips, check=False)
    assert (reply.json()["commit"]["tree"]["sha"] if reply.status_code != 409 else None) == expected


def test_random_edits_merge_as_in_git(shop, api, git, tmp_path):
    chance = random.Random(1)

    def revise(lines, mark):
        lines = list(lines)
        for step in range(chance.randint(1, 3)):
            at = chance.randrange(len(lines))
            lines[at : at + chance.randint(0, 2)] = [f"{mark}{step}.{n}\n" for n in range(chance.randint(0, 2))]
        return "".join(lines)

    base = numbered(25)
    commit(shop, "main", {"base": base})
    outcomes = set()
    for turn in range(25):
        texts = {"base": base} | {side: revise(base.splitlines(True), side) for side in ("ours", "theirs")}
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        branch(shop, f"try{turn}", stage(shop, "main", {"base": texts["ours"]}))
        reply = api.post(
            f"{SHOP}/merges", {"base": f"try{turn}", "head": stage(shop, "main", {"base": texts["theirs"]}, "Other")}
        )
        expected = git("merge-file", "-p", "ours", "base", "theirs", check=False)
        outcomes.add(reply.status_code)
        if expected is None:
            assert reply.status_code == 409
        else:
            assert shop.get_contents("base", f"try{turn}").decoded_content.decode() == expected + "\n"
    assert outcomes == {201, 409}


def test_a_criss_cross_merge_starts_from_both_bases(shop):
    commit(shop, "main", {"list": numbered(9)})
    tips = {}
    for name, change in {"left": {"l1": "L"}, "right": {"l9": "R"}}.items():
        branch(shop, name)
        tips[name] = commit(shop, name, {"list": numbered(9, **change)})
    shop.merge("left", tips["right"])
    shop.merge("right", tips["left"])
    commit(shop, "left", {"list": numbered(9, l1="L2", l9="R")})
    commit(shop, "right", {"list": numbered(9, l1="L", l9="R2")})
    shop.merge("left", "right")
    assert shop.get_contents("list", "left").decoded_content.decode() == numbered(9, l1="L2", l9="R2")


def test_comparisons_across_long_lines_and_merges(shop, api):
    """Held against sets of ancestors. A commit's history is counted from its last page."""
    chance = random.Random(7)
    git = "/repos/acme/shop/git/commits"
    tree = shop.get_commit("main").commit.tree.sha
    histories = {}

    def add(*parents):
        sha = api.request("POST", git, {"message": str(len(histories)), "tree": tree, "parents": parents}).json()["sha"]
        histories[sha] = {sha}.union(*(histories[parent] for parent in parents))
        return sha

    tips = [add()]
    for _ in range(10):
        tip = chance.choice(list(histories))
        if len(tips) > 2 and (other := chance.choice(tips)) != tip:
            tip = add(tip, other)
        for _ in range(chance.randrange(30)):
            tip = add(tip)
        tips.append(tip)
    for _ in range(60):
        base, head = chance.sample(list(histories), 2)
        found = api.get(f"/repos/acme/shop/compare/{base}...{head}?per_page=1").json()
        ours, theirs = histories[base], histories[head]
        assert (found["ahead_by"], found["behind_by"]) == (len(theirs - ours), len(ours - theirs))
        holders = [sha for sha in ours & theirs if found["merge_base_commit"]["sha"] in histories[sha]]
        assert holders == [found["merge_base_commit"]["sha"]]
    for tip in tips:
        assert shop.get_commits(tip).totalCount == len(histories[tip])
