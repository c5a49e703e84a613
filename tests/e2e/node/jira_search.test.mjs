// Searching and planning through jira.js: version 5, and version 6, which holds each reply to its own schemas.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { createAgileClient, createCloudClient } from "jira-js-6";
import { AgileClient, Version3Client } from "jira.js";

import { startServer } from "./server.mjs";

const server = await startServer();
after(() => server.stop());

const clients = {
  5: (host, login) => {
    const config = { host, authentication: { basic: login } };
    const jira = new Version3Client(config);
    return {
      jira,
      agile: new AgileClient(config),
      search: (parameters) => jira.issueSearch.searchForIssuesUsingJqlEnhancedSearch(parameters),
    };
  },
  6: (host, login) => {
    const config = { host, auth: { type: "basic", ...login }, onSchemaMismatch: "throw" };
    const jira = createCloudClient(config);
    return {
      jira,
      agile: createAgileClient(config),
      search: (parameters) => jira.issueSearch.searchAndReconsileIssuesUsingJql(parameters),
    };
  },
};

for (const [version, connect] of Object.entries(clients)) {
  const fresh = async () => {
    const { env } = await server.newWorld();
    return connect(env.JIRA_URL, { email: env.JIRA_EMAIL, apiToken: env.JIRA_API_TOKEN });
  };

  test(`jira.js ${version} follows page tokens, and gets Jira's error for bad JQL`, async () => {
    const { jira, search } = await fresh();
    const jql = "project = ENG AND statusCategory != Done ORDER BY key";
    const keys = [];
    let nextPageToken;
    do {
      const page = await search({ jql, maxResults: 3, fields: ["summary", "status"], nextPageToken });
      keys.push(page.issues.map((issue) => issue.key));
      nextPageToken = page.nextPageToken;
    } while (nextPageToken);
    assert.deepEqual(keys, [["ENG-1", "ENG-2", "ENG-4"], ["ENG-5"]]);
    assert.equal((await search({ jql })).issues[0].key, undefined);
    assert.deepEqual(await jira.issueSearch.countIssues({ jql }), { count: 4 });
    await assert.rejects(search({ jql: "assignee = omar@acme.test" }), { status: 400 });
  });

  test(`jira.js ${version} plans and starts a sprint`, async () => {
    const { agile, search } = await fresh();
    const [board] = (await agile.board.getAllBoards({ projectKeyOrId: "ENG" })).values;
    const boardId = board.id;
    assert.equal((await agile.board.getConfiguration({ boardId })).ranking.rankCustomFieldId, 10019);
    const { id: sprintId } = await agile.sprint.createSprint({ name: "Polish", originBoardId: boardId });
    const backlog = (await agile.board.getIssuesForBacklog({ boardId })).issues.map((issue) => issue.key);
    await agile.sprint.moveIssuesToSprintAndRank({ sprintId, issues: [...backlog, "ENG-4"] });
    await agile.issue.rankIssues({ issues: ["ENG-5"], rankBeforeIssue: "ENG-4" });
    await assert.rejects(agile.sprint.partiallyUpdateSprint({ sprintId, state: "active" }), { status: 400 });
    const dates = { startDate: "2026-01-05T09:00:00.000Z", endDate: "2026-01-19T09:00:00.000Z" };
    await agile.sprint.partiallyUpdateSprint({ sprintId, state: "active", ...dates });

    const active = await agile.board.getAllSprints({ boardId, state: "active" });
    assert.equal(active.values.at(-1).name, "Polish");
    const keysOf = (page) => page.issues.map((issue) => issue.key);
    assert.deepEqual(keysOf(await agile.sprint.getIssuesForSprint({ sprintId })), ["ENG-5", "ENG-4"]);
    assert.deepEqual(keysOf(await search({ jql: "sprint = Polish ORDER BY Rank", fields: ["key"] })), ["ENG-5", "ENG-4"]);
    assert.equal((await agile.issue.getIssue({ issueIdOrKey: "ENG-2" })).fields.epic.key, "ENG-1");
  });
}
