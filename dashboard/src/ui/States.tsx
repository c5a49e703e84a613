import type { ComponentChildren } from "preact";
import { ApiError } from "../api/source";
import { Button } from "./Button";
import { sentence } from "./format";
import type { Load } from "./hooks";
import { Icon, type IconName } from "./Icon";
import type { Tone } from "./Status";
import "./states.css";

/** Says why there is nothing, and in `children` what to do about it. */
export function Empty({
  icon = "info",
  title,
  children,
}: {
  icon?: IconName;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="state tone-neutral">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** It fades in late, so that a quick answer shows no flash. `what` is as "the run". */
export function Loading({ what }: { what: string }) {
  return (
    <div class="loading" role="status" aria-busy="true">
      <span class="unseen">Loading {what}</span>
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

/** The server marks code with backquotes. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

function Explanation({ error }: { error: unknown }) {
  const { place, hint } = error instanceof ApiError ? error : { place: "", hint: "" };
  return (
    <>
      <p>
        {place && <code>{place}: </code>}
        <Prose text={sentence(error instanceof Error ? error.message : String(error))} />
      </p>
      {hint && (
        <p class="muted">
          <Prose text={sentence(hint)} />
        </p>
      )}
    </>
  );
}

/** In the place of what could not be shown. */
export function ErrorState({ title, error, retry }: { title: string; error: unknown; retry?: () => void }) {
  const isMissing = error instanceof ApiError && error.status === 404;
  return (
    <div class={`state tone-${isMissing ? "neutral" : "bad"}`} role="alert">
      <Icon name={isMissing ? "search" : "warning"} />
      <strong>{title}</strong>
      <Explanation error={error} />
      {retry && !isMissing && (
        <Button icon="reset" onClick={retry}>
          Try again
        </Button>
      )}
    </div>
  );
}

export function Notice({
  tone = "info",
  icon,
  children,
}: {
  tone?: Tone;
  icon?: IconName;
  children: ComponentChildren;
}) {
  return (
    <div class={`notice tone-${tone}`}>
      <Icon name={icon ?? (tone === "bad" || tone === "warn" ? "warning" : "info")} />
      <div class="grow">{children}</div>
    </div>
  );
}

/** Beside an action that failed. Nothing if there is no error. */
export function ErrorNotice({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <div role="alert">
      <Notice tone="bad">
        <Explanation error={error} />
      </Notice>
    </div>
  );
}

/** The loading state, the error state, or `children` of the value. `what` is as "the run". */
export function Await<T>({
  load,
  what,
  children,
}: {
  load: Load<T>;
  what: string;
  children: (value: T) => ComponentChildren;
}) {
  if (load.error) return <ErrorState title={`Could not load ${what}`} error={load.error} retry={load.reload} />;
  return load.value === undefined ? <Loading what={what} /> : <>{children(load.value)}</>;
}
