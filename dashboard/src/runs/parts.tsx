import type { Scenario, Statistics } from "../api/record";
import { formatCount, formatPercent, Icon, plural } from "../ui";
import "./runs.css";

export function describeInterval({ wilson: [low, high] }: Statistics): string {
  return `${formatPercent(low).slice(0, -1)}–${formatPercent(high)}`;
}

export function describeTally({ passes, trials }: Statistics): string {
  return `${formatCount(passes)} of ${plural(trials, "trial")} passed`;
}

/** Unlike its statistics, this counts the trials that reached no verdict. */
export function describeTrials({ trials, planned_trials: planned }: Scenario): string {
  const count = (wanted: string) => trials.filter(({ status }) => status === wanted).length;
  const [errors, unrun] = [count("error"), planned - trials.length];
  return [
    `${formatCount(count("pass"))} of ${plural(Math.max(planned, trials.length), "trial")} passed`,
    errors > 0 && plural(errors, "error"),
    unrun > 0 && `${formatCount(unrun)} not run`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The tally, and on a track from 0 to 100% the rate within its interval. */
export function PassRate({ statistics }: { statistics: Statistics | null | undefined }) {
  if (!statistics) return <span class="muted">–</span>;
  const {
    passes,
    trials,
    pass_rate: rate,
    wilson: [low, high],
  } = statistics;
  const words = `${formatPercent(rate)}, with a 95% interval of ${describeInterval(statistics)}`;
  return (
    <span class="rate" title={words}>
      {passes}/{trials}
      <span class={`rate-track wide-only tone-${passes === trials ? "good" : "bad"}`} role="img" aria-label={words}>
        <i style={{ left: `${low * 100}%`, right: `${(1 - high) * 100}%` }} />
        <b style={{ left: `${rate * 100}%` }} />
      </span>
    </span>
  );
}

export function Branch({ name, pullRequest }: { name: string | null; pullRequest: number | null }) {
  if (name === null && pullRequest === null) return <span class="muted">No branch</span>;
  return (
    <span class="runs-fact" title={name ?? undefined}>
      <Icon name="branch" label="Branch" />
      <span class="truncate">{name}</span>
      {pullRequest !== null && <span class="muted wide-only">PR {pullRequest}</span>}
    </span>
  );
}

export function Commit({ hash }: { hash: string | null }) {
  if (hash === null) return null;
  return (
    <code class="muted" title={hash}>
      {hash.slice(0, 7)}
    </code>
  );
}
