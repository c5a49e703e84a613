// Jira's platform API through jira.js 5 (versions 2 and 3) and jira.js 6, which checks each reply against its schemas.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { createCloudClient } from "jira-js-6";
import { Version2Client, Version3Client } from "jira.js";

import { startServer } from "./server.mjs";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

const bug = { project: { key: "ENG" }, issuetype: { name: "Bug" }, summary: "Checkout is down" };
const doc = (text) => ({ type: "doc", version: 1, content: [{ type: "paragraph", content: [{ type: "text", text }] }] });

async function clients() {
  const { env } = await server.newWorld();
  const login = { email: env.JIRA_EMAIL, apiToken: env.JIRA_API_TOKEN };
  const five = { host: env.JIRA_URL, authentication: { basic: login } };
  return {
    v2: new Version2Client(five),
    v3: new Version3Client(five),
    six: createCloudClient({ host: env.JIRA_URL, auth: { type: "basic", ...login }, onSchemaMismatch: "throw" }),
  };
}

test("jira.js 5 files, assigns and resolves a bug, and both versions see it", async () => {
  const { v2, v3 } = await clients();
  const { key: issueIdOrKey } = await v3.issues.createIssue({ fields: { ...bug, description: doc("Since nine") } });
  const [{ accountId }] = await v3.userSearch.findUsers({ query: "omar@acme.test" });
  await v3.issues.assignIssue({ issueIdOrKey, accountId });
  await v2.issueComments.addComment({ issueIdOrKey, comment: "Rolled back" });
  await v3.issueWatchers.addWatcher({ issueIdOrKey, accountId });
  await v3.issueProperties.setIssueProperty({ issueIdOrKey, propertyKey: "run", propertyValue: { id: 7 } });
  const { transitions } = await v3.issues.getTransitions({ issueIdOrKey });
  await v3.issues.doTransition({ issueIdOrKey, transition: transitions.find(({ to }) => to.name === "Done") });

  const { fields, properties } = await v2.issues.getIssue({ issueIdOrKey, properties: ["run"] });
  assert.deepEqual(
    [fields.description, fields.assignee.displayName, fields.resolution.name, fields.watches.watchCount, properties],
    ["Since nine", "Omar Haddad", "Done", 2, { run: { id: 7 } }],
  );
  assert.deepEqual((await v3.issueComments.getComments({ issueIdOrKey })).comments[0].body, doc("Rolled back"));
});

test("jira.js 5 uploads and downloads an attachment", async () => {
  const { v3 } = await clients();
  const file = Buffer.from([0, 255, 1]);
  const [{ id }] = await v3.issueAttachments.addAttachment({
    issueIdOrKey: "ENG-5",
    attachment: { filename: "dump.bin", file },
  });
  assert.deepEqual(Buffer.from(await v3.issueAttachments.getAttachmentContent({ id })), file);
});

test("both report Jira's refusals", async () => {
  const { v3, six } = await clients();
  const fields = { ...bug, labels: ["two words"] };
  await assert.rejects(v3.issues.createIssue({ fields }), ({ status, response }) => {
    assert.equal(status, 400);
    assert.match(JSON.stringify(response), /can't contain spaces/);
    return true;
  });
  await assert.rejects(six.issues.createIssue({ fields }), { status: 400 });
  await assert.rejects(six.issues.getIssue({ issueIdOrKey: "SEC-1" }), { status: 404 });
});

test("jira.js 6 works on an issue", async () => {
  const { six } = await clients();
  const { accountId } = await six.myself.getCurrentUser();
  const { key: issueIdOrKey } = await six.issues.createIssue({ fields: { ...bug, description: doc("Since nine") } });
  await six.issues.editIssue({ issueIdOrKey, update: { labels: [{ add: "sev1" }] } });
  await six.issues.assignIssue({ issueIdOrKey, accountId });
  await six.issueComments.addComment({ issueIdOrKey, body: doc("Looking") });
  await six.issueWorklogs.addWorklog({ issueIdOrKey, timeSpent: "1h" });
  await six.issueLinks.linkIssues({
    type: { name: "Blocks" },
    inwardIssue: { key: issueIdOrKey },
    outwardIssue: { key: "ENG-2" },
  });
  const page = { url: "https://status.acme.test", title: "Status" };
  const link = await six.issueRemoteLinks.createOrUpdateRemoteIssueLink({ issueIdOrKey, object: page });
  const [{ id }] = await six.issueAttachments.addAttachment({
    issueIdOrKey,
    attachments: { filename: "a.txt", content: "A" },
  });
  const { transitions } = await six.issues.getTransitions({ issueIdOrKey, expand: "transitions.fields" });
  await six.issues.doTransition({ issueIdOrKey, transition: { id: transitions.at(-1).id } });

  const { fields, changelog } = await six.issues.getIssue({ issueIdOrKey, expand: "changelog,names,editmeta" });
  assert.deepEqual([fields.labels, fields.status.name, fields.timespent], [["sev1"], "Done", 3600]);
  assert.equal(fields.issuelinks[0].outwardIssue.key, "ENG-2");
  assert.equal((await six.issues.getChangeLogs({ issueIdOrKey })).total, changelog.total);
  assert.equal((await six.issueComments.getComments({ issueIdOrKey })).total, 1);
  assert.equal((await six.issueWorklogs.getIssueWorklog({ issueIdOrKey })).total, 1);
  assert.equal((await six.issueWatchers.getIssueWatchers({ issueIdOrKey })).isWatching, true);
  assert.equal((await six.issueAttachments.getAttachment({ id })).size, 1);
  const found = await six.issueRemoteLinks.getRemoteIssueLinkById({ issueIdOrKey, linkId: link.id });
  assert.equal(found.object.title, "Status");
});

test("jira.js 6 reads the site", async () => {
  const { six } = await clients();
  const projectIdOrKey = "ENG";
  const names = (list) => list.map(({ name }) => name);
  assert.deepEqual(names((await six.projects.searchProjects({ expand: "lead" })).values), ["Engineering"]);
  assert.deepEqual(names((await six.projects.getProject({ projectIdOrKey })).versions), ["2.41.0", "2.42.0"]);
  assert.deepEqual(names(await six.projectComponents.getProjectComponents({ projectIdOrKey })), ["Checkout", "Search"]);
  assert.equal((await six.projectVersions.getProjectVersions({ projectIdOrKey }))[0].released, true);
  assert.ok(names(await six.issueFields.getFields()).includes("Severity"));
  assert.ok(names(await six.issueTypes.getIssueAllTypes()).includes("Epic"));
  const { issueTypes } = await six.issues.getCreateIssueMetaIssueTypes({ projectIdOrKey });
  const { fields } = await six.issues.getCreateIssueMetaIssueTypeId({ projectIdOrKey, issueTypeId: issueTypes[0].id });
  assert.deepEqual(names(fields.filter(({ required }) => required)), ["Summary", "Issue Type", "Project"]);
  assert.equal((await six.userSearch.findUsers({ query: "priya" }))[0].displayName, "Priya Raman");
  assert.equal((await six.serverInfo.getServerInfo()).deploymentType, "Cloud");
});
