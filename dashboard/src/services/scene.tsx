import { createContext, type ComponentChildren, type HTMLAttributes } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import type { Row } from "./fields";
import { useFollowed, type Followed } from "./followed";
import type { Place } from "./place";
import type { Page, Query, Source } from "./source";

export interface Person {
  handle: string;
  name: string;
  email: string;
}

/** What a view can do in a live world. */
export interface Actions {
  people: readonly Person[];
  /** What was typed and not sent, by conversation. */
  drafts: Map<string, string>;
  /** Makes a call as a person, and gives the service's reply. Rejects if it is refused. */
  call(person: string, operation: string, args: Row): Promise<Row>;
}

export interface Scene {
  source: Source;
  place: Place;
  href: (place: Place) => string;
  /** `replace` is set where the step is too small for the browser's history, such as a key typed into a search. */
  go: (place: Place, replace?: boolean) => void;
  /** The `seq` of an entry whose new records are to be marked. */
  highlight?: number | undefined;
  /** Without them, the views only show. */
  actions?: Actions | undefined;
  /** Tells whether the app is connected to Slack. */
  appStatus?: ComponentChildren;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  const scene = useContext(SceneContext);
  if (!scene) throw new Error("a service's view needs a SceneContext");
  return scene;
}

const nothing: Page = { total: 0, records: [] };

/**
 * A page of records that follows the world. While the next one loads, the last stays on show if it has the same
 * `subject`, which by default is the query but for its limit.
 */
export function useRecords(query: Query, subject = JSON.stringify({ ...query, limit: 0 })): Followed<Page> {
  const { source } = useScene();
  const collection = source.collections.find(({ name }) => name === query.collection);
  const versions = [JSON.stringify(query), collection?.version];
  const atOnce = useMemo(() => (collection?.count ? source.read?.(query) : nothing), versions);
  const fetched = useFollowed(subject, versions, () => (atOnce ? Promise.resolve(atOnce) : source.fetch?.(query)));
  return atOnce ? { data: atOnce } : fetched;
}

export function isHighlighted(scene: Scene, record: Row): boolean {
  return Boolean(scene.highlight) && record.created_seq === scene.highlight;
}

/** Runs calls for a form or a control, and keeps the last one's refusal. */
export function useCall(person: string) {
  const { actions } = useScene();
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  /** Undefined if it was refused. */
  async function call(operation: string, args: Row, caller = person): Promise<Row | undefined> {
    setState({ isBusy: true });
    try {
      const reply = await actions?.call(caller, operation, args);
      setState({ isBusy: false });
      return reply;
    } catch (error) {
      setState({ isBusy: false, error });
      return undefined;
    }
  }
  return { ...state, call };
}

type PlaceLinkProps = { to: Place; isCurrent?: boolean; onFollow?: () => void } & Omit<
  HTMLAttributes<HTMLAnchorElement>,
  "href"
>;

export function PlaceLink({ to, isCurrent, onFollow, ...rest }: PlaceLinkProps) {
  const { href, go } = useScene();
  function follow(event: MouseEvent) {
    if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
    onFollow?.();
  }
  return <a {...rest} href={href(to)} aria-current={isCurrent ? "true" : undefined} onClick={follow} />;
}
