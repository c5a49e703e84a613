import assert from "node:assert/strict";
import { existsSync, mkdtempSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { WebClient } from "@slack/web-api";
import { init, Sandbox, SandboxError, Server, starters } from "sandlot";

const server = await Server.start();
after(() => server.close());

function client(sandbox, token = sandbox.env.SLACK_BOT_TOKEN) {
  return new WebClient(token, { slackApiUrl: sandbox.env.SLACK_API_URL, retryConfig: { retries: 0 } });
}

const post = (sandbox, text, token) => client(sandbox, token).chat.postMessage({ channel: "#incidents", text });
const texts = (records) => records.map((record) => record.text);

test("a starter serves a vendor's client until it is closed", async () => {
  const directory = mkdtempSync("data-");
  const sandbox = await Sandbox.starter("acme", { directory });
  await post(sandbox, "Down");
  await post(sandbox, "On it", await sandbox.token("priya"));
  await assert.rejects(post(sandbox, "No", await sandbox.token("agent", { scopes: ["users:read"] })), /missing_scope/);
  const headers = { Authorization: `Bearer ${await sandbox.token("priya", { service: "github" })}` };
  assert.equal((await (await fetch(`${sandbox.services.github.url}/user`, { headers })).json()).login, "priya");

  assert.deepEqual(await sandbox.eval("created.slack.messages.map(m, m.text)"), ["Down"]);
  assert.deepEqual(texts((await sandbox.diff()).created.slack.messages), ["Down", "On it"]);
  assert.equal((await sandbox.state()).slack.messages.at(-1).text, "On it");
  assert.match((await sandbox.report()).text, /slack\.chat\.postMessage/);
  assert.equal(sandbox.mcp.url, sandbox.env.SANDLOT_MCP_URL);
  assert.ok(existsSync(path.join(directory, ".sandlot")));

  await sandbox.close();
  await sandbox.close();
  assert.throws(() => process.kill(sandbox.server.pid, 0), { code: "ESRCH" });
  await assert.rejects(sandbox.state(), { code: "no_server", status: null, message: /stopped/ });
});

test("time, steps and faults", async () => {
  const acme = await server.world();
  assert.equal(await acme.advance("7d"), "2026-01-12T09:00:00Z");
  await acme.advance(new Date("2026-02-01T00:00:00Z"));
  assert.equal(await acme.now(), "2026-02-01T00:00:00Z");
  assert.ok((await acme.inject("priya", "slack.chat.postMessage", { channel: "#incidents", text: "Hi" })).ok);
  assert.equal((await acme.inject({ as: "omar", call: "slack.auth.test" })).user, "omar");
  await acme.fault({ op: "slack.auth.test", fail: "expired_token" });
  await assert.rejects(client(acme).auth.test(), /token_expired/);
  assert.deepEqual(await acme.store.outbox(), []);
});

test("snapshots, resets and forks", async () => {
  const acme = await server.world("acme");
  const start = await acme.digest();
  await post(acme, "one");
  const [{ seq }] = await acme.store.calls();
  const snapshot = await acme.snapshot();
  await post(acme, "two");
  assert.deepEqual(texts((await acme.diff(snapshot)).created.slack.messages), ["two"]);
  for (const point of [{ snapshot }, { atCall: seq }]) {
    const fork = await acme.fork(point);
    await post(fork, "three");
    assert.deepEqual(texts(await fork.store.list("slack.messages")).slice(-2), ["one", "three"]);
    await fork.close();
    await assert.rejects(fork.state(), { code: "not_found" });
  }
  await acme.reset(snapshot);
  assert.deepEqual(texts(await acme.store.created("slack.messages")), ["one"]);
  await acme.reset();
  assert.equal(await acme.digest(), start);
});

test("a seed reaches a starter's world and a document's", async () => {
  const ids = [(await server.world("acme", { seed: 7 })).id, (await server.world({ extends: "acme" }, { seed: 7 })).id];
  const { worlds } = await server.request("GET", "/worlds");
  assert.deepEqual(worlds.filter((world) => world.seed === 7).map((world) => world.id).sort(), ids.sort());
});

test("the journal is whole beyond its first page", async () => {
  const acme = await server.world();
  const start = (await acme.calls()).at(-1)?.seq ?? 0;
  for (let count = 0; count < 1001; ++count) await acme.inject("omar", "slack.auth.test");
  assert.equal((await acme.calls(start)).length, 1001);
});

test("the store sees what the agent undid", async () => {
  const acme = await server.world();
  const { channel, ts } = await post(acme, "first");
  await client(acme).chat.update({ channel, ts, text: "second" });
  await client(acme).chat.delete({ channel, ts });
  const { store } = acme;
  assert.equal(await store.get("slack.messages", { ts }), null);
  assert.deepEqual(await store.before("slack.messages", { ts }), []);
  assert.deepEqual(texts(await store.written("slack.messages", { ts })), ["first", "second"]);
  assert.deepEqual(texts(await store.written("slack.messages", { text: (text) => text > "g" })), ["second"]);
  assert.deepEqual(texts(await store.deleted("slack.messages", (message) => message.ts === ts)), ["second"]);
  assert.equal((await store.updated("slack.messages", { text: "second" })).length, 1);
  assert.equal((await store.updatedFrom("slack.messages", { text: "second" })).length, 0);
  const writes = (await store.outbox()).filter((write) => write.collection === "slack.messages");
  assert.deepEqual(writes.map((write) => write.action), ["created", "updated", "deleted"]);
});

test("a mistake is refused, and never just matches nothing", async () => {
  const acme = await server.world();
  await post(acme, "one");
  const nearMiss = 'written.slack.messages.exists(m, "danna@acme.test" in m.recipients)';
  const invalid = (message) => ({ name: "SandboxError", status: 422, code: "invalid", message });
  for (const [action, expected] of [
    [() => acme.inject("priya", "slack.chat.postMessage", { channel: "#no", text: "x" }), { code: "channel_not_found" }],
    [() => acme.advance(5), invalid(/./)],
    [() => acme.eval("state.slack.mesages"), invalid(/did you mean "messages"/)],
    [() => acme.store.eval(nearMiss, { strict: true }), invalid(/dana@/)],
    [() => acme.reset("snap_9"), (error) => error instanceof SandboxError && /snap_9/.test(error.body.detail)],
    [() => acme.report("../state"), { status: 404, code: "not_found" }],
    [() => acme.token("danna"), invalid(/dana/)],
    [() => acme.token("dana", "github"), TypeError],
    [() => acme.fork({ at_call: 1 }), /unknown option "at_call"/],
    [() => acme.store.list("comments"), invalid(/ambiguous/)],
    [() => acme.store.created("slack.mesages"), invalid(/unknown collection/)],
    [() => acme.store.created("slack.messages", { txet: () => true }), invalid(/txet/)],
    [() => acme.store.created("slack.messages", { text: undefined }), TypeError],
    [() => acme.store.created("slack.messages", { text: /one/ }), TypeError],
    [() => acme.store.created("slack.messages", async () => false), TypeError],
    [() => acme.store.get("slack.messages"), RangeError],
    [() => server.world("acne"), invalid(/acme/)],
    [() => server.world({ extends: "acme", peple: {} }), invalid(/people/)],
  ]) {
    await assert.rejects(action, expected, String(action));
  }
});

test("a call that Sandlot lacks proves nothing until it is allowed", async () => {
  const acme = await server.world();
  await assert.rejects(client(acme).apiCall("admin.conversations.delete"), /sandlot_unsupported/);
  await assert.rejects(acme.store.deleted("slack.channels"), { code: "sandlot_unsupported", status: 409 });
  const reads = [() => acme.store.outbox(), () => acme.state(), () => acme.calls(), () => acme.diff(), () => acme.report()];
  for (const read of reads) await assert.rejects(read, { code: "sandlot_unsupported" }, String(read));
  assert.equal((await acme.calls(0, { strict: false })).at(-1).error, "sandlot_unsupported");
  acme.allowUnsupported("slack.admin.teams.*", "slack.admin.conversations.*");
  for (const read of reads) await read();
  assert.deepEqual(await (await acme.fork()).store.deleted("slack.channels"), []);
  await acme.close();
});

async function spoilt(sandbox) {
  await assert.rejects(client(sandbox).apiCall("admin.conversations.delete"), /sandlot_unsupported/);
  return sandbox;
}

test("a reset refuses such a world, and still goes back", async () => {
  const acme = await server.world();
  const start = await acme.digest();
  for (const snapshot of [undefined, await acme.snapshot()]) {
    await assert.rejects((await spoilt(acme)).reset(snapshot), { code: "sandlot_unsupported" });
    assert.equal(await acme.digest(), start);
  }
  await spoilt(acme);
  await assert.rejects(acme.reset({ strict: false }), /options come after the snapshot/);
  await assert.rejects(acme.reset(undefined, { strickt: false }), /unknown option/);
  assert.notEqual(await acme.digest(), start);
  await acme.reset(undefined, { strict: false });
  assert.equal(await acme.digest(), start);
  acme.allowUnsupported("slack.admin.*");
  await (await spoilt(acme)).reset();
  assert.equal(await acme.digest(), start);
  await acme.close();
});

test("closing refuses such a world, and still cleans up", async () => {
  for (const [sandbox, code] of [
    [await spoilt(await server.world()), "not_found"],
    [await spoilt(await Sandbox.starter()), "no_server"],
  ]) {
    await assert.rejects(sandbox[Symbol.asyncDispose](), { code: "sandlot_unsupported" });
    await assert.rejects(sandbox.digest(), { code });
  }
  await (await spoilt(await server.world())).close({ strict: false });
});

test("a project's world opens from a file or a document", async () => {
  assert.ok((await starters()).includes("invoices"));
  const project = await init("invoices", mkdtempSync("shop-"));
  await assert.rejects(init("invoices", project), /exist/);
  const fromFile = await server.world(pathToFileURL(path.join(project, "world.yaml")));
  assert.equal((await fromFile.store.get("customers", "cust_0002")).name, "Birch Dental");
  const inline = await server.world({ services: { shop: { openapi: path.join(project, "billing.yaml") } } });
  assert.equal((await inline.store.create("customers", { name: "Cedar" })).id, "cust_0001");
  const headers = { Authorization: `Bearer ${await inline.token()}` };
  assert.equal((await (await fetch(`${inline.services.shop.url}/customers/cust_0001`, { headers })).json()).name, "Cedar");
});

test("a ledger's agent has a URI, and tokens that follow the clock", async () => {
  const policy = path.join(await init("agent-payments", mkdtempSync("pay-")), "policy.yaml");
  const sandbox = await server.world({ extends: "agent-payments", services: { ledger: { policy } } });
  assert.equal(await sandbox.agentUri("buyer"), sandbox.env.LEDGER_AGENT);
  await assert.rejects(sandbox.agentUri("byer"), { code: "not_found", message: /it has: buyer/ });
  const fresh = sandbox.tokenSource("buyer");
  const first = await fresh();
  await sandbox.advance("2d");
  assert.notEqual(await fresh(), first);
});

test("SANDLOT_BIN must be the binary", async (context) => {
  context.after(() => delete process.env.SANDLOT_BIN);
  process.env.SANDLOT_BIN = "none";
  await assert.rejects(Sandbox.starter(), { code: "no_binary", status: null, message: /SANDLOT_BIN/ });
  process.env.SANDLOT_BIN = "node";
  await assert.rejects(Sandbox.starter(), { code: "no_server", message: /did not start/ });
});
