import type { Run, Scenario } from "../api/record";
import { trialLink } from "../app/links";
import { Badge, type Column, type IconName, plural, Section, Table, type Tone } from "../ui";
import { wordsOf } from "./describe";
import "./trial.css";

/** Whether it is one case of a sweep, whose fingerprint says where it stands in the matrix. */
export function isSwept(scenario: Scenario): boolean {
  return "swept" in scenario.fingerprint.parts;
}

/** A sweep's results are those of faults, and make no baseline. */
export const isSweep = (suite: string) => suite.startsWith("sweep:");

const part = (scenario: Scenario, name: string) => scenario.fingerprint.parts[name] ?? "";
const distinct = (cases: Scenario[], name: string) => [...new Set(cases.map((each) => part(each, name)))];

const outcomeOf = ({ trials }: Scenario) => wordsOf(trials[0]?.checks[0]?.cause ?? "not_run");

function lookOf({ status, trials }: Scenario): [Tone, IconName] {
  if (status === "fail") return ["bad", "fail"];
  if (status === "error") return ["warn", "question"];
  if (trials.length === 0) return ["neutral", "skip"];
  return trials[0]?.checks[0]?.cause === "recovered" ? ["good", "pass"] : ["neutral", "minus"];
}

/** What became of a case. One that is no finding counts as passed, even if the agent gave up, so this stands in for its status. */
export function OutcomeBadge({ scenario }: { scenario: Scenario }) {
  const [tone, icon] = lookOf(scenario);
  return (
    <Badge tone={tone} icon={icon}>
      {outcomeOf(scenario)}
    </Badge>
  );
}

function Outcome({ run, each }: { run: number; each: Scenario | undefined }) {
  if (!each) return <span class="muted">–</span>;
  if (each.trials.length === 0) return <OutcomeBadge scenario={each} />;
  return (
    <a
      class="sweep-cell"
      href={trialLink(run, each.name, 1)}
      aria-label={`${outcomeOf(each)}: ${part(each, "fault")} on ${part(each, "subject")}`}
    >
      <OutcomeBadge scenario={each} />
    </a>
  );
}

function Matrix({ run, name, cases }: { run: number; name: string; cases: Scenario[] }) {
  const inOrder = cases.toSorted((left, right) => Number(part(left, "seq")) - Number(part(right, "seq")));
  const columns: Column<string>[] = [
    { title: "Write or event", cell: (subject) => <span class="mono">{subject}</span> },
    ...distinct(cases, "fault").map((fault) => ({
      title: fault,
      cell: (subject: string) => (
        <Outcome
          run={run}
          each={cases.find((each) => part(each, "subject") === subject && part(each, "fault") === fault)}
        />
      ),
    })),
  ];
  const findings = cases.filter(({ status }) => status === "fail").length;
  const undecided = cases.filter(({ status }) => status === "error" || status === "skip").length;
  const note = `${plural(findings, "finding")} in ${plural(cases.length, "case")}`;
  return (
    <Section title={`Sweep of ${name}`} note={undecided > 0 ? `${note}, and ${undecided} undecided` : note}>
      <Table
        label={`Sweep of ${name}`}
        columns={columns}
        rows={distinct(inOrder, "subject")}
        rowKey={(subject) => subject}
      />
    </Section>
  );
}

/** What became of the agent with each fault on each write. Nothing for a run that is no sweep. */
export function SweepMatrix({ report }: { report: Run }) {
  const cases = report.scenarios.filter(isSwept);
  return (
    <>
      {distinct(cases, "swept").map((name) => (
        <Matrix
          key={name}
          run={report.run ?? 0}
          name={name}
          cases={cases.filter((each) => part(each, "swept") === name)}
        />
      ))}
    </>
  );
}
