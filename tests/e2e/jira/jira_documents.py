"""Atlassian documents for tests."""


def text(words, *marks):
    return {"type": "text", "text": words} | ({"marks": [{"type": mark} for mark in marks]} if marks else {})


def doc(*inlines):
    """One paragraph. A string stands for a text node."""
    content = [text(each) if isinstance(each, str) else each for each in inlines]
    return {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": content}]}


def bug(**fields):
    """The fields of a new issue in ENG."""
    return {"project": {"key": "ENG"}, "issuetype": {"name": "Bug"}, "summary": "Checkout is down"} | fields
