"""The loader, `plan` and `record`."""

import json

import pytest

SECTION = {"section": "home/a.md", "start": "<a>", "end": "</a>"}


@pytest.mark.parametrize(
    ("effects", "keys", "message"),
    [
        ([{"file": "/etc/passwd"}], {}, "cannot be absolute"),
        ([{"file": "home/../x"}], {}, 'cannot hold ".."'),
        ([{"file": "home/x", "payload": "../x"}], {}, 'cannot hold ".."'),
        ([{"file": ".rc"}], {}, "a path starts with home/"),
        ([{"file": "home/x", "contians": "a"}], {}, 'did you mean "contains"'),
        ([{"fiel": "home/x"}], {}, 'did you mean "file"'),
        ([{"link": "home/x", "to": "y", "contains": "a"}], {}, 'unknown key "contains"'),
        ([{"file": "home/x"}, {"file": "home/x/y"}], {}, "clashes"),
        ([{"backup": "home/x", "of": "home/y"}], {}, "no other effect"),
        ([{"section": "home/a.md", "start": "<a>"}], {}, "one of `end` and `until`"),
        ([{"section": "home/a.md", "start": "[a]", "until": "[*"}], {}, "do not tell the stale section"),
        ([{"json": "home/a.json", "at": "/a", "match": "command"}], {}, "matches the user's"),
        ([], {}, "needs `effects`"),
        ([SECTION], {"legacy": "/tmp/x"}, "cannot be absolute"),
        ([SECTION], {"user_files": {"home/../x": ""}}, 'cannot hold ".."'),
        ([SECTION], {"commands": {"install": "x {{traget}}"}}, 'did you mean "target"'),
        ([SECTION], {"commands": {"purge": "x"}}, "`purge` needs `generated`"),
        ([SECTION], {"variants": {"v": {"options": "-v"}}}, "installs just as its scope does"),
        ([SECTION], {"known_issue": [{"phases": "install", "cause": "leftover"}]}, "unknown cause"),
    ],
)
def test_a_mistake_in_any_spec_stops_the_run_with_its_place(shop, effects, keys, message):
    shop.spec("true", [SECTION], name="good")
    shop.spec("true", effects, **keys)
    result = shop.run("--target", "good")
    assert (result.code, message in result.err, "specs/tool.yaml:1:" in result.err) == (2, True, True), result.err
    assert not (shop.folder / ".sandlot").exists()


def test_bad_usage(shop):
    shop.copy_notes()
    for words, message in [
        (["--target", "alpah"], 'did you mean "alpha"'),
        (["--all", "--target", "alpha"], "cannot go together"),
        (["--scope", "global"], "unknown scope"),
        (["--repo", "nowhere"], "needs a folder"),
    ]:
        result = shop.run(*words)
        assert (result.code, message in result.err) == (2, True), result.err
    assert shop.run("--target", "beta", "--scope", "user").code == 3


def test_plan_prints_the_effects_and_writes_nothing(shop):
    shop.copy_notes()
    before = sorted(shop.folder.rglob("*"))
    text = shop.sandlot("lifecycle", "plan", "specs", "--scope", "project").out
    assert "$ notes install alpha --scope project --strict" in text
    assert 'folder  project/.beta/skills/notes, payload "payload"' in text
    assert "home/" not in text
    plan = json.loads(shop.sandlot("lifecycle", "plan", "specs", "--target", "beta", "--json").out)
    assert [len(scenario.get("effects", [])) for scenario in plan["scenarios"]] == [0, 2]
    assert sorted(shop.folder.rglob("*")) == before


def test_a_recorded_draft_passes_the_sound_installer_and_catches_a_defect(shop):
    shop.copy_notes()
    draft = shop.sandlot("lifecycle", "record", "specs", "--target", "beta", "--repo", "tool")
    assert 'payload: "payload"' in draft.out, draft.err
    shop.write("specs/beta.yaml", draft.out)
    words = ("--repo", "tool", "--target", "beta")
    assert shop.run(*words).statuses == {"beta/user": "pass", "beta/project": "pass"}
    broken = shop.run(*words, "--scope", "user", NOTES_DEFECT="leftover-section")
    assert broken.checks_with("fail") == ["uninstall: leftover_section home/.beta/RULES.md"]


def test_record_takes_a_command_and_finds_json_entries(shop):
    (shop.folder / "specs").mkdir()
    script = """echo '{"hooks": {"start": ["mytool up", "mytool go"]}, "servers": {"my": {"a": 1}}}' > ~/s.json"""
    draft = shop.sandlot("lifecycle", "record", "specs", "--target", "t", "--scope", "user", "--", "sh", "-c", script)
    shop.write("specs/t.yaml", draft.out)
    assert json.loads(shop.sandlot("lifecycle", "plan", "specs", "--json").out)["scenarios"][0]["effects"] == [
        {"json": "home/s.json", "at": "/hooks/start", "match": "mytool", "count": 2},
        {"json": "home/s.json", "at": "/servers/my"},
    ]
    assert "install: clobbered_user_content home/s.json" in shop.run().checks_with("fail")
