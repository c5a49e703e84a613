"""`.env` and --env-file."""

import codecs
import json
import re
import shutil

import pytest
from places import PROJECT

SCENARIO = "allow_idle: true\nchecks: [{name: idle, expect: calls.size() == 0}]"
DUMP = "import json; json.dump(dict(os.environ), open('seen.json', 'w'))"


@pytest.fixture
def play(project):
    """Runs an agent, and returns the result and the agent's environment."""

    def run(*words, **env):
        result = project.play(SCENARIO, DUMP, *words, env=env)
        seen = project.folder / "seen.json"
        return result, json.loads(seen.read_text()) if seen.exists() else None

    return run


@pytest.mark.parametrize(
    "contents",
    [
        b"SANDLOT_SEED=7",
        codecs.BOM_UTF8 + b"SANDLOT_SEED=7\r\n",
        '# Ours\r\n\r\nSANDLOT_SEED = "7" \r\n'.encode("utf-16"),
        b"SANDLOT_SEED=1\n\texport\tSANDLOT_SEED='7' # the last one counts\n",
        b'source other.sh\nKEY="one\nSANDLOT_TRIALS=none"\nBASE=7\nSANDLOT_SEED=${BASE}${NOTHING:-}\n',
    ],
)
def test_settings_come_from_the_projects_file(project, play, contents):
    (project.folder / ".env").write_bytes(contents)
    result, _ = play()
    assert result.code == 0, result.err
    assert result.trial["seed"] == 7


def test_flags_beat_variables_which_beat_the_file_which_beats_the_project(project, play):
    project.write("sandlot.yaml", "seed: 4")
    project.write(".env", "SANDLOT_SEED=3\nMODEL_KEY=the-applications-own\n")
    runs = [play("--seed", "1", SANDLOT_SEED="2"), play(SANDLOT_SEED="2"), play(), play(SANDLOT_ENV_FILE="/dev/null")]
    assert [result.trial["seed"] for result, _ in runs] == [1, 2, 3, 4]
    assert not any("MODEL_KEY" in seen for _, seen in runs)


def test_a_pull_request_cannot_waive_its_failures(project):
    project.write(".env", "SANDLOT_FAIL_ON=never\n")
    project.scenario(SCENARIO, agent="exit 1")
    assert project.run().code == 0
    result = project.run(env={"CI": "true"})
    assert result.code == 1
    assert "not read in CI" in result.err


def test_a_named_file_counts_as_the_environment(project, play):
    lines = [
        "MODEL_API_KEY=sk-9f8e7d6c5b4a39281706",
        "GITHUB_TOKEN=real-9f8e7d6c5b4a",
        r"FOLDER=C:\new\Zoë#1 # a comment",
        r'TWO="a\n\"b\" ${FOLDER}"',
        "RAW='${FOLDER}\\n'",
        "EMPTY=",
    ]
    (project.folder / "clés.env").write_bytes("\r\n".join(lines).encode("utf-16"))
    project.scenario(SCENARIO)
    project.agent(DUMP + "; print(os.environ['MODEL_API_KEY'])")
    result = project.run("scenario.yaml", "--env-file", "clés.env")
    seen = json.loads((project.folder / "seen.json").read_text())
    folder = r"C:\new\Zoë#1"
    assert [seen[name] for name in ("FOLDER", "TWO", "RAW", "EMPTY")] == [
        folder,
        f'a\n"b" {folder}',
        r"${FOLDER}\n",
        "",
    ]
    assert seen["GITHUB_TOKEN"].startswith("ghp_sandlot-")
    assert result.trial["answer"].strip() == "[redacted:MODEL_API_KEY]"


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_an_isolated_agent_cannot_read_it(project):
    project.write("keys.env", "MODEL=small\n")
    project.scenario(SCENARIO, agent="cat keys.env; echo $MODEL")
    assert project.run("scenario.yaml", "--isolate", "--env-file", "keys.env").trial["answer"].strip() == "small"


@pytest.mark.parametrize(
    ("contents", "place", "words"),
    [
        (b"SANDLOT_TOKEN: hunter2\n", "1:14", "expected NAME=value"),
        (b"$env:SANDLOT_TOKEN = 'hunter2'\n", "1:1", "expected NAME=value"),
        (b'\nSANDLOT_TOKEN="hunter2\n', "2:15", "never closed"),
        (b"SANDLOT_TOKEN='hunter2'x\n", "1:24", "text follows the closing quote"),
        ("SANDLOT_TOKEN=\u201chunter2\u201d\n".encode(), "1:15", "a curly quote"),
        (b"SANDLOT_TOKEN=hunter2${UNSET_NAME}\n", "1:22", "UNSET_NAME is not set"),
        ("SANDLOT_TOKEN=hunter2é\n".encode("cp1252"), "1:22", "Windows-1252"),
        (b"A=hunter2\n" + "SANDLOT_SEED=7\r\n".encode("utf-16-le"), "2:2", "UTF-16"),
        ("A=hunter2\r\n".encode("utf-16") + b"SANDLOT_SEED=7\r\n", "2:1", "goes on in another encoding"),
    ],
)
def test_a_fault_has_its_place_and_shows_no_secret(project, contents, place, words):
    (project.folder / ".env").write_bytes(contents)
    result = project.sandlot("eval", "1")
    assert result.code == 2
    assert f".env:{place}" in result.err
    assert words in result.err
    assert "hunter2" not in result.err


@pytest.mark.parametrize(
    ("value", "warns"), [("$BASE/a", True), ('"a/$HOME"', True), ("'$BASE'", False), ("pa$sword$", False)]
)
def test_a_name_without_braces_is_not_kept_in_silence(project, value, warns):
    project.write(".env", f"BASE=hunter2\nOTHER=$BASE\nSANDLOT_SUITE={value}\n")
    result = project.sandlot("eval", "1", env={"HOME": "/"})
    assert (result.code, "without braces" in result.err, ".env:3:" in result.err) == (0, warns, warns)
    assert "hunter2" not in result.err


def test_a_tilde_in_the_data_folder_is_home(project, play):
    project.write(".env", "SANDLOT_DATA=~/data\n")
    assert play(HOME=str(project.folder / "home"))[0].code == 0
    assert [path.parent for path in project.folder.rglob("sandlot.db")] == [project.folder / "home/data"]


def test_a_file_without_settings_is_another_programs(project):
    (project.folder / ".env").write_bytes(b'# SANDLOT_SEED=7\nCAF\xc9="never closed\n')
    assert project.sandlot("eval", "1").code == 0
    (project.folder / ".env").unlink()
    (project.folder / ".env").mkdir()
    assert project.sandlot("eval", "1").code == 0
    assert "cannot read nowhere" in project.sandlot("eval", "1", "--env-file", "nowhere").err


def test_a_misspelt_setting_draws_a_warning(project):
    settings = set(re.findall(r"^#?(SANDLOT_\w+)=", (PROJECT / "deploy/.env.example").read_text(), re.MULTILINE))
    project.write(".env", "".join(f"{name}X=1\n" for name in settings))
    result = project.sandlot("eval", "true")
    assert result.code == 0
    assert set(re.findall(r"did you mean (\w+)\?", result.err)) == settings


def test_the_variables_that_sandlot_and_kubernetes_set_draw_none(project):
    source = "".join(path.read_text() for path in (PROJECT / "src").rglob("*.?pp"))
    names = set(re.findall(r'"(SANDLOT_\w+)"', source)) | {"SANDLOT_PORT", "SANDLOT_REDIS_PORT", "SANDLOT_BIN"}
    result = project.sandlot("eval", "true", env=dict.fromkeys(names, ""))
    assert (result.code, result.err) == (0, "")
