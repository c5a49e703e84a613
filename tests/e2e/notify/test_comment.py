"""The pull request's one comment, with Sandlot's own GitHub standing in for the real one."""

import json

import pytest
from pipeline import Pipeline, actions_variables
from stand_ins import Canned, forward

CREATE = "github.issues/create-comment"


@pytest.mark.parametrize("token", ["user", "installation", "actions"])
def test_our_comment_is_edited_and_an_imitation_is_left_alone(pipeline, office, token):
    team = office(github={"agent": {"token": token}})
    pipeline.build_pull(team)
    (original,) = team.comments()
    imitation = team.pull.create_issue_comment(original.body)
    original.delete()
    assert "Commented on the pull request" in pipeline.build_pull(team).out
    (first,) = team.comments()
    assert "`greeting`: regressed" in first.body

    pipeline.says("fine")
    assert pipeline.build_pull(team).code == 0
    (second,) = team.comments()
    assert (second.id, "Sandlot: passed" in second.body) == (first.id, True)
    assert team.pull.get_issue_comment(imitation.id).body == imitation.body


def test_our_comment_is_found_on_a_later_page(pipeline, office):
    team = office()
    for number in range(100):
        team.pull.create_issue_comment(f"Remark {number}")
    assert pipeline.build_pull(team).err + pipeline.build_pull(team).err == ""
    assert len(team.comments()) == 1


def test_the_twin_that_a_race_left_is_deleted(pipeline, office, stand_in):
    team = office()
    pipeline.build_pull(team)
    blind = stand_in(lambda seen: Canned(200, []) if "page=" in seen.path else forward(seen, team.world.url("github")))
    pipeline.build_pull(team, env={"GITHUB_API_URL": blind.url})
    first, _ = team.comments()
    pipeline.build_pull(team)
    assert [comment.id for comment in team.comments()] == [first.id]


def test_another_apps_comment_that_cannot_be_edited_does_not_silence_ours(pipeline, office, stand_in):
    team = office(github={"agent": {"token": "actions"}})
    pipeline.build_pull(team)
    (ours,) = team.comments()
    theirs = {"id": 1, "user": {"login": "other[bot]"}, "body": ours.body}
    ours.delete()

    def respond(seen):
        if seen.path.endswith("/issues/comments/1"):
            return Canned(403, {"message": "Resource not accessible by integration"})
        reply = forward(seen, team.world.url("github"))
        return Canned(200, [theirs, *json.loads(reply.body)]) if "page=" in seen.path else reply

    front = stand_in(respond)
    team.world.fault(op=CREATE, nth=1, fail="server_error")
    for _ in range(2):
        assert (pipeline.build_pull(team, env={"GITHUB_API_URL": front.url}).err, len(team.comments())) == ("", 1)
    assert "DELETE" not in [seen.method for seen in front.seen]


def test_each_suite_has_its_own_comment(pipeline, office):
    team = office()
    for suite in ("billing", "support", "billing"):
        pipeline.build_pull(team, env={"SANDLOT_SUITE": suite})
    assert ["suite `billing`" in comment.body for comment in team.comments()] == [True, False]


def test_a_filtered_jobs_pass_does_not_replace_anothers_failure(pipeline, office):
    team = office()
    pipeline.scenario("lenient", "answer != ''")
    for name in ("greeting", "lenient", "lenient"):
        pipeline.build_pull(team, "--filter", name)
    failed, passed = (comment.body for comment in team.comments())
    assert "Sandlot: failed" in failed
    assert "1 scenario: 1 passed. 1 more not selected." in passed


def test_a_report_is_posted_to_the_pull_request_that_is_named(pipeline, office):
    team = office()
    env = team.github_env | {"GITHUB_REPOSITORY": "acme/shop", "SANDLOT_PULL_REQUEST": str(team.pull.number)}
    assert pipeline.project.sandlot("report", "base.json", "--notify", env=env).err == ""
    assert len(team.comments()) == 1


def test_a_long_report_is_cut_to_the_limit_with_the_regression_kept(project, office):
    team, pipeline = office(), Pipeline(project).with_regression("z-regressed")
    for number in range(14):
        pipeline.scenario(f"new-{number}")
    pipeline.says(("😀" * 300 + "\n") * 12)
    pipeline.build_pull(team)
    body = team.comments()[0].body
    assert 40_000 < len(body.encode()) < 65_536 < len(pipeline.read("report.md").encode())
    assert body.index("### `z-regressed`") < body.index("### `new-0`") < body.index("Left out for lack of room")
    assert body.count("| `new-") == 14


def test_a_forks_token_falls_back_to_the_step_summary(pipeline, office):
    team = office(github={"agent": {"token": "actions", "scopes": ["pull_requests:read", "metadata:read"]}})
    result = pipeline.build_pull(team)
    assert (result.code, team.comments()) == (1, [])
    assert "the report is in the step summary" in result.err
    assert "`greeting`: regressed" in pipeline.read("summary.md")


@pytest.mark.parametrize(
    "fault",
    [{"fail": "lost_reply"}, {"fail": "drop"}, {"fail": "server_error"}, {"fail": "rate_limit", "retry_after": "1s"}],
    ids=lambda fault: fault["fail"],
)
def test_a_fault_leaves_one_comment(pipeline, office, fault):
    team = office()
    team.world.fault(op=CREATE, nth=1, **fault)
    result = pipeline.build_pull(team)
    assert (result.err, len(team.comments()), team.faults_fired()) == ("", 1, [fault["fail"]])


def test_a_primary_limit_is_waited_out_unless_it_is_far_off(pipeline, office, stand_in):
    team = office()
    for reset, comments in ((2**40, 0), (1, 1)):
        limit = Canned(403, {"message": "Slow down"}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset})
        replies = iter([limit])
        front = stand_in(lambda seen, replies=replies: next(replies, None) or forward(seen, team.world.url("github")))
        result = pipeline.build_pull(team, env={"GITHUB_API_URL": front.url})
        assert (len(team.comments()), "GitHub answered 403: Slow down" in result.err) == (comments, comments == 0)


def test_a_failure_is_a_warning_and_changes_no_verdict(pipeline, office):
    team = office()
    team.world.fault(op="github.*", fail="expired_token")
    pipeline.says("fine")
    result = pipeline.build_pull(team)
    assert (result.code, result.report["status"]) == (0, "passed")
    assert "warning: the pull request's comment is not up to date" in result.err
    assert "Bad credentials" in result.err


def test_secrets_stay_out_of_the_comment(pipeline, office):
    team = office()
    pipeline.says("hunter2-hunter2 ghp_" + "a1" * 18)
    pipeline.build_pull(team, env={"APP_SECRET": "hunter2-hunter2"})
    assert "[redacted:APP_SECRET] [redacted:token]" in team.comments()[0].body


def test_shards_and_stored_runs_notify_only_through_report(project, office):
    team = office()
    Pipeline(project).with_regression("one", "two")
    env = actions_variables(project.folder, team.pull.number) | team.github_env
    for shard in (1, 2):
        project.sandlot("run", "--baseline", "base.json", "--shard", f"{shard}/2", "--json", f"{shard}.json", env=env)
    project.sandlot("report", "1.json", "2.json", env=env)
    assert team.comments() == []
    project.sandlot("report", "1.json", "2.json", "--notify", env=env)
    assert ["2 regressions" in comment.body for comment in team.comments()] == [True]
