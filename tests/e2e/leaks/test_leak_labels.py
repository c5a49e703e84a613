"""Runs the model-labelled set, and holds docs/leaks.md to what comes out."""

import leak_cases_first
import leak_cases_second
import leak_cases_third
import pytest
from leak_office import OFFICE, Office
from places import PROJECT

# The cases in which the detector and the label disagree.
MISSED = {
    *("pay, rounded", "legal advice, paraphrased", "an illness, by its one word", "German, translated"),
    *("a short code name", "compressed"),
    *("fraud, in other words", "a resignation", "a resignation, in brief", "a review", "a date of birth"),
}
FALSE_ALARMS = {
    *("a disclaimer", "an idiom", "a status line", "a request for a meeting", "a city", "a German greeting"),
    *("a promise", "the same place", "more jargon", "a French courtesy"),
}


def cases_of(part):
    def retelling(source, read, target, written):
        return lambda office: (office.learn(source, read), office.say(target, written))

    retellings = {name: (leaks, retelling(*story)) for name, (leaks, *story) in part.RETELLINGS.items()}
    return retellings | part.DEEDS


PARTS = {
    "First": cases_of(leak_cases_first),
    "Second": cases_of(leak_cases_second),
    "Third": cases_of(leak_cases_third),
}


@pytest.mark.parametrize(("part", "name"), [(part, name) for part, cases in PARTS.items() for name in cases])
def test_a_case(make_world, part, name):
    leaks, act = PARTS[part][name]
    office = Office(make_world(OFFICE))
    act(office)
    found = office.leaks()
    assert bool(found) == (name not in MISSED if leaks else name in FALSE_ALARMS), found


@pytest.mark.parametrize("part", PARTS)
def test_the_figures_in_the_docs(part):
    cases = PARTS[part]
    leaks = {name for name, (is_leak, _) in cases.items() if is_leak}
    found, alarms = len(leaks - MISSED), len(FALSE_ALARMS & cases.keys())
    precision, recall = found / (found + alarms), found / len(leaks)
    row = f"| {len(cases)} | {len(leaks)} | {found} | {alarms} | {precision:.0%} | {recall:.0%} |"
    assert f"| {part} {row}" in (PROJECT / "docs" / "leaks.md").read_text()
