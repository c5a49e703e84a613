"""measure.py SANDLOT [SUBJECT...] compares the CPU that each job takes at a usual size and at ten times that.

Exits 1 if one grows faster than it needs to, and 2 if it cannot be measured.
With ONLY=TEXT in the environment, it measures only the probes with that text.
"""

import importlib
import os
import sys
from pathlib import Path
from statistics import median

from probes import CONSTANT, LINEAR, QUADRATIC, Probe, Sandlot, serving

MIN_ROUNDS, MAX_ROUNDS = 3, 31
ENOUGH_SECONDS = 0.1
TOOLS = {"measure", "probes", "soak"}


def cost(sandlot: Sandlot, probe: Probe) -> float:
    before = sandlot.cpu_seconds()
    probe.run()
    return sandlot.cpu_seconds() - before


def holds(subject: str, usual: tuple[Sandlot, Probe], large: tuple[Sandlot, Probe]) -> bool:
    few: list[float] = []
    many: list[float] = []
    # What takes a second is steady enough to be measured once.
    while len(many) < MAX_ROUNDS and sum(many) < (1 if len(many) < MIN_ROUNDS else ENOUGH_SECONDS):
        few.append(cost(*usual))
        many.append(cost(*large))
    probe = large[1]
    ratio = median(many) / median(few)
    need = {CONSTANT: "constant", LINEAR: "linear", QUADRATIC: "quadratic"}[probe.growth]
    figures = f"{median(few) * 1e3:9.2f} {median(many) * 1e3:9.2f} ms {ratio:6.1f} x"
    print(
        f"{f'{subject}: {probe.what}':<62}{figures}  {need:<9} {'ok' if ratio <= probe.growth else 'MISSED'}",
        flush=True,
    )
    return ratio <= probe.growth


def measure(binary: Path, subject: str) -> list[bool]:
    module = importlib.import_module(subject)
    with serving(binary) as usual, serving(binary) as large:
        pairs = zip(module.probes(usual, module.USUAL), module.probes(large, 10 * module.USUAL), strict=True)
        wanted = os.environ.get("ONLY", "")
        return [holds(subject, (usual, few), (large, many)) for few, many in pairs if wanted in few.what]


def main() -> int:
    known = sorted({file.stem for file in Path(__file__).parent.glob("*.py")} - TOOLS)
    subjects = sys.argv[2:] or known
    if len(sys.argv) < 2 or not set(subjects) <= set(known):
        print(f"{__doc__}Subjects: {' '.join(known)}", file=sys.stderr)
        return 2
    try:
        results = [result for subject in subjects for result in measure(Path(sys.argv[1]).resolve(), subject)]
    except (RuntimeError, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 2
    print(f"{sum(results)} of {len(results)} jobs grow no faster than they need to")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
