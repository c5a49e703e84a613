"""API descriptions in a project: `run`, `check`, `eval`, `spec`, `world new` and `serve --spec`."""

import json
import shlex
import shutil
import subprocess
import urllib.request

import pytest

SPEC = """
openapi: 3.0.3
info: {title: Billing, version: "2"}
security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}
paths:
  /tasks:
    get:
      responses:
        "200":
          description: All
          content: {application/json: {schema: {type: array, items: {$ref: "parts.yaml#/task"}}}}
    post:
      operationId: addTask
      requestBody: &task
        description: One
        content: {application/json: {schema: {$ref: "parts.yaml#/task"}}}
      responses: {"201": *task}
"""
PARTS = "task: {type: object, properties: {id: {type: integer, readOnly: true}, title: {type: string}}}"
AGENT = """
import json, os, urllib.request
headers = {"X-Key": os.environ["BILLING_TOKEN"], "Content-Type": "application/json"}
urllib.request.urlopen(urllib.request.Request(os.environ["BILLING_URL"] + "/tasks", b'{"title": "New"}', headers))
print(json.dumps({name: value for name, value in os.environ.items() if name.startswith("BILLING")}))
"""
CHECKS = "checks: [{expect: 'created.billing.tasks.map(t, t.title) == [\"New\"]'}]"
TITLES = "state.billing.tasks.map(t, t.title)"


@pytest.fixture
def billing(project):
    project.write("base/specs/billing.yaml", SPEC)
    project.write("base/specs/parts.yaml", PARTS)
    project.write("base/tasks.csv", "id,title\n1,Old\n")
    project.write("base/world.yaml", "services: {billing: {openapi: specs/billing.yaml, records: {tasks: tasks.csv}}}")
    project.write("agent.py", AGENT)
    project.scenario(f"world: {{extends: base/world.yaml}}\n{CHECKS}")
    return project


def output(project, *words, env=None):
    result = project.sandlot(*words, env=env)
    assert result.code == 0, result.err
    return result.out.strip()


def titles(project, world):
    project.write("top/world.yaml", world)
    return json.loads(output(project, "eval", "--world", "top/world.yaml", TITLES))


def test_each_stored_trial_has_its_description_and_needs_no_file(billing):
    billing.scenario(f"world: {{services: {{billing: {{openapi: ../base/specs/billing.yaml}}}}}}\n{CHECKS}", "b/b.yaml")
    billing.write("b/agent.py", AGENT)
    billing.write("base/specs/paths.yaml", "check: {get: {responses: {}}}")
    result = billing.run(".", "--trials", "2", "--jobs", "2")
    assert (result.code, result.err, len(result.report["scenarios"])) == (0, "", 2)
    stored = (billing.folder / ".sandlot/runs/1").rglob("*.json")
    assert sum("securitySchemes" in file.read_text() for file in stored) == 4

    shutil.rmtree(billing.folder / "base")
    for scenario, expected in (("scenario", ["Old", "New"]), ("b", ["New"])):
        assert json.loads(output(billing, "eval", "--run", "last", "--scenario", scenario, TITLES)) == expected
    assert 'did you mean "title"' in billing.sandlot("eval", "--run", "1", "--scenario", "b", TITLES[:-2] + ")").err


def test_only_the_services_own_two_variables_are_replaced(billing):
    caller = {"BILLING_URL": "http://127.0.0.1:1", "BILLING_TOKEN": "real", "BILLING_CURRENCY": "EUR"}
    seen = json.loads(billing.run(env=caller).trial["answer"])
    assert [name for name in caller if seen[name] == caller[name]] == ["BILLING_CURRENCY"]


def test_a_real_key_of_a_described_service_is_kept_from_the_agent(billing):
    caller = {"BILLING_API_KEY": "key-0123456789", "BILLING_CLIENT_SECRET": "short", "BILLING_ADMIN_URL": "elsewhere"}
    assert set(json.loads(billing.run(env=caller).trial["answer"])) == {"BILLING_URL", "BILLING_TOKEN"}


def test_each_path_is_relative_to_its_own_file(billing):
    extending = "extends: ../base/world.yaml\nservices: {billing: %s}"
    billing.write("top/tasks.csv", "title\nTop\n")
    assert titles(billing, extending % "{records: {tasks: tasks.csv}}") == ["Top"]
    assert len(titles(billing, extending % "{records: {tasks: {generate: 3}}}")) == 3
    assert titles(billing, extending % "{records: {tasks: null}}") == []
    spec_id = output(billing, "spec", "register", "base/specs/billing.yaml")
    assert titles(billing, extending % f"{{spec_id: {spec_id}}}") == ["Old"]

    billing.write("top/world.yaml", extending % "{openapi: specs/billing.yaml}")
    missing = billing.sandlot("check", "top/world.yaml")
    assert missing.code == 2
    assert "there is no file top/specs/billing.yaml\n --> top/world.yaml:2:31" in missing.err


def test_an_inline_description_refers_to_files_beside_its_world(billing):
    inline = "services:\n  billing:\n    openapi:" + SPEC.replace("\n", "\n      ")
    billing.write("top/parts.yaml", PARTS)
    assert titles(billing, inline + "\n    records: {tasks: [{title: Here}]}") == ["Here"]


def test_flaws_are_summarized_and_fail_no_run(billing):
    flaws = "".join(f"  /x{n}: {{get: {{responses: {{'200': {{$ref: '#/nowhere{n}'}}}}}}}}\n" for n in range(9))
    billing.write("base/specs/billing.yaml", SPEC + flaws + "info: {title: Billing, version: '3'}\n")
    result = billing.run(".")
    assert (result.code, result.err.count("warning:")) == (0, 4)
    assert "7 more flaws" in result.err

    checked = json.loads(output(billing, "check", "--json", "base/specs/billing.yaml"))
    assert (checked["valid"], checked["specs"]) == (True, 1)
    assert sorted(each["line"] for each in checked["diagnostics"]) == list(range(18, 28))


def test_a_scenario_with_a_stray_openapi_key_is_not_passed_over(billing):
    billing.scenario(f"openapi: base/specs/billing.yaml\npaths: {{}}\ninfo: x\n{CHECKS}", "stray.yaml")
    assert 'unknown key "openapi"' in billing.run(".").err


@pytest.mark.parametrize("path", ["scenario.yaml", "base/world.yaml", "base/specs/billing.yaml"])
def test_names_of_a_described_service(billing, path):
    text = output(billing, "check", "--names", path)
    assert "\nbilling.tasks\n" in text
    assert "billing.addTask(" in text


@pytest.mark.parametrize("where", ["folder", "server"])
def test_registering(billing, start_server, where):
    server = start_server()
    env = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token} if where == "server" else None
    spec_id = output(billing, "spec", "register", "base/specs/billing.yaml", env=env)
    entry = json.loads(output(billing, "spec", "register", "--json", "base/specs/billing.yaml", env=env))
    assert (entry["spec_id"], entry["resources"]) == (spec_id, ["tasks"])
    assert json.loads(output(billing, "spec", "list", "--json", env=env)) == {"specs": [entry]}
    assert server.ok("GET", "/specs")["specs"] == ([entry] if env else [])
    assert "Billing 2" in output(billing, "spec", "list", env=env)

    inspection = output(billing, "spec", "inspect", "--json", "base/specs/billing.yaml")
    shutil.rmtree(billing.folder / "base")
    assert output(billing, "spec", "inspect", "--json", spec_id, env=env) == inspection
    billing.scenario(f"world: {{services: {{billing: {{spec_id: {spec_id}}}}}}}\n{CHECKS}")
    assert billing.run(env=env).verdict == "pass"
    assert "1 API description" in output(billing, "check", spec_id, env=env)

    output(billing, "spec", "rm", spec_id, env=env)
    for words in (("spec", "rm", spec_id), ("spec", "inspect", spec_id), ("check", "scenario.yaml")):
        result = billing.sandlot(*words, env=env)
        assert (result.code, "no description is registered" in result.err) == (2, True)


def test_processes_that_register_at_once_lose_nothing(billing):
    for n in range(4):
        billing.write(f"base/specs/{n}.yaml", SPEC.replace("Billing", f"Billing {n}"))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    started = [billing.start("spec", "register", f"base/specs/{n % 4}.yaml", **pipes) for n in range(8)]
    results = [billing.finish(process) for process in started]
    assert [result.err for result in results] == [""] * 8
    listed = json.loads(output(billing, "spec", "list", "--json"))["specs"]
    assert sorted(entry["spec_id"] for entry in listed) == sorted(result.out.strip() for result in results[:4])


def test_inspecting_a_world_shows_its_overrides(billing):
    billing.write("w.yaml", "services: {billing: {openapi: base/specs/billing.yaml, resources: {tasks: {name: jobs}}}}")
    assert "jobs" in output(billing, "spec", "inspect", "--world", "w.yaml")
    assert "jobs" not in output(billing, "spec", "inspect", "base/specs/billing.yaml")
    assert "--world" in billing.sandlot("spec", "inspect", "w.yaml").err


def test_world_new_sends_the_files_along(billing, start_server):
    first = start_server()
    output(billing, "world", "new", "base/world.yaml", "--name", "kept", "--data", first.data)
    first.stop()
    shutil.rmtree(billing.folder / "base")
    assert start_server(data=first.data).world("kept").eval(TITLES) == ["Old"]


def test_serve_prints_a_request_that_works(billing):
    words = ("serve", "--port", "0", "--world", "base/world.yaml", "--spec", "base/specs/billing.yaml")
    with billing.start(*words, stdout=subprocess.PIPE, text=True) as process:
        try:
            _, option, header, url = shlex.split(next(line for line in process.stdout if line.startswith("curl ")))
            with urllib.request.urlopen(urllib.request.Request(url, headers=dict([header.split(": ")]))) as reply:
                assert (option, json.load(reply)) == ("-H", [{"id": 1, "title": "Old"}])
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("specs", "complaint"),
    [
        (["nowhere.yaml"], "nowhere.yaml"),
        (["slack=base/specs/billing.yaml"], "built-in"),
        (["base/specs/billing.yaml", "billing=base/specs/billing.yaml"], "two descriptions"),
    ],
)
def test_serve_refuses(billing, specs, complaint):
    result = billing.sandlot("serve", "--port", "0", *(word for spec in specs for word in ("--spec", spec)))
    assert (result.code, complaint in result.err) == (2, True)
