"""Small installers at the edges of what a spec can say: the sound ones pass, and the others are named."""

import json

import pytest

RC = [{"file": "home/.rc"}]
INSTALL = "echo on > ~/.rc"
SECTION = {"section": "home/a.md", "start": "<a>", "end": "</a>"}
#: Sets the key $1 of ~/s.json to the JSON in $2, or removes it. It sorts keys and drops the layout.
EDIT = """
import json, os, sys
path = os.path.expanduser("~/s.json")
document = json.load(open(path))
document.pop(sys.argv[1], None)
document.update({sys.argv[1]: json.loads(text) for text in sys.argv[2:]})
json.dump(dict(sorted(document.items())), open(path, "w"))
"""


def both_scopes(shop, user, project):
    """Each is an effect, an install command and an uninstall command."""
    scopes = {
        name: {"effects": [effect], "commands": {"install": install, "uninstall": uninstall}}
        for name, (effect, install, uninstall) in {"user": user, "project": project}.items()
    }
    shop.write("specs/tool.yaml", {"scopes": scopes})


@pytest.mark.parametrize("shared", [{}, {"ignore": "home/.r*"}])
@pytest.mark.parametrize(
    ("install", "uninstall", "failures"),
    [
        ("", "", []),
        ("", "rm -f ~/.rc", ["uninstall: mixed_scopes home/.rc"]),
        ("rm -f ~/.rc", "", ["install: mixed_scopes home/.rc"]),
    ],
)
def test_a_scope_must_spare_the_other_scopes_installation(shop, shared, install, uninstall, failures):
    shop.write("specs/_shared.yaml", shared)
    project = ({"file": "project/rc"}, f"echo on > rc; {install}", f"rm rc; {uninstall}")
    both_scopes(shop, (RC[0], INSTALL, "rm ~/.rc"), project)
    result = shop.run()
    assert (result.code, result.checks_with("fail")) == (len(failures), failures), result.out


@pytest.mark.parametrize(
    ("more", "failures"), [("", []), ("; edit user", ["universal_uninstall: mixed_scopes home/s.json"])]
)
def test_two_scopes_may_have_entries_in_one_file(shop, more, failures):
    shop.write("repo/edit", "#!/usr/bin/env python3" + EDIT).chmod(0o755)
    commands = {"uninstall_all": "edit {{scope}}" + more}
    shop.write("specs/_shared.yaml", {"prepare": "mkdir bin; mv edit bin", "path": "bin", "commands": commands})
    scopes = [({"json": "home/s.json", "at": f"/{key}"}, f"edit {key} 1", f"edit {key}") for key in ("user", "project")]
    both_scopes(shop, *scopes)
    result = shop.run("--repo", "repo", "--scope", "project")
    assert (result.code, result.checks_with("fail")) == (len(failures), failures), result.out


def test_a_repair_may_bring_an_entry_back_with_its_keys_in_another_order(shop):
    shop.write("repo/edit.py", EDIT)
    edit = "python3 /sandlot/tool/edit.py tool"
    first, later = (f"""{edit} '{json.dumps(dict.fromkeys(keys, 1))}'""" for keys in ("ab", "ba"))
    install = f"if grep -q '\"a\"' ~/s.json; then true; elif test -e ~/.rc; then {later}; else {first}; fi; {INSTALL}"
    shop.spec(install, [*RC, {"json": "home/s.json", "at": "/tool"}])
    result = shop.run("--repo", "repo")
    assert result.code == 0, result.out


@pytest.mark.parametrize(
    ("install", "uninstall", "effect", "keys", "failure"),
    [
        (f"{INSTALL}; echo x > /dev/shm/x", None, RC[0], {}, "install: undeclared_change /dev/shm/x"),
        ("true", "true", {"folder": "home/t"}, {"user_files": {"home/t/mine": "x"}}, "install: missing_effect home/t"),
        (
            f"{INSTALL}; rm -f ~/.old",
            "mv ~/.rc ~/.old",
            RC[0],
            {"legacy": "home/.old"},
            "uninstall: undeclared_change home/.old",
        ),
        ("sed -i '/^Stale/d; /<.a>/d' ~/a.md", None, SECTION, {}, "install: wrong_content home/a.md"),
        (
            "sed -i 's/^Stale.*/new/; s/\\r$//' ~/a.md",
            None,
            SECTION,
            {"user_files": {"home/a.md": "one\r\ntwo\r\n"}},
            "install: clobbered_user_content home/a.md",
        ),
        ("ln -sfn /usr ~/l", None, {"link": "home/l", "to": "/etc"}, {}, "install: wrong_content home/l"),
        ("ln -sfn /etc ~/l", "true", {"link": "home/l", "to": "/etc"}, {}, "uninstall: leftover_file home/l"),
        ("mkdir -p ~/t", None, {"folder": "home/t", "contains": "on"}, {}, "install: wrong_content home/t"),
        (
            "mkdir -p ~/t/u; echo on > ~/t/u/v",
            None,
            {"folder": "home/t", "excludes": "on"},
            {},
            "install: wrong_content home/t",
        ),
    ],
)
def test_a_defect_at_the_edge_is_named(shop, install, uninstall, effect, keys, failure):
    shop.spec(install, [effect], uninstall, **keys)
    result = shop.run()
    assert (result.code, failure in result.checks_with("fail")) == (1, True), result.out


def test_a_sound_installer_of_a_folder_passes_with_a_legacy_folder(shop):
    install = "if test -d ~/old; then rm -r ~/old; fi; mkdir -p ~/t/u; echo on > ~/t/u/v"
    effects = [{"folder": "home/t", "contains": "on", "excludes": "off"}]
    shop.spec(install, effects, "rm -r ~/t", legacy="home/old", user_files={"home/old/rc": "x"})
    result = shop.run()
    assert result.code == 0, result.out


def test_a_link_is_recorded_and_then_passes(shop):
    shop.write("specs/_shared.yaml", {"commands": {"install": "ln -sfn /sandlot/tool ~/l", "uninstall": "rm ~/l"}})
    draft = shop.sandlot("lifecycle", "record", "specs", "--target", "t", "--scope", "user")
    shop.write("specs/t.yaml", draft.out)
    result = shop.run()
    assert (result.code, len(result.checks_with("pass"))) == (0, 4), result.out
