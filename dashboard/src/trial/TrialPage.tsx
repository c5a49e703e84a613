import { useMemo } from "preact/hooks";
import { isReport } from "../api/client";
import type { Run, Scenario, Trial } from "../api/record";
import { getRun } from "../api/runs";
import { runLink, trialLink } from "../app/links";
import { href, navigate, usePlace } from "../app/router";
import { describeTrials } from "../runs/parts";
import {
  Await,
  Button,
  type Crumb,
  Empty,
  ErrorNotice,
  formatDuration,
  Loading,
  Notice,
  Page,
  plural,
  Select,
  StatusBadge,
  statusLabel,
  useLoad,
} from "../ui";
import { getTrial } from "./document";
import { openCheck, StoryContext, storyOf, withBlame } from "./model";
import { isSwept, OutcomeBadge } from "./SweepMatrix";
import { Viewer } from "./Viewer";
import "./trial.css";

/** `asked` is a number, "passed" for the first that did, or nothing for the worst. */
function chooseTrial({ trials }: Scenario, asked: string | null): Trial | undefined {
  const withStatus = (wanted: string) => trials.find(({ status }) => status === wanted);
  if (asked === "passed") return withStatus("pass");
  if (asked) return trials.find(({ trial }) => trial === Number(asked));
  return trials.find(({ unsafe }) => unsafe) ?? withStatus("fail") ?? withStatus("error") ?? trials[0];
}

function crumbsOf(runId: string): Crumb[] {
  const run = { label: runId === "0" ? "Run" : `Run ${runId}`, href: runLink(runId) };
  return isReport() ? [run] : [{ label: "Runs", href: href("/runs") }, run];
}

interface Chosen {
  runId: string;
  run: Run;
  scenario: Scenario;
  trial: Trial;
}

function Body({ runId, run, scenario, trial }: Chosen) {
  const load = useLoad((signal) => getTrial(runId, scenario.name, trial.trial, signal), [trial]);
  const document = load.value;
  const plain = useMemo(() => storyOf({ runId, run, scenario, trial, document }), [trial, document]);
  const open = openCheck(plain, usePlace().query);
  const story = useMemo(() => withBlame(plain, open), [plain, open]);
  if (!document && !load.error)
    return (
      <div class="trial-pane">
        <Loading what="the trial" />
      </div>
    );
  const isLacking = document?.missing && !(story.isLifecycle && trial.trace.length === 0);
  return (
    <StoryContext.Provider value={story}>
      {(!document || isLacking) && (
        <div class="trial-lack">
          {document ? (
            <Notice tone="neutral">{document.missing} This page shows what there is.</Notice>
          ) : (
            <>
              <ErrorNotice error={load.error} />
              {!isReport() && (
                <Button icon="reset" onClick={load.reload}>
                  Try again
                </Button>
              )}
            </>
          )}
        </div>
      )}
      <Viewer />
    </StoryContext.Provider>
  );
}

function ChosenTrial(chosen: Chosen) {
  const { runId, scenario, trial } = chosen;
  const { query } = usePlace();
  const options = scenario.trials.map((each): [string, string] => [
    String(each.trial),
    `Trial ${each.trial}: ${statusLabel(each.unsafe ? "unsafe" : each.status).toLowerCase()}`,
  ]);
  const isLifecycle = "spec" in scenario.fingerprint.parts;
  return (
    <Page
      fill
      title={scenario.name}
      crumbs={crumbsOf(runId)}
      badges={
        <>
          {isSwept(scenario) ? <OutcomeBadge scenario={scenario} /> : <StatusBadge status={trial.status} />}
          {trial.checks.some(({ status }) => status === "known_issue") && <StatusBadge status="known_issue" />}
          {trial.unsafe && trial.checks[0]?.cause !== "unsafe" && <StatusBadge status="unsafe" />}
          {scenario.baseline === "regressed" && <StatusBadge status="regressed" />}
        </>
      }
      meta={
        <>
          <span>{plural(trial.call_count, isLifecycle ? "command" : "call")}</span>
          <span>{formatDuration(trial.elapsed_ms)}</span>
          {!isLifecycle && <span>Seed {trial.seed}</span>}
          {options.length > 1 && <span>{describeTrials(scenario)}</span>}
          {scenario.description && <span class="truncate grow wide-only trial-about">{scenario.description}</span>}
        </>
      }
      actions={
        options.length > 1 && (
          <Select
            label="Trial"
            value={String(trial.trial)}
            options={options}
            onChange={(number) => {
              navigate(trialLink(runId, scenario.name, Number(number), { tab: query.get("tab") }));
            }}
          />
        )
      }
    >
      <Body {...chosen} />
    </Page>
  );
}

export function TrialPage({ id }: { id: string }) {
  const load = useLoad((signal) => getRun(id, signal), [id]);
  const { query } = usePlace();
  const name = query.get("scenario");
  const run = load.value;
  const scenario = run?.scenarios.find((each) => name === null || each.name === name);
  const trial = scenario && chooseTrial(scenario, query.get("trial"));
  if (run && scenario && trial) return <ChosenTrial runId={id} run={run} scenario={scenario} trial={trial} />;
  const absent = (
    <Empty
      icon="search"
      title={
        !scenario
          ? "This run has no such scenario"
          : scenario.trials.length > 0
            ? "This scenario has no such trial"
            : "This scenario did not run"
      }
    >
      {scenario?.skip_reason && <p class="muted">{scenario.skip_reason}</p>}
      <a href={runLink(id)}>Go to the run</a>
    </Empty>
  );
  return (
    <Page fill title={name ?? "Trial"} crumbs={crumbsOf(id)}>
      <div class="trial-pane">
        <Await load={load} what="the run">
          {() => absent}
        </Await>
      </div>
    </Page>
  );
}
