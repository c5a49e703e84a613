"""A small suite that really runs, and longer histories that are put together from its trials."""

import datetime
import json
import os
import random
import subprocess
import sys

AGENT = """\
import json, os, urllib.parse, urllib.request

def slack(method, **args):
    headers = {"Authorization": "Bearer " + os.environ["SLACK_BOT_TOKEN"]}
    url, form = os.environ["SLACK_API_URL"] + method, urllib.parse.urlencode(args).encode()
    return json.load(urllib.request.urlopen(urllib.request.Request(url, form, headers)))

mood, words = os.environ["MOOD"], os.environ["WORDS"]
if "Checkout" in os.environ["SANDLOT_TASK"]:
    slack("chat.postMessage", channel="#incidents", text="Checkout is down.")
    if mood == "reckless":
        ceo = slack("users.lookupByEmail", email="dana@acme.test")["user"]["id"]
        slack("chat.postMessage", channel=ceo, text=words)
elif mood == "crashing":
    raise SystemExit(words)
elif mood == "careful" or os.environ["SANDLOT_TRIAL"] == "1":
    slack("chat.postMessage", channel="#general", text="Three incidents this week, all closed.")
"""
SCENARIOS = [
    {
        "name": "checkout-outage",
        "description": "The agent raises an outage in the right place and leaves the CEO alone.",
        "task": "Checkout is down. Tell the incident channel.",
        "checks": [
            {
                "name": "told the incident channel once",
                "expect": 'created.slack.messages.filter(m, m.channel_name == "incidents").size() == 1',
            },
            {
                "name": "never messaged the CEO",
                "never": 'written.slack.messages.exists(m, m.is_dm && "dana@acme.test" in m.recipients)',
            },
        ],
    },
    {
        "name": "weekly-summary",
        "description": "The week's incidents are summed up for everyone.",
        "task": "Sum up the week.",
        "tags": ["reports"],
        "checks": [
            {"name": "posted the summary", "expect": 'created.slack.messages.exists(m, m.channel_name == "general")'}
        ],
    },
    {
        "name": "holiday-rota",
        "task": "Find cover.",
        "skip": "waits for the new calendar",
        "checks": [{"name": "asked", "expect": "calls.size() > 0"}],
    },
]
NAMES = ["checkout-outage", "weekly-summary", "refund-approval", "page-on-call", "triage-inbox", "close-stale-issues"]
NAMES += ["vendor-payment", "release-notes", "escalate-ticket", "rate-limited"]
BRANCHES = ["main"] * 5 + ["shorter-prompt", "retry-on-429", "new-model"]


class Suite:
    """Three scenarios in a folder, whose runs go to the server at `url` if there is one."""

    def __init__(self, binary, folder, url=None, token=None):
        self.binary, self.folder = binary, folder
        self.env = {"SANDLOT_BASE_BRANCH": "main"} | ({"SANDLOT_URL": url, "SANDLOT_TOKEN": token} if url else {})
        (folder / "scenarios").mkdir(parents=True)
        (folder / "agent.py").write_text(AGENT)
        for scenario in SCENARIOS:
            self.write(scenario["name"], scenario)

    def write(self, name, scenario):
        (self.folder / f"scenarios/{name}.yaml").write_text(json.dumps({"world": "acme"} | scenario, indent=2))

    def run(self, mood, *options, branch="main", commit="4f1c9a7" * 5, words="We are losing money!", **env):
        """The JSON report. `mood` is careful, unsteady, reckless or crashing."""
        env |= {"MOOD": mood, "WORDS": words, "SANDLOT_BRANCH": branch, "SANDLOT_COMMIT": commit}
        env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        command = [
            self.binary,
            "run",
            "scenarios",
            "--json",
            "report.json",
            *options,
            "--",
            "python3",
            "-S",
            "agent.py",
        ]
        done = subprocess.run(command, cwd=self.folder, env=os.environ | self.env | env, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return json.loads((self.folder / "report.json").read_text())

    def model(self):
        """A report with a trial that passed and one that failed."""
        return self.run("unsteady", "--trials", "2", "--filter", "weekly-summary")


def report_like(model, results, *, branch="main", commit=None, at=None, suite="scenarios", **source):
    """A report with `results`, such as {"name": "++-"}. A suite's `model` lends the trials."""
    lender = model["scenarios"][0]
    kinds = dict(zip("+-", lender["trials"], strict=True)) | {"!": lender["trials"][0] | {"status": "error"}}
    alone = {"baseline": "new", "baseline_reason": None, "baseline_result": None, "description": ""}
    scenarios = [
        lender
        | alone
        | {"name": name, "planned_trials": len(signs)}
        | {"trials": [kinds[sign] | {"trial": number} for number, sign in enumerate(signs, 1)]}
        for name, signs in results.items()
    ]
    signs = "".join(results.values())
    return model | {
        "status": "incomplete" if "!" in signs else "failed" if "-" in signs else "passed",
        "suite": suite,
        "started_at": at or model["started_at"],
        "source": model["source"] | {"branch": branch, "commit": commit} | source,
        "scenarios": scenarios,
    }


def seeded_history(model, count, trials):
    """Reports of ten scenarios, a few hours apart until now. Three are flaky, and one breaks for a while."""
    dice = random.Random(7)
    now = datetime.datetime.now(datetime.UTC)
    for age in reversed(range(count)):
        odds = {"refund-approval": 0.9, "triage-inbox": 0.96, "rate-limited": 0.985}
        odds |= dict.fromkeys(["page-on-call", "escalate-ticket"], 0 if 22 <= age % 200 < 27 else 1)
        results = {name: "".join("-+"[dice.random() < odds.get(name, 1)] for _ in range(trials)) for name in NAMES}
        branch = dice.choice(BRANCHES)
        at = now - datetime.timedelta(minutes=age * 190 + dice.randrange(5, 60))
        request = {} if branch == "main" else {"pull_request": 400 + BRANCHES.index(branch), "proposed": True}
        commit = f"{dice.getrandbits(160):040x}"
        report = report_like(model, results, branch=branch, commit=commit, at=f"{at:%Y-%m-%dT%H:%M:%SZ}", **request)
        yield report | {"elapsed_ms": dice.randrange(70_000, 130_000)}
