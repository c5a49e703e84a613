import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { row, text } from "../fields";
import { bareUrl, ForeignLink } from "../links";
import { clockTime, shortDay } from "../time";
import { Emoji, emojiCode, WithEmoji } from "./emoji";
import { nameOf, useWorkspace } from "./workspace";

export const decodeEntities = (source: string) =>
  source.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export type MentionKind = "user" | "channel" | "usergroup" | "broadcast";

export function Mention({ kind, id, label }: { kind: MentionKind; id: string; label?: string | undefined }) {
  const { users, channels, groups, me } = useWorkspace();
  const known = {
    user: users.has(id) ? nameOf(users.get(id)) : "",
    channel: text(channels.get(id)?.name),
    usergroup: text(groups.get(id)?.handle),
    broadcast: id,
  }[kind];
  const isMine = kind === "broadcast" || id === me?.id;
  return (
    <span class={isMine ? "mention mention-mine" : "mention"}>
      {kind === "channel" ? "#" : "@"}
      {known || (label ?? id).replace(/^[@#]/, "")}
    </span>
  );
}

/** Slack's `{date_short} at {time}`, in UTC. */
export function formatDate(seconds: number, format: string): string {
  return format.replace(/\{(\w+)\}/g, (_, token: string) => (token.startsWith("time") ? clockTime : shortDay)(seconds));
}

/** What stands between `<` and `>`. Anything that is none of Slack's forms shows as it was written. */
export function Bracketed({ inside }: { inside: string }) {
  const [target = "", ...rest] = inside.split("|");
  const label = rest.length > 0 ? decodeEntities(rest.join("|")) : undefined;
  if (target.startsWith("@")) return <Mention kind="user" id={target.slice(1)} label={label} />;
  if (target.startsWith("#")) return <Mention kind="channel" id={target.slice(1)} label={label} />;
  if (target.startsWith("!subteam^")) return <Mention kind="usergroup" id={target.slice(9)} label={label} />;
  if (/^!(here|channel|everyone)$/.test(target)) return <Mention kind="broadcast" id={target.slice(1)} />;
  if (target.startsWith("!date^")) {
    const [, seconds, format = ""] = target.split("^");
    return <>{formatDate(Number(seconds), format)}</>;
  }
  if (!/^[a-z][a-z0-9+.-]*:\S+$/i.test(target)) return <>{`<${decodeEntities(inside)}>`}</>;
  return <ForeignLink url={decodeEntities(target)}>{label ? <WithEmoji text={label} /> : undefined}</ForeignLink>;
}

// An atom is a piece in which `*`, `_` and `~` mean nothing. One private character stands for each while styles are read.
const slot = "\ue000";
const atomPattern = new RegExp(`\`[^\`\\n]+\`|<[^<>\\n]+>|${bareUrl}|${emojiCode}|${slot}`, "g");
const stylePattern =
  /(?<![\p{L}\p{N}])(?:\*[^\s*](?:[^*\n]*[^\s*])?\*|_[^\s_](?:[^_\n]*[^\s_])?_|~[^\s~](?:[^~\n]*[^\s~])?~)(?![\p{L}\p{N}])/gu;

function renderAtom(atom: string): ComponentChildren {
  const inside = atom.slice(1, -1);
  if (atom.startsWith("`")) return <code>{decodeEntities(inside)}</code>;
  if (atom.startsWith("<")) return <Bracketed inside={inside} />;
  if (atom.startsWith(":")) return <Emoji name={inside} />;
  if (atom === slot) return atom;
  // An escaped bracket or quote after a URL is no part of it.
  const [url = "", ...after] = atom.split(/(?=&[lg]t)/);
  return [<ForeignLink url={decodeEntities(url)} />, decodeEntities(after.join(""))];
}

function renderLine(source: string): ComponentChildren {
  const atoms: string[] = [];
  let taken = 0;
  const plain = (part: string) =>
    part.split(slot).map((piece, at) => [at > 0 && renderAtom(atoms[taken++] ?? ""), decodeEntities(piece)]);

  function styled(part: string): ComponentChildren[] {
    const pieces: ComponentChildren[] = [];
    let from = 0;
    for (const { 0: span, index } of part.matchAll(stylePattern)) {
      const Tag = span.startsWith("*") ? "strong" : span.startsWith("_") ? "em" : "s";
      pieces.push(plain(part.slice(from, index)), <Tag>{styled(span.slice(1, -1))}</Tag>);
      from = index + span.length;
    }
    return [...pieces, plain(part.slice(from))];
  }

  return styled(
    source.replace(atomPattern, (atom) => {
      atoms.push(atom);
      return slot;
    }),
  );
}

const codeBlock = /\n?```\n?([^]+?)\n?```\n?/;
const quoteMark = /^(?:>|&gt;) ?/;

const maxMarks = 2000;

/** Text with more markup than anyone would write could take seconds to draw, so it is shown as it stands. */
export const isOverMarked = (source: string) => source.split(/[*_~`:<>[]|[-+] /, maxMarks).length === maxMarks;

function renderProse(source: string): ComponentChildren {
  const runs: { isQuote: boolean; lines: string[] }[] = [];
  for (const line of source.split("\n")) {
    const isQuote = quoteMark.test(line);
    if (runs.at(-1)?.isQuote !== isQuote) runs.push({ isQuote, lines: [] });
    runs.at(-1)?.lines.push(line.replace(quoteMark, ""));
  }
  return runs.map(({ isQuote, lines }) => {
    const content = renderLine(lines.join("\n"));
    return isQuote ? <blockquote>{content}</blockquote> : content;
  });
}

export function Mrkdwn({ source }: { source: string }) {
  const render = (part: string, at: number) => (at % 2 ? <pre>{decodeEntities(part)}</pre> : renderProse(part));
  return useMemo(
    () => <>{isOverMarked(source) ? decodeEntities(source) : source.split(codeBlock).map(render)}</>,
    [source],
  );
}

/** The words of one of Block Kit's text objects, or of a bare string. */
export const wordsOf = (value: unknown): string => decodeEntities(text(value) || text(row(value).text));

export function TextObject({ value }: { value: unknown }) {
  const { type, emoji, text: source } = row(value);
  if (type === "mrkdwn") return <Mrkdwn source={text(source)} />;
  return emoji === false ? <>{wordsOf(value)}</> : <WithEmoji text={wordsOf(value)} />;
}
