import type { Flaky } from "../api/runs";
import { trialLink } from "../app/links";
import { hrefWith } from "../app/router";
import { Empty, plural } from "../ui";
import { describeTally } from "./parts";

function Recent({ results }: { results: Flaky["recent"] }) {
  const failed = results.filter(({ passes, trials }) => passes < trials).length;
  return (
    <span
      class="flaky-recent"
      role="img"
      aria-label={`Trials failed in ${failed} of its last ${plural(results.length, "run")}`}
    >
      {[...results].reverse().map(({ run, passes, trials }) => (
        <i
          key={run}
          class={passes === trials ? undefined : passes === 0 ? "flaky-all" : "flaky-some"}
          title={`Run ${run}: ${passes} of ${trials} passed`}
        />
      ))}
    </span>
  );
}

export function FlakyList({ scenarios }: { scenarios: Flaky[] }) {
  if (scenarios.length === 0) {
    return (
      <Empty icon="wave" title="None found">
        <p>No scenario both passed and failed on the same code. More trials make that easier to see.</p>
      </Empty>
    );
  }
  const hasSuites = new Set(scenarios.map(({ suite }) => suite)).size > 1;
  return (
    <ul class="plain flaky">
      {scenarios.map(({ suite, scenario, occasions, statistics, last_failure: run, recent }) => (
        <li key={JSON.stringify([suite, scenario])}>
          <a class="truncate" href={hrefWith({ scenario, before: null, ...(hasSuites && { suite }) })} title={scenario}>
            {scenario}
          </a>
          <Recent results={recent} />
          <span class="muted small truncate" title={`On those commits, ${describeTally(statistics)}`}>
            {hasSuites && `${suite} · `}Both results on {plural(occasions, "commit")}
          </span>
          <a class="small" href={trialLink(run, scenario)}>
            Failed in run {run}
          </a>
        </li>
      ))}
    </ul>
  );
}
