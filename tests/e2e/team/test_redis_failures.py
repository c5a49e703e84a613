"""Replicas that die, a Redis that goes away or forgets, and replies that are lost."""

import contextlib
import json
import shutil
import signal
import subprocess
import urllib.parse

import pytest
import sandlot
from background import until
from places import PROJECT
from redis_server import Relay, free_port
from replicas import Writers, one_digest, post, said, via


def is_ready(replica):
    return replica.request("GET", "/readyz").status == 200


def assert_cannot_be_judged(world):
    reply = until(lambda: (reply := world.control("POST", "/eval", {"expr": "true"})).status != 503 and reply)
    assert (reply.status, reply.json["error"]) == (409, "sandlot_unavailable")


def test_every_acknowledged_write_is_there_once_though_a_replica_is_killed_again_and_again(replicas):
    three = replicas(3)
    shared = [three[0].new_world(), three[2].new_world(name="shared")]
    separate = [replica.new_world(seed=seed) for seed, replica in enumerate(three)]
    routes = [lambda _, at=at, world=world: via(three[at], world) for at in range(3) for world in shared]
    routes += [lambda number, world=world: via(three[number % 3], world) for world in separate]
    with Writers(routes) as writers:
        for _ in range(6):
            writers.await_more("ok", 150)
            three[2].stop(signal.SIGKILL)
            writers.await_more("no reply", 1)
            (three[2],) = replicas(1)
        writers.await_more("ok", 150)
    assert set(writers.statuses) == {"ok", "no reply"}
    for world in shared + separate:
        one_digest(three, world)
        writers.assert_each_is_there_once(via(three[2], world))
    assert {text.split("/")[0] for text in writers.acknowledged["shared"]} == {"1", "3", "5"}


def test_redis_is_restarted_under_load(replicas, redis):
    two = replicas(2)
    worlds = [two[0].new_world(seed=seed) for seed in (1, 2)]
    untouched = two[0].new_world()
    routes = [lambda _, replica=replica, world=world: via(replica, world) for replica in two for world in worlds]
    with Writers(routes) as writers:
        for _ in range(2):
            writers.await_more("ok", 100)
            redis.kill()
            writers.await_more(503, 40)
            assert untouched.control("GET", "/state").status == two[1].control("POST", "/worlds", {}).status == 503
            until(lambda: not is_ready(two[0]))
            redis.start()
        writers.await_more("ok", 100)
    assert set(writers.statuses) == {"ok", 503}
    until(lambda: all(map(is_ready, two)))
    for world in worlds:
        assert_cannot_be_judged(world)
        writers.assert_each_is_there_once(world)
        one_digest(two, world)
    assert untouched.eval("calls") == []


def test_a_frozen_redis_is_given_up_on(replicas, redis):
    (replica,) = replicas(1)
    world = replica.new_world()
    with Writers([lambda _: world] * 8) as writers:
        writers.await_more("ok", 20)
        redis.process.send_signal(signal.SIGSTOP)
        writers.await_more(503, 16)
        redis.process.send_signal(signal.SIGCONT)
        writers.await_more("ok", 20)
    assert set(writers.statuses) == {"ok", 503}
    writers.assert_each_is_there_once(world)


def test_a_world_remembers_that_its_agent_was_refused_until_it_is_reset(replicas, redis):
    first, second, stranger = replicas(3)
    world, other = first.new_world(), first.new_world()
    post(world, "before")
    clean = world.snapshot()
    via(second, world).digest()
    redis.kill()
    refused = post(via(stranger, world), "refused")
    assert (refused.status, refused.json["ok"]) == (503, False)
    assert str(redis.port) not in refused.body.decode()
    made_up = {"Authorization": "Bearer xoxb-made-up"}
    assert stranger.request("POST", f"/w/{other.id}/slack/api/auth.test", headers=made_up).status == 503
    redis.start()
    assert_cannot_be_judged(via(second, world))
    assert_cannot_be_judged(world.fork())
    assert said(world) == ["before"]
    assert other.eval("calls") == []
    world.assert_replays()
    world.post("/reset", {"snapshot": clean})
    assert via(stranger, world).eval("calls.size()") == 1


def test_a_refused_call_that_needs_no_token_is_remembered_if_it_had_the_worlds_address(replicas, redis):
    maker, replica = replicas(2)
    world, guessed = maker.new_world(), maker.new_world()
    upload = world.slack("files.getUploadURLExternal", filename="notes.txt", length=5)["upload_url"]
    redis.kill()
    assert replica.request("POST", urllib.parse.urlsplit(upload).path, "notes").status == 503
    for segment in (guessed.id, guessed.id + "~0123"):
        assert replica.request("POST", f"/w/{segment}/slack/api/api.test").status == 503
    redis.start()
    assert_cannot_be_judged(world)
    assert guessed.eval("calls") == []


def test_checks_of_the_sdks_on_such_a_world_are_errors(replicas, redis, tmp_path):
    (replica,) = replicas(1)
    with sandlot.Server.connect(replica.url, replica.token) as server:
        sandbox = server.world()
        world = replica.world(sandbox.id)
        redis.kill()
        assert post(world, "refused").status == 503
        redis.start()
        until(lambda: is_ready(replica))
        card = sandlot.Scorecard()
        card.check("would pass", lambda: not sandbox.store.list("slack.messages", text="refused"))
        card.check("would fail", lambda: sandbox.eval("created.slack.messages.size() == 1"))
        assert [check.status for check in card.checks] == ["error", "error"]

    # As a package of its own, for its kind of module.
    shutil.copy(PROJECT / "sdk/typescript/package.json", tmp_path)
    compiler = [PROJECT / "node_modules/.bin/tsc", "--project", PROJECT / "sdk/typescript", "--noCheck"]
    subprocess.run([*compiler, "--outDir", tmp_path], check=True)
    script = f"""
        import {{ Server }} from "./index.js";
        const server = Server.connect({{ url: "{replica.url}", token: "{replica.token}" }});
        const sandbox = await server.world();
        console.log(sandbox.id);
        for await (const _ of process.stdin);
        await sandbox.eval("true").catch((error) => console.log(error.name, error.code));
        await server.close();
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", "--input-type=module", "-e", script], cwd=tmp_path, **pipes) as node:
        world = replica.world(node.stdout.readline().strip())
        redis.kill()
        assert post(world, "refused").status == 503
        redis.start()
        until(lambda: is_ready(replica))
        assert node.communicate(timeout=30)[0] == "SandboxError sandlot_unavailable\n"


def test_a_lost_write_is_noted_though_no_request_goes_to_the_replica_that_took_it(replicas, redis, tmp_path):
    writer, judge = replicas(2)
    world, whole = writer.new_world(), writer.new_world()
    post(whole, "kept")
    post(via(judge, whole), "unknown to the writer")
    with redis.forgetting(tmp_path / "backup"):
        assert post(world, "forbidden").json["ok"]
    until(lambda: via(judge, world).control("POST", "/eval", {"expr": "calls == []"}).status == 409)
    assert via(judge, whole).eval("calls.size()") == 2
    one_digest([writer, judge], world)
    via(judge, world).post("/reset")
    assert post(world, "afresh").json["ok"]
    assert world.eval("calls.size()") == 1


def test_a_tail_that_redis_has_lost_is_not_served_from_memory(replicas, redis, tmp_path):
    reader, writer = replicas(2)
    world = reader.new_world()
    post(world, "kept")
    with redis.forgetting(tmp_path / "backup"):
        for text in ("lost", "lost too"):
            post(world, text)
        assert len(said(via(writer, world))) == 3
        # Or it would find the loss before the log has grown.
        reader.process.send_signal(signal.SIGSTOP)
    # The log grows to its old length and beyond, with other records.
    for text in ("new 1", "new 2", "new 3"):
        assert post(via(writer, world), text).json["ok"]
    reader.process.send_signal(signal.SIGCONT)
    assert said(world) == ["kept", "new 1", "new 2", "new 3"]
    assert_cannot_be_judged(world)
    one_digest([reader, writer], world)


def test_worlds_that_redis_has_lost_are_gone_and_new_ones_are_whole(replicas, redis):
    first, second = replicas(2)
    read, written = first.new_world(), first.new_world()
    post(read, "lost")
    redis.kill()
    shutil.rmtree(redis.folder / "appendonlydir")
    redis.start()
    assert until(lambda: (status := read.control("GET", "/state").status) != 503 and status) == 404
    assert post(written, "nowhere").json["error"] == "invalid_auth"
    assert first.ok("GET", "/worlds")["worlds"] == []
    assert post(via(second, first.new_world()), "hello").json["ok"]


def test_a_full_redis_refuses_writes_and_lets_worlds_be_deleted(replicas, redis):
    (replica,) = replicas(1)
    world = replica.new_world()
    redis("CONFIG", "SET", "maxmemory", 1)
    assert post(world, "too much").status == 503
    assert "OOM" in replica.control("POST", "/worlds", {}).json["detail"]
    assert_cannot_be_judged(world)
    assert said(world) == []
    assert world.control("DELETE").status == 204
    assert replica.stop() == 0
    log = [json.loads(line) for line in replica.errors().splitlines()]
    (refusal,) = [line for line in log if (line["event"], line.get("api")) == ("request_failed", "slack")]
    assert "OOM" in refusal["cause"]


def test_a_replica_keeps_few_worlds_while_redis_is_full(replicas, redis):
    (writer,), (small,) = replicas(1), replicas(1, REDIS_CACHE_WORLDS=1)
    worlds = [via(small, writer.new_world(seed=seed)) for seed in range(3)]
    redis("CONFIG", "SET", "maxmemory", 1)
    # The note of this refusal changes the world's size, and Redis refuses that report too.
    assert post(worlds[0], "too much").status == 503
    assert_cannot_be_judged(worlds[0])
    assert [said(world) for world in worlds] == [[]] * 3
    until(lambda: b"\nsandlot_worlds 1\n" in small.request("GET", "/metrics").body)


@pytest.fixture
def relay(redis):
    with contextlib.closing(Relay(redis)) as started:
        yield started


def test_an_append_whose_reply_is_lost_is_looked_up_and_not_run_again(replicas, relay):
    (direct,), (relayed,) = replicas(1), replicas(1, REDIS_URL=relay.url)
    world = relayed.new_world()
    post(world, "first")
    relay.spoil("reply", "unanswered", meanwhile=lambda: post(via(direct, world), "meanwhile"))
    reply = post(world, "unanswered").json
    assert relay.spoilt == 1
    assert said(world) == ["first", "unanswered", "meanwhile"]
    assert world.eval("created.slack.messages[1].ts") == reply["ts"]


def test_an_append_that_arrives_late_is_not_made_twice(replicas, relay):
    (relayed,) = replicas(1, REDIS_URL=relay.url)
    world = relayed.new_world()
    post(world, "first")
    relay.spoil("command", "delayed")
    assert post(world, "delayed").json["ok"]
    assert b"appended" in relay.release()
    assert world.eval("created.slack.messages.map(m, m.text)") == ["first", "delayed"]


def make_certificate(folder, name):
    """One that signs itself, for the address 127.0.0.1 alone."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}"]
    output = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", *request, *output], check=True, capture_output=True)
    return certificate, key


def test_a_user_a_password_a_database_and_tls(start_redis, team_server, tmp_path):
    (certificate, key), (other, _) = make_certificate(tmp_path, "redis"), make_certificate(tmp_path, "other")
    port, password = free_port(), "s3cr3t/p@ss:w0rd"
    redis = start_redis(
        *("--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"),
        *("--user", "sandlot", "on", f">{password}", "~sandlot:*", "&sandlot:*", "+@all", "-@dangerous"),
    )

    def replica(host="127.0.0.1", secret=password, trusted=certificate):
        url = f"rediss://sandlot:{urllib.parse.quote(secret, safe='')}@{host}:{port}/3"
        return team_server(REDIS_URL=url, REDIS_CA_FILE=trusted)

    world = replica().new_world()
    assert post(via(replica(), world), "hello").json["ok"]
    assert said(world) == ["hello"]
    assert "db3:" in redis("INFO", "keyspace") and redis.keys() == []
    for refused, cause in [
        (replica(secret=password + "x"), "refuses the user or password"),
        (replica(trusted=other), "certificate cannot be trusted"),
        (replica(trusted=""), "certificate cannot be trusted"),
        (replica(host="localhost"), "hostname mismatch"),
    ]:
        reply = refused.control("POST", "/worlds", {})
        assert reply.status == 503 and cause in reply.json["detail"]
        assert not is_ready(refused)
        assert "s3cr3t" not in reply.body.decode() + refused.errors()


def test_a_password_without_a_user(start_redis, team_server):
    redis = start_redis("--requirepass", "s3cr3t")
    team_server(REDIS_URL=f"redis://:s3cr3t@127.0.0.1:{redis.port}").new_world()
    assert "NOAUTH" in team_server(REDIS_URL=redis.url).control("POST", "/worlds", {}).json["detail"]
