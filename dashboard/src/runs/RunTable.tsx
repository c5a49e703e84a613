import { useState } from "preact/hooks";
import type { Pin, RunEntry } from "../api/runs";
import { runLink } from "../app/links";
import { isSweep } from "../trial/SweepMatrix";
import { Badge, type Column, formatDuration, IconButton, plural, StatusBadge, StatusIcon, Table, Time } from "../ui";
import { PromoteDialog } from "./Baseline";
import { Branch, Commit, PassRate } from "./parts";

function Findings({ entry, isOfScenario }: { entry: RunEntry; isOfScenario: boolean }) {
  const { outcome, status, scenarios, failed, failures, regressed, unsafe } = entry;
  const names = failures.join(", ") + (failed > failures.length ? ", …" : "");
  return (
    <span class="row">
      {unsafe > 0 && <StatusBadge status="unsafe" />}
      {regressed > 0 && !isOfScenario && (
        <Badge tone="bad" icon="fall">
          {regressed} regressed
        </Badge>
      )}
      {(outcome === "incomplete" || outcome === "interrupted") && <StatusBadge status={outcome} />}
      {isOfScenario ? (
        outcome !== status && <span class="muted truncate">The whole run: {status}</span>
      ) : (
        <span class="truncate" title={names}>
          <span class="muted">
            {failed > 0 ? `${failed} of ${scenarios} failed:` : !names && plural(scenarios, "scenario")}
          </span>{" "}
          {names}
        </span>
      )}
    </span>
  );
}

interface RunTableProps {
  runs: RunEntry[];
  /** The one whose results are shown, or "". */
  scenario: string;
  showsSuites: boolean;
  pins: Pin[];
  onPromoted: () => void;
}

export function RunTable({ runs, scenario, showsSuites, pins, onPromoted }: RunTableProps) {
  const [promoted, setPromoted] = useState<number | null>(null);
  const flag = ({ run, status, suite }: RunEntry) => {
    const isFit = status === "passed" && !isSweep(suite);
    const own = pins.filter((pin) => pin.run === run);
    if (!isFit && own.length === 0) return null;
    const pinned = own.map(({ branch, note }) => `Baseline of ${branch}${note ? `: ${note}` : ""}`).join("\n");
    return (
      <span class="runs-flag">
        {pinned && (
          <Badge tone="info" title={pinned}>
            Baseline
          </Badge>
        )}
        {isFit && (
          <IconButton
            writes
            icon="flag"
            class={pinned && "runs-pinned"}
            label={`Make run ${run} the baseline`}
            onClick={() => setPromoted(run)}
          />
        )}
      </span>
    );
  };
  const suite: Column<RunEntry> = {
    title: "Suite",
    wideOnly: true,
    cell: (entry) => (
      <span class="muted truncate runs-suite" title={entry.suite}>
        {entry.suite}
      </span>
    ),
  };
  const columns: Column<RunEntry>[] = [
    {
      title: "Run",
      cell: ({ run, outcome }) => (
        <span class="row">
          <StatusIcon status={outcome === "skipped" ? "skip" : outcome} />
          <a class="numeric runs-name" href={runLink(run, { q: scenario })} aria-label={`Run ${run}`}>
            {run}
          </a>
        </span>
      ),
    },
    {
      title: "Branch",
      cell: (entry) => (
        <div class="runs-branch">
          <Branch name={entry.branch} pullRequest={entry.pull_request} />
        </div>
      ),
    },
    { title: "Commit", wideOnly: true, cell: (entry) => <Commit hash={entry.commit} /> },
    ...(showsSuites ? [suite] : []),
    {
      title: "Result",
      grow: true,
      wideOnly: true,
      cell: (entry) => <Findings entry={entry} isOfScenario={scenario !== ""} />,
    },
    { title: "Trials", numeric: true, cell: (entry) => <PassRate statistics={entry.statistics} /> },
    {
      title: "Took",
      numeric: true,
      wideOnly: true,
      cell: (entry) => <span class="muted">{formatDuration(entry.elapsed_ms)}</span>,
    },
    {
      title: "Started",
      numeric: true,
      wideOnly: true,
      cell: (entry) => (
        <span class="muted">
          <Time at={entry.started_at} />
        </span>
      ),
    },
    { title: "Baseline", untitled: true, cell: flag },
  ];
  return (
    <>
      <Table label="Runs" linked columns={columns} rows={runs} rowKey={(entry) => entry.run} />
      {promoted !== null && <PromoteDialog run={promoted} onClose={() => setPromoted(null)} onChange={onPromoted} />}
    </>
  );
}
