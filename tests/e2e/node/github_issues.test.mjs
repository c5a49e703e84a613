// Octokit and its webhook library, unmodified, on issues.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { createNodeMiddleware, Webhooks } from "@octokit/webhooks";

import { octokitFor, shop } from "./octokit.mjs";
import { startServer } from "./server.mjs";

const server = await startServer();
after(() => server.stop());

test("triage, with Octokit's paging", async () => {
  const octokit = await octokitFor(await server.newWorld());
  const { issues, reactions, search } = octokit.rest;
  const opened = [];
  for (const title of ["Flaky one", "Flaky two", "Flaky three"]) {
    opened.unshift((await issues.create({ ...shop, title, labels: ["ci/flaky"] })).data.number);
  }
  const numbers = ({ data }) => data.map((issue) => issue.number);
  assert.deepEqual(await octokit.paginate(issues.listForRepo, { ...shop, labels: "ci/flaky", per_page: 2 }, numbers), opened);
  const q = "flaky is:issue repo:acme/shop";
  assert.deepEqual(await octokit.paginate(search.issuesAndPullRequests, { q, per_page: 2 }, numbers), opened);

  const issue = { ...shop, issue_number: opened[0] };
  await issues.addLabels({ ...issue, labels: ["bug"] });
  await issues.removeLabel({ ...issue, name: "ci/flaky" });
  await issues.addAssignees({ ...issue, assignees: ["omar"] });
  const { data: comment } = await issues.createComment({ ...issue, body: "Déjà vu 🔥" });
  await reactions.createForIssueComment({ ...shop, comment_id: comment.id, content: "+1" });
  await issues.update({ ...issue, state: "closed", state_reason: "not_planned" });
  const timeline = await octokit.paginate(issues.listEventsForTimeline, { ...issue, per_page: 4 });
  assert.deepEqual(
    timeline.map((entry) => entry.event),
    ["labeled", "labeled", "unlabeled", "assigned", "commented", "closed"],
  );
  assert.deepEqual([timeline[4].body, timeline[4].reactions["+1"]], ["Déjà vu 🔥", 1]);
  await assert.rejects(issues.createLabel({ ...shop, name: "bug" }), { status: 422, message: /already_exists/ });
});

test("a webhook passes Octokit's verification", async (context) => {
  const world = await server.newWorld();
  const webhooks = new Webhooks({ secret: world.env.GITHUB_WEBHOOK_SECRET });
  const received = new Promise((resolve, reject) => {
    webhooks.on("issue_comment.created", resolve);
    webhooks.onError(reject);
  });
  const app = createServer(createNodeMiddleware(webhooks)).listen(0, "127.0.0.1");
  context.after(() => app.close());
  await once(app, "listening");
  await world.post("/receiver", { service: "github", url: `http://127.0.0.1:${app.address().port}/api/github/webhooks` });

  const priya = await octokitFor(world, { as: "priya" });
  await priya.rest.issues.createComment({ ...shop, issue_number: 3, body: "Déjà vu 🔥" });
  const { payload } = await received;
  assert.deepEqual([payload.comment.body, payload.sender.login, payload.issue.number], ["Déjà vu 🔥", "priya", 3]);
  assert.equal(payload.repository.url, `${world.env.GITHUB_API_URL}/repos/acme/shop`);
});
