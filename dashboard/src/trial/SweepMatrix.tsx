import type { Run, Scenario } from "../api/record";
import { trialLink } from "../app/links";
import { Badge, type Column, type IconName, plural, Section, Table, type Tone } from "../ui";
import { wordsOf } from "./describe";
import "./trial.css";

/** Whether it is one case of a sweep, whose fingerprint says where it stands in the matrix. */
export function isSwept(scenario: Scenario): boolean {
  return "swept" in scenario.fingerprint.parts;
}

const part = (scenario: Scenario, name: string) => scenario.fingerprint.parts[name] ?? "";
const distinct = (cases: Scenario[], name: string) => [...new Set(cases.map((each) => part(each, name)))];

function Outcome({ run, each }: { run: number; each: Scenario | undefined }) {
  if (!each) return <span class="muted">–</span>;
  const check = each.trials[0]?.checks[0];
  if (!check) return <Badge icon="skip">Not run</Badge>;
  const outcome = check.cause ?? "";
  const [tone, icon]: [Tone, IconName] =
    check.status === "fail"
      ? ["bad", "fail"]
      : check.status === "error"
        ? ["warn", "question"]
        : outcome === "recovered"
          ? ["good", "pass"]
          : ["neutral", "minus"];
  return (
    <a
      class="sweep-cell"
      href={trialLink(run, each.name, 1)}
      aria-label={`${wordsOf(outcome)}: ${part(each, "fault")} on ${part(each, "subject")}`}
    >
      <Badge tone={tone} icon={icon}>
        {wordsOf(outcome)}
      </Badge>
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
  return (
    <Section title={`Sweep of ${name}`} note={`${plural(findings, "finding")} in ${plural(cases.length, "case")}`}>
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
