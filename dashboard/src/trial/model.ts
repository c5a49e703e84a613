/** A trial's record and its document as one thing to draw, and where the user is in it. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Check, Run, Scenario, TracedCall, Trial } from "../api/record";
import { hrefWith, type Query } from "../app/router";
import type { Change, Entry, Grounds, TrialDocument, TrialWorld } from "./document";

export type ExplainedCheck = Check & Grounds;

export interface Story {
  runId: string;
  run: Run;
  scenario: Scenario;
  trial: Trial;
  /** Absent if it could not be loaded. */
  document: TrialDocument | undefined;
  world: TrialWorld | undefined;
  isLifecycle: boolean;
  /** The journal, or failing that the calls that the record has in brief. */
  entries: Entry[];
  bySeq: ReadonlyMap<number, Entry>;
  /** What went wrong comes first. */
  checks: ExplainedCheck[];
  /** The entries that one failed check cites: the open one, or else the gravest. */
  blamed: ReadonlySet<number>;
  reads: ReadonlySet<string>;
}

export function isTrouble({ status }: Check): boolean {
  return status === "fail" || status === "error";
}

function entryOf(call: TracedCall, kind: Entry["kind"]): Entry {
  const ok = call.outcome === "ok";
  return {
    ...{ seq: call.seq, at: "", kind, actor: null, by_agent: true, op: call.op, args: call.args, id: null, tool: null },
    ...{ waited: "0s", status: 0, ok, applied: ok, error: ok ? null : call.outcome, detail: null, fault: null },
    changes: [],
  };
}

function gravity(check: Check): number {
  if (check.kind === "sweep") return 0;
  if (check.status === "fail") return check.kind === "never" ? 1 : 2;
  return { error: 3, known_issue: 4, pass: 5, skip: 6 }[check.status];
}

export function storyOf(base: Pick<Story, "runId" | "run" | "scenario" | "trial" | "document">): Story {
  const { scenario, trial, document } = base;
  const world = document?.world ?? undefined;
  const isLifecycle = "spec" in scenario.fingerprint.parts || Boolean(document?.lifecycle);
  const journal = isLifecycle ? null : document?.journal;
  const entries = journal ?? trial.trace.map((call) => entryOf(call, isLifecycle ? "command" : "call"));
  const checks = trial.checks
    .map((check, index) => ({ ...check, ...world?.grounds[index] }))
    .sort((left, right) => gravity(left) - gravity(right));
  return {
    ...base,
    world,
    isLifecycle,
    entries,
    bySeq: new Map(entries.map((entry) => [entry.seq, entry])),
    checks,
    blamed: new Set(),
    reads: new Set(world?.reads ?? trial.trace.filter(({ reads }) => reads).map(({ op }) => op)),
  };
}

/** The one that the address names, or else the gravest if anything went wrong. */
export function openCheck({ checks }: Story, query: URLSearchParams): ExplainedCheck | undefined {
  if (query.has("check")) return checks.find(({ name }) => name === query.get("check"));
  return checks.find((check) => isTrouble(check) || check.kind === "sweep");
}

/** Marking the calls of every failed check at once would bury the few that matter to each. */
export function withBlame(story: Story, open: ExplainedCheck | undefined): Story {
  const check = open && isTrouble(open) ? open : story.checks.find(isTrouble);
  return { ...story, blamed: new Set(check?.calls) };
}

export const StoryContext = createContext<Story | undefined>(undefined);

export function useStory(): Story {
  const story = useContext(StoryContext);
  if (!story) throw new Error("a trial's view needs a StoryContext");
  return story;
}

/** What the caller asked for, before what came of it. */
export function ownChanges({ changes }: Entry): Change[] {
  return changes.filter(({ derived }) => !derived);
}

export function headlineOf({ world }: Story, collection: string): string[] {
  return world?.collections[collection] ?? [];
}

export function callLink(seq: number, more?: Query): string {
  return hrefWith({ tab: "call", call: seq, ...more });
}
