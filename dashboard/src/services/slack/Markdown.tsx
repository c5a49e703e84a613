// A `markdown` block. Only the lexer is used: its tokens become elements, and HTML among them stays text.

import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { ForeignLink } from "../links";
import { WithEmoji } from "./emoji";
import { Grid, Picture } from "./media";
import { Bracketed, decodeEntities, isOverMarked } from "./Mrkdwn";

const maxDepth = 24;
const maxCells = 10_000;

function Words({ source }: { source: string }) {
  return (
    <>
      {source
        .split(/<([@#!][^<>\n]+)>/)
        .map((part, at) => (at % 2 ? <Bracketed inside={part} /> : <WithEmoji text={decodeEntities(part)} />))}
    </>
  );
}

function renderToken(token: MarkedToken, depth: number): ComponentChildren {
  if (depth > maxDepth) return token.raw;
  const all = (tokens: Token[] = []) => tokens.map((each) => renderToken(each as MarkedToken, depth + 1));
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "heading":
      return <p class="block-header">{all(token.tokens)}</p>;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "del":
      return <s>{all(token.tokens)}</s>;
    case "link":
      return <ForeignLink url={token.href}>{all(token.tokens)}</ForeignLink>;
    case "image":
      return <Picture image={{ image_url: token.href, alt_text: token.text }} />;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "list": {
      const items = token.items.map((item) => <li>{all(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return <Grid cells={[token.header, ...token.rows].map((cells) => cells.map((cell) => all(cell.tokens)))} />;
    case "text":
      return token.tokens ? all(token.tokens) : <Words source={token.text} />;
    case "escape":
      return token.text;
    default:
      return <Words source={token.raw} />;
  }
}

/** A table's short rows are filled up, so a few thousand characters can make millions of cells. */
function mostCellsIn(source: string): number {
  const lines = source.split(/[\r\n]/);
  return lines.length * lines.reduce((most, line) => Math.max(most, line.split("|").length), 0);
}

function render(source: string): ComponentChildren {
  if (isOverMarked(source) || mostCellsIn(source) > maxCells) return source;
  try {
    return Lexer.lex(source).map((token) => renderToken(token as MarkedToken, 0));
  } catch {
    // Deep nesting can exhaust the lexer's stack.
    return source;
  }
}

export function Markdown({ source }: { source: string }) {
  return <div class="block-markdown">{useMemo(() => render(source), [source])}</div>;
}
