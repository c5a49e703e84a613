import { useEffect } from "preact/hooks";
import { getNames, getPins, getTrend, type RunList, type Scope, searchRuns } from "../api/runs";
import { href, hrefWith, navigate, usePlace, useQuery } from "../app/router";
import { Await, Code, Empty, ErrorNotice, Icon, Page, plural, Section, Select, useLoad } from "../ui";
import { FlakyList } from "./FlakyList";
import { RunTable } from "./RunTable";
import { TrendChart } from "./TrendChart";

const REFRESH_MS = 15_000;
const DEFAULT_SPAN = "50";
const SPANS: [string, string][] = [
  [DEFAULT_SPAN, "Last 50 runs"],
  ["200", "Last 200 runs"],
  ["1000", "Last 1,000 runs"],
  ["10000", "Last 10,000 runs"],
];

/** A filter starts the list again from its newest run. */
function Filter({
  name,
  label,
  all,
  options,
}: {
  name: string;
  label: string;
  all: string;
  options: (string | [string, string])[];
}) {
  const [value] = useQuery(name);
  const choose = (choice: string) => navigate(hrefWith({ [name]: choice, before: null }));
  return (
    <span class={value ? "runs-filter runs-filtered" : "runs-filter"}>
      <Select label={label} value={value} options={[["", all], ...options]} onChange={choose} />
    </span>
  );
}

function Trends({ scope, newest }: { scope: Scope; newest: number | undefined }) {
  const [last, setLast] = useQuery("last", DEFAULT_SPAN);
  const trend = useLoad(
    (signal) => getTrend(scope, last, signal),
    [...(Object.values(scope) as string[]), last, newest],
    { keep: true },
  );
  return (
    <div class="runs-trends" aria-busy={trend.pending}>
      <Section
        title="Pass rate"
        note={scope.scenario}
        actions={<Select label="Span" value={last} options={SPANS} onChange={setLast} />}
      >
        <div class="card">
          <Await load={trend} what="the pass rate">
            {({ whole, points }) =>
              whole ? (
                <TrendChart whole={whole} points={points} />
              ) : (
                <Empty icon="wave" title="No trial has reached a verdict" />
              )
            }
          </Await>
        </div>
      </Section>
      <Section title="Flaky scenarios" note="Passed and failed on the same code">
        <div class="card">
          <Await load={trend} what="the flaky scenarios">
            {({ flaky }) => <FlakyList scenarios={flaky} />}
          </Await>
        </div>
      </Section>
    </div>
  );
}

function Pager({ list, isFirst }: { list: RunList; isFirst: boolean }) {
  if (isFirst && list.next === null) return null;
  return (
    <nav class="row runs-pager" aria-label="Pages">
      {!isFirst && (
        <a class="button" href={hrefWith({ before: null })}>
          <Icon name="left" /> Newest
        </a>
      )}
      {list.next !== null && (
        <a
          class="button"
          href={hrefWith({ before: list.next })}
          onClick={() => document.querySelector("main")?.scrollTo(0, 0)}
        >
          Older <Icon name="right" />
        </a>
      )}
    </nav>
  );
}

function NoRuns() {
  return (
    <Empty icon="play" title="No runs yet">
      <p>
        Runs show here if they use this server's data folder, or if <code>SANDLOT_URL</code> and{" "}
        <code>SANDLOT_TOKEN</code> name this server.
      </p>
      <Code copy text="sandlot init && sandlot run scenarios/" />
    </Empty>
  );
}

export function RunsPage() {
  const { query } = usePlace();
  const text = (name: string) => query.get(name) ?? "";
  const scope = { suite: text("suite"), branch: text("branch"), scenario: text("scenario") };
  const [status, before] = [text("status"), text("before")];
  const inputs = [...Object.values(scope), status, before];
  const isFiltered = inputs.some(Boolean);

  const list = useLoad((signal) => searchRuns(scope, status, before, signal), inputs, { keep: true });
  const names = useLoad(getNames, []);
  const pins = useLoad(getPins, []);
  const { suites = [], branches = [], scenarios = [] } = names.value ?? {};

  useEffect(() => {
    const refresh = () => {
      if (document.hidden || document.querySelector("dialog")) return;
      for (const load of [list, names, pins]) load.reload();
    };
    const timer = setInterval(refresh, REFRESH_MS);
    addEventListener("focus", refresh);
    return () => {
      clearInterval(timer);
      removeEventListener("focus", refresh);
    };
  }, []);

  const outcomes: [string, string][] = [
    ["passed", "Passed"],
    ["failed", "Failed"],
    ["incomplete", "Incomplete"],
    scope.scenario ? ["skipped", "Skipped"] : ["interrupted", "Interrupted"],
  ];
  const filters = (
    <>
      {isFiltered && (
        <a class="wide-only" href={href("/runs")}>
          Clear filters
        </a>
      )}
      {(suites.length > 1 || scope.suite) && <Filter name="suite" label="Suite" all="All suites" options={suites} />}
      <Filter name="branch" label="Branch" all="All branches" options={branches} />
      <Filter name="scenario" label="Scenario" all="All scenarios" options={scenarios} />
    </>
  );
  const isEmpty = list.value?.total === 0 && !isFiltered && branches.length + suites.length === 0;
  return (
    <Page title="Runs" actions={!isEmpty && filters}>
      <Await load={list} what="the runs">
        {(found) =>
          isEmpty ? (
            <NoRuns />
          ) : (
            <>
              <Trends scope={scope} newest={found.total} />
              <Section
                title="History"
                note={plural(found.total, "run")}
                actions={<Filter name="status" label="Status" all="Any status" options={outcomes} />}
              >
                <ErrorNotice error={pins.error ?? names.error} />
                <div aria-busy={list.pending || pins.pending}>
                  {found.runs.length > 0 ? (
                    <RunTable
                      runs={found.runs}
                      scenario={scope.scenario}
                      showsSuites={suites.length > 1}
                      pins={pins.value ?? []}
                      onPromoted={pins.reload}
                    />
                  ) : (
                    <div class="card">
                      <Empty icon="search" title="No run matches">
                        <a href={href("/runs")}>Show all runs</a>
                      </Empty>
                    </div>
                  )}
                </div>
                <Pager list={found} isFirst={!before} />
              </Section>
            </>
          )
        }
      </Await>
    </Page>
  );
}
