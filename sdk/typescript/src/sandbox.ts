import { statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { run } from "./binary.js";
import { Control } from "./control.js";
import { refusal, SandboxError } from "./errors.js";
import { removeFolder, ServerProcess, temporaryFolder } from "./process.js";
import { Store } from "./store.js";
import type * as api from "./types.js";
import { encode, strictQuery } from "./wire.js";

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function anchor(section: unknown, key: string): unknown {
  if (!isObject(section)) return section;
  const file = section[key] instanceof URL ? fileURLToPath(section[key]) : section[key];
  const isFile = typeof file === "string" && statSync(file, { throwIfNoEntry: false })?.isFile();
  return isFile ? { ...section, [key]: path.resolve(file) } : section;
}

/** The world with the files that it names found from the current folder, wherever it is written. */
function anchored(world: Record<string, unknown>): unknown {
  if (!isObject(world.services)) return anchor(world, "extends");
  const services = Object.entries(world.services).map(
    ([name, section]) => [name, anchor(anchor(section, "openapi"), "policy")] as const,
  );
  return anchor({ ...world, services: Object.fromEntries(services) }, "extends");
}

/** JavaScript has no compiler to catch a misspelt option. */
function allowOnly(options: unknown, ...names: string[]): void {
  if (!isObject(options)) throw new TypeError(`expected an object of options: ${names.join(", ")}`);
  const stray = Object.keys(options).find((name) => !names.includes(name));
  if (stray !== undefined) throw new TypeError(`unknown option "${stray}": expected ${names.join(", ")}`);
}

/** A server on a free loopback port. It ends with `close`, or with this process, however that ends. */
export class Server {
  readonly url: string;
  /** The key: the admin's, if the server was started here. */
  readonly token: string;
  /** Null unless it was started here. */
  readonly pid: number | null;
  readonly #control: Control;

  private constructor(control: Control, pid: number | null) {
    this.#control = control;
    this.url = control.access.url;
    this.token = control.access.token;
    this.pid = pid;
  }

  static async start(options: api.ServerOptions = {}): Promise<Server> {
    allowOnly(options, "directory");
    const started = await ServerProcess.start(options.directory);
    return new Server(started, started.pid);
  }

  /**
   * A server that is running already: by default SANDLOT_URL, with the key in SANDLOT_TOKEN. Closing it ends neither
   * that server nor its worlds.
   */
  static connect(options: Partial<api.Access> = {}): Server {
    allowOnly(options, "url", "token");
    const { url = process.env.SANDLOT_URL ?? "", token = process.env.SANDLOT_TOKEN } = options;
    if (!/^https?:\/\//.test(url) || !token) {
      throw new TypeError("give a server's http:// or https:// `url` and a `token`, or set SANDLOT_URL and SANDLOT_TOKEN");
    }
    return new Server(new Control({ url: new URL(url).origin, token }, process.env.SANDLOT_PROJECT), null);
  }

  /** Any request of the control API. `below` is below /_sandlot/v1. */
  request<Reply = api.Json>(method: string, below: string, body?: unknown): Promise<Reply> {
    return this.#control.request(method, below, body) as Promise<Reply>;
  }

  /** A new world, from a starter's name, a world file or a world document. */
  async world(world: api.World = "acme", options: api.WorldOptions = {}): Promise<Sandbox> {
    allowOnly(options, "seed");
    const seed = options.seed ?? 1;
    if (world instanceof URL) return this.#fromFile(fileURLToPath(world), seed);
    if (typeof world === "string") {
      if (/[./]/.test(world)) return this.#fromFile(world, seed);
      return new Sandbox(this, await this.request("POST", "/worlds", { world, seed }));
    }
    const folder = temporaryFolder();
    try {
      const file = path.join(folder, "world.json");
      writeFileSync(file, encode(anchored(world)));
      return await this.#fromFile(file, seed);
    } finally {
      removeFolder(folder);
    }
  }

  close(): Promise<void> {
    return this.#control.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The server reads no file, so the binary folds them into one document and sends that. */
  async #fromFile(file: string, seed: number): Promise<Sandbox> {
    const contact = { SANDLOT_URL: this.url, SANDLOT_TOKEN: this.token, SANDLOT_PROJECT: this.#control.project };
    const id = await run(["world", "new", path.resolve(file), "--seed", String(seed)], contact);
    return new Sandbox(this, await this.request("GET", `/worlds/${id.trim()}`));
  }
}

/** One world on a server. A refusal rejects with `SandboxError`. */
export class Sandbox {
  readonly id: string;
  /** The server's root. With one of this world's tokens, a vendor's own paths work below it. */
  readonly url: string;
  /** The variables that point an agent at this world. */
  readonly env: Record<string, string>;
  /** For each further variable that must name a file, that file's text. */
  readonly files: Record<string, string>;
  /** The agent's `url` and `token` for each service. */
  readonly services: Record<string, api.Access>;
  /** The agent's `url` and `token` for MCP. */
  readonly mcp: api.Access;
  readonly #allowedUnsupported: string[] = [];
  readonly store = new Store(this.request.bind(this), this.#allowedUnsupported);
  #ownsServer = false;

  /** For `Sandbox.starter`, `Sandbox.open`, `Server.world` and `fork`. */
  constructor(
    readonly server: Server,
    description: api.WorldDescription,
  ) {
    this.id = description.id;
    this.url = server.url;
    this.env = description.env;
    this.files = description.files ?? {};
    this.services = description.services;
    this.mcp = description.mcp;
  }

  /** Starts a server with one world. Closing the sandbox stops the server, and so ends its forks. */
  static async open(world: api.World, options: api.ServerOptions & api.WorldOptions = {}): Promise<Sandbox> {
    allowOnly(options, "directory", "seed");
    const server = await Server.start({ directory: options.directory });
    try {
      const sandbox = await server.world(world, { seed: options.seed });
      sandbox.#ownsServer = true;
      return sandbox;
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  /** `open` for one of `starters()`. */
  static starter(name = "acme", options: api.ServerOptions & api.WorldOptions = {}): Promise<Sandbox> {
    return Sandbox.open(name, options);
  }

  /** Any request of the control API. `below` is below /_sandlot/v1/worlds/ID. */
  request<Reply = api.Json>(method: string, below = "", body?: unknown): Promise<Reply> {
    return this.server.request(method, `/worlds/${this.id}${below}`, body);
  }

  /** The world's time, in RFC 3339. */
  async now(): Promise<string> {
    return (await this.request<{ now: string }>("GET")).now;
  }

  /** A token of a person's or the agent's. The service is Slack if the world has it, or else its only one. */
  async token(actor = "agent", options: { service?: string; scopes?: string[] } = {}): Promise<string> {
    allowOnly(options, "service", "scopes");
    const names = Object.keys(this.services);
    const [service, another] = options.service ? [options.service] : names.includes("slack") ? ["slack"] : names;
    if (another) throw refusal(422, { detail: `name the service: ${names.join(", ")}` });
    const body = { service, as: actor, scopes: options.scopes };
    return (await this.request<{ token: string }>("POST", "/tokens", body)).token;
  }

  /** A function that gives a ledger's agent, by name or URI, a token that lasts a day from the world's present. */
  tokenSource(agent = "agent"): () => Promise<string> {
    return () => this.token(agent, { service: "ledger" });
  }

  /** The URI of a ledger's agent. `agent` stands for the first. */
  async agentUri(agent = "agent"): Promise<string> {
    // Not through the store, which refuses after an unsupported call.
    const expr = "state.ledger.agents.map(each, [each.name, each.uri])";
    const uris = new Map((await this.request<{ value: [string, string][] }>("POST", "/eval", { expr })).value);
    const uri = agent === "agent" ? this.env.LEDGER_AGENT : uris.get(agent);
    if (uri) return uri;
    throw refusal(404, { detail: `the ledger has no agent "${agent}"`, hint: `it has: ${[...uris.keys()].join(", ")}` });
  }

  /** Moves the clock by a duration or to a date, and gives the new time. */
  async advance(by: api.Duration | Date): Promise<string> {
    return (await this.request<{ now: string }>("POST", "/advance", by instanceof Date ? { to: by } : { by })).now;
  }

  /** Runs a step, which is never the agent's, and gives the service's reply. */
  inject<Reply = api.Json>(step: api.Step): Promise<Reply>;
  inject<Reply = api.Json>(actor: string, call: string, args?: api.Fields): Promise<Reply>;
  inject<Reply>(step: api.Step | string, call?: string, args?: api.Fields): Promise<Reply> {
    return this.request("POST", "/inject", typeof step === "string" ? { as: step, call, args } : step);
  }

  /** Arms a fault. */
  async fault(fault: api.Fault): Promise<void> {
    await this.request("POST", "/faults", fault);
  }

  /** Operations, or globs of them, whose `sandlot_unsupported` does not make reads, `reset` and `close` reject. */
  allowUnsupported(...operations: string[]): void {
    this.#allowedUnsupported.push(...operations);
  }

  /** Remembers the world as it is, and gives an id for `reset`, `fork` and `diff`. */
  async snapshot(): Promise<string> {
    return (await this.request<{ id: string }>("POST", "/snapshots", {})).id;
  }

  /**
   * Goes back to a snapshot or to the start. Tokens and URLs stay valid. Then it rejects if the world that it left proved
   * nothing, as a read would have, unless `strict` is false.
   */
  async reset(snapshot?: string, options: { strict?: boolean } = {}): Promise<void> {
    if (isObject(snapshot)) throw new TypeError("options come after the snapshot: reset(undefined, { strict: false })");
    allowOnly(options, "strict");
    try {
      if (options.strict !== false) await this.#requireFitToJudge();
    } finally {
      await this.request("POST", "/reset", { snapshot });
    }
  }

  /** An independent copy, with its own tokens: of now, of a snapshot, or of just after a journal entry. */
  async fork(point: { snapshot?: string; atCall?: number } = {}): Promise<Sandbox> {
    allowOnly(point, "snapshot", "atCall");
    const body = { snapshot: point.snapshot, at_call: point.atCall };
    const copy = new Sandbox(this.server, await this.request("POST", "/fork", body));
    copy.allowUnsupported(...this.#allowedUnsupported);
    return copy;
  }

  /** Every record. */
  async state(): Promise<api.Collections> {
    return (await this.request<{ state: api.Collections }>("GET", `/state?${this.#strict}`)).state;
  }

  /** A hash of the records and the journal. */
  async digest(): Promise<string> {
    return (await this.request<{ digest: string }>("GET", "/state")).digest;
  }

  /**
   * The journal after a `seq`: everyone's entries. The agent's have `by_agent`. With `strict: false` it also reads a
   * world that proves nothing, to see what went wrong.
   */
  async calls(after = 0, options: { strict?: boolean } = {}): Promise<api.Call[]> {
    allowOnly(options, "strict");
    const terms = options.strict === false ? "" : `&${this.#strict}`;
    const entries: api.Call[] = [];
    for (let next: number | null = after; next !== null; ) {
      const target: string = `/calls?after=${next}${terms}`;
      const page: { calls: api.Call[]; next: number | null } = await this.request("GET", target);
      entries.push(...page.calls);
      next = page.next;
    }
    return entries;
  }

  /** What changed since a snapshot or the start. */
  diff(snapshot?: string): Promise<api.Diff> {
    const from = snapshot === undefined ? "" : `&from=${encodeURIComponent(snapshot)}`;
    return this.request("GET", `/diff?${this.#strict}${from}`);
  }

  /** The value of a CEL expression over all that a check sees. */
  eval<Value = api.Json>(expression: string): Promise<Value> {
    return this.store.eval(expression);
  }

  report(name = "activity"): Promise<api.Report> {
    return this.request("GET", `/reports/${encodeURIComponent(name)}?${this.#strict}`);
  }

  /**
   * Deletes the world, or stops the server if it was started for this one. Then it rejects if the world proves nothing,
   * as a read would have, unless `strict` is false.
   */
  async close(options: { strict?: boolean } = {}): Promise<void> {
    try {
      if (options.strict !== false) await this.#requireFitToJudge();
    } catch (error) {
      // With these, the world, its key or its server is gone. An outage that still lasts is not among them.
      if (!(error instanceof SandboxError) || ![null, 401, 403, 404].includes(error.status)) throw error;
    } finally {
      await this.#discard();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  get #strict(): string {
    return strictQuery(this.#allowedUnsupported);
  }

  async #requireFitToJudge(): Promise<void> {
    await this.request("GET", `/calls?limit=1&${this.#strict}`);
  }

  async #discard(): Promise<void> {
    if (this.#ownsServer) return this.server.close();
    try {
      await this.request("DELETE");
    } catch (error) {
      // A world that is gone, or whose server is, needs no deleting.
      if (!(error instanceof SandboxError)) throw error;
    }
  }
}
