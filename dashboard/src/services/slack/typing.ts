// Between what a person types and what Slack's client sends.

import { text, type Row } from "../fields";
import { bareUrl } from "../links";
import { findEmoji, symbolOf } from "./emoji";
import { decodeEntities } from "./Mrkdwn";
import { byName, nameOf, type Workspace } from "./workspace";

const broadcasts = ["here", "channel", "everyone"];

const escape = (typed: string) => typed.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const findIn = (records: ReadonlyMap<string, Row>, field: string, name: string) =>
  [...records.values()].find((record) => text(record[field]).toLowerCase() === name);

function referenceTo(word: string, { users, channels, groups }: Workspace): string {
  const name = word.slice(1).toLowerCase();
  if (word.startsWith("#")) {
    const channel = findIn(channels, "name", name);
    return channel ? `<#${text(channel.id)}|${name}>` : word;
  }
  if (broadcasts.includes(name)) return `<!${name}>`;
  const user = findIn(users, "name", name) ?? findIn(users, "handle", name);
  if (user) return `<@${text(user.id)}>`;
  const group = findIn(groups, "handle", name);
  return group ? `<!subteam^${text(group.id)}|@${name}>` : word;
}

const pieces = new RegExp(
  `(\`\`\`[^]*?\`\`\`|\`[^\`\\n]+\`|${bareUrl}|(?<![\\p{L}\\p{N}/])[@#][\\p{L}\\p{N}._-]*[\\p{L}\\p{N}])`,
  "u",
);

/** Names and URLs become references, except in code, and the rest is escaped. */
export function toMrkdwn(typed: string, workspace: Workspace): string {
  const convert = (piece: string, at: number) => {
    if (at % 2 === 0 || piece.startsWith("`")) return escape(piece);
    return piece.startsWith("http") ? `<${escape(piece)}>` : referenceTo(piece, workspace);
  };
  return typed.split(pieces).map(convert).join("");
}

/** For editing a message. */
export function toTyped(source: string, { users, channels }: Workspace): string {
  const typed = source.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (whole, target: string, label: string | undefined) => {
    const named = (target.startsWith("@") ? users : channels).get(target.slice(1));
    if (named) return target.charAt(0) + text(named.name);
    if (target.startsWith("!")) return label ?? `@${target.slice(1)}`;
    return target.startsWith("http") ? (label ? `${label} (${target})` : target) : whole;
  });
  return decodeEntities(typed);
}

export interface Suggestion {
  /** What replaces the word before the caret. */
  word: string;
  detail: string;
}

const maxSuggestions = 7;

/** For the word that ends this text, if it starts with `@`, `#` or `:`. */
export function suggest(before: string, { users, channels, groups }: Workspace) {
  const word = /(?<![^\s(])(?:[@#][\p{L}\p{N}._-]*|:[a-z0-9_+-]{2,})$/u.exec(before.slice(-100))?.[0] ?? "";
  const wanted = word.slice(1).toLowerCase();
  const all: Suggestion[] = [];
  if (word.startsWith("@")) {
    const active = [...users.values()].filter((user) => user.handle && !user.deleted).sort(byName);
    active.sort((left, right) => Number(right.is_bot) - Number(left.is_bot));
    all.push(
      ...active.map((user) => ({ word: `@${text(user.name)}`, detail: user.is_bot ? "Your app" : nameOf(user) })),
      ...[...groups.values()].map((group) => ({ word: `@${text(group.handle)}`, detail: text(group.name) })),
      ...broadcasts.map((name) => ({ word: `@${name}`, detail: "" })),
    );
  } else if (word.startsWith("#")) {
    const named = [...channels.values()].filter((channel) => !channel.is_dm).sort(byName);
    all.push(...named.map((channel) => ({ word: `#${text(channel.name)}`, detail: "" })));
  } else if (word) {
    all.push(...findEmoji(wanted, maxSuggestions).map((name) => ({ word: `:${name}:`, detail: symbolOf(name) ?? "" })));
  }
  const fits = (each: Suggestion) =>
    word.startsWith(":") ||
    `${each.word.slice(1)} ${each.detail}`
      .toLowerCase()
      .split(" ")
      .some((part) => part.startsWith(wanted));
  return { word, suggestions: all.filter(fits).slice(0, maxSuggestions) };
}
