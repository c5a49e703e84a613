// Starts the built binary on loopback, and makes worlds on it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const binary = process.env.SANDLOT_BIN || fileURLToPath(new URL("../../../build/sandlot", import.meta.url));

// Keeps the developer's proxies, servers and credentials from the clients and the server.
for (const name of Object.keys(process.env)) {
  if (/^(SANDLOT|SLACK|GOOGLE)_|_proxy$/i.test(name)) delete process.env[name];
}

/** Resolves to `{newWorld, stop}` once the server accepts requests. */
export async function startServer() {
  const data = mkdtempSync(join(tmpdir(), "sandlot-"));
  const child = spawn(binary, ["serve", "--json", "--port", "0", "--data", data], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), exited]);
  assert.equal(typeof line, "string", "the server did not start");
  const { url, token } = JSON.parse(line);

  async function control(method, path, body) {
    const response = await fetch(`${url}/_sandlot/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const reply = await response.json();
    assert.ok(response.ok, JSON.stringify(reply));
    return reply;
  }

  return {
    async newWorld(world = "acme") {
      const { id, env, now } = await control("POST", "/worlds", { world });
      return {
        env,
        now: Date.parse(now) / 1000,
        get: (path) => control("GET", `/worlds/${id}${path}`),
        post: (path, body) => control("POST", `/worlds/${id}${path}`, body),
      };
    },
    async stop() {
      child.kill();
      const [status] = await exited;
      rmSync(data, { recursive: true });
      assert.equal(status, 0);
    },
  };
}
