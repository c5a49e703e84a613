"""Writes the licence notices of the third-party code in a linked program. It runs in the build folder.

The linker tells which libraries went in, and the compiler which headers. The system's package manager tells whose
each file is, and has its licence. The dashboard's build lists the npm packages that it bundled.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
RULE = "=" * 100
# They describe the system's interface, and put no code of theirs into a program.
INTERFACES = re.compile(r"/usr/include/([^/]+/)?(linux|asm|asm-generic)/|.*/(Xcode[^/]*\.app|CommandLineTools)/")

INTRODUCTION = """\
Sandlot is under the MIT licence. Its binary holds, or was compiled with headers of, the software below, each part under
its own licence. The notices are whole as the build system's packages give them, so they also cover files that are not
in the binary.
"""

GLIBC_TERMS = """\
The binary is statically linked with the GNU C Library, unmodified, under the GNU Lesser General Public License 2.1 or
later, whose text is below. You may modify the binary for your own use, and reverse engineer it to debug your changes.

To link Sandlot with another or a changed C library, build Sandlot's source, which is complete and under the MIT
licence, on a system that has that library: `cmake --preset release && cmake --build build --target sandlot_static`.

Each release has both sources beside its packages, as sandlot-source.tar.gz and glibc-source-ARCH.tar. The library's is
also that of Debian's package: `apt-get source glibc={version}`.
Whoever passes this binary on must make both available.
"""


@dataclass(frozen=True, order=True)
class Component:
    name: str
    version: str


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout


def files_in(target: str, ninja: str) -> set[Path]:
    """Those outside the project that went into the program. Shared objects stay outside it."""
    inputs = output_of(ninja, "-t", "inputs", target).splitlines()
    objects = [name for name in inputs if name.endswith((".o", ".gch", ".pch"))]
    if not objects:
        sys.exit(f"error: Ninja 1.11 or later is needed to list what went into {target}")
    names = {line.strip() for line in output_of(ninja, "-t", "deps", *objects).splitlines() if line.startswith(" ")}
    names.update(name for name in inputs if name.endswith((".a", ".zi")))
    if (linked := Path(f"{target}.inputs")).exists():
        names.update(name for name in linked.read_text().split() if name.endswith((".a", ".o")))
    files = {Path(name).resolve() for name in names}
    foreign = (file for file in files if not file.is_relative_to(PROJECT) and not file.is_relative_to(Path.cwd()))
    return {file for file in foreign if not INTERFACES.match(str(file))}


def from_debian(files: set[Path]) -> tuple[dict[Component, set[Path]], set[Path]]:
    """The licence files of each source package, and the files that no package owns."""
    if not shutil.which("dpkg-query"):
        return {}, files
    # A file below /usr/lib may be recorded under its older name below /lib.
    spellings = {str(file): file for file in files} | {
        str(file)[4:]: file for file in files if "/usr/lib/" in str(file)
    }
    owners = {}
    for line in output_of("dpkg-query", "--search", *spellings).splitlines():
        packages, _, name = line.partition(": ")
        if name in spellings and not packages.startswith("diversion"):
            owners[spellings[name]] = packages.split(", ")[0]
    found: dict[Component, set[Path]] = {}
    for package in set(owners.values()):
        facts = output_of("dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}", package)
        licence = Path("/usr/share/doc", package.partition(":")[0], "copyright")
        found.setdefault(Component(*facts.split()), set()).add(licence)
    return found, files - set(owners)


def from_homebrew(files: set[Path]) -> tuple[dict[Component, set[Path]], set[Path]]:
    found, unowned = {}, set()
    for file in files:
        if keg := re.match(r".*/Cellar/([^/]+)/([^/]+)", str(file)):
            named = {
                each for each in Path(keg[0]).iterdir() if re.match("LICEN[CS]E|COPYING|NOTICE", each.name.upper())
            }
            found[Component(keg[1], keg[2])] = named
        else:
            unowned.add(file)
    return found, unowned


def from_npm() -> dict[Component, set[Path]]:
    listing = Path("dashboard/licences.json")
    packages = json.loads(listing.read_text(encoding="utf-8")) if listing.exists() else []
    return {Component(each["name"], each["version"]): set(map(Path, each["files"])) for each in packages}


def notice_in(licences: set[Path]) -> str:
    """Without Debian's lists of the files that each paragraph covers, which for Boost alone run to megabytes."""
    texts = {file.read_text(encoding="utf-8", errors="replace") for file in licences if file.is_file()}
    return "\n".join(re.sub(r"(?m)^Files(-Excluded)?:.*\n([ \t].*\n)*", "", text) for text in sorted(texts))


def section(title: str, text: str) -> str:
    return f"{RULE}\n{title}\n{RULE}\n\n{text.strip()}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("--ninja", default="ninja")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--strict", action="store_true", help="fail if a licence cannot be found")
    arguments = parser.parse_args()

    files = files_in(arguments.target, arguments.ninja)
    debian, unowned = from_debian(files)
    homebrew, unowned = from_homebrew(unowned)
    found = debian | homebrew | from_npm()
    notices = {component: notice_in(licences) for component, licences in sorted(found.items())}

    parts = [INTRODUCTION, "".join(f"  {each.name} {each.version}\n" for each in notices)]
    lacking = sorted({str(file.parent) for file in unowned} | {each.name for each in notices if not notices[each]})
    if lacking:
        complaint = "No licence was found for what came from: " + ", ".join(lacking)
        if arguments.strict:
            sys.exit(f"error: {complaint}")
        print(f"warning: {complaint}", file=sys.stderr)
        parts.append(section("This list is not complete, so do not pass this build on", complaint))
    if any(file.name == "libc.a" for file in files):
        versions = [each.version for each in notices if each.name == "glibc"]
        parts += [section("Your rights in the C library", GLIBC_TERMS.format(version=each)) for each in versions]
    parts += [section(f"{each.name} {each.version}", text) for each, text in notices.items()]
    cited = {Path(name) for name in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "".join(notices.values()))}
    parts += [section(str(file), file.read_text(encoding="utf-8")) for file in sorted(cited) if file.is_file()]
    arguments.output.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
