"""What can be shown of deploy/ with no container engine and no cluster."""

import json
import os
import re
import secrets
import socket
import subprocess

import kubernetes_validate
import pytest
import yaml
from background import until
from places import PROJECT

DEPLOY = PROJECT / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
EXAMPLE = dict(re.findall(r"^#?([A-Z_]+)=(.*)", (DEPLOY / ".env.example").read_text(), re.MULTILINE))
NO_SETTINGS = {"SANDLOT_TRIAL", "SANDLOT_MCP_URL", "SANDLOT_MCP_TOKEN", "SANDLOT_DASHBOARD_DIR"}


def manifests():
    files = yaml.safe_load((DEPLOY / "kubernetes/kustomization.yaml").read_text())["resources"]
    return [each for file in files for each in yaml.safe_load_all((DEPLOY / "kubernetes" / file).read_text())]


def test_the_example_has_every_variable_and_no_other():
    layers = ("base", "process", "cli", "server", "net", "history", "catalog")
    source = "".join(path.read_text() for layer in layers for path in (PROJECT / "src" / layer).rglob("*.?pp"))
    of_compose = set(re.findall(r"\$\{([A-Z_]+)", json.dumps(COMPOSE)))
    assert set(re.findall(r'"(SANDLOT_[A-Z_]+)"', source)) - NO_SETTINGS | of_compose <= set(EXAMPLE)
    assert [name for name in EXAMPLE if f'"{name}"' not in source and name not in of_compose] == []
    in_kubernetes = "".join(path.read_text() for path in (DEPLOY / "kubernetes").iterdir())
    assert set(re.findall(r"SANDLOT_[A-Z_]+", in_kubernetes)) <= set(EXAMPLE)


def test_the_manifests_fit_the_schemas_of_kubernetes():
    for manifest in manifests():
        kubernetes_validate.validate(manifest, "1.32", strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(manifests()[0] | {"spce": {}}, "1.32", strict=True)


def test_kubernetes_and_compose_run_one_redis():
    (redis,) = [each for each in manifests() if (each["kind"], each["metadata"]["name"]) == ("StatefulSet", "redis")]
    (container,) = redis["spec"]["template"]["spec"]["containers"]
    service = COMPOSE["services"]["redis"]
    assert (container["image"], container["args"][:-1]) == (service["image"], service["command"][:-1])


def test_the_image_has_the_libraries_of_the_binary(sandlot_bin, is_sanitized):
    if is_sanitized:
        pytest.skip("a sanitized binary is not what the image has")
    needed = set(re.findall(r"(\S+) =>", subprocess.check_output(["ldd", sandlot_bin], text=True)))
    packages = re.search(r"--no-install-recommends (.*) \\", DOCKERFILE)[1].split()
    files = subprocess.check_output(["dpkg", "--listfiles", "libc6", "libgcc-s1", *packages], text=True).split()
    assert needed | {"libpq.so.5"} <= {os.path.basename(file) for file in files}


def test_the_images_command_works_with_composes_redis_and_the_examples_values(start_server, tmp_path):
    text = (DEPLOY / ".env.example").read_text().partition("# --- Not for the server")[0]
    unusable = ("SANDLOT_DATA", "SANDLOT_DATABASE_URL", "SANDLOT_REDIS_URL", "SANDLOT_REDIS_CA_FILE")
    env = {name: value for name, value in EXAMPLE.items() if f"{name}=" in text and name not in unusable}
    env |= {name: secrets.token_hex(32) for name in re.findall(r"^([A-Z_]+)=$", text, re.MULTILINE)}
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = str(spare.getsockname()[1])
    *command, _ = COMPOSE["services"]["redis"]["command"]
    command += [env["REDIS_PASSWORD"], "--port", port, "--bind", "127.0.0.1", "--dir", tmp_path]
    url = COMPOSE["services"]["sandlot"]["environment"]["SANDLOT_REDIS_URL"].partition(":-")[2].removesuffix("}")
    env["SANDLOT_REDIS_URL"] = url.replace("${REDIS_PASSWORD}@redis", f"{env['REDIS_PASSWORD']}@127.0.0.1:{port}")
    serve, *options = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    options = [{"0.0.0.0": "127.0.0.1", "8000": "0"}.get(word, word) for word in options]
    assert serve == "serve"

    def start_redis():
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept" in line for line in process.stdout)
        return process

    with start_redis() as redis:
        try:
            server = start_server(*options, env=env | {"DATABASE_URL": ""})
            world = server.new_world()
            assert world.slack("chat.postMessage", channel="#general", text="kept")["ok"]
            digest = world.digest()
        finally:
            redis.kill()
    with start_redis() as redis:
        try:
            fresh = start_server(*options, env=env | {"DATABASE_URL": ""})
            until(lambda: fresh.request("GET", "/readyz").status == 200)
            assert fresh.world(world.id).digest() == digest
            assert (server.stop(), fresh.stop()) == (0, 0)
        finally:
            redis.kill()
