// node-zendesk, unmodified, from the agent's variables alone.

import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { after, test } from "node:test";

import zendesk from "node-zendesk";

import { startServer } from "./server.mjs";

const server = await startServer();
after(() => server.stop());

function clientOf({ env }, options = {}) {
  assert.equal(new URL(env.ZENDESK_API_URL).hostname, "127.0.0.1");
  return zendesk.createClient({
    endpointUri: env.ZENDESK_API_URL,
    username: env.ZENDESK_EMAIL,
    token: env.ZENDESK_API_TOKEN,
    ...options,
  });
}

const ids = (records) => records.map((record) => record.id);

test("a note, a reply with a file, and solving", async () => {
  const client = clientOf(await server.newWorld());
  const [{ id }] = await client.search.queryAll("type:ticket status:open checkout");
  await client.tickets.update(id, { ticket: { comment: { body: "Filed.", public: false } } });
  const { upload } = await client.attachments.upload(Readable.from([Buffer.from("steps")]), { filename: "fix.txt" });
  const comment = { body: "Fixed.", uploads: [upload.token] };
  assert.equal((await client.tickets.update(id, { ticket: { status: "solved", comment } })).result.status, "solved");

  const comments = await client.tickets.getComments(id);
  assert.deepEqual(comments.map((each) => each.public), [true, false, false, true]);
  assert.equal(await (await fetch(comments[3].attachments[0].content_url)).text(), "steps");
  assert.equal((await client.requests.listComments(id)).flatMap((page) => page.comments ?? page).length, 2);
});

test("its paging follows cursors and offsets, with or without the world in the path", async () => {
  const world = await server.newWorld();
  const client = clientOf(world);
  const tickets = Array.from({ length: 100 }, (_, n) => ({ subject: `Bulk ${n}`, comment: { body: "x" } }));
  const { result } = await client.tickets.createMany({ tickets });
  assert.equal((await client.jobstatuses.show(result.job_status.id)).result.job_status.results.length, 100);

  const all = Array.from({ length: 105 }, (_, n) => n + 1);
  for (const each of [client, clientOf(world, { endpointUri: `${new URL(world.env.ZENDESK_URL).origin}/api/v2` })]) {
    assert.deepEqual(ids(await each.tickets.list()), all);
    assert.deepEqual(ids(await each.search.queryAll("type:ticket")), all.toReversed());
    assert.deepEqual(ids(await each.search.exportResults("status:new", "ticket", 40)), all.slice(4).toReversed());
  }
});

test("an OAuth token, side-loading and errors", async () => {
  const client = clientOf(await server.newWorld(), { oauth: true });
  assert.equal((await client.users.me()).result.email, "agent@acme.test");
  client.tickets.setSideLoad(["users", "organizations"]);
  const { result } = await client.tickets.show(4);
  assert.deepEqual([result.requester.name, result.organization.name], ["Mara Lindqvist", "Northwind Traders"]);
  await assert.rejects(client.tickets.show(99), /404/);
  await assert.rejects(client.tickets.update(1, { ticket: { status: "open" } }), /422/);
  await assert.rejects(client.triggers.list(), /400/);
});
