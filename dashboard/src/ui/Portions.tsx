import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./Button";
import { plural } from "./format";

/** The first items of a list that may be long, and a button for more of them while any are left. */
export function usePortion<Item>(items: readonly Item[], atFirst: number, noun: string): [Item[], ComponentChildren] {
  const [shown, setShown] = useState(atFirst);
  const rest = items.length - shown;
  return [
    items.slice(0, shown),
    rest > 0 && <Button onClick={() => setShown(shown * 4)}>{plural(rest, `more ${noun}`)}</Button>,
  ];
}

/** The start of a text that may be long, and a button for all of it if that is not all. */
export function useExcerpt(text: string, atFirst: number): [string, ComponentChildren] {
  const [isWhole, setWhole] = useState(false);
  if (isWhole || text.length <= atFirst) return [text, null];
  return [
    `${text.slice(0, atFirst)}…`,
    <button type="button" class="json-more" onClick={() => setWhole(true)}>
      {plural(text.length - atFirst, "more character")}
    </button>,
  ];
}
