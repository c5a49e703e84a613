import type { ComponentChildren } from "preact";
import { number, row, rows, text, type Row } from "../fields";
import { ForeignLink } from "../links";
import { Emoji } from "./emoji";
import { formatDate, Mention } from "./Mrkdwn";

function contentOf(run: Row): ComponentChildren {
  switch (run.type) {
    case "link":
      return <ForeignLink url={text(run.url)}>{text(run.text) || undefined}</ForeignLink>;
    case "emoji":
      return <Emoji name={text(run.name)} />;
    case "user":
    case "channel":
    case "usergroup":
      return <Mention kind={run.type} id={text(run[`${run.type}_id`])} />;
    case "broadcast":
      return <Mention kind="broadcast" id={text(run.range)} />;
    case "date":
      return formatDate(number(run.timestamp), text(run.format));
    default:
      return text(run.text) || text(run.value) || text(run.url);
  }
}

const styleTags = { code: "code", bold: "strong", italic: "em", strike: "s", underline: "u" } as const;

function Runs({ part }: { part: Row }) {
  const styled = (run: Row) =>
    Object.entries(styleTags).reduce<ComponentChildren>(
      (content, [style, Tag]) => (row(run.style)[style] === true ? <Tag>{content}</Tag> : content),
      contentOf(run),
    );
  return <>{rows(part.elements).map(styled)}</>;
}

const partTags = new Map<unknown, "blockquote" | "pre">([
  ["rich_text_quote", "blockquote"],
  ["rich_text_preformatted", "pre"],
]);

function Part({ part }: { part: Row }) {
  if (part.type !== "rich_text_list") {
    const Tag = partTags.get(part.type) ?? "div";
    return (
      <Tag>
        <Runs part={part} />
      </Tag>
    );
  }
  const style = { marginLeft: `${Math.min(Math.max(number(part.indent), 0), 8) * 1.25}em` };
  const items = rows(part.elements).map((item) => (
    <li>
      <Runs part={item} />
    </li>
  ));
  if (part.style !== "ordered") return <ul style={style}>{items}</ul>;
  return (
    <ol style={style} start={number(part.offset) + 1}>
      {items}
    </ol>
  );
}

export function RichText({ block }: { block: unknown }) {
  return (
    <>
      {rows(row(block).elements).map((part) => (
        <Part part={part} />
      ))}
    </>
  );
}

/** Its words, without their styles. */
export function plainWords(part: Row): string {
  const separator = part.type === "rich_text" || part.type === "rich_text_list" ? "\n" : "";
  return text(part.text) || text(part.url) || rows(part.elements).map(plainWords).join(separator);
}
