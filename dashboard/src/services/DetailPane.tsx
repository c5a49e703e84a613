import type { ComponentChildren } from "preact";
import { Icon } from "../ui";
import { PlaceLink, useScene } from "./scene";

interface Props {
  /** What it shows, whose key in the place is dropped to close it. */
  kind: "thread" | "record";
  title?: string;
  caption?: string;
  inert?: boolean;
  children: ComponentChildren;
}

const labels = { thread: "Thread", record: "Record" };

/** The pane beside a list, or in its place where there is no room for both. */
export function DetailPane({ kind, title = labels[kind], caption, inert, children }: Props) {
  const { place } = useScene();
  return (
    <section class="pane pane-detail" aria-label={labels[kind]} inert={inert}>
      <div class="pane-head">
        <h2>{title}</h2>
        {caption && <p class="pane-caption">{caption}</p>}
        <PlaceLink
          class="button button-quiet button-icon"
          aria-label={`Close the ${kind}`}
          to={{ ...place, [kind]: undefined }}
        >
          <Icon name="close" />
        </PlaceLink>
      </div>
      {children}
    </section>
  );
}
