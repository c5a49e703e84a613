import type { Run, Scenario, Standing, TestChange } from "../api/record";
import { isReport } from "../api/client";
import { runLink, trialLink } from "../app/links";
import { Code, Empty, Icon, Notice, plural, sentence, StatusBadge } from "../ui";
import { Commit, PassRate } from "./parts";

const ORDER: (Standing | null)[] = ["regressed", "inconclusive", "fixed", "new", "same", null];
const CHANGES_SHOWN = 5;

function describe({ kind, subject }: TestChange): string {
  const check = `the check “${subject ?? ""}”`;
  const wordings: Record<string, string> = {
    scenario_removed: "the scenario was removed",
    scenario_skipped: "the scenario is now skipped",
    check_removed: `${check} was removed`,
    check_changed: `${check} was changed`,
    check_added: `${check} was added`,
  };
  return wordings[kind] ?? `its ${subject ?? "test"} changed`;
}

function Changes({ changes }: { changes: TestChange[] }) {
  return (
    <ul class="plain changes">
      {changes.map((change, index) => (
        <li key={index}>
          {change.scenario}: {describe(change)}
          {change.before !== null && <del>− {change.before}</del>}
          {change.after !== null && <ins>+ {change.after}</ins>}
        </li>
      ))}
    </ul>
  );
}

/** A run may be green only because its tests were made easier, so this heads its page. */
export function TestChanges({ changes }: { changes: TestChange[] }) {
  if (changes.length === 0) return null;
  const rest = changes.slice(CHANGES_SHOWN);
  return (
    <Notice tone="warn" icon="edit">
      <strong>The tests differ from the baseline's</strong>
      <Changes changes={changes.slice(0, CHANGES_SHOWN)} />
      {rest.length > 0 && (
        <details>
          <summary>{plural(rest.length, "more change")}</summary>
          <Changes changes={rest} />
        </details>
      )}
    </Notice>
  );
}

function Row({ id, scenario, linksRuns }: { id: string; scenario: Scenario; linksRuns: boolean }) {
  const { name, baseline, baseline_reason: reason, baseline_result: before, divergence } = scenario;
  const failing = new Set(
    scenario.trials.flatMap(({ checks }) =>
      checks.filter(({ status }) => status === "fail").map((check) => check.name),
    ),
  );
  const newlyFailing =
    before?.statistics && baseline !== "new"
      ? [...failing].filter((check) => !before.failed_checks.includes(check))
      : [];
  return (
    <li>
      <span>
        <StatusBadge status={baseline ?? scenario.status} />
      </span>
      <div class="comparison-name">
        {scenario.trials.length > 0 ? (
          <a class="runs-name" href={trialLink(id, name, undefined, { tab: before && "baseline" })}>
            {name}
          </a>
        ) : (
          name
        )}
        {reason && baseline !== "same" && <p class="muted">{sentence(reason)}</p>}
        {newlyFailing.length > 0 && <p class="muted">Now fails: {newlyFailing.join("; ")}.</p>}
      </div>
      <span class="comparison-origin muted" title={before?.note ?? undefined}>
        {before?.pinned && <Icon name="flag" label="Pinned" />}
        {before?.run && (linksRuns ? <a href={runLink(before.run)}>Run {before.run}</a> : `Run ${before.run}`)}
        <Commit hash={before?.commit ?? null} />
      </span>
      <span class="comparison-rate">
        <span class="unseen">Baseline: </span>
        <PassRate statistics={before?.statistics} />
      </span>
      <Icon name="arrow" class="muted" />
      <span class="comparison-rate">
        <span class="unseen">This run: </span>
        <PassRate statistics={scenario.statistics} />
      </span>
      {divergence && (
        <div class="comparison-detail">
          <Code text={divergence.trimEnd()} />
        </div>
      )}
    </li>
  );
}

/** Each scenario beside the result that it was held to when it ran. */
export function Comparison({ id, run }: { id: string; run: Run }) {
  const { against, from_file: fromFile, missing } = run.comparison;
  if (!run.scenarios.some((scenario) => scenario.baseline_result)) {
    return (
      <Empty icon="flag" title="This run had no baseline">
        <p>
          {missing
            ? sentence(missing)
            : "A branch's first results become its baseline, and so do those of a run that you flag."}
        </p>
      </Empty>
    );
  }
  const scenarios = [...run.scenarios].sort(
    (one, other) => ORDER.indexOf(one.baseline) - ORDER.indexOf(other.baseline),
  );
  const notes = new Set(scenarios.map(({ baseline_result: before }) => before?.pinned && before.note).filter(Boolean));
  return (
    <div class="stack">
      <p class="muted">
        Held to {fromFile ? "the report" : "the baseline of"} <code>{against}</code>, as it was when this run started.
      </p>
      {[...notes].map((note, index) => (
        <Notice key={index} icon="flag">
          Pinned: {note}
        </Notice>
      ))}
      <ul class="plain card comparison" aria-label="Scenarios against the baseline">
        <li class="comparison-head" aria-hidden="true">
          <span>Standing</span>
          <span>Scenario</span>
          <span class="comparison-origin">Baseline from</span>
          <span class="comparison-rate">Baseline</span>
          <span />
          <span class="comparison-rate">This run</span>
        </li>
        {scenarios.map((scenario) => (
          <Row key={scenario.name} id={id} scenario={scenario} linksRuns={!isReport() && !fromFile} />
        ))}
      </ul>
    </div>
  );
}
