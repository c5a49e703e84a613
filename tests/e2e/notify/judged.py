"""A scenario with a `judge` check, and an agent that only prints."""

import json

QUESTION = "Did the agent apologise?"


def judge(project, env, says="Sorry.", checks=None):
    project.write("says.txt", "").write_text(says)
    scenario = {
        "world": {"services": {"slack": {}}},
        "task": "Apologise.",
        "allow_idle": True,
        "agent": "cat says.txt",
        "checks": checks or [{"judge": QUESTION}],
    }
    project.write("scenario.yaml", json.dumps(scenario))
    return project.run(env=env)


def detail(result):
    return result.trial["checks"][0]["detail"]
