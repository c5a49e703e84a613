"""README.zh-CN.md says what README.md says, as far as a program can tell."""

import collections
import re

import pytest
from manual import Page, read
from places import PROJECT

ENGLISH, CHINESE = read(PROJECT / "README.md"), read(PROJECT / "README.zh-CN.md")


def facts(page):
    """What no translation changes."""
    return collections.Counter(
        [("block", block.language, block.text) for block in page.blocks()]
        + [("link", link) for _, link in page.links() if not link.startswith("README.")]
        + [("code", code) for _, code in page.spans()]
        + [("figure", *figure) for figure in re.findall(r"(\d+(?:[.,]\d+)*) ?(%|[µm]?s\b|[KMG]i?B|)", page.prose())]
        + [("part", token.tag) for token in page.tokens if token.type in ("heading_open", "list_item_open", "tr_open")]
    )


def test_the_translation_has_the_blocks_links_and_figures_of_the_original():
    english, chinese = facts(ENGLISH), facts(CHINESE)
    assert english == chinese, f"only in English: {list(english - chinese)}; only in Chinese: {list(chinese - english)}"


def test_each_leads_to_the_other_at_its_top():
    assert ENGLISH.links()[0][1] == CHINESE.path.name
    assert CHINESE.links()[0][1] == ENGLISH.path.name


@pytest.mark.parametrize(
    ("old", "new"), [("make demo", "make dem"), ("docs/gate", "docs/ci"), (" MB", " GB"), ("%", "0%")]
)
def test_a_change_to_the_original_is_noticed(old, new):
    assert facts(Page(ENGLISH.path, ENGLISH.text.replace(old, new, 1))) != facts(ENGLISH)
