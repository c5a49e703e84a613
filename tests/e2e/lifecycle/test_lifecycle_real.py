"""Real installers, as `scripts/setup.sh test` pins them. `make lifecycle` runs every target."""

import shutil

import pytest


def real(shop, tool, program, *words):
    if not shutil.which(program, path=shop.env["PATH"]):
        pytest.fail(f"{program} is missing: run scripts/setup.sh test")
    result = shop.run("--jobs", "2", *words, specs=shop.examples / tool)
    assert result.code == 0, result.out
    assert list(shop.home.iterdir()) == []
    return result


def ran(result):
    return {name: status for name, status in result.statuses.items() if status != "skip"}


def test_graphify(shop):
    result = real(shop, "graphify", "graphify", "--target", "codex", "--target", "gemini")
    assert ran(result) == {
        "codex/user": "pass",
        "codex/project": "pass",
        "gemini/user": "known_issue",
        "gemini/project": "pass",
    }
    assert "install: mixed_scopes cwd/GEMINI.md" in result.checks_with("known_issue")


def test_graphify_has_a_dozen_targets_in_both_scopes(shop):
    plan = shop.sandlot("lifecycle", "plan", shop.examples / "graphify").out
    assert plan.count("$ graphify install --platform") >= 12
    assert plan.count("$ graphify install --project") >= 12


def test_pre_commit_sets_the_users_hook_aside_and_puts_it_back(shop):
    assert ran(real(shop, "pre-commit", "pre-commit", "--target", "pre-commit")) == {"pre-commit/project": "pass"}


def test_git_lfs_leaves_a_setting_in_the_repository(shop):
    result = real(shop, "git-lfs", "git-lfs")
    assert ran(result) == {"git/user": "pass", "git/project": "known_issue"}
    assert result.checks_with("known_issue") == ["uninstall: leftover_section project/.git/config"]


def test_husky_cannot_be_uninstalled(shop):
    result = real(shop, "husky", "husky")
    assert ran(result) == {"git/project": "pass"}
    assert "uninstall: not applicable, as there is no such command" in result.checks_with("skip")
