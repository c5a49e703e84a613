"""Every block of code or output in the manual is run, held to the real thing, or marked with the reason why not."""

import concurrent.futures

import pytest
import yaml
from manual import PAGES, Page
from runner.little_internet import why_unavailable
from walk import HERE, walk

READERS = yaml.safe_load((HERE / "readers.yaml").read_text())
# A translation has the blocks of its original.
FOLLOWED = {page.path.name: page for page in PAGES if page.blocks() and len(page.path.suffixes) == 1}


@pytest.fixture(scope="module", autouse=True)
def namespaces(sandlot_bin):
    if reason := why_unavailable():
        pytest.skip(reason)


@pytest.fixture(scope="module")
def walks(request, tmp_path_factory):
    """The selected pages are followed a few at a time, since they spend much of theirs waiting."""
    names = [item.callspec.params["name"] for item in request.session.items if "walks" in item.fixturenames]
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        yield {
            name: pool.submit(walk, FOLLOWED[name], READERS.get(name, {}), tmp_path_factory.mktemp(name))
            for name in names
        }


@pytest.mark.parametrize("name", FOLLOWED)
def test_a_reader_can_follow_the_page(walks, name):
    if problems := walks[name].result():
        pytest.fail("\n".join(problems), pytrace=False)


def test_each_reader_has_a_page():
    assert set(READERS) <= set(FOLLOWED)


BROKEN = [
    ("", "sh", "sandlot init --lisst\ntrue", "has no option --lisst"),
    ("", "sh", "sandlot world list && true", "these failed"),
    ("", "sh", "sandlot serve --world acne &", "these failed"),
    ("", "sh", 'echo "unclosed', "these failed"),
    ("{exits: [1]}", "sh", "true", "not with [1]"),
    ("{skip: it is slow, lines: [1]}", "sh", "sleep 1000\nfalse", "these failed"),
    ("", "yaml", "services: {slack: {chanels: {}}}", "chanels"),
    (
        "",
        "yaml",
        "- {as: priya, call: slack.chat.postMessage, args: {channel: nowhere, text: Hi}}",
        "channel_not_found",
    ),
    ("", "yaml", 'never: created.slack.messages.exists(m, m.text == "x")', "warning:"),
    ("", "yaml", "checks: [{expect: calls.first().ok}]", "AssertionError"),
    ("", "cel", "created.slack.mesages.size() > 0", "mesages"),
    ("", "python", "from sandlot import Sandpit", "ImportError"),
    ("", "js", "new WebClient();", "ReferenceError"),
    ("", "", "$ sandlot init --list\nacne", "lacks ['acne']"),
    ("{from: sandlot check acme --names --json}", "json", '{"people": {"dana": {"mail": ""}}}', ".people.dana.mail"),
    ("", "", "Some output", "nothing checks this block"),
    ("", "ruby", "puts 1", "nothing checks this block"),
    ("", "sh", "exit", "the shell ended here"),
]


def test_each_kind_of_broken_example_is_caught(tmp_path):
    blocks = [f"{mark and f'<!-- example: {mark} -->'}\n```{kind}\n{text}\n```\n" for mark, kind, text, _ in BROKEN]
    page = Page("broken.md", "".join(blocks))
    problems = {problem.partition(": ")[0]: problem for problem in walk(page, {}, tmp_path)}
    for block, (*_, expected) in zip(page.blocks(), BROKEN, strict=True):
        assert expected in problems.get(block.place, ""), block


@pytest.mark.parametrize(
    ("mark", "below"), [("{skip: }", "```"), ("{skipp: why}", "```"), ("{lines: [1]}", "```"), ("{skip: why}", "Prose")]
)
def test_a_faulty_mark_is_refused(mark, below):
    with pytest.raises(AssertionError):
        Page("marked.md", f"<!-- example: {mark} -->\n{below}").blocks()
