"""dashboard_open.py ADDRESS SELECTOR: the median milliseconds from opening a page until the selector has been drawn.

Each round has a new profile, so nothing is cached, and a key in the address is exchanged for a cookie every time.
"""

import statistics
import sys

import chromium

ROUNDS = 5
# The second frame starts once the first has been painted.
DRAWN = """(selector) => new Promise((done, fail) => {
    setTimeout(fail, 60_000, new Error(`${selector} was never drawn`));
    const look = () => requestAnimationFrame(document.querySelector(selector) ? () => done(performance.now()) : look);
    look();
})"""


def main() -> None:
    address, selector = sys.argv[1:]
    faults: list[str] = []
    samples = []
    with chromium.launch() as browser:
        for _ in range(ROUNDS):
            page = chromium.open_page(browser, address, faults)
            samples.append(page.evaluate(DRAWN, selector))
            page.context.close()
    if faults:
        sys.exit("\n".join(faults))
    print(statistics.median(samples))


if __name__ == "__main__":
    main()
