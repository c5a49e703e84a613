/** The parts of a journal's row, in a trial and in a live world. */
import { Badge, Icon } from "../ui";
import { type Brief, type Look, troubleOf } from "./describe";

export function LookIcon({ look }: { look: Look }) {
  return <Icon name={look.icon} label={look.label} class={`toned tone-${look.tone}`} />;
}

export function Trouble({ entry }: { entry: Brief }) {
  const trouble = troubleOf(entry);
  if (!trouble) return null;
  return (
    <span class="timeline-trouble">
      <Badge tone="warn">{trouble}</Badge>
    </span>
  );
}

/** Before the gist of a step, who took it. */
export function Actor({ entry }: { entry: Brief }) {
  return !entry.by_agent && entry.kind === "step" ? <span class="toned tone-special">{entry.actor} · </span> : null;
}
