"""Links lead somewhere, and no file names the machine or the package mirror that it was written with."""

import functools
import re
import urllib.parse

import pytest
from manual import PAGES, Page, read, tracked_files
from places import PROJECT


@functools.cache
def tracked_paths():
    return {path for file in tracked_files() for path in (file, *file.parents)} - set(PROJECT.parents)


def broken_links(page):
    """Links to other sites are not followed."""
    for place, link in page.links():
        if urllib.parse.urlsplit(link).scheme:
            continue
        path, _, anchor = urllib.parse.unquote(link).partition("#")
        target = (page.path.parent / path).resolve()
        if target not in tracked_paths():
            yield f"{place}: {link} is not in the repository"
        elif anchor and anchor not in (read(target) if path else page).anchors():
            yield f"{place}: {link} has no such heading"


def test_every_link_and_image_leads_to_a_file_and_heading():
    problems = [problem for page in PAGES for problem in broken_links(page)]
    assert not problems, "\n".join(problems)


def test_broken_links_are_found():
    good = ["[a](running.md#sandlot-eval-expr)", "[a](../examples)", "[a](#a-b-1)", "`[a](no.md)`"]
    bad = ["[a](Running.md)", "[a](running.md#evil)", "![a](images/no.png)", '<img src="no.png">', "[a](#a-b-2)"]
    bad += ["[a](../..)", "[a](../build/sandlot)", "[a][b]\n\n[b]: no.md"]
    for text in good + bad:
        page = Page(PROJECT / "docs/new.md", f"# A `b`\n# A, b\n{text}")
        assert bool(list(broken_links(page))) == (text in bad), text


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [PROJECT / "README.md"]
    while waiting:
        path = waiting.pop()
        if path.suffix == ".md" and path.exists() and path not in reached:
            reached.add(path)
            waiting += [(path.parent / link.partition("#")[0]).resolve() for _, link in read(path).links()]
    assert {page.path for page in PAGES} - reached == set()


# Each is written so that it does not match itself.
LOCAL = re.compile(
    r"(?<![\w./~}$-])/(?:work|root|tmp/w|Users/(?!me/)[^/\s]+|home/(?!me/|user/)[^/\s]+)/"
    r"|[A-Z]:\\+Users\\"
    r"|\"resolved\": \"http|--(?:extra-)?index-ur[l]|^registr[y] ?="
    r"|registry\.(?:npmjs|yarnpkg)\.|\bpypi\.org|pythonhosted\.org|\banaconda\.org|proxy\.golang\.org",
    re.MULTILINE,
)


def local_names(text):
    return [found[0] for found in LOCAL.finditer(text)]


def test_no_file_names_a_local_path_or_a_registry():
    found = {
        str(file.relative_to(PROJECT)): names
        for file in tracked_files()
        if b"\0" not in (content := file.read_bytes()) and (names := local_names(content.decode(errors="replace")))
    }
    assert found == {}


@pytest.mark.parametrize(
    "pieces",
    [("cd /", "home/ann/src"), ("=/", "Users/ann/"), ("C:\\", "Users\\ann"), ('"resolved": "', "https://a.test/b.tgz")],
)
def test_local_names_are_found(pieces):
    assert local_names("".join(pieces))
