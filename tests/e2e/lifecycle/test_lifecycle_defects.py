"""Each defect of the example installer is caught, and named for what it is."""

import pytest

SKILL = "project/.alpha/skills/notes"
RULES = "project/.alpha/RULES.md"
SETTINGS = "project/.alpha/settings.json"
#: A check that must fail, and every cause that the run may name.
DEFECTS = {
    "leftover-sidecar": ("uninstall: leftover_file project/.alpha/skills/.notes-version", "undeclared_change"),
    "leftover-section": (f"uninstall: leftover_section {RULES}",),
    "leftover-entry": (f"uninstall: leftover_json_entry {SETTINGS}",),
    "stale-registration": (f"install: stale_registration {RULES}",),
    "mixed-scopes": ("install: mixed_scopes home/.notes-projects", "leftover_file"),
    "duplicated-entry": (f"reinstall: duplicated_json_entry {SETTINGS}", "not_idempotent"),
    "duplicated-section": (f"reinstall: duplicated_section {RULES}", "not_idempotent", "not_repaired"),
    "clobbered-text": (f"install: clobbered_user_content {RULES}",),
    "clobbered-json": (f"install: clobbered_user_content {SETTINGS}", "not_idempotent", "leftover_json_entry"),
    "clobbered-file": ("install: clobbered_user_content project/.alpha/config.toml",),
    "changed-mode": (f"install: changed_mode {RULES}",),
    "no-repair": (f"repair: not_repaired {SKILL}/SKILL.md", "missing_effect", "wrong_content"),
    "wrong-payload": (f"install: wrong_content {SKILL}/references/format.md",),
    "legacy-kept": ("install: legacy_path_left project/.alpha/notes.md",),
    "no-backup": (f"install: missing_backup {SETTINGS}.bak",),
    "temporary-file": ("install: undeclared_change tmp/notes-download", "leftover_file"),
    "outside-roots": ("install: undeclared_change /notes.log", "leftover_file"),
    "greedy-purge": ("purge: clobbered_user_content project/.notes/users-own.txt",),
    "lazy-purge": ("purge: generated_data_left project/.notes/cache",),
}


def cause(name):
    return name.split()[1]


def test_the_sound_installer_passes_every_phase(shop):
    result = shop.notes("--all", "--jobs", "2")
    assert result.code == 0, result.out
    assert [name for name, status in result.statuses.items() if status != "pass"] == ["beta/user"]
    assert {name.split(":")[0] for name in result.checks_with("pass")} == {
        *("install", "reinstall", "repair", "uninstall", "universal_uninstall", "purge", "catalog")
    }
    assert result.checks_with("skip") == ["purge: not applicable, as there is no such command"]
    assert "not supported: it reads only the project" in result.out
    assert "limitation: Whether the assistant loads the skill" in result.out
    assert list(shop.home.iterdir()) == []


@pytest.mark.parametrize("defect", DEFECTS)
def test_a_defect_is_named(shop, defect):
    shop.copy_notes()
    spec = shop.folder / "specs/alpha.yaml"
    spec.write_text(spec.read_text().split("    variants:")[0])
    result = shop.run("--repo", "tool", "--target", "alpha", "--scope", "project", NOTES_DEFECT=defect)
    check, *others = DEFECTS[defect]
    assert result.code == 1
    assert check in result.checks_with("fail"), result.out
    assert {cause(name) for name in result.checks_with("fail")} <= {cause(check), *others}, result.out
    assert f"\n{cause(check)} (" in result.out.split("By cause")[1]
    assert list(shop.home.iterdir()) == []


@pytest.mark.parametrize(
    ("defect", "check"),
    [
        ("incomplete-universal", "universal_uninstall: incomplete_universal_uninstall project/.beta/skills/notes"),
        ("wide-universal", "universal_uninstall: mixed_scopes home/.alpha/skills/notes"),
        ("unlisted-target", "catalog: catalog_mismatch gamma"),
    ],
)
def test_a_defect_among_targets_is_named(shop, defect, check):
    result = shop.notes("--scope", "project", "--jobs", "2", defect=defect)
    assert check in result.checks_with("fail"), result.out
    assert {cause(name) for name in result.checks_with("fail")} == {cause(check)}
    assert list(result.statuses.values()).count("fail") == 1
