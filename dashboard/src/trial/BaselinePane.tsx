import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isReport } from "../api/client";
import { type BaselineResult, TRACED, type TracedCall } from "../api/record";
import { trialLink } from "../app/links";
import { Badge, Empty, Icon, Notice, Section, sentence } from "../ui";
import type { Comparison } from "./document";
import { Marked } from "./Marked";
import { callLink, useStory } from "./model";
import { isSwept } from "./SweepMatrix";

interface CellProps {
  call: TracedCall | undefined;
  /** What it is held against, if the two differ. */
  other: TracedCall | undefined;
  tone: string | undefined;
  link: (seq: number) => string | undefined;
}

function Cell({ call, other, tone, link }: CellProps) {
  if (!call)
    return (
      <td class="sides-none">
        <span class="unseen">No call</span>
      </td>
    );
  return (
    <td class={tone && `sides-differs tone-${tone}`}>
      <div class="row wrap">
        <a class="mono" href={link(call.seq)}>
          {call.op}
        </a>
        {call.outcome !== "ok" && <Badge tone="warn">{call.outcome}</Badge>}
      </div>
      {call.args !== "{}" && (
        <div class={tone ? "mono" : "mono muted truncate"}>
          <Marked text={call.args} against={other?.op === call.op ? other.args : ""} />
        </div>
      )}
    </td>
  );
}

function DivergenceMark() {
  const mark = useRef<HTMLTableRowElement>(null);
  useLayoutEffect(() => {
    const { current } = mark;
    if (current && current.getBoundingClientRect().top > innerHeight * 0.7) current.scrollIntoView({ block: "center" });
  }, []);
  return (
    <tr ref={mark} class="sides-mark">
      <td colSpan={2}>
        <Icon name="branch" /> First divergence
      </td>
    </tr>
  );
}

interface SidesProps {
  comparison: Comparison;
  baseline: BaselineResult;
  names: [string, string];
  baselineLink: (seq: number) => string | undefined;
}

function Sides({ comparison: { rows, divergence }, baseline, names, baselineLink }: SidesProps) {
  const { trial } = useStory();
  const isLone = ({ same }: (typeof rows)[number]) => !same;
  const reached = rows.map((row) => row.baseline === divergence?.baseline || row.trial === divergence?.trial);
  const first = reached.indexOf(true);
  const differing = rows.findIndex((row, index) => reached[index] && isLone(row));
  const marked = differing >= 0 ? differing : first;
  return (
    <div class="card">
      <table class="sides" aria-label="Calls side by side">
        <thead>
          <tr>
            {names.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => {
            const left = row.baseline === null ? undefined : baseline.trace[row.baseline];
            const right = row.trial === null ? undefined : trial.trace[row.trial];
            // Before the divergence, what differs is only the order or the number of reads.
            const differs = !row.same && marked >= 0 && index >= marked;
            return (
              <Fragment key={index}>
                {index === marked && <DivergenceMark />}
                <tr>
                  <Cell
                    call={left}
                    other={differs ? right : undefined}
                    tone={differs ? "good" : undefined}
                    link={baselineLink}
                  />
                  <Cell
                    call={right}
                    other={differs ? left : undefined}
                    tone={differs ? "bad" : undefined}
                    link={callLink}
                  />
                </tr>
              </Fragment>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Effects({ name, lines, tone }: { name: string; lines: string[]; tone: string }) {
  return (
    <div class="stack sides-effects">
      <h3 class="muted small">{name}</h3>
      {lines.length === 0 && <p class="muted">Nothing</p>}
      {lines.map((line, index) => (
        <p key={index} class={`mono sides-differs tone-${tone}`}>
          {line}
        </p>
      ))}
    </div>
  );
}

export function BaselinePane() {
  const { run, scenario, trial, document } = useStory();
  const baseline = scenario.baseline_result;
  const comparison = document?.comparison;
  if (!baseline || !comparison) {
    const title = !baseline?.statistics
      ? "There is no baseline to compare with"
      : baseline.statistics.passes === 0
        ? "No trial of the baseline passed"
        : "The comparison is not available";
    return (
      <Empty icon="columns" title={title}>
        <p class="muted">
          {sentence(
            scenario.baseline_reason ?? run.comparison.missing ?? "a passing run on the base branch becomes one",
          )}
        </p>
      </Empty>
    );
  }
  const names: [string, string] = isSwept(scenario)
    ? ["Without the fault", "With the fault"]
    : [baseline.run === null ? "Baseline" : `Baseline (run ${baseline.run})`, "This trial"];
  const stored = isReport() || run.comparison.from_file ? null : baseline.run;
  const baselineLink = (call: number) =>
    stored === null ? undefined : trialLink(stored, scenario.name, undefined, { trial: "passed", tab: "call", call });
  const isPartial = comparison.partial || Math.max(baseline.effects.length, trial.effects.length) >= TRACED;
  const endsDiffer = comparison.only_baseline.length + comparison.only_trial.length > 0;
  return (
    <div class="trial-pane">
      {!comparison.same_test && (
        <Notice tone="warn">The test has changed since this baseline, so the run was not held to it.</Notice>
      )}
      {baseline.note && <Notice icon="flag">{baseline.note}</Notice>}
      {isPartial && (
        <Notice tone="warn">
          Only the first {TRACED} calls and the first {TRACED} changed records of each are compared here
          {!comparison.divergence && ", and those calls are the same"}. <code>sandlot diff</code> compares all.
        </Notice>
      )}
      {!isPartial && !comparison.divergence && (
        <Notice tone={trial.status === "pass" && !endsDiffer ? "good" : "neutral"}>
          The calls are the same, but for ids and the order of reads.
        </Notice>
      )}
      {comparison.rows.length > 0 && (
        <Section title="The agent's calls">
          <Sides comparison={comparison} baseline={baseline} names={names} baselineLink={baselineLink} />
        </Section>
      )}
      {endsDiffer && (
        <Section title="The final state differs" note="What each left, and the other did not">
          <div class="call-exchange">
            <Effects name={names[0]} lines={comparison.only_baseline} tone="good" />
            <Effects name={names[1]} lines={comparison.only_trial} tone="bad" />
          </div>
        </Section>
      )}
    </div>
  );
}
