import { WebClient } from "@slack/web-api";
import { Sandbox, SandboxError, Server } from "sandlot";
import { afterAll, test as base, expect, vi } from "vitest";

const server = await Server.start();
const acme = await server.world("acme");
afterAll(() => server.close());

const test = base.extend<{ sandbox: Sandbox }>({
  // eslint-disable-next-line no-empty-pattern
  sandbox: async ({}, use) => {
    await using fresh = await acme.fork();
    await use(fresh);
  },
});

test("a rate limit is waited out", async ({ sandbox }) => {
  await sandbox.fault({ op: "slack.chat.postMessage", fail: "rate_limit", nth: 1, retry_after: "1s" });
  const slack = new WebClient(sandbox.env.SLACK_BOT_TOKEN, { slackApiUrl: sandbox.env.SLACK_API_URL });
  await slack.chat.postMessage({ channel: "#incidents", text: "Checkout is down" });
  expect((await sandbox.store.calls()).map((call) => call.status)).toEqual([429, 200]);
  expect(await sandbox.store.created("slack.messages", { channel_name: "incidents" })).toHaveLength(1);
}, 60_000);

test("the next world is fresh, and fake timers and a fake fetch do not reach the client", async ({ sandbox }) => {
  vi.useFakeTimers();
  vi.stubGlobal("fetch", () => Promise.reject(new Error("faked")));
  expect(await sandbox.store.outbox()).toEqual([]);
  await using another = await Sandbox.starter("acme");
  // @ts-expect-error There is no such failure.
  await expect(another.fault({ op: "slack.*", fail: "explode" })).rejects.toBeInstanceOf(SandboxError);
}, 60_000);
