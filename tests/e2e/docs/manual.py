"""The manual's pages, parsed as GitHub parses them."""

import dataclasses
import functools
import re
import subprocess
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from places import PROJECT

MARK = re.compile(r"<!-- example: (.*) -->\s*", re.DOTALL)
MARK_KEYS = {"skip", "lines", "exits", "file", "under", "then", "from"}


@dataclasses.dataclass
class Block:
    """A block of code. `mark` is the `<!-- example: {…} -->` above it, whose keys CONTRIBUTING.md explains."""

    place: str
    language: str
    text: str
    mark: dict


class Page:
    def __init__(self, path, text=None):
        self.path = Path(path)
        self.text = self.path.read_text() if text is None else text
        self.tokens = MarkdownIt("commonmark").enable("table").parse(self.text)

    def place(self, token):
        return f"{self.path.name}:{token.map[0] + 1}"

    def blocks(self):
        blocks, mark = [], {}
        for token in self.tokens:
            if token.type in ("fence", "code_block"):
                blocks.append(Block(self.place(token), token.info.strip(), token.content, mark))
                mark = {}
                continue
            assert not mark, f"{self.place(token)}: the mark above is not followed by a block"
            if token.type == "html_block" and (found := MARK.fullmatch(token.content)):
                mark = yaml.safe_load(found[1])
                assert set(mark) <= MARK_KEYS and all(mark.values()), f"{self.place(token)}: {mark} is no mark"
                assert "skip" in mark or "lines" not in mark, f"{self.place(token)}: `lines` needs a reason in `skip`"
        return blocks

    def inline(self, *kinds):
        """Each `(place, token)` of those kinds in prose, headings and tables."""
        return [(self.place(line), each) for line in self.tokens for each in line.children or [] if each.type in kinds]

    def spans(self):
        return [(place, token.content) for place, token in self.inline("code_inline")]

    def links(self):
        """Where links and images lead."""
        links = [
            (at, token.attrs.get("href", token.attrs.get("src"))) for at, token in self.inline("link_open", "image")
        ]
        html = self.inline("html_inline") + [(self.place(t), t) for t in self.tokens if t.type == "html_block"]
        return links + [(at, to) for at, tag in html for to in re.findall(r'(?:href|src|srcset)="(.*?)"', tag.content)]

    def prose(self):
        return " ".join(token.content for _, token in self.inline("text"))

    def anchors(self):
        """The headings' ids, as GitHub makes them."""
        anchors = []
        for opening, line in zip(self.tokens, self.tokens[1:], strict=False):
            if opening.type == "heading_open":
                title = "".join(each.content for each in line.children if each.type in ("text", "code_inline"))
                anchor = base = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
                for repeat in range(1, len(anchors) + 1):
                    anchor = f"{base}-{repeat}" if anchor in anchors else anchor
                anchors.append(anchor)
        return anchors


read = functools.cache(Page)
PAGES = [read(path) for path in (*sorted(PROJECT.glob("*.md")), *sorted(PROJECT.glob("docs/**/*.md")))]


@functools.cache
def tracked_files():
    """With those that are new, and not ignored."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=True).stdout.split("\0")
    return [PROJECT / name for name in names if (PROJECT / name).is_file()]
