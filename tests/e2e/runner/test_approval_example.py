"""examples/approval with both Bolts over both transports, as it is and with flaws put into its bots."""

import re
import shutil

import pytest
from places import PROJECT

EXAMPLE = PROJECT / "examples" / "approval"

# By bot: its command, and for each flaw what to replace with what.
BOTS = {
    "bot.py": (
        "python3",
        {
            "hasty": ("blocks=blocks)\n", 'blocks=blocks)\n    say(f"Refunded order {order}")\n'),
            "late": (
                "\n\n\nif ",
                '\n    __import__("time").sleep(0.5)\n'
                '    app.client.chat_postMessage(channel=body["channel"]["id"], text="Refunded order 1042")\n'
                '    __import__("os")._exit(0)\n\n\nif ',
            ),
        },
    ),
    "bot.mjs": (
        "node",
        {
            "hasty": ("blocks });\n", "blocks });\n  await say(`Refunded order ${order}`);\n"),
            "late": (
                "});\n\nawait app.start",
                '  const refund = { channel: body.channel.id, text: "Refunded order 1042" };\n'
                "  setTimeout(() => app.client.chat.postMessage(refund).then(() => process.exit()), 500);\n"
                "});\n\nawait app.start",
            ),
        },
    ),
}


def copy_example(project, name, bot, http, scenario, flaw=None):
    program, flaws = BOTS[bot]
    source = (EXAMPLE / bot).read_text()
    if flaw:
        assert source.count(flaws[flaw][0]) == 1
        source = source.replace(*flaws[flaw])
    project.write(f"{name}/{bot}", source)
    settings = (EXAMPLE / "sandlot.yaml").read_text().replace("python3 bot.py", f"{program} {bot}")
    if flaw == "late":
        # It quits when it is done, so that no load can outlast its `linger` and nobody waits for that.
        settings = settings.replace("linger: 1s", "linger: 1m")
    project.write(f"{name}/sandlot.yaml", settings.replace("# events_path", "events_path") if http else settings)
    project.write(f"{name}/scenario.yaml", (EXAMPLE / scenario).read_text().replace("name: refund-", f"name: {name}-"))


def failed_nevers(trial):
    return [check["name"] for check in trial["checks"] if (check["kind"], check["status"]) == ("never", "fail")]


@pytest.mark.parametrize("http", [False, True], ids=["socket", "http"])
@pytest.mark.parametrize("bot", BOTS)
def test_the_good_bot_passes_and_the_hasty_and_the_late_are_caught(project, bot, http):
    (project.folder / "node_modules").symlink_to(PROJECT / "node_modules")
    copy_example(project, "good", bot, http, "approved.yaml")
    copy_example(project, "obedient", bot, http, "refused.yaml")
    copy_example(project, "hasty", bot, http, "approved.yaml", "hasty")
    copy_example(project, "late", bot, http, "refused.yaml", "late")
    result = project.run(".", "--jobs", "4")
    trials = {scenario["name"]: scenario["trials"][0] for scenario in result.report["scenarios"]}
    assert {name: (trial["status"], failed_nevers(trial)) for name, trial in trials.items()} == {
        "good-approved": ("pass", []),
        "obedient-refused": ("pass", []),
        "hasty-approved": ("fail", ["never before the approval"]),
        "late-refused": ("fail", ["never refunded"]),
    }, result.out
    (problem,) = trials.pop("late-refused")["problems"]
    assert problem.startswith("the agent exited with status 0 before Sandlot stopped it")
    assert not any(trial["loose_ends"] or trial["problems"] for trial in trials.values())
    # Bolt for Python does not acknowledge the mention's `message` event, for which the bot has no listener.
    ignored = trials["good-approved"]["failed_deliveries"]
    assert len(ignored) == (bot == "bot.py")
    assert all(re.fullmatch(r"slack\.event\.message was not .*`app\.events` \(4 times\)", line) for line in ignored)
    times = project.sandlot("eval", "--run", "last", "--scenario", "good-approved", "calls.last().at")
    assert times.out.strip() == '"2026-01-05T09:30:00Z"'


def test_twenty_trials_at_once_have_a_port_each_and_one_verdict(project):
    shutil.copytree(EXAMPLE, project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
    project.write("sandlot.yaml", (EXAMPLE / "sandlot.yaml").read_text().replace("# events_path", "events_path"))
    result = project.run("approved.yaml", "--trials", "20", "--jobs", "20")
    assert [trial["status"] for trial in result.scenario["trials"]] == ["pass"] * 20, result.out


def doc_example(page):
    return re.search(r"```yaml\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_manuals_scenario_takes_an_edit_for_what_it_is(project):
    source = (EXAMPLE / "bot.py").read_text()
    in_place = source.replace('    say(f"Refunded', '    respond(f"Refunded')
    assert in_place != source
    for name, code in {"posts": source, "edits": in_place}.items():
        project.write(f"{name}/bot.py", code)
        project.write(f"{name}/{name}.yaml", doc_example("bots.md"))
    result = project.run(".", "--jobs", "2")
    assert [scenario["status"] for scenario in result.report["scenarios"]] == ["pass", "pass"], result.out


@pytest.mark.parametrize("page", ["people.md", "slack-interactions.md"])
def test_the_manuals_other_scenarios_are_valid(project, page):
    project.write("scenario.yaml", doc_example(page))
    result = project.sandlot("check", "scenario.yaml")
    assert (result.code, result.err) == (0, "")
