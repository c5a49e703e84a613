// The official TypeScript clients of MCP, of both generations and on both transports.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as current from "@modelcontextprotocol/client";
import * as currentStdio from "@modelcontextprotocol/client/stdio";
import * as first from "@modelcontextprotocol/sdk/client/index.js";
import * as firstStdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as firstHttp from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { binary, startServer } from "./server.mjs";

const server = await startServer();
after(() => server.stop());

const clients = [
  { name: "version 1", sdk: { ...first, ...firstStdio, ...firstHttp } },
  { name: "version 2", sdk: { ...current, ...currentStdio }, revision: "2025-11-25" },
  {
    name: "version 2, with discovery",
    sdk: { ...current, ...currentStdio },
    options: { versionNegotiation: { mode: "auto" } },
    revision: "2026-07-28",
  },
];

const transports = {
  http: (sdk, env) =>
    new sdk.StreamableHTTPClientTransport(new URL(`${env.SANDLOT_MCP_URL}/slack`), {
      requestInit: { headers: { Authorization: `Bearer ${env.SANDLOT_MCP_TOKEN}` } },
    }),
  stdio: (sdk, env) => new sdk.StdioClientTransport({ command: binary, args: ["mcp", "--service", "slack"], env }),
};

for (const { name, sdk, options, revision } of clients) {
  for (const [transport, open] of Object.entries(transports)) {
    test(`the client's ${name}, over ${transport}`, async (context) => {
      const world = await server.newWorld({ extends: "acme", mcp: "none", services: { slack: { mcp: "default" } } });
      const client = new sdk.Client({ name: "test", version: "1" }, options);
      context.after(() => client.close());
      await client.connect(open(sdk, world.env));
      assert.equal(client.getNegotiatedProtocolVersion?.(), revision);

      const { tools } = await client.listTools();
      assert.equal(tools.find((tool) => tool.name === "delete_message").annotations.destructiveHint, true);
      const call = (tool, args) => client.callTool({ name: tool, arguments: args });
      const posted = await call("send_message", { channel: "#incidents", text: "Déjà vu 🔥" });
      const read = await call("read_thread", { channel: "incidents", thread_ts: posted.structuredContent.ts });
      assert.equal(read.structuredContent.messages[0].text, "Déjà vu 🔥");

      await world.post("/faults", { op: "slack.chat.postMessage", fail: "drop" });
      const dropped = await call("send_message", { channel: "#incidents", text: "Again" });
      assert.equal(dropped.isError, true);
      await assert.rejects(call("nonesuch", {}), { code: -32602 });

      const { calls } = await world.get("/calls");
      assert.deepEqual(
        calls.filter((each) => each.tool).map((each) => each.op),
        ["slack.chat.postMessage", "slack.conversations.replies", "slack.chat.postMessage", "sandlot.unknown_tool"],
      );
    });
  }
}
