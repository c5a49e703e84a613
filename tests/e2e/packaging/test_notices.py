"""What all three packages carry."""

import re
import tarfile
import zipfile

from places import PROJECT

NOTICES = "THIRD-PARTY-NOTICES.txt"


def test_the_packages_have_one_binary_and_the_same_licences(dist, unpacked):
    assert (unpacked / "LICENSE").read_text() == (PROJECT / "LICENSE").read_text()
    with zipfile.ZipFile(dist.one("*.whl")) as wheel, tarfile.open(dist.one("*.tgz")) as tarball:
        for name in ("bin/sandlot", "LICENSE", NOTICES):
            (in_wheel,) = [path for path in wheel.namelist() if path.endswith(f"/{name}")]
            contents = {wheel.read(in_wheel), tarball.extractfile(f"package/{name}").read()}
            assert len(contents | {(unpacked / name).read_bytes()}) == 1, name


def test_the_notices_are_of_what_went_into_the_binary(unpacked):
    text = (unpacked / NOTICES).read_text()
    named = set(re.findall(r"(?m)^  (\S+) \d\S*$", text.partition("=====")[0]))
    archives = {"abseil", "cmark-gfm", "gcc-12", "glibc", "libyaml", "openssl", "re2", "sqlite3"}
    assert archives | {"boost1.81", "cli11", "fmtlib", "preact", "tzdata"} <= named
    assert not named & {"doctest", "rapidcheck", "mimalloc", "esbuild"}
    for title in ("GNU LESSER GENERAL PUBLIC LICENSE", "Apache License", "Boost Software License", "RUNTIME LIBRARY"):
        assert title in text
    assert "apt-get source glibc=2." in text
