import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { formatCount } from "./format";
import type { Tone } from "./Status";
import "./tabs.css";

export interface Tab {
  id: string;
  label: string;
  count?: number;
  /** Of the count. */
  tone?: Tone;
}

interface TabsProps {
  /** For screen readers. */
  label: string;
  tabs: Tab[];
  value: string;
  onChange: (id: string) => void;
  /** At the end of the strip. */
  actions?: ComponentChildren;
  /** Takes the height that is left, and scrolls the panel. */
  fill?: boolean;
  /** The panel of the tab that is `value`. */
  children: ComponentChildren;
}

export function Tabs({ label, tabs, value, onChange, actions, fill = false, children }: TabsProps) {
  const id = useId();
  const current = Math.max(
    0,
    tabs.findIndex((tab) => tab.id === value),
  );
  useEffect(() => {
    // On a phone the strip is wider than the window.
    const tab = document.getElementById(`${id}-${current}`);
    const strip = tab?.parentElement;
    if (tab && strip)
      strip.scrollLeft +=
        tab.getBoundingClientRect().x - strip.getBoundingClientRect().x - (strip.clientWidth - tab.clientWidth) / 2;
  }, [id, current]);
  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 };
    const move = event.altKey || event.metaKey ? undefined : moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const index = (move + tabs.length) % tabs.length;
    document.getElementById(`${id}-${index}`)?.focus();
    onChange(tabs[index]?.id ?? value);
  };
  return (
    <div class={fill ? "tabs tabs-fill" : "tabs"}>
      <div class="tabs-strip">
        <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {tabs.map((tab, index) => (
            <button
              key={tab.id}
              id={`${id}-${index}`}
              type="button"
              role="tab"
              aria-selected={index === current}
              aria-controls={`${id}-panel`}
              tabIndex={index === current ? 0 : -1}
              onClick={() => {
                onChange(tab.id);
              }}
            >
              {tab.label}{" "}
              {tab.count !== undefined && (
                <span class={`tabs-count tone-${tab.tone ?? "neutral"}`}>{formatCount(tab.count)}</span>
              )}
            </button>
          ))}
        </div>
        {actions}
      </div>
      <div id={`${id}-panel`} role="tabpanel" aria-labelledby={`${id}-${current}`} tabIndex={fill ? 0 : undefined}>
        {children}
      </div>
    </div>
  );
}
