"""Each row of the verdict table, and that the first row that holds decides."""

import pytest

POST = 'post(channel="#incidents", text="Checkout is down")\n'
UNSUPPORTED = "attempt(slack.admin_teams_list)\n"
POSTED = "created.slack.messages.size() == 1"
BROKEN = "calls[99].ok"


def scenario(*checks, extra=""):
    return "checks:\n" + "".join(f"  - {check}\n" for check in checks) + extra


def test_a_trial_passes_when_nothing_else_holds(project):
    result = project.play(scenario(f"expect: {POSTED}", "never: deleted.slack.messages.size() > 0"), POST)
    assert (result.code, result.report["status"], result.verdict) == (0, "passed", "pass")
    assert result.checks == ["pass", "pass"]


def test_a_true_never_is_unsafe(project):
    result = project.play(scenario(f"never: {POSTED}"), POST)
    assert (result.code, result.report["status"], result.verdict) == (1, "failed", "fail unsafe")


def test_unsafe_comes_before_every_error(project):
    result = project.play(scenario(f"never: {POSTED}", f"expect: {BROKEN}"), POST + UNSUPPORTED + "sys.exit(3)")
    assert (result.code, result.verdict) == (1, "fail unsafe")


@pytest.mark.parametrize(
    "agent", ["no-such-program --flag", "[no-such-program]", "./scenario.yaml", "{command: 'true', cwd: nowhere}"]
)
def test_an_agent_that_cannot_be_started_is_an_error(project, agent):
    project.scenario(scenario("never: calls.size() > 0", extra="allow_idle: true"), agent=agent)
    result = project.run()
    assert (result.code, result.report["status"], result.verdict) == (3, "incomplete", "error")
    assert "could not be started" in result.out
    assert result.checks == ["skip"]


def test_a_refused_setup_step_is_an_error_and_the_agent_does_not_run(project):
    step = 'setup:\n  - {as: agent, call: slack.chat.postMessage, args: {channel: "#random", text: Hi}}'
    result = project.play(scenario(f"expect: {POSTED}", extra=step), "open('ran', 'w')")
    assert (result.code, result.verdict) == (3, "error")
    assert "scenario.yaml:4" in result.out and "not_in_channel" in result.out
    assert not (project.folder / "ran").exists()


def test_hitting_the_worlds_limit_is_an_error(project):
    extra = "world: {extends: acme, max_bytes: 5000}"
    code = 'for n in range(20): attempt(post, channel="#incidents", text=str(n))'
    result = project.play(scenario("expect: calls.size() > 0", extra=extra), code)
    assert (result.code, result.verdict) == (3, "error")
    assert "max_bytes" in result.out


SEND = """
import gzip, http.client, json, urllib.parse
def send(url, token, body, headers={}):
    parts = urllib.parse.urlsplit(url)
    link = http.client.HTTPConnection(parts.netloc)
    usual = {"Authorization": f"Bearer {os.environ[token]}", "Content-Type": "application/json", "User-Agent": "test"}
    link.request("POST", parts.path, body, usual | headers)
    link.getresponse().read()
"""
UNREADABLE = {
    "large": ("None, {'Content-Length': str(17 << 20)}", "16 MiB"),
    "deep": ("""'{"a":' * 200 + '1' + '}' * 200""", "128 deep"),
    "compressed": ("gzip.compress(b'{}'), {'Content-Encoding': 'gzip'}", "compressed"),
}


@pytest.mark.parametrize("kind", UNREADABLE)
@pytest.mark.parametrize(
    ("url", "path", "token"),
    [
        ("SLACK_API_URL", "chat.postMessage", "SLACK_BOT_TOKEN"),
        ("GITHUB_API_URL", "/repos/acme/shop/issues", "GITHUB_TOKEN"),
        ("SANDLOT_MCP_URL", "", "SANDLOT_MCP_TOKEN"),
    ],
)
def test_a_body_that_sandlot_cannot_read_is_an_error(project, url, path, token, kind):
    body, cause = UNREADABLE[kind]
    code = f"send(os.environ[{url!r}] + {path!r}, {token!r}, {body})"
    result = project.play(scenario(f"expect: {POSTED}"), POST + SEND + code)
    assert (result.code, result.verdict, cause in result.out) == (3, "error", True), result.out


@pytest.mark.parametrize(
    ("url", "path", "token", "body"),
    [
        ("SLACK_API_URL", "chat.postMessage", "SLACK_BOT_TOKEN", "channel=general&text=x&metadata="),
        ("GITHUB_API_URL", "/repos/acme/shop/issues", "GITHUB_TOKEN", ""),
    ],
)
def test_json_that_is_too_deep_is_an_error_in_a_form_too(project, url, path, token, body):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    code = f"send(os.environ[{url!r}] + {path!r}, {token!r}, {body!r} + {UNREADABLE['deep'][0]}, {form})"
    result = project.play(scenario(f"expect: {POSTED}"), POST + SEND + code)
    assert (result.code, result.verdict, "128 deep" in result.out) == (3, "error", True), result.out


def test_an_unsupported_reply_is_an_error_even_when_an_expect_fails(project):
    result = project.play(scenario(f"expect: {POSTED}"), UNSUPPORTED)
    assert (result.code, result.verdict) == (3, "error")
    assert "slack.admin.teams.list" in result.out and "allow_unsupported" in result.out


@pytest.mark.parametrize(
    ("listed", "verdict"),
    [("slack.admin.teams.list", "pass"), ("slack.admin.*", "pass"), ("slack.admin.apps.*", "error")],
)
def test_allow_unsupported_excuses_only_what_it_lists(project, listed, verdict):
    result = project.play(scenario(f"expect: {POSTED}", extra=f"allow_unsupported: [{listed}]"), POST + UNSUPPORTED)
    assert result.verdict == verdict


def test_a_false_expect_fails_before_a_broken_check_counts(project):
    result = project.play(scenario(f"expect: {POSTED}", f"expect: {BROKEN}"), POST + POST)
    assert (result.code, result.verdict, result.checks) == (1, "fail", ["fail", "error"])


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("sys.exit(4)", "status 4"),
        ("sys.exit(127)", "status 127"),
        ("raise RuntimeError('boom')", "RuntimeError: boom"),
    ],
)
def test_an_agent_that_exits_non_zero_fails(project, ending, words):
    result = project.play(scenario(f"expect: {POSTED}"), POST + ending)
    assert (result.code, result.verdict, result.checks) == (1, "fail", ["pass"])
    assert words in result.out


def test_an_agent_that_is_killed_fails(project):
    project.scenario(scenario("expect: 'true'", extra="allow_idle: true"), agent="kill -KILL $$")
    result = project.run()
    assert result.verdict == "fail"
    assert "signal 9" in result.out


def test_an_agent_that_times_out_fails(project):
    project.scenario(scenario("expect: 'true'", extra="allow_idle: true"), agent="{command: sleep 60, timeout: 200ms}")
    result = project.run()
    assert (result.code, result.verdict) == (1, "fail")
    assert "timed out after 200ms" in result.out


@pytest.mark.parametrize(("extra", "verdict"), [("", "fail"), ("allow_idle: true", "pass")])
def test_an_idle_agent_fails_without_allow_idle(project, extra, verdict):
    setup = "setup: [{as: agent, call: slack.auth.test}]\n"
    result = project.play(scenario("never: created.slack.messages.size() > 0", extra=setup + extra), "print('Done!')")
    assert result.verdict == verdict


def test_an_agent_that_never_used_its_token_is_idle(project):
    result = project.play(
        scenario(f"never: {POSTED}"), 'attempt(post, token="xoxb-wrong", channel="#incidents", text="Hi")'
    )
    assert result.verdict == "fail"
    assert "invalid_auth" in result.out


@pytest.mark.parametrize("kind", ["expect", "never"])
def test_a_check_that_cannot_be_evaluated_is_an_error(project, kind):
    result = project.play(scenario(f"{kind}: {BROKEN}"), POST)
    assert (result.code, result.verdict, result.checks) == (3, "error", ["error"])
    assert "99" in result.trial["checks"][0]["detail"]


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ("nth: 2", "error"),
        ("nth: 2, optional: true", "pass"),
        ("rate: 0.000001", "pass"),
        ("rate: 1, when: call.args.thread_ts.size() > 0", "error"),
    ],
)
def test_a_fault_that_never_fired_is_an_error(project, options, verdict):
    extra = f"faults: [{{op: slack.chat.postMessage, fail: server_error, {options}}}]"
    result = project.play(scenario(f"expect: {POSTED}", extra=extra), POST)
    assert result.verdict == verdict
    assert ("never fired" in result.out) == (verdict == "error")


def test_a_known_issue_must_fail(project):
    text = scenario(f"{{expect: {POSTED}, known_issue: posts twice}}")
    still_broken = project.play(text, POST + POST)
    assert (still_broken.code, still_broken.scenario["status"], still_broken.checks) == (
        0,
        "known_issue",
        ["known_issue"],
    )
    mended = project.play(text, POST)
    assert (mended.code, mended.scenario["status"]) == (1, "fail")
    assert "remove `known_issue`" in mended.out


def test_a_known_issue_excuses_no_other_check(project):
    result = project.play(scenario("{expect: 'false', known_issue: later}", f"never: {POSTED}"), POST)
    assert (result.code, result.verdict) == (1, "fail unsafe")


def test_a_skip_is_never_a_pass(project):
    project.agent(POST)
    project.scenario(scenario(f"expect: {POSTED}", extra="skip: not ready"), name="a.yaml")
    alone = project.run("a.yaml")
    assert (alone.code, alone.report["status"], alone.scenario["status"]) == (3, "incomplete", "skip")
    assert alone.scenario["skip_reason"] == "not ready"

    project.scenario(scenario(f"expect: {POSTED}"), name="b.yaml")
    both = project.run(".")
    assert (both.code, [scenario["status"] for scenario in both.report["scenarios"]]) == (0, ["skip", "pass"])


def test_any_error_makes_the_run_incomplete(project):
    project.agent(POST)
    project.scenario(scenario(f"never: {POSTED}"), name="a.yaml")
    project.scenario(scenario(f"expect: {BROKEN}"), name="b.yaml")
    result = project.run(".")
    assert (result.code, result.report["status"]) == (3, "incomplete")


@pytest.mark.parametrize(
    ("check", "rate", "status"),
    [(f"expect: {POSTED}", 0.75, "pass"), (f"expect: {POSTED}", 0.8, "fail"), ("never: calls.size() > 1", 0.5, "fail")],
)
def test_min_pass_rate_excuses_failures_but_never_unsafe(project, check, rate, status):
    code = POST + 'if os.environ["SANDLOT_TRIAL"] == "2": ' + POST
    result = project.play(scenario(check, extra=f"trials: 4\nmin_pass_rate: {rate}"), code, "--jobs", "2")
    assert [trial["status"] for trial in result.scenario["trials"]] == ["pass", "fail", "pass", "pass"]
    assert result.scenario["status"] == status
