// GitHub through Octokit, with its paging and throttling plugins.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";

import { octokitFor, shop } from "./octokit.mjs";
import { startServer } from "./server.mjs";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

/** A client that retries once, and notes which of its handlers was asked. */
async function throttled(world) {
  const seen = [];
  const handler = (kind) => (seconds, _options, _client, retries) => {
    seen.push([kind, seconds]);
    return kind === "secondary" && retries === 0;
  };
  const throttle = { onRateLimit: handler("primary"), onSecondaryRateLimit: handler("secondary") };
  return { seen, octokit: await octokitFor(world, { Client: Octokit.plugin(throttling), throttle }) };
}

test("paginate follows the links of plain and of wrapped lists", async () => {
  const octokit = await octokitFor(await server.newWorld());
  const { data: everyone } = await octokit.rest.repos.listCollaborators(shop);
  assert.ok(everyone.length > 6);
  assert.deepEqual(await octokit.paginate(octokit.rest.repos.listCollaborators, { ...shop, per_page: 3 }), everyone);

  const { data: head } = await octokit.rest.repos.getCommit({ ...shop, ref: "main" });
  for (const name of ["a", "b", "c"]) await octokit.rest.checks.create({ ...shop, name, head_sha: head.sha });
  const query = { ...shop, ref: "heads/main", status: "queued", per_page: 2 };
  const runs = await octokit.paginate(octokit.rest.checks.listForRef, query);
  assert.deepEqual(runs.map((run) => run.name), ["c", "b", "a"]);
  const found = await octokit.paginate(octokit.rest.search.repos, { q: "org:acme", per_page: 1 });
  assert.deepEqual(found.map((repo) => repo.name), ["shop", "shop-sdk"]);
});

test("refusals and unchanged resources are Octokit's errors", async () => {
  const octokit = await octokitFor(await server.newWorld());
  await assert.rejects(octokit.rest.repos.get({ owner: "acme", repo: "infra" }), { status: 404 });
  await assert.rejects(octokit.rest.repos.createInOrg({ org: "acme", name: "shop" }), /name already exists/);
  await assert.rejects(octokit.graphql("{ viewer { login } }"), /sandlot_unsupported/);
  const { headers } = await octokit.rest.repos.get(shop);
  await assert.rejects(octokit.rest.repos.get({ ...shop, headers: { "if-none-match": headers.etag } }), { status: 304 });
});

test("a release with a file, and a deployment by dispatch", async () => {
  const octokit = await octokitFor(await server.newWorld());
  const { data: release } = await octokit.rest.repos.createRelease({ ...shop, tag_name: "v2.0" });
  const { data: asset } = await octokit.request(`POST ${release.upload_url}`, {
    name: "notes.txt",
    data: "Hello",
    headers: { "content-type": "text/plain" },
  });
  const headers = { accept: "application/octet-stream" };
  const { data: bytes } = await octokit.rest.repos.getReleaseAsset({ ...shop, asset_id: asset.id, headers });
  assert.equal(Buffer.from(bytes).toString(), "Hello");

  const deploy = { ...shop, workflow_id: "deploy.yml" };
  await octokit.rest.actions.createWorkflowDispatch({ ...deploy, ref: "v2.0", inputs: { environment: "staging" } });
  const [run] = await octokit.paginate(octokit.rest.actions.listWorkflowRuns, deploy);
  const [job] = await octokit.paginate(octokit.rest.actions.listJobsForWorkflowRun, { ...shop, run_id: run.id });
  const { data: log } = await octokit.rest.actions.downloadJobLogsForWorkflowRun({ ...shop, job_id: job.id });
  assert.equal(run.conclusion, "success");
  assert.match(log, /deploy\.sh/);
});

test("the throttling plugin waits out a secondary limit", async () => {
  const world = await server.newWorld();
  await world.post("/faults", { op: "github.repos/get", nth: 1, fail: "rate_limit", retry_after: "1s" });
  const { octokit, seen } = await throttled(world);
  assert.equal((await octokit.rest.repos.get(shop)).data.name, "shop");
  assert.deepEqual(seen, [["secondary", 1]]);
});

test("the throttling plugin knows a primary limit", async () => {
  const world = await server.newWorld({ extends: "acme", rate_limits: true });
  const plain = await octokitFor(world);
  for (let n = 0; n < 30; n++) await plain.rest.search.users({ q: "dana" });
  const { octokit, seen } = await throttled(world);
  await assert.rejects(octokit.rest.search.users({ q: "dana" }), { status: 403 });
  assert.equal(seen[0][0], "primary");
});
