"""Fix suggestions, against a stand-in for Anthropic's Messages API."""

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


def test_a_failure_or_a_missing_key_is_a_warning(pipeline, anthropic):
    model = anthropic(refusal(400, "billing_error", "no credit"))
    for env, warning in ((model.env, "Anthropic answered 400: no credit"), ({}, "ANTHROPIC_API_KEY is not set")):
        result = pipeline.build("--fail-on", "never", env=env | ON)
        assert (result.code, result.report["status"]) == (0, "failed")
        assert warning in result.err
        assert "`greeting`: regressed" in pipeline.read("report.md")
