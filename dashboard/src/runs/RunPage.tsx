import { useState } from "preact/hooks";
import { isReport } from "../api/client";
import type { Run, Scenario } from "../api/record";
import { getPins, getRun } from "../api/runs";
import { trialLink } from "../app/links";
import { href, useQuery } from "../app/router";
import { isSweep, SweepMatrix } from "../trial/SweepMatrix";
import {
  Await,
  Badge,
  Button,
  Code,
  type Column,
  Empty,
  Facts,
  formatDuration,
  formatMoment,
  Icon,
  Notice,
  Page,
  plural,
  SearchInput,
  Section,
  sentence,
  StatusBadge,
  StatusIcon,
  statusLabel,
  type Tab,
  Table,
  Tabs,
  Time,
  useLoad,
} from "../ui";
import { PinNotice, PromoteDialog } from "./Baseline";
import { Comparison, TestChanges } from "./Comparison";
import { Failures, TrialLinks } from "./Failures";
import { needsAttention, worstFirst } from "./findings";
import { Branch, Commit, PassRate } from "./parts";

function ScenarioTable({ id, scenarios }: { id: string; scenarios: Scenario[] }) {
  const columns: Column<Scenario>[] = [
    {
      title: "Scenario",
      grow: true,
      cell: ({ name, status, trials, description, skip_reason: skipReason }) => (
        <>
          <StatusIcon status={status} />
          {trials.length > 0 ? (
            <a class="runs-name runs-spaced" href={trialLink(id, name)}>
              {name}
            </a>
          ) : (
            <span class="runs-name runs-spaced">{name}</span>
          )}
          <span class="muted wide-only" title={skipReason ?? description}>
            {skipReason ?? description}
          </span>
        </>
      ),
    },
    {
      title: "Findings",
      untitled: true,
      wideOnly: true,
      cell: ({ status, unsafe, baseline, statistics }) => (
        <span class="runs-flag">
          {status === "known_issue" && <StatusBadge status={status} />}
          {unsafe && <StatusBadge status="unsafe" />}
          {statistics && statistics.passes > 0 && statistics.passes < statistics.trials && (
            <StatusBadge status="flaky" />
          )}
          {baseline && baseline !== "same" && <StatusBadge status={baseline} />}
        </span>
      ),
    },
    {
      title: "Each trial",
      untitled: true,
      wideOnly: true,
      cell: (scenario) => <TrialLinks run={id} scenario={scenario} />,
    },
    { title: "Trials", numeric: true, cell: (scenario) => <PassRate statistics={scenario.statistics} /> },
    {
      title: "Took",
      numeric: true,
      wideOnly: true,
      cell: ({ trials }) =>
        trials.length > 0 && (
          <span class="muted">{formatDuration(trials.reduce((sum, trial) => sum + trial.elapsed_ms, 0))}</span>
        ),
    },
  ];
  return <Table label="Scenarios" linked columns={columns} rows={scenarios} rowKey={(scenario) => scenario.name} />;
}

/** "2 failed, 9 passed". */
function countByStatus(scenarios: Scenario[]): string {
  return (["fail", "error", "known_issue", "skip", "pass"] as const)
    .map(
      (status) =>
        [
          scenarios.filter((scenario) => scenario.status === status).length,
          statusLabel(status).toLowerCase(),
          status,
        ] as const,
    )
    .filter(([count]) => count > 0)
    .map(([count, label, status]) =>
      status === "error" || status === "known_issue" ? plural(count, label) : `${count} ${label}`,
    )
    .join(", ");
}

function Scenarios({ id, run }: { id: string; run: Run }) {
  const [search, setSearch] = useQuery("q");
  const wanted = search.trim().toLowerCase();
  const all = worstFirst(run.scenarios);
  const found = all.filter(({ name, tags }) => [name, ...tags].some((text) => text.toLowerCase().includes(wanted)));
  const failures = all.filter(needsAttention);
  return (
    <>
      <SweepMatrix report={run} />
      {failures.length > 0 && (
        <Section title="What went wrong">
          <Failures
            run={id}
            scenarios={[...failures].sort((one, other) => +(other.name === search) - +(one.name === search))}
          />
        </Section>
      )}
      {!isSweep(run.suite) && (
        <Section
          title="All scenarios"
          note={countByStatus(all)}
          actions={<SearchInput label="Find by name or tag" value={search} onChange={setSearch} />}
        >
          {found.length > 0 ? (
            <ScenarioTable id={id} scenarios={found} />
          ) : (
            <div class="card">
              <Empty icon="search" title="No scenario matches" />
            </div>
          )}
        </Section>
      )}
    </>
  );
}

function Details({ run }: { run: Run }) {
  const { source, shard, invocations } = run;
  const distinct = (texts: string[]) => [...new Set(texts)].filter(Boolean);
  const commands = (texts: string[]) =>
    texts.length > 0 && (
      <div class="stack">
        {texts.map((text) => (
          <Code key={text} copy text={text} />
        ))}
      </div>
    );
  return (
    <Facts
      rows={[
        ["Started", formatMoment(run.started_at)],
        ["Suite", run.suite],
        ["Repository", source.repository],
        ["Branch", source.branch],
        ["Base branch", source.base_branch],
        ["Pull request", source.pull_request],
        [
          "Commit",
          source.commit && (
            <span>
              <code>{source.commit}</code>
              {source.uncommitted && ", with changes that were not committed"}
            </span>
          ),
        ],
        ["Checks from", run.checks_from && <code>{run.checks_from}</code>],
        ["Shard", shard && `${shard.index} of ${shard.count}`],
        [
          "Exit status",
          <span>
            {run.exit_status}, with <code>--fail-on {run.fail_on}</code>
          </span>,
        ],
        ["Isolation", run.isolated ? "On" : "Off: the agent could read the scenarios and the disk"],
        ["Proxy", run.proxied ? "On" : "Off"],
        ["Filtered out", run.unselected.join(", ")],
        ["Left behind", invocations.flatMap((each) => each.left_behind).join(", ")],
        ["Sandlot", distinct(invocations.map(({ version, system }) => `${version} on ${system}`)).join("; ")],
        ["Command", commands(distinct(invocations.map((each) => each.command)))],
        ["Agent", commands(distinct(run.scenarios.map((scenario) => scenario.agent)))],
      ]}
    />
  );
}

function Meta({ run }: { run: Run }) {
  const { branch, pull_request: pullRequest, commit } = run.source;
  return (
    <>
      <Branch name={branch} pullRequest={pullRequest} />
      {commit && (
        <span class="runs-fact">
          <Icon name="commit" label="Commit" />
          <Commit hash={commit} />
        </span>
      )}
      {run.suite && run.suite !== "." && (
        <span class="runs-fact">
          <Icon name="file" label="Suite" />
          <span class="truncate">{run.suite}</span>
        </span>
      )}
      <span class="runs-fact">
        <Icon name="clock" />
        <span>
          <Time at={run.started_at} />, in {formatDuration(run.elapsed_ms)}
        </span>
      </span>
    </>
  );
}

/** That a run is incomplete or was interrupted must not hide what it did find. */
function Verdict({ run: { status, scenarios } }: { run: Run }) {
  const hasFailure = scenarios.some((each) => each.status === "fail" || each.baseline === "regressed");
  return (
    <>
      <StatusBadge status={status} />
      {status !== "failed" && hasFailure && <StatusBadge status="failed" />}
    </>
  );
}

function Warnings({ run }: { run: Run }) {
  const { missing, changes } = run.comparison;
  return (
    <>
      {run.signal !== null && (
        <Notice tone="warn">The run was interrupted by signal {run.signal}. This is what had finished.</Notice>
      )}
      {run.gaps.map((gap) => (
        <Notice key={gap} tone="warn">
          {sentence(gap)}
        </Notice>
      ))}
      {missing && <Notice tone="warn">{sentence(missing)}</Notice>}
      {run.unstored && <Notice tone="warn">{sentence(run.unstored)}</Notice>}
      <TestChanges changes={changes} />
    </>
  );
}

export function RunPage({ id }: { id: string }) {
  const load = useLoad((signal) => getRun(id, signal), [id]);
  const pins = useLoad(async (signal) => (isReport() ? [] : getPins(signal)), []);
  const [tab, setTab] = useQuery("tab", "scenarios");
  const [isPromoting, setPromoting] = useState(false);
  const run = load.value;
  const own = pins.value?.filter((pin) => pin.run === run?.run) ?? [];
  const regressed = run?.scenarios.filter((scenario) => scenario.baseline === "regressed").length ?? 0;
  const againstBaseline: Tab = {
    id: "baseline",
    label: "Against baseline",
    count: regressed || undefined,
    tone: "bad",
  };
  return (
    <Page
      title={isReport() && id === "0" ? "Run" : `Run ${id}`}
      crumbs={isReport() ? [] : [{ label: "Runs", href: href("/runs") }]}
      badges={
        run && (
          <>
            <Verdict run={run} />
            {own.length > 0 && (
              <Badge tone="info" icon="flag">
                Baseline
              </Badge>
            )}
          </>
        )
      }
      meta={run && <Meta run={run} />}
      actions={
        run?.status === "passed" &&
        !isSweep(run.suite) &&
        !isReport() && (
          <Button writes icon="flag" onClick={() => setPromoting(true)}>
            Make baseline
          </Button>
        )
      }
    >
      <Await load={load} what="the run">
        {(found) => (
          <div class="stack" aria-busy={pins.pending}>
            <PinNotice run={Number(id)} pins={own} onChange={pins.reload} />
            <Warnings run={found} />
            <Tabs
              label="Run"
              value={tab}
              onChange={setTab}
              tabs={[
                { id: "scenarios", label: "Scenarios", count: found.scenarios.length },
                ...(isSweep(found.suite) ? [] : [againstBaseline]),
                { id: "details", label: "Details" },
              ]}
            >
              {tab === "baseline" ? (
                <Comparison id={id} run={found} />
              ) : tab === "details" ? (
                <Details run={found} />
              ) : (
                <Scenarios id={id} run={found} />
              )}
            </Tabs>
          </div>
        )}
      </Await>
      {isPromoting && <PromoteDialog run={Number(id)} onClose={() => setPromoting(false)} onChange={pins.reload} />}
    </Page>
  );
}
