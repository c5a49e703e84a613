import { refusal } from "./errors.js";
import type { Call, Collections, Edit, Fields, Json, Match, Write } from "./types.js";
import { encode, strictQuery } from "./wire.js";

type Ask = <Reply>(method: string, path: string, body?: unknown) => Promise<Reply>;
type Test = (record: Fields) => unknown;

function holds(result: unknown): boolean {
  if (result instanceof Promise) throw new TypeError("a match's function must not be async");
  return Boolean(result);
}

/** The CEL that the binary can check and evaluate, and the tests that are left to do here. */
function translate(subject: string, match: Match): [terms: string[], tests: Test[]] {
  if (typeof match === "function") return [[], [match as Test]];
  if (typeof match === "string" || typeof match === "number") return translate(subject, { id: match });
  if (Object.prototype.toString.call(match) !== "[object Object]") {
    throw new TypeError("a match is an id, an object or a function");
  }
  const tests: Test[] = [];
  const terms = Object.entries<unknown>(match).map(([field, value]) => {
    const place = /^[A-Za-z_]\w*$/.test(field) ? `${subject}.${field}` : `${subject}[${encode(field)}]`;
    if (typeof value !== "function") return `${place} == ${encode(value)}`;
    tests.push((record) => (value as (found: unknown) => unknown)(record[field] ?? null));
    return `(${place} == null || true)`;
  });
  return [terms, tests];
}

/**
 * A world's records. Reads are CEL that the binary evaluates, so a misspelt collection or field is refused and not just
 * never found. A collection is `service.name`, or its name alone if only one service has it.
 */
export class Store {
  readonly #ask: Ask;
  readonly #allowedUnsupported: readonly string[];

  constructor(ask: Ask, allowedUnsupported: readonly string[] = []) {
    this.#ask = ask;
    this.#allowedUnsupported = allowedUnsupported;
  }

  /** The value of a CEL expression over all that a check sees. `strict` refuses what would draw a warning. */
  async eval<Value = Json>(expression: string, options: { strict?: boolean } = {}): Promise<Value> {
    const body = { ...options, expr: expression, allow_unsupported: this.#allowedUnsupported };
    return (await this.#ask<{ value: Value }>("POST", "/eval", body)).value;
  }

  /** The full name of each. */
  async collections(): Promise<string[]> {
    const services = Object.entries(await this.eval<Collections>("deleted"));
    return services.flatMap(([service, names]) => Object.keys(names).map((name) => `${service}.${name}`));
  }

  /** A collection's full name. */
  async resolve(collection: string): Promise<string> {
    const all = await this.collections();
    const found = all.filter((name) => name === collection || name.slice(name.indexOf(".") + 1) === collection);
    if (found.length > 1) {
      throw refusal(422, { detail: `"${collection}" is ambiguous`, hint: `write ${found.join(" or ")}` });
    }
    if (found[0]) return found[0];
    throw refusal(422, { detail: `unknown collection "${collection}"`, hint: "`sandlot check --names` lists them" });
  }

  /** Adds a record to a described service and gives it, with its id and the required fields that it lacked. */
  async create(collection: string, fields: Fields = {}): Promise<Fields> {
    const body = { collection: await this.resolve(collection), fields };
    return (await this.#ask<{ record: Fields }>("POST", "/records", body)).record;
  }

  /** The records now, oldest first. */
  list(collection: string, match?: Match): Promise<Fields[]> {
    return this.#find("state", collection, match);
  }

  /** The one record that matches now, or null. */
  async get(collection: string, match?: Match): Promise<Fields | null> {
    const found = await this.list(collection, match);
    if (found.length > 1) throw new RangeError(`${found.length} records of ${collection} match, and \`get\` is for one`);
    return found[0] ?? null;
  }

  /** The records when the agent started. */
  before(collection: string, match?: Match): Promise<Fields[]> {
    return this.#find("before", collection, match);
  }

  /** What the agent created, in its first version, even if it is gone. */
  created(collection: string, match?: Match): Promise<Fields[]> {
    return this.#find("created", collection, match);
  }

  /** The agent's edits. The match is on `after`. */
  updated(collection: string, match?: Match): Promise<Edit[]> {
    return this.#find("updated", collection, match, "after");
  }

  /** Like `updated`, but the match is on `before`. */
  updatedFrom(collection: string, match?: Match): Promise<Edit[]> {
    return this.#find("updated", collection, match, "before");
  }

  /** What the agent deleted, in its last version. */
  deleted(collection: string, match?: Match): Promise<Fields[]> {
    return this.#find("deleted", collection, match);
  }

  /** Every version of every record that the agent created or edited. */
  written(collection: string, match?: Match): Promise<Fields[]> {
    return this.#find("written", collection, match);
  }

  /** The agent's writes in order. */
  async outbox(): Promise<Write[]> {
    return (await this.writes()).filter((write) => !write.echoed);
  }

  /** The outbox, and the `echoed` records in which a service repeats what the agent wrote. */
  async writes(): Promise<Write[]> {
    return (await this.#ask<{ writes: Write[] }>("GET", `/outbox?${strictQuery(this.#allowedUnsupported)}`)).writes;
  }

  /** The agent's calls in order, reads and refusals too. */
  calls(): Promise<Call[]> {
    return this.eval("calls");
  }

  async #find<Item>(view: string, collection: string, match: Match = {}, side?: keyof Edit): Promise<Item[]> {
    const [terms, tests] = translate(side ? `r.${side}` : "r", match);
    const source = `${view}.${await this.resolve(collection)}`;
    const found = await this.eval<Item[]>(terms.length > 0 ? `${source}.filter(r, ${terms.join(" && ")})` : source);
    return found.filter((item) => tests.every((test) => holds(test(side ? (item as Edit)[side] : (item as Fields)))));
  }
}
