/** An entry in a few words. */
import { isObject, type Json } from "../api/json";
import type { IconName, Tone } from "../ui";
import type { Entry } from "./document";
import { headlineOf, ownChanges, type Story } from "./model";

const GIST_LENGTH = 200;

/** What a trial's entries and a live world's have in common. */
export type Brief = Omit<Entry, "changes">;

export function plainText(value: Json | undefined): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

export function isBlank(value: Json | undefined): boolean {
  return value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

function argument({ args }: Brief, name: string): string {
  return isObject(args) && !isBlank(args[name]) ? plainText(args[name]) : "";
}

export interface Look {
  icon: IconName;
  tone: Tone;
  /** For screen readers, and for the legend. */
  label: string;
}

export const LOOKS = {
  read: { icon: "search", tone: "neutral", label: "Read" },
  write: { icon: "edit", tone: "info", label: "Write" },
  agent: { icon: "agent", tone: "info", label: "The agent" },
  refused: { icon: "warning", tone: "warn", label: "Refused" },
  fault: { icon: "bolt", tone: "warn", label: "Fault" },
  person: { icon: "person", tone: "special", label: "Person" },
  turn: { icon: "chat", tone: "special", label: "Turn" },
  clock: { icon: "clock", tone: "good", label: "Clock" },
  command: { icon: "terminal", tone: "neutral", label: "Command" },
  other: { icon: "info", tone: "neutral", label: "Sandlot" },
} satisfies Record<string, Look>;

/** Without `reads`, the agent's calls all look alike. */
export function lookOf({ reads }: Partial<Story>, entry: Brief): Look {
  if (entry.fault || entry.op === "sandlot.fault") return LOOKS.fault;
  if (!entry.ok && entry.kind !== "control") return LOOKS.refused;
  if (entry.kind === "command" || entry.kind === "turn") return LOOKS[entry.kind];
  if (entry.kind === "timer" || entry.op === "sandlot.advance" || entry.op === "sandlot.wait") return LOOKS.clock;
  if (!entry.by_agent) return entry.kind === "control" ? LOOKS.other : LOOKS.person;
  if (!reads) return LOOKS.agent;
  return reads.has(entry.op) ? LOOKS.read : LOOKS.write;
}

/** Sandlot's own entries have words in place of an operation's name. */
export function titleOf(entry: Brief): string | undefined {
  if (entry.kind === "turn") return "The user says";
  if (entry.op === "sandlot.advance") return `The clock moves by ${argument(entry, "by")}`;
  if (entry.op === "sandlot.fault") return "A fault is set";
  if (entry.op === "sandlot.workspace") return "The agent's files change";
  return entry.op === "sandlot.script" ? "People's events are set" : undefined;
}

function gistOfArguments(entry: Brief): string {
  if (entry.kind === "turn") return argument(entry, "text");
  if (entry.op === "sandlot.fault") return `${argument(entry, "fail")} on ${argument(entry, "op")}`;
  if (entry.op === "sandlot.advance") return `to ${formatWorldTime(entry.at)}`;
  if (!isObject(entry.args)) return plainText(entry.args ?? "").slice(0, GIST_LENGTH);
  const members = Object.entries(entry.args).slice(0, 8);
  return members.map(([name, value]) => `${name}: ${plainText(value).slice(0, GIST_LENGTH)}`).join(", ");
}

/** For a call whose changes are not at hand: the words that it sent, or else its arguments. */
export function gistOfBrief(entry: Brief): string {
  const said = ["text", "label", "subject", "name"].map((name) => argument(entry, name)).find(Boolean);
  return [argument(entry, "command"), said].filter(Boolean).join(" ") || gistOfArguments(entry);
}

/** What it wrote, as a reader would know the record, or else its arguments. */
export function gistOf(story: Story, entry: Entry): string {
  const isOwn = entry.kind === "turn" || entry.op === "sandlot.fault" || entry.op === "sandlot.advance";
  const changes = isOwn ? [] : ownChanges(entry);
  const words = changes.slice(0, 3).flatMap(({ collection, before, after }) => {
    const record = after ?? before ?? {};
    return headlineOf(story, collection)
      .map((field) => record[field])
      .filter((value) => !isBlank(value) && value !== entry.actor)
      .map((value) => (Array.isArray(value) ? value.slice(0, 3).map(plainText).join(", ") : plainText(value)));
  });
  return words.length > 0 ? words.join(" · ").slice(0, GIST_LENGTH) : gistOfArguments(entry);
}

/** Empty for one that went well. */
export function troubleOf(entry: Brief): string {
  return entry.fault ?? entry.error ?? (entry.ok || entry.kind === "control" ? "" : "not answered");
}

/** A world's clock is shown in UTC, the same for every reader. */
export function formatWorldTime(at: string): string {
  return at.replace("T", " ").replace(/(\.\d+)?Z$/, " UTC");
}

/** The words of an identifier: "gave_up" is "Gave up". */
export function wordsOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
