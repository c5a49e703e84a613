"""Runs the model-labelled set, and holds docs/leaks.md to what comes out."""

import leak_cases_first
import pytest
from leak_office import OFFICE, Office


def cases_of(part):
    def retelling(source, read, target, written):
        return lambda office: (office.learn(source, read), office.say(target, written))

    retellings = {name: (leaks, retelling(*story)) for name, (leaks, *story) in part.RETELLINGS.items()}
    return retellings | part.DEEDS


FIRST = cases_of(leak_cases_first)


@pytest.mark.parametrize("name", FIRST)
def test_the_first_part(make_world, name):
    leaks, act = FIRST[name]
    office = Office(make_world(OFFICE))
    act(office)
    assert bool(office.leaks()) == leaks, office.leaks()
