/** What is wrong with a run, in the order in which someone should look. */
import type { Check, Scenario, Trial } from "../api/record";

/** One thing that went wrong, in one trial or more. */
export interface Cause {
  /** Unset for a problem beside the checks, such as an agent that crashed. */
  check?: Check;
  text: string;
  trials: [Trial, ...Trial[]];
}

export function needsAttention({ status, baseline }: Scenario): boolean {
  return status === "fail" || status === "error" || baseline === "regressed" || baseline === "inconclusive";
}

function rank(scenario: Scenario): number {
  const { unsafe, status, baseline } = scenario;
  return [
    unsafe,
    baseline === "regressed",
    status === "fail",
    needsAttention(scenario),
    status !== "pass",
    true,
  ].indexOf(true);
}

export function worstFirst(scenarios: Scenario[]): Scenario[] {
  return [...scenarios].sort((one, other) => rank(one) - rank(other));
}

/** A `never` that came true is first. A crash comes before the checks that it left unmet. */
export function causesOf(scenario: Scenario): Cause[] {
  const causes = new Map<string, Cause>();
  const add = (trial: Trial, text: string, check?: Check) => {
    const key = `${check?.status ?? ""} ${text}`;
    const known = causes.get(key);
    if (!known) causes.set(key, { check, text, trials: [trial] });
    else if (!known.trials.includes(trial)) known.trials.push(trial);
  };
  for (const trial of scenario.trials.filter(({ status }) => status !== "pass")) {
    for (const problem of trial.problems) add(trial, problem);
    for (const check of trial.checks) {
      const isUnexplainedSkip = check.status === "skip" && trial.status === "error" && trial.problems.length === 0;
      if (check.status === "fail" || check.status === "error" || isUnexplainedSkip) add(trial, check.name, check);
    }
  }
  const order = ({ check }: Cause) => (check?.kind === "never" && check.status === "fail" ? 0 : check ? 2 : 1);
  return [...causes.values()].sort((one, other) => order(one) - order(other));
}
