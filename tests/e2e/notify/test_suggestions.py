"""Fix suggestions, against a stand-in for Anthropic's Messages API."""

from pipeline import git
from stand_ins import refusal

ON = {"SANDLOT_FIX_SUGGESTIONS": "true"}


def test_the_model_is_asked_only_when_that_is_on_and_something_failed(pipeline, anthropic):
    model = anthropic("File: says.txt")
    assert pipeline.build(env=model.env).code == 1
    pipeline.says("fine")
    assert pipeline.build(env=model.env | ON).code == 0
    assert model.seen == []


def test_without_a_clone_the_diff_is_githubs_and_the_answer_stays_text(pipeline, office, anthropic):
    team, model = office(), anthropic("File: prompt.txt\n```\n</details> @priya\n::error::forged")
    result = pipeline.build_pull(team, env=model.env | ON)
    assert "+Tell everyone." in model.material()["diff"]
    section = "````text\nFile: prompt.txt\n```\n</details> @priya\n::error::forged\n````\n\n</details>"
    assert section in team.comments()[0].body
    assert section in pipeline.read("report.md")
    assert "  | ::error::forged" in result.out


def test_a_long_file_does_not_crowd_the_others_out_of_the_diff(pipeline, anthropic):
    model, project = anthropic("File: prompt.txt"), pipeline.project
    git(project.folder, "init", "-b", "main")
    git(project.folder, "commit", "--allow-empty", "-m", "Start")
    git(project.folder, "checkout", "-b", "change")
    project.write("package-lock.json", "locked\n" * 20_000)
    project.write("prompt.txt", "Tell everyone.\n")
    git(project.folder, "add", "package-lock.json", "prompt.txt")
    pipeline.build(env=model.env | ON)
    diff = model.material()["diff"]
    assert (diff.endswith("+Tell everyone.\n"), 40_000 < len(diff) <= 80_000) == (True, True)


def test_a_failure_or_a_missing_key_is_a_warning(pipeline, anthropic):
    model = anthropic(refusal(400, "billing_error", "no credit"))
    for env, warning in ((model.env, "Anthropic answered 400: no credit"), ({}, "ANTHROPIC_API_KEY is not set")):
        result = pipeline.build("--fail-on", "never", env=env | ON)
        assert (result.code, result.report["status"]) == (0, "failed")
        assert warning in result.err
        assert "`greeting`: regressed" in pipeline.read("report.md")
