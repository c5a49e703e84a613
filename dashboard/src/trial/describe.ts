/** An entry in a few words. */
import { isObject, type Json } from "../api/json";
import type { IconName, Tone } from "../ui";
import type { Entry } from "./document";
import { headlineOf, ownChanges, type Story } from "./model";

const GIST_LENGTH = 200;

export function plainText(value: Json | undefined): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

export function isBlank(value: Json | undefined): boolean {
  return value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

function argument({ args }: Entry, name: string): string {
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
  refused: { icon: "warning", tone: "warn", label: "Refused" },
  fault: { icon: "bolt", tone: "warn", label: "Fault" },
  person: { icon: "person", tone: "special", label: "Person" },
  turn: { icon: "chat", tone: "special", label: "Turn" },
  clock: { icon: "clock", tone: "good", label: "Clock" },
  command: { icon: "terminal", tone: "neutral", label: "Command" },
  other: { icon: "info", tone: "neutral", label: "Sandlot" },
} satisfies Record<string, Look>;

export function lookOf(story: Story, entry: Entry): Look {
  if (entry.fault || entry.op === "sandlot.fault") return LOOKS.fault;
  if (!entry.ok && entry.kind !== "control") return LOOKS.refused;
  if (entry.kind === "command" || entry.kind === "turn") return LOOKS[entry.kind];
  if (entry.kind === "timer" || entry.op === "sandlot.advance" || entry.op === "sandlot.wait") return LOOKS.clock;
  if (!entry.by_agent) return entry.kind === "control" ? LOOKS.other : LOOKS.person;

  return story.reads.has(entry.op) ? LOOKS.read : LOOKS.write;
}

/** Sandlot's own entries have words in place of an operation's name. */
export function titleOf(entry: Entry): string | undefined {
  if (entry.kind === "turn") return "The user says";
  if (entry.op === "sandlot.advance") return `The clock moves by ${argument(entry, "by")}`;
  if (entry.op === "sandlot.fault") return "A fault is set";
  if (entry.op === "sandlot.workspace") return "The agent's files change";
  return entry.op === "sandlot.script" ? "People's events are set" : undefined;
}

/** What it wrote, as a reader would know the record, or else its arguments. */
export function gistOf(story: Story, entry: Entry): string {
  if (entry.kind === "turn") return argument(entry, "text");
  if (entry.op === "sandlot.fault") return `${argument(entry, "fail")} on ${argument(entry, "op")}`;
  if (entry.op === "sandlot.advance") return `to ${formatWorldTime(entry.at)}`;
  const changes = ownChanges(entry);
  const words = changes.slice(0, 3).flatMap(({ collection, before, after }) => {
    const record = after ?? before ?? {};
    return headlineOf(story, collection)
      .map((field) => record[field])
      .filter((value) => !isBlank(value) && value !== entry.actor)
      .map((value) => (Array.isArray(value) ? value.slice(0, 3).map(plainText).join(", ") : plainText(value)));
  });
  if (words.length > 0) return words.join(" · ").slice(0, GIST_LENGTH);
  if (!isObject(entry.args)) return plainText(entry.args ?? "").slice(0, GIST_LENGTH);
  const members = Object.entries(entry.args).slice(0, 8);
  return members.map(([name, value]) => `${name}: ${plainText(value).slice(0, GIST_LENGTH)}`).join(", ");
}

/** Empty for one that went well. */
export function troubleOf(entry: Entry): string {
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
