"""Makes the npm package, and an archive of the binary alone, from a wheel. So all three carry the same binary."""

import argparse
import json
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SOURCE = PROJECT / "sdk" / "typescript"
NODE_SYSTEMS = {"linux": "linux", "macosx": "darwin"}
NODE_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def unpack(wheel: Path, folder: Path) -> None:
    """Takes the binary and the licences."""
    (folder / "bin").mkdir(parents=True)
    with zipfile.ZipFile(wheel) as archive:
        (folder / "bin/sandlot").write_bytes(archive.read("sandlot/bin/sandlot"))
        for name in archive.namelist():
            if ".dist-info/licenses/" in name and not name.endswith("/"):
                (folder / Path(name).name).write_bytes(archive.read(name))
    (folder / "bin/sandlot").chmod(0o755)


def as_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    return entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the packages are written beside it")
    wheel = parser.parse_args().wheel.resolve()

    _, version, *_, platform = wheel.stem.split("-")
    system = NODE_SYSTEMS[platform.partition("_")[0]]
    processor = next(name for suffix, name in NODE_PROCESSORS.items() if platform.endswith(suffix))
    name = f"sandlot-{version}-{system}-{processor}"

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "package")
        unpack(wheel, folder)
        with tarfile.open(wheel.with_name(f"{name}.tar.gz"), "w:gz", compresslevel=6) as archive:
            archive.add(folder, name, filter=as_root)

        subprocess.run([PROJECT / "node_modules/.bin/tsc", "-p", SOURCE, "--outDir", folder / "dist"], check=True)
        shutil.copy(PROJECT / "docs/typescript.md", folder / "README.md")
        manifest = json.loads((SOURCE / "package.json").read_text())
        manifest |= {"version": version, "os": [system], "cpu": [processor]}
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        pack = ["npm", "pack", "--offline", "--loglevel=error", "--no-update-notifier"]
        subprocess.run(pack, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        shutil.move(folder / f"sandlot-{version}.tgz", wheel.with_name(f"{name}.tgz"))


if __name__ == "__main__":
    main()
