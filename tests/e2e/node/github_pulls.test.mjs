// Octokit, unmodified, from a branch to a merge.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { octokitFor, shop } from "./octokit.mjs";
import { startServer } from "./server.mjs";

const server = await startServer();
after(() => server.stop());

test("branch, commit, pull request, review and merge", async () => {
  const world = await server.newWorld();
  const octokit = await octokitFor(world);
  const priya = (await octokitFor(world, { as: "priya" })).rest;
  const { git, issues, pulls, repos } = octokit.rest;
  await priya.repos.updateBranchProtection({
    ...shop,
    branch: "main",
    required_status_checks: null,
    enforce_admins: true,
    required_pull_request_reviews: { required_approving_review_count: 1 },
    restrictions: null,
  });

  const path = "shop/checkout.py";
  const { data: source } = await repos.getContent({ ...shop, path, mediaType: { format: "raw" } });
  const fixed = source.replace("    if code not in", "    code = code.upper()\n    if code not in");
  const { data: main } = await git.getRef({ ...shop, ref: "heads/main" });
  const { data: parent } = await git.getCommit({ ...shop, commit_sha: main.object.sha });
  const { data: blob } = await git.createBlob({ ...shop, content: fixed });
  const entries = [{ path, mode: "100644", type: "blob", sha: blob.sha }];
  const { data: tree } = await git.createTree({ ...shop, base_tree: parent.tree.sha, tree: entries });
  const { data: commit } = await git.createCommit({ ...shop, message: "Fix", tree: tree.sha, parents: [parent.sha] });
  await assert.rejects(git.updateRef({ ...shop, ref: "heads/main", sha: commit.sha }), { status: 422 });
  await git.createRef({ ...shop, ref: "refs/heads/fix/codes", sha: commit.sha });
  for (const name of ["a", "b"]) {
    const content = Buffer.from(`${name}\n`).toString("base64");
    await repos.createOrUpdateFileContents({ ...shop, path: `notes/${name}`, message: name, content, branch: "fix/codes" });
  }
  assert.equal((await repos.compareCommitsWithBasehead({ ...shop, basehead: "main...fix/codes" })).data.ahead_by, 3);
  assert.equal((await repos.getContent({ ...shop, path: "", ref: "fix/codes" })).data.at(2).name, "notes");

  const proposal = { ...shop, head: "fix/codes", base: "main", title: "Take codes in any case", body: "Fixes #3" };
  const pull = { ...shop, pull_number: (await pulls.create(proposal)).data.number };
  await assert.rejects(pulls.create(proposal), /already exists/);
  const files = await octokit.paginate(pulls.listFiles, { ...pull, per_page: 2 });
  assert.deepEqual(files.map((file) => file.filename), ["notes/a", "notes/b", path]);
  assert.match((await pulls.get({ ...pull, mediaType: { format: "diff" } })).data, /^\+ {4}code = code\.upper\(\)$/m);

  await assert.rejects(pulls.createReview({ ...pull, event: "APPROVE" }), { status: 422 });
  await assert.rejects(pulls.merge(pull), { status: 405 });
  await pulls.requestReviewers({ ...pull, reviewers: ["priya"] });
  await priya.pulls.createReview({ ...pull, event: "APPROVE", comments: [{ path, line: 8, body: "Nice" }] });
  const [comment] = await octokit.paginate(pulls.listReviewComments, pull);
  assert.match(comment.diff_hunk, /code\.upper\(\)$/);
  await assert.rejects(pulls.merge({ ...pull, sha: commit.sha }), { status: 409 });
  assert.equal((await pulls.merge({ ...pull, merge_method: "squash" })).data.merged, true);
  await git.deleteRef({ ...shop, ref: "heads/fix/codes" });

  assert.equal((await repos.getContent({ ...shop, path, mediaType: { format: "raw" } })).data, fixed);
  assert.equal((await issues.get({ ...shop, issue_number: 3 })).data.state, "closed");
  const history = await octokit.paginate(repos.listCommits, { ...shop, per_page: 2 });
  assert.deepEqual(history.map((each) => each.author.login), ["agent", "tomas", "priya"]);
});
