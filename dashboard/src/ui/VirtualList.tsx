import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./hooks";
import "./list.css";

const SPARE_ROWS = 10;

interface ListProps<Item> {
  /** For screen readers. */
  label: string;
  items: readonly Item[];
  rowHeight?: number;
  /** An index, which is kept in view; -1 for none. */
  selected: number;
  onSelect: (item: Item, index: number) => void;
  /** While nothing is selected and the end is in view, it stays in view as items are added. */
  follow?: boolean;
  /** A row's content, which holds no links or buttons. */
  children: (item: Item, index: number) => ComponentChildren;
}

/** A list of any length that draws only the rows in view. It fills a flex column, or a parent with a height. */
export function VirtualList<Item>(props: ListProps<Item>) {
  const { label, items, rowHeight = 28, selected, onSelect, follow = false, children } = props;
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  // About where it will be scrolled to, so that the first rows are not drawn only to be replaced.
  const [top, setTop] = useState(Math.max(0, selected * rowHeight - innerHeight / 2));
  const height = useSize(list).height || innerHeight;

  const onScroll = () => {
    if (!list.current) return;
    const { scrollTop, scrollHeight, clientHeight } = list.current;
    atEnd.current = scrollHeight - scrollTop - clientHeight < rowHeight;
    setTop(scrollTop);
  };

  useLayoutEffect(() => {
    const element = list.current;
    if (!element || selected < 0) return;
    const above = element.scrollTop - selected * rowHeight;
    const below = rowHeight - above - element.clientHeight;
    // A step scrolls as little as it can. A jump puts the row in the middle, with what led to it.
    if (Math.max(above, below) > rowHeight) element.scrollTop = (selected + 0.5) * rowHeight - element.clientHeight / 2;
    else if (above > 0) element.scrollTop -= above;
    else if (below > 0) element.scrollTop += below;
    onScroll();
  }, [selected, rowHeight]);

  useLayoutEffect(() => {
    if (list.current && follow && selected < 0 && atEnd.current) list.current.scrollTop = list.current.scrollHeight;
    onScroll();
  }, [items.length]);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.max(1, Math.floor(height / rowHeight) - 1);
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(items.length - 1, selected + step));
    if (index < items.length) onSelect(items[index] as Item, index);
  };

  const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
  const end = Math.min(items.length, Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
  return (
    <div
      ref={list}
      class="list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={selected >= first && selected < end ? `${id}-${selected}` : undefined}
      tabIndex={0}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div
        role="presentation"
        style={{ height: `${items.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}
      >
        {items.slice(first, end).map((item, offset) => {
          const index = first + offset;
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ height: `${rowHeight}px` }}
              onClick={() => {
                onSelect(item, index);
              }}
            >
              {children(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
