import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Tabs, type Tab } from "../ui";
import { Ledger } from "./ledger/Ledger";
import { Mail } from "./mail/Mail";
import type { Place } from "./place";
import { Records } from "./records/Records";
import { SceneContext, useScene, type Scene } from "./scene";
import { Chat } from "./slack/Chat";
import { sourceOf, type Source, type State } from "./source";
import "./views.css";

/** Its `id` is the place's `view`. */
export interface View extends Tab {
  Content: () => ComponentChildren;
}

const serviceViews = [
  { id: "slack", label: "Slack", Content: Chat, needs: "slack.messages" },
  { id: "mail", label: "Mail", Content: Mail, needs: "google.messages" },
  { id: "ledger", label: "Ledger", Content: Ledger, needs: "ledger.intents" },
];

const recordsView: View = { id: "records", label: "Records", Content: Records };

export function viewsOf({ collections }: Source): View[] {
  return [...serviceViews.filter(({ needs }) => collections.some(({ name }) => name === needs)), recordsView];
}

/** A tab for each view, and the one that the place names, or else the first. `children` stand beside the tabs. */
export function Views({ views, children }: { views: View[]; children?: ComponentChildren }) {
  const { place, go } = useScene();
  const current = views.find(({ id }) => id === place.view) ?? views[0] ?? recordsView;
  // A tab opens where it was left.
  const left = useRef(new Map<string, Place>()).current;
  left.set(current.id, place);
  return (
    <div class="views">
      <Tabs
        label="Views of the world"
        fill
        tabs={views}
        value={current.id}
        onChange={(view) => go({ ...left.get(view), view, as: place.as })}
        actions={children}
      >
        <current.Content />
      </Tabs>
    </div>
  );
}

/** A world's records at one moment, to look at. It fills its parent's height, and uses no network. */
export function StateView({ state, ...rest }: { state: State } & Pick<Scene, "place" | "href" | "go" | "highlight">) {
  const source = useMemo(() => sourceOf(state), [state]);
  return (
    <SceneContext.Provider value={{ ...rest, source }}>
      <Views views={viewsOf(source)} />
    </SceneContext.Provider>
  );
}
