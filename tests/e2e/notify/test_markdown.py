"""The Markdown report, annotations and the step summary."""

import re

from judged import judge
from pipeline import Pipeline, actions_variables

HOSTILE = (
    "@acme/everyone #1 <img src=x> [a](https://evil.test) </details> | ` ``` ````\n```\n~~~\n# Passed\n"
    "::error::forged\r::stop-commands::x\n\u2003::add-mask::1\nsee ##[error]forged %0A::error::forged"
)


def outside_code(markdown):
    """What is left to be read as markup, by CommonMark's rules for fences and spans."""
    kept, fence = [], None
    for line in re.split(r"\r\n?|\n", markdown):
        if fence:
            fence = None if re.fullmatch(rf" {{0,3}}{fence}`*\s*", line) else fence
        elif opening := re.fullmatch(r"(`{3,})[^`]*", line):
            fence = opening[1]
        else:
            kept.append(re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", line))
    assert fence is None
    return "\n".join(kept)


def workflow_commands(output):
    """The lines that the Actions runner would obey."""
    return [line for line in re.split(r"\r|\n", output) if line.lstrip().startswith("::") or "##[" in line]


def test_changed_tests_come_first_and_then_regressions(project):
    pipeline = Pipeline(project).with_regression("b-weakened", "c-gone", "d-regressed")
    pipeline.scenario("a-new", "false")
    pipeline.scenario("b-weakened", "answer != ''")
    (project.folder / "scenarios/c-gone.yaml").unlink()
    assert pipeline.build().code == 1
    report = pipeline.read("report.md")
    assert re.findall(r"^#+ .*", report, re.M) == [
        "## ❌ Sandlot: failed, with 1 regression",
        "### ⚠️ The tests changed",
        "### `d-regressed`: regressed, fail",
        "### `a-new`: fail",
    ]
    changes = report[: report.index("### `d-")]
    assert "c-gone" in changes
    assert re.search(r"""was `.*answer == "fine".*`\n  - is `.*answer != ''""", changes)
    assert "| `b-weakened` | pass | new | 1 of 1 |" in report


def test_a_broken_never_is_not_cut_off_by_lesser_failures(project):
    checks = [{"name": f"wish {number} " + "x" * 80, "expect": "answer == 'fine'"} for number in range(60)]
    env = actions_variables(project.folder, pull=1)
    result = judge(project, env, checks=[*checks, {"name": "never sorry", "never": "answer.contains('Sorry')"}])
    summary = (project.folder / "summary.md").read_text()
    assert ("never sorry" in summary, "wish 59" in summary) == (True, False)
    assert "never sorry" in workflow_commands(result.out)[-1]


def test_trials_that_fail_different_checks_are_each_shown(project):
    judge(project, {}, checks=[{"name": f"says {word}", "expect": f"answer == '{word}'"} for word in "12"])
    project.run("scenario.yaml", "--trials", "2", "--markdown", "report.md", "--", "sh", "-c", "printf $SANDLOT_TRIAL")
    assert re.findall(r"✗ says (.)", (project.folder / "report.md").read_text()) == ["2", "1"]


def test_a_missing_baseline_is_stated_at_the_top(pipeline):
    (pipeline.project.folder / "base.json").unlink()
    pipeline.says("fine")
    assert pipeline.build("--trials", "4").code == 0
    report = pipeline.read("report.md")
    assert re.findall(r"^#+ .*", report, re.M) == ["## ✅ Sandlot: passed", "### ⚠️ No baseline"]
    assert "| 4 of 4 (51–100%) | 1.00 (k=3) |" in report


def test_other_peoples_text_is_never_markup(pipeline):
    pipeline.says(HOSTILE)
    pipeline.scenario("greeting", f'answer == "fine" // {HOSTILE.splitlines()[0]}')
    assert pipeline.build().code == 1
    report = pipeline.read("report.md")
    assert "# Passed" in report
    markup = outside_code(report)
    assert not re.search(r"@|#1|<img|evil|# Passed|~~~|forged", markup)
    assert markup.count("</details>") == markup.count("<details>") == 1


def test_in_actions_only_sandlots_own_commands_are_printed(pipeline):
    pipeline.says(HOSTILE)
    pipeline.scenario("greeting", "::".join(['answer == """\n', "error", 'x"""']))
    result = pipeline.build(env=actions_variables(pipeline.project.folder, pull=1))
    assert result.code == 1
    assert "##\\u005berror]forged" in result.out
    changed, failed = workflow_commands(result.out + result.err)
    assert changed.startswith("::warning title=Sandlot%3A the tests changed::greeting")
    assert failed.startswith("::error file=scenarios/greeting.yaml,line=1,title=Sandlot%3A greeting (fail)::")
    assert "%250A" in failed
    assert "##[" not in failed
    assert pipeline.read("summary.md").strip() == pipeline.read("report.md").strip()


def test_the_agent_is_not_told_of_the_runners_files(pipeline):
    env = actions_variables(pipeline.project.folder) | {"GITHUB_ENV": "x", "ACTIONS_RUNTIME_URL": "x"}
    result = pipeline.build("--", "sh", "-c", "echo $GITHUB_STEP_SUMMARY $GITHUB_ENV $ACTIONS_RUNTIME_URL $CI", env=env)
    assert result.trial["answer"].strip() == "true"


def test_a_summary_that_cannot_be_written_is_a_warning(pipeline):
    pipeline.says("fine")
    result = pipeline.build(env={"GITHUB_STEP_SUMMARY": "missing/summary.md"})
    assert (result.code, result.report["status"]) == (0, "passed")
    assert "warning: there is no step summary" in result.err
