"""Drives the dashboard in Chromium, for the tests, the benchmarks and the screenshots."""

import contextlib
import os
import shutil
import urllib.parse

from places import PROJECT
from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 740}
TIMEOUT_MS = 30_000
AXE = PROJECT / "node_modules" / "axe-core" / "axe.min.js"
UNWANTED_FEATURES = [
    # Each new window would load its address bar's popups, at several times the cost of the page that is being timed.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"),
    # This list takes the place of Playwright's, so it repeats what matters of that.
    *("MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "NetworkTimeServiceQuerying", "Translate"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay", "PaintHolding"),
    *("DestroyProfileOnBrowserClose", "AvoidUnnecessaryBeforeUnloadCheckSync"),
]
# Chromium itself then calls nobody, and could not find anyone but this machine.
FLAGS = [
    "--disable-gpu",
    "--disable-features=" + ",".join(UNWANTED_FEATURES),
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
# Markup that would show if it were parsed, by running, by loading something, or by leaving an element behind.
MARKUP = '<img src="/injected" onerror="window.injected=1"><script>window.injected=1</script><b id="injected">x</b>'


@contextlib.contextmanager
def launch():
    """The Chromium that CHROMIUM names, or the one on the PATH."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "there is no chromium on the PATH: run scripts/setup.sh, or set CHROMIUM"
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        with contextlib.closing(browser):
            yield browser


def open_page(browser, address, faults, **options):
    """A page in a profile of its own. `faults` gets its errors, and its requests to anywhere but `address`'s server."""
    defaults = {"viewport": LAPTOP, "locale": "en-US", "timezone_id": "UTC", "reduced_motion": "reduce"}
    context = browser.new_context(**defaults | options)
    context.set_default_timeout(TIMEOUT_MS)
    home = urllib.parse.urlsplit(address)

    def check_request(request):
        url = urllib.parse.urlsplit(request.url)
        is_home = url[:3] == home[:3] if home.scheme == "file" else url[:2] == home[:2]
        if not is_home and url.scheme not in ("data", "blob"):
            faults.append(f"a request to {request.url}")

    def check_message(message):
        # Chromium logs each refusal by the server, which is for the page to show. A broken policy is logged otherwise.
        is_refusal = "the server responded with a status of 4" in message.text and "/v1/" in message.location["url"]
        if message.type == "error" and not is_refusal:
            faults.append(f"in the console: {message.text} ({message.location['url']})")

    context.on("request", check_request)
    context.on("console", check_message)
    context.on("weberror", lambda error: faults.append(f"uncaught: {error.error}"))
    context.on(
        "dialog", lambda dialog: (faults.append(f"a script opened a dialog: {dialog.message}"), dialog.dismiss())
    )
    page = context.new_page()
    page.goto(address)
    return page


def view_address(server, view="/", key=None):
    """A link that signs in, with the server's own key by default, and opens a view such as `/runs/3?tab=baseline`."""
    return f"{server.url}/#{view}{'&' if '?' in view else '?'}key={key or server.token}"


def settle(page):
    """Waits until the view is drawn, and nothing in it is loading."""
    expect(page.locator("h1").first).to_be_attached()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def looks(page):
    """Puts the page in each theme at each width, names that, and at last leaves it light and wide."""
    for width, size in (("phone", PHONE), ("laptop", LAPTOP)):
        page.set_viewport_size(size)
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            settle(page)
            yield f"{width}-{theme}"


def axe_findings(page, **options):
    """What axe calls serious or critical. The options are those of `axe.run`."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text() + ";0")
    options |= {"resultTypes": ["violations"], "preload": False}
    violations = page.evaluate("(options) => axe.run(options).then((all) => all.violations)", options)
    return [
        f"{violation['id']}: {node['html'][:200]}: {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def sideways_overflow(page):
    return page.evaluate(
        "Math.max(...[...document.querySelectorAll('html, main, dialog')].map((e) => e.scrollWidth - e.clientWidth))"
    )


def assert_inert(page):
    """MARKUP is on the page as text, and did nothing."""
    expect(page.get_by_text(MARKUP).first).to_be_attached()
    assert page.locator("#injected, img[src='/injected']").count() == 0
    assert page.evaluate("window.injected") is None
