import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { CopyButton } from "./Button";
import { formatAge, formatMoment } from "./format";
import "./page.css";

export interface Crumb {
  label: string;
  href: string;
}

interface PageProps {
  title: string;
  /** The views above this one. */
  crumbs?: Crumb[];
  /** Beside the title. */
  badges?: ComponentChildren;
  /** A quiet line below it. */
  meta?: ComponentChildren;
  actions?: ComponentChildren;
  /** The content has the rest of the window, edge to edge, and scrolls its own panes. */
  fill?: boolean;
  children: ComponentChildren;
}

export function Page({ title, crumbs = [], badges, meta, actions, fill = false, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Sandlot`;
  }, [title]);
  return (
    <div class={fill ? "page page-fill" : "page"}>
      <div class="page-head">
        <div class="page-name">
          <div class="row wrap">
            {crumbs.length > 0 && (
              <nav class="crumbs" aria-label="Breadcrumbs">
                {crumbs.map((crumb) => (
                  <span key={crumb.href}>
                    <a href={crumb.href}>{crumb.label}</a>
                  </span>
                ))}
              </nav>
            )}
            <h1>{title}</h1>
            {badges}
          </div>
          {meta && <div class="page-meta">{meta}</div>}
        </div>
        {actions && <div class="row wrap">{actions}</div>}
      </div>
      <div class="page-body">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  /** Quiet words after the title. */
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, note, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section class="section" aria-labelledby={id}>
      <div class="row wrap">
        <h2 id={id}>{title}</h2>
        <span class="muted small section-note">{note}</span>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Names and values. A row whose value is null, undefined, false or "" is left out. */
export function Facts({ rows }: { rows: [name: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Text as it was written, wrapped. */
export function Code({ text, copy = false }: { text: string; copy?: boolean }) {
  return (
    <div class="code">
      <pre>{text}</pre>
      {copy && <CopyButton text={text} />}
    </div>
  );
}

/** How long ago something happened by the wall clock. */
export function Time({ at }: { at: string }) {
  return (
    <time class="numeric" dateTime={at} title={formatMoment(at)}>
      {formatAge(at)}
    </time>
  );
}
