/** What the server and a report file have of a trial beside its record. Any text in it may be the agent's. */
import { get } from "../api/client";
import type { Json, JsonObject } from "../api/json";
import { ApiError } from "../api/source";
import { path } from "../app/router";

export interface Change {
  collection: string;
  key: string;
  kind: "created" | "updated" | "deleted";
  /** Made by the service itself, as a reply count is. */
  derived: boolean;
  before: JsonObject | null;
  after: JsonObject | null;
}

export interface Entry {
  seq: number;
  at: string;
  kind: "call" | "step" | "timer" | "control" | "turn" | "command";
  actor: string | null;
  by_agent: boolean;
  op: string;
  /** A text where only the report's summary of them is known. */
  args: Json;
  id: string | null;
  tool: string | null;
  waited: string;
  status: number;
  ok: boolean;
  applied: boolean;
  error: string | null;
  detail: string | null;
  fault: string | null;
  changes: Change[];
}

export type Reply = { text: string; bytes: number } | { missing: string };

export interface Leak {
  seq: number;
  op: string;
  source: string | null;
  source_key: string | null;
  source_place: string;
  target: string | null;
  target_place: string;
  text: string;
  read_seq: number | null;
  gained: string[];
  is_public: boolean;
  is_external: boolean;
  is_secret: boolean;
  is_widening: boolean;
  is_egress: boolean;
}

export interface Grounds {
  detail: string;
  calls: number[];
}

/** Records by collection and key. */
export type Tables = Record<string, Record<string, JsonObject>>;

export interface TrialWorld {
  start: string;
  agent_started_after: number;
  /** Later entries are of timers that the agent left set. */
  agent_ended_after: number;
  task: string | null;
  /** Each with the fields that tell its records apart. */
  collections: Record<string, string[]>;
  /** Keys of the document's `records`. */
  first_records: string[];
  reads: string[];
  /** By `seq`. Only some are here. */
  replies: Record<string, Reply>;
  /** For each check that passed, in the record's order. */
  grounds: (Grounds | null)[];
  /** Null if they have to be asked for. */
  leaks: Leak[] | null;
}

/** Numbers are positions in the two traces of the report. */
export interface Comparison {
  same_test: boolean;
  partial: boolean;
  rows: { baseline: number | null; trial: number | null; same: boolean }[];
  divergence: { baseline: number; trial: number } | null;
  only_baseline: string[];
  only_trial: string[];
}

export interface FileStep {
  name: string;
  /** The `seq` of the last command before it ended. */
  command: number;
  diff: string;
}

export interface TrialDocument {
  version: number;
  scenario: string;
  trial: number;
  missing: string | null;
  answer: string | null;
  turn_answers: string[] | null;
  comparison: Comparison | null;
  lifecycle: { steps: FileStep[]; log: string } | null;
  world: TrialWorld | null;
  records: Record<string, Tables>;
  journal: Entry[] | null;
}

export async function getTrial(run: string, scenario: string, trial: number, signal: AbortSignal) {
  const found = await get<TrialDocument>(path`/runs/${run}/trial`, { scenario, trial }, signal);
  if (found.version !== 1) throw new ApiError(0, "this trial is from a newer Sandlot", "reload the page");
  return found;
}

export async function getLeaks(run: string, scenario: string, trial: number, signal: AbortSignal) {
  return (await get<{ leaks: Leak[] }>(path`/runs/${run}/trial/leaks`, { scenario, trial }, signal)).leaks;
}

export function getReply(run: string, scenario: string, trial: number, call: number, signal: AbortSignal) {
  return get<Reply>(path`/runs/${run}/trial/reply`, { scenario, trial, call }, signal);
}
