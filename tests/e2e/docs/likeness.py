"""Whether what a page shows is like the real thing."""

import re

import yaml

# Ids, counts and times differ from one run to the next. An ellipsis stands for anything.
VARYING = re.compile(r"\b[A-Z]\d[A-Z\d]{4,}\b|\d+(?:\.\d+)?(?:m?s\b)?")


def plain(line):
    return " ".join(VARYING.sub("0", line).split())


def missing_lines(shown, real):
    """The first line that is not among the real ones, in order."""
    rest = map(plain, real.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, re.split(r"…|\.\.\.", plain(line))))
        if line.strip() and not any(re.fullmatch(pattern, each) for each in rest):
            return [line]
    return []


def paths(value, path=""):
    if isinstance(value, list):
        return {each for item in value for each in paths(item, path)}
    if isinstance(value, dict):
        return {each for key, item in value.items() for each in {f"{path}.{key}", *paths(item, f"{path}.{key}")}}
    return set()


def missing_keys(shown, real):
    """The keys, at any depth, that the real JSON or YAML does not have."""
    return sorted(paths(yaml.safe_load(shown)) - paths(yaml.safe_load(real)))
