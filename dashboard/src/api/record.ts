/** The JSON report of a run. Any text in it may be the agent's. */

export type Status = "pass" | "fail" | "error" | "skip" | "known_issue";
export type RunStatus = "passed" | "failed" | "incomplete" | "interrupted";
export type Standing = "new" | "same" | "regressed" | "fixed" | "inconclusive";

export interface Statistics {
  passes: number;
  trials: number;
  pass_rate: number;
  /** The 95% interval. */
  wilson: [number, number];
}

export interface Check {
  name: string;
  status: Status;
  kind: string;
  expression: string;
  file: string;
  line: number;
  detail: string;
  /** The `seq` of the journal's entries that `detail` shows. */
  calls: number[];
  cause?: string;
}

/** How many calls, and how many effects, a report has of one trial. */
export const TRACED = 200;

export interface TracedCall {
  seq: number;
  op: string;
  args: string;
  outcome: string;
  reads: boolean;
  gist: string;
  reply: string;
}

export interface Trial {
  trial: number;
  status: Status;
  unsafe: boolean;
  seed: number;
  digest: string;
  checks: Check[];
  problems: string[];
  unfired_events: string[];
  failed_deliveries: string[];
  skipped_turns: string[];
  loose_ends: string[];
  turns: { id: string | null; say: string; answer: string }[];
  call_count: number;
  trace: TracedCall[];
  effects: string[];
  answer: string;
  stderr: string;
  startup_ms: number | null;
  elapsed_ms: number;
  diff?: string;
}

export interface BaselineResult {
  scenario: string;
  file: string;
  run: number | null;
  commit: string | null;
  status: Status;
  statistics: Statistics | null;
  measured_in: number | null;
  seed: number;
  pinned: boolean;
  note: string | null;
  failed_checks: string[];
  trace: TracedCall[];
  effects: string[];
}

export interface Scenario {
  name: string;
  status: Status;
  baseline: Standing | null;
  baseline_reason: string | null;
  divergence: string | null;
  unsafe: boolean;
  description: string;
  file: string;
  path: string;
  agent: string;
  tags: string[];
  skip_reason: string | null;
  min_pass_rate: number;
  planned_trials: number;
  statistics: Statistics | null;
  fingerprint: { parts: Record<string, string> };
  baseline_result: BaselineResult | null;
  trials: Trial[];
}

export interface TestChange {
  kind: string;
  scenario: string;
  subject: string | null;
  before: string | null;
  after: string | null;
}

export interface Run {
  run: number | null;
  status: RunStatus;
  fail_on: "failure" | "regression" | "never";
  exit_status: number;
  signal: number | null;
  gaps: string[];
  unstored?: string | null;
  isolated: boolean;
  proxied: boolean;
  started_at: string;
  elapsed_ms: number;
  suite: string;
  source: {
    repository: string | null;
    branch: string | null;
    commit: string | null;
    pull_request: number | null;
    base_branch: string | null;
    proposed: boolean;
    uncommitted: boolean;
  };
  checks_from: string | null;
  shard: { index: number; count: number } | null;
  invocations: { version: string; system: string; command: string; left_behind: string[] }[];
  unselected: string[];
  comparison: { against: string | null; from_file: boolean; missing: string | null; changes: TestChange[] };
  scenarios: Scenario[];
}
