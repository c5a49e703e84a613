import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { type Problem, refusal, SandboxError } from "./errors.js";
import type { Access } from "./types.js";
import { encode } from "./wire.js";

export const patienceMs = 60_000;
const quotaRetries = 30;

/** A connection to a server's control API. `project` is empty for the key's own. */
export class Control {
  // Not `fetch`, which tests often replace.
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;
  #isClosed = false;

  constructor(
    readonly access: Access,
    readonly project = "",
  ) {
    this.#client = access.url.startsWith("https:") ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true });
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#agent.destroy();
    return Promise.resolve();
  }

  /** Waits out the project's quota on requests, whose refusal means that nothing was done. */
  async request(method: string, below: string, body: unknown): Promise<unknown> {
    const content = body === undefined ? "" : encode(body);
    for (let retries = 0; ; retries++) {
      const [status, reply] = await this.#exchange(method, below, content).catch((error: unknown) => {
        const cause = (error as Error).message;
        throw new SandboxError(`the server at ${this.access.url} does not answer: ${cause}`, null, "no_server");
      });
      if (status < 300) return reply ? JSON.parse(reply) : null;
      const problem = reply.startsWith("{") ? (JSON.parse(reply) as Problem) : {};
      if (problem.quota !== "rate" || retries === quotaRetries) throw refusal(status, problem);
      await sleep(1000);
    }
  }

  async #exchange(method: string, below: string, content: string): Promise<[number, string]> {
    if (this.#isClosed) throw new Error("it has been stopped");
    const headers = {
      Authorization: `Bearer ${this.access.token}`,
      "Content-Type": "application/json",
      "Content-Length": Buffer.byteLength(content),
      ...(this.project ? { "Sandlot-Project": this.project } : {}),
    };
    const options = { method, path: `/_sandlot/v1${below}`, headers, agent: this.#agent, timeout: patienceMs };
    const reply = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = this.#client.request(this.access.url, options, resolve).on("error", reject);
      request.on("timeout", () => request.destroy(new Error("it timed out"))).end(content);
    });
    return [Number(reply.statusCode), await text(reply)];
  }
}
