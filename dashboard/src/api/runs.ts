import { path } from "../app/router";
import { get, send } from "./client";
import type { Run, RunStatus, Statistics } from "./record";

/** Empty members select everything. */
export interface Scope {
  suite: string;
  branch: string;
  scenario: string;
}

export interface RunEntry {
  run: number;
  status: RunStatus;
  suite: string;
  branch: string | null;
  commit: string | null;
  pull_request: number | null;
  started_at: string;
  elapsed_ms: number;
  scenarios: number;
  failed: number;
  regressed: number;
  /** The names of the first few that failed or regressed. */
  failures: string[];
  /** These three are of the scope's scenario, if it has one. */
  outcome: RunStatus | "skipped";
  statistics: Statistics | null;
  unsafe: number;
}

export interface RunList {
  runs: RunEntry[];
  next: number | null;
  total: number;
}

/** Consecutive runs, with their trials pooled. */
export interface Point {
  first_run: number;
  last_run: number;
  started_at: string;
  runs: number;
  failed: number;
  statistics: Statistics;
}

export interface Flaky {
  suite: string;
  scenario: string;
  /** How many commits, or runs of unknown code, had both results. `statistics` is of those. */
  occasions: number;
  statistics: Statistics;
  last_failure: number;
  /** The newest first. */
  recent: { run: number; passes: number; trials: number }[];
}

export interface Trend {
  whole: Point | null;
  points: Point[];
  flaky: Flaky[];
}

export interface Names {
  suites: string[];
  branches: string[];
  scenarios: string[];
}

export interface Pin {
  run: number;
  branch: string;
  note: string | null;
  scenarios: number;
}

export function getRun(run: number | string, signal?: AbortSignal): Promise<Run> {
  return get(path`/runs/${run}`, {}, signal);
}

export function searchRuns(scope: Scope, outcome: string, before: string, signal: AbortSignal): Promise<RunList> {
  return get("/history/runs", { ...scope, outcome, before }, signal);
}

export function getTrend(scope: Scope, last: string, signal: AbortSignal): Promise<Trend> {
  return get("/history/trend", { ...scope, last }, signal);
}

export function getNames(signal: AbortSignal): Promise<Names> {
  return get("/history/names", {}, signal);
}

export async function getPins(signal: AbortSignal): Promise<Pin[]> {
  return (await get<{ pins: Pin[] }>("/history/pins", {}, signal)).pins;
}

export function promoteRun(run: number, branch: string, note: string) {
  return send<{ branch: string; passed_over: string[] }>("POST", "/baselines", { run, branch, note });
}

export function unpinRun(run: number): Promise<unknown> {
  return send("POST", path`/runs/${run}/unpin`, {});
}
