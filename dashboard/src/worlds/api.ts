import { get, send } from "../api/client";
import { path } from "../app/router";
import { isRow, type Row } from "../services/fields";
import type { Person } from "../services/scene";
import type { Change, Entry, Reply } from "../trial/document";

export const worldPath = (id: string) => path`/worlds/${id}`;

export interface WorldSummary {
  id: string;
  now: string;
  seed: number;
  services: string[];
  calls: number;
  attached?: boolean;
}

export interface WorldDetails {
  id: string;
  /** A read-only key gets none, and nor does an attached world. */
  env?: Record<string, string>;
  files?: Record<string, string>;
  attached?: boolean;
}

export interface FaultTally {
  op: string;
  fail: string;
  selected: number;
  fired: number;
}

export interface Outline {
  now: string;
  calls: number;
  mark: string;
  continues: boolean;
  collections: { name: string; count: number; headline: string[] }[];
  faults: FaultTally[];
  people: Person[];
  operations: string[];
}

/** An entry of the journal. In brief, `args` are cut short and `changes` is their number. */
export interface Call<Changes> extends Omit<Entry, "changes"> {
  changes: Changes;
}

export async function getCall(world: string, seq: number): Promise<Call<Change[]> | null> {
  const { calls } = await get<{ calls: Call<Change[]>[] }>(`${worldPath(world)}/calls`, { after: seq - 1, limit: 1 });
  return calls[0] ?? null;
}

export function getReply(world: string, call: number, signal: AbortSignal): Promise<Reply> {
  return get(`${worldPath(world)}/reply`, { call }, signal);
}

/** A step fills in `${{ … }}`, but what a person typed or an app offered is meant as it stands. */
function literal(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("${{", () => "${{ '${{' }}");
  if (Array.isArray(value)) return value.map(literal);
  return isRow(value) ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, literal(part)])) : value;
}

export function inject(world: string, person: string, call: string, args: Row): Promise<Row> {
  return send<Row>("POST", `${worldPath(world)}/inject`, { as: person, call, args: literal(args) });
}

/** The variables as `sandlot world env` prints them. */
export function exportLines(env: Record<string, string>): string {
  return Object.entries(env)
    .map(([name, value]) => `export ${name}='${value.replaceAll("'", "'\\''")}'`)
    .join("\n");
}
