"""Files that are compiled into the binary."""

import subprocess

from places import PROJECT


def test_a_link_is_followed_also_in_a_checkout_that_cannot_have_links(tmp_path):
    for folder in ("own", "linked", "flattened"):
        (tmp_path / "files" / folder).mkdir(parents=True)
    (tmp_path / "files/own/a.py").write_text("Z")
    (tmp_path / "files/linked/a.py").symlink_to("../own/a.py")
    (tmp_path / "files/flattened/a.py").write_text("../own/a.py")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(embedding NONE)
        include("{PROJECT}/cmake/Embed.cmake")
        add_custom_target(holder)
        sandlot_embed(holder files.hpp files files)
    """)
    subprocess.run(["cmake", "-G", "Ninja", "-B", "build"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "build/embedded/files.cpp").read_text().count(r'a.py", "\x5a"sv') == 3
