import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { get } from "../api/client";
import type { Collection } from "../services/source";
import { type Outline, worldPath } from "./api";

/** An app answers within moments of a change, so the next few looks come sooner. */
const pauses = { eager: 120, usual: 600, afterError: 2000 };
const eagerLooks = 12;

export interface Watched extends Omit<Outline, "collections"> {
  collections: Collection[];
  /** Counts the times that the world was found to be reset. */
  resets: number;
}

function merge(last: Watched | undefined, outline: Outline): Watched {
  const resets = last ? last.resets + (outline.continues ? 0 : 1) : 0;
  const fresh = outline.collections.map((each) => ({ ...each, version: `${resets} ${outline.mark}` }));
  if (!last || !outline.continues) return { ...outline, collections: fresh, resets };
  if (outline.mark === last.mark && JSON.stringify(outline.faults) === JSON.stringify(last.faults)) return last;
  const collections = last.collections.map((known) => fresh.find(({ name }) => name === known.name) ?? known);
  return { ...outline, people: last.people, operations: last.operations, collections, resets };
}

/**
 * Follows a world by asking what has changed since the last look. The server keeps nothing about the watcher, so any
 * replica can answer. A hidden tab does not look. `refresh` looks at once.
 */
export function useWatch(id: string) {
  const [state, setState] = useState<{ world?: Watched; error?: unknown }>({});
  const control = useRef<{ eager: number; isDue: boolean; wake?: () => void }>({ eager: 0, isDue: false }).current;

  function refresh() {
    control.eager = eagerLooks;
    control.isDue = true;
    control.wake?.();
  }

  useEffect(() => {
    const stop = new AbortController();
    let world: Watched | undefined;
    let hasFailed = false;

    /** Gives the pause before the next. */
    async function look(): Promise<number> {
      control.isDue = false;
      if (document.hidden && world) return pauses.afterError;
      try {
        const next = merge(world, await get<Outline>(`${worldPath(id)}/outline`, { since: world?.mark }, stop.signal));
        if (next !== world || hasFailed) setState({ world: next });
        [world, hasFailed] = [next, false];
        return control.eager-- > 0 ? pauses.eager : pauses.usual;
      } catch (error) {
        if (!stop.signal.aborted) setState({ world, error });
        hasFailed = true;
        return pauses.afterError;
      }
    }

    async function follow() {
      while (!stop.signal.aborted) {
        const pause = await look();
        await new Promise<void>((wake) => {
          control.wake = wake;
          setTimeout(wake, control.isDue ? 0 : pause);
        });
      }
    }

    document.addEventListener("visibilitychange", refresh, { signal: stop.signal });
    void follow();
    return () => stop.abort();
  }, [id]);

  return { ...state, refresh };
}

export interface Live {
  id: string;
  world: Watched;
  /** It mirrors a world on another machine. */
  isAttached: boolean;
  canAct: boolean;
  refresh: () => void;
}

export const LiveContext = createContext<Live | undefined>(undefined);

export function useLive(): Live {
  const live = useContext(LiveContext);
  if (!live) throw new Error("a world's view needs a LiveContext");
  return live;
}

/** A number that grows every so often while the tab is on show, for what has no `mark` to follow. */
export function useTicks(milliseconds: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + (document.hidden ? 0 : 1)), milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
  return ticks;
}
