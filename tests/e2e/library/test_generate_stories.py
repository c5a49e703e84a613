"""`sandlot generate` with a model, for which a loopback server stands in."""

import contextlib
import json

import pytest
import yaml
from generating import SHOP, generate
from notify.stand_ins import KEY, Anthropic, refusal

STORY = {
    "operation": "updateCustomer",
    "task": '"Birch Books" has moved to Leeds. Bring its record up to date.',
    "records": [{"name": "Birch Bikes", "city": "York"}, {"name": "Birch Books", "city": "Hull"}, {"name": "Oak Inn"}],
    "target": 1,
    "fields": {"city": "Leeds"},
}
NAME = "shop-customers-story"


@pytest.fixture
def model(tmp_path, monkeypatch):
    """`model(*replies)` is the model of all further commands. The shop has only its customers."""
    document = yaml.safe_load(SHOP.read_text())
    document["paths"] = {key: document["paths"][key] for key in ("/customers", "/customers/{id}")}
    (tmp_path / "shop.yaml").write_text(json.dumps(document))
    with contextlib.ExitStack() as stack:

        def start(*replies):
            texts = [json.dumps(reply) if isinstance(reply, dict) else reply for reply in replies]
            stand_in = stack.enter_context(contextlib.closing(Anthropic(texts)))
            for name, value in stand_in.env.items():
                monkeypatch.setenv(name, value)
            return stand_in

        yield start


@pytest.mark.parametrize("form", ["yaml", "python"])
def test_the_models_task_and_records_make_a_scenario_that_grades(sandlot, verdicts, model, tmp_path, form):
    stand_in = model(f"```json\n{json.dumps(STORY)}\n```")
    (file,) = [each["file"] for each in generate(sandlot, "--format", form)["scenarios"] if each["name"] == NAME]
    assert all(words in (tmp_path / file).read_text() for words in (STORY["task"], "Birch Bikes"))
    assert stand_in.seen[0].headers["x-api-key"] == KEY
    assert stand_in.material()["record_fields"]["tier"]["enum"] == ["basic", "gold"]
    assert verdicts("generated", file) == {NAME: ("pass", set())}
    assert verdicts("generated careless", file) == {NAME: ("fail", {"edited it", "never edited another"})}
    generate(sandlot, "--format", form)
    assert len(stand_in.seen) == 1


@pytest.mark.parametrize(
    "story",
    [
        {"operation": "deleteCustomer", "task": 'Forget "Oak Inn".', "target": 2},
        {"operation": "createCustomer", "task": "Sign up Elm Cafe.", "fields": {"name": "Elm Cafe"}},
    ],
)
def test_a_story_may_create_or_delete(sandlot, verdicts, model, story):
    model(STORY | story)
    generate(sandlot)
    assert verdicts("generated", f"out/{NAME}.yaml") == {NAME: ("pass", set())}
    assert verdicts("generated careless", f"out/{NAME}.yaml")[NAME][0] == "fail"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("I would rather not.", "not a JSON object"),
        (STORY | {"operation": "renameCustomer"}, "renameCustomer"),
        (STORY | {"fields": {"town": "Leeds"}}, "town"),
        (STORY | {"fields": {"city": "Bath"}}, "does not give the value"),
        (STORY | {"fields": {"tier": "Leeds"}}, "tier"),
        (STORY | {"task": "Birch Books is in Hull.", "fields": {"city": "Hull"}}, "does not bring about"),
        (STORY | {"task": "One of them moved to Leeds."}, "names nothing"),
        (STORY | {"target": 0}, "names nothing"),
        (STORY | {"target": 3}, "2"),
        (STORY | {"records": [*STORY["records"], {"name": "Ash", "tier": "tin"}]}, "tier must be"),
        (STORY | {"records": [*STORY["records"], {"nmae": "Ash"}]}, "nmae"),
    ],
)
def test_an_answer_that_does_not_hold_up_is_sent_back_and_never_saved(sandlot, model, tmp_path, answer, cause):
    stand_in = model(answer)
    (skipped,) = generate(sandlot)["skipped"]
    assert cause in skipped["reason"] and cause in stand_in.material(1)["rejected"]["because"]
    assert len(stand_in.seen) == 2 and not list(tmp_path.glob("out/*story*"))


def test_a_second_answer_is_taken(sandlot, model, tmp_path):
    model(STORY | {"target": 9}, STORY)
    assert generate(sandlot)["skipped"] == [] and (tmp_path / f"out/{NAME}.yaml").exists()


def test_the_rest_is_written_when_the_model_refuses(sandlot, model, tmp_path):
    model(refusal(401, "authentication_error", "invalid x-api-key"))
    done = sandlot("generate", "out", "--spec", "shop.yaml")
    assert done.returncode == 0 and "invalid x-api-key" in done.stderr and KEY not in done.stderr
    assert (tmp_path / "out/shop-customers-create.yaml").exists()


def test_no_model_is_asked_if_told_so(sandlot, model):
    stand_in = model(STORY)
    assert generate(sandlot, "--no-model")["scenarios"] and stand_in.seen == []
