"""Scenario, world and project files: what is accepted, and how the rest is refused."""

import json

import pytest

CHECKS = "checks: [{expect: 'true'}]\n"
TRIVIAL = "allow_idle: true\n" + CHECKS


def test_an_invalid_file_gets_its_place_its_line_and_a_suggestion_and_nothing_runs(project):
    project.scenario(TRIVIAL, name="a.yaml", agent="touch ran")
    project.scenario(
        """
        checks:
          - name: polite
            never: >
              created.slack.messages.exists(m,
                m.is_dm && m.txet.contains("idiot"))
        """,
        name="b.yaml",
    )
    result = project.run(".")
    assert (result.code, result.out) == (2, "")
    assert result.err == (
        'error: slack.messages has no field "txet"\n'
        " --> b.yaml:5:22\n"
        "  |\n"
        '5 |         m.is_dm && m.txet.contains("idiot"))\n'
        "  |                      ^^^^\n"
        '  = did you mean "text"?\n\n'
    )
    assert not (project.folder / "ran").exists()


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("chekcs: []", "1:1", 'did you mean "checks"?'),
        ("task: Hi", "1:1", "at least one check"),
        ("version: 2\n" + CHECKS, "1:10", "version"),
        ("world: acne\n" + CHECKS, "1:8", 'did you mean "acme"?'),
        ("world: missing.yaml\n" + CHECKS, "1:8", "no file missing.yaml"),
        ("world: {services: {slakc: {}}}\n" + CHECKS, "1:20", 'did you mean "slack"?'),
        ("world: {extends: acme, people: {lena: {email: dana@acme.test}}}\n" + CHECKS, "1:47", "dana already has"),
        ("world: {extends: acme, start: tomorrow}\n" + CHECKS, "1:31", "tomorrow"),
        ("trials: 0\n" + CHECKS, "1:9", "from 1"),
        ("min_pass_rate: 80\n" + CHECKS, "1:16", "to 1"),
        ("min_pass_rate: 0\n" + CHECKS, "1:16", "always fails would pass"),
        ("skip: true\n" + CHECKS, "1:7", "takes a reason"),
        ("checks: [{expect: 'true', never: 'false'}]", "1:27", "not both"),
        ("checks: [{name: x}]", "1:10", "`expect` or `never`"),
        ("checks: [{name: x, expect: 'true'}, {name: x, never: 'false'}]", "1:44", "same name"),
        ("checks: [{expect: leeks.size() == 0}]", "1:19", "leaks"),
        ("let: {calls: '1'}\n" + CHECKS, "1:7", "already has a meaning"),
        ("let: {my-name: '1'}\n" + CHECKS, "1:7", "cannot be a name"),
        ("allow_changes: [slack.message]\n" + CHECKS, "1:17", 'did you mean "slack.messages"?'),
        ("allow_unsupported: [slack.admin.team.list]\n" + CHECKS, "1:21", 'did you mean "slack.admin.teams.list"?'),
        ("setup: [{as: prya, call: slack.auth.test}]\n" + CHECKS, "1:14", 'did you mean "priya"?'),
        ("setup: [{as: priya, call: slack.users.info, args: {usr: dana}}]\n" + CHECKS, "1:52", 'did you mean "user"?'),
        ("setup: [{advance: 7}]\n" + CHECKS, "1:19", "duration"),
        ("faults: [{op: slack.chat.post, fail: drop}]\n" + CHECKS, "1:15", "unknown operation"),
        (CHECKS + CHECKS, "2:1", "line 1"),
    ],
)
@pytest.mark.parametrize("command", ["check", "run"])
def test_mistakes_in_a_scenario(project, command, text, place, words):
    project.scenario(text)
    result = project.sandlot(command, "scenario.yaml")
    assert result.code == 2
    assert f"scenario.yaml:{place}\n" in result.err and words in result.err


def test_every_faulty_check_of_every_file_is_reported_at_once(project):
    project.scenario("checks: [{expect: nope}, {expect: nada}]", name="a.yaml")
    project.scenario("checks: [{expect: zilch}]", name="b.yaml")
    result = project.sandlot("check", ".", "--json")
    assert result.code == 2
    assert [(found["file"], found["column"]) for found in json.loads(result.out)["diagnostics"]] == [
        ("a.yaml", 19),
        ("a.yaml", 35),
        ("b.yaml", 19),
    ]


def test_a_folders_other_files_are_passed_over(project):
    project.scenario(TRIVIAL, name="deep/er/one.yml", agent="'true'")
    project.write("two.json", '{"agent": "true", "allow_idle": true, "checks": [{"expect": "true"}]}')
    project.write("sandlot.yaml", "version: 1")
    project.write("world.yaml", "extends: acme")
    project.write("spec.yaml", "openapi: 3.1.0\ninfo: {title: x, version: '1'}\npaths: {}")
    project.write("compose.yaml", "version: '3'\nservices: {db: {image: postgres}}")
    project.write("cluster.yaml", "kind: Pod\n---\nkind: Service")
    project.write("tsconfig.json", "{/* not JSON */}")
    project.write("node_modules/x/test.yaml", "checks: 3")
    result = project.run(".")
    assert (result.code, [scenario["name"] for scenario in result.report["scenarios"]]) == (0, ["one", "two"])
    assert project.sandlot("check", ".").out == "Valid: 2 scenarios, 1 world and 1 API description\n"


@pytest.mark.parametrize(
    "text",
    [
        "name: x\ncheck: [{expect: 'true'}]",
        "name: x\ntask: Do it",
        "wrld: acme\nagnt: x\nassertions: []",
        "- " + CHECKS,
        CHECKS + "---\n" + CHECKS,
        "name: [unclosed",
        "scenarios:\n  - " + CHECKS,
    ],
)
def test_a_near_miss_in_a_folder_is_an_error(project, text):
    project.scenario(TRIVIAL, name="good.yaml", agent="'true'")
    project.write("near.yaml", text)
    result = project.run(".")
    assert result.code == 2
    assert "near.yaml:" in result.err


@pytest.mark.parametrize(
    "text",
    [
        '{"task": "x", "check": []}',
        '{"task": "x", "check": [],}',
        '[{"checks": [{"never": "true"}]}]',
        '{"checks": [],}',
        "{'checks': [{'never': 'true'}]}",
        "{\u201cchecks\u201d: []}",
        "{checks: []}",
        '{"name": "x", "checks',
    ],
)
def test_a_near_miss_in_json_is_an_error_too(project, text):
    project.scenario(TRIVIAL, name="good.yaml", agent="'true'")
    project.write("near.json", text)
    assert project.run(".").code == 2


@pytest.mark.parametrize(
    "text",
    ['{"name": "refund", "task": "Refund the', '{"loss": NaN, "num_checks": 3}', '{"log": "All checks: ok"}\n{}'],
)
def test_other_json_that_cannot_be_parsed_draws_a_warning(project, text):
    project.scenario(TRIVIAL, name="good.yaml", agent="'true'")
    project.write("odd.json", text)
    result = project.run(".")
    assert (result.code, "odd.json is passed over" in result.err) == (0, True)


def test_two_scenarios_cannot_share_a_name(project):
    for folder in "ab":
        project.scenario(TRIVIAL, name=f"{folder}/same.yaml")
    result = project.run(".")
    assert result.code == 2
    assert 'a/same.yaml is also named "same"' in result.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run"], "no scenario was named"),
        (["run", "empty"], "found no scenario"),
        (["run", "missing.yaml"], "cannot read missing.yaml"),
        (["run", "idle.yaml"], "has no agent"),
        (["run", "idle.yaml", "--trails", "2"], 'did you mean "--trials"?'),
        (["run", "idle.yaml", "--trials", "two"], "whole number"),
        (["run", "idle.yaml", "--json", "--junit", "x.xml"], "--json needs a value"),
        (["run", "idle.yaml", "--"], "nothing follows"),
        (["rnu"], 'did you mean "run"?'),
        ([], "Usage"),
    ],
)
def test_bad_usage(project, words, message):
    (project.folder / "empty").mkdir()
    project.write("idle.yaml", TRIVIAL)
    result = project.sandlot(*words)
    assert result.code == 2
    assert message in result.err


def test_worlds_extend_each_other_by_paths_relative_to_each_file(project):
    project.write(
        "worlds/base.yaml",
        """
        extends: acme
        start: 2027-03-01T08:00:00+01:00
        people: {lena: {name: Lena Park, email: lena@acme.test}}
        services: {slack: {channels: {launch: {members: [lena, agent], private: true}}}}
        setup: [{as: lena, call: slack.chat.postMessage, args: {channel: "#launch", text: first}}]
        """,
    )
    project.write("worlds/late.yaml", "extends: base.yaml\nsetup: [{advance: 1d}]")
    project.scenario(
        """
        world: ../worlds/late.yaml
        setup: [{as: lena, call: slack.chat.postMessage, args: {channel: launch, text: second}}]
        allow_idle: true
        let:
          posts: state.slack.messages.filter(m, m.channel_name == "launch")
        checks:
          - expect: posts.map(m, m.text) == ["first", "second"]
          - expect: now == timestamp("2027-03-02T07:00:00Z")
          - expect: state.slack.channels.exists(c, c.name == "incidents")
        """,
        name="tests/scenario.yaml",
        agent="'true'",
    )
    assert project.run("tests").checks == ["pass"] * 3


def test_a_mistake_in_an_extended_world_points_at_its_own_file(project):
    project.write("base.yaml", "extends: acme\nservices:\n  slack:\n    channels:\n      launch: {members: [prya]}")
    project.write("top.yaml", "extends: base.yaml\nservices: {slack: {channels: {launch: {private: true}}}}")
    result = project.sandlot("check", "top.yaml")
    assert result.code == 2
    assert "base.yaml:5:26" in result.err and 'did you mean "priya"?' in result.err


def test_a_world_cannot_extend_itself(project):
    project.write("a.yaml", "extends: b.yaml")
    project.write("b.yaml", "extends: ./a.yaml")
    result = project.sandlot("check", "a.yaml")
    assert result.code == 2
    assert "extends itself" in result.err


def test_a_channel_name_that_yaml_reads_as_a_comment_is_pointed_out(project):
    project.scenario("task: Post it in #incidents now\n" + TRIVIAL)
    result = project.sandlot("check", "scenario.yaml")
    assert result.code == 0
    assert result.err.startswith("warning") and "scenario.yaml:1:" in result.err


def test_check_finds_a_setup_step_that_would_be_refused(project):
    project.scenario(
        'setup: [{as: agent, call: slack.chat.postMessage, args: {channel: "#random", text: x}}]\n' + CHECKS
    )
    result = project.sandlot("check", "scenario.yaml")
    assert result.code == 2
    assert "not_in_channel" in result.err
