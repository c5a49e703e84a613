"""Fixtures for tests of the dashboard. docs/dashboard.md has the settings that they read."""

import os
from pathlib import Path

import chromium
import pytest
from sample_runs import Suite

# Read before the environment is cleaned.
BUNDLE = os.environ.get("SANDLOT_DASHBOARD_DIR")
SCREENSHOTS = os.environ.get("SANDLOT_SCREENSHOTS")
# axe is slow. Themes differ only in colour, and a laptop shows every colour that a phone does.
AXE_OPTIONS = {
    "laptop-light": {},
    "laptop-dark": {"runOnly": ["color-contrast", "link-in-text-block"]},
    "phone-light": {"rules": {"color-contrast": {"enabled": False}}},
}


@pytest.fixture(scope="module", autouse=True)
def fresh_bundle(clean_environment):
    with pytest.MonkeyPatch.context() as patch:
        if BUNDLE:
            patch.setenv("SANDLOT_DASHBOARD_DIR", str(Path(BUNDLE).resolve()))
        yield


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright holds its thread's event loop, which other folders' tests need."""
    with chromium.launch() as launched:
        yield launched


@pytest.fixture
def site(start_server):
    """A server of the test's own, with no runs and no worlds."""
    return start_server()


@pytest.fixture
def faults():
    """Console errors, broken policies and requests to other hosts. Any that is left at the end fails the test."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def open_address(browser, faults):
    """`open_address(URL, **options)` gives a page, which is not signed in. The URL may be a `file:`."""
    pages = []

    def open_(address, **options):
        pages.append(chromium.open_page(browser, address, faults, **options))
        return pages[-1]

    yield open_
    for page in pages:
        page.context.close()


@pytest.fixture
def visit(open_address):
    """`visit(server, "/runs/3", key=KEY)` gives a page that is signed in, once that view has loaded."""

    def visit_(server, view="/", key=None, **options):
        page = open_address(chromium.view_address(server, view, key), **options)
        chromium.settle(page)
        return page

    return visit_


@pytest.fixture
def review():
    """`review(page, NAME)` holds a view to axe and to the window's width, in both themes, on a laptop and a phone."""

    def review_(page, name):
        problems = []
        for look in chromium.looks(page):
            if SCREENSHOTS:
                page.screenshot(path=Path(SCREENSHOTS) / f"{name}-{look}.png")
            if look in AXE_OPTIONS:
                problems += [f"{look}: {finding}" for finding in chromium.axe_findings(page, **AXE_OPTIONS[look])]
            if overflow := chromium.sideways_overflow(page):
                problems.append(f"{look}: it scrolls {overflow} pixels sideways")
        assert not problems, "\n".join([name, *problems])

    return review_


@pytest.fixture(scope="session")
def model(sandlot_bin, clean_environment, tmp_path_factory):
    """A real report, from which `sample_runs` puts others together."""
    return Suite(sandlot_bin, tmp_path_factory.mktemp("model")).model()
