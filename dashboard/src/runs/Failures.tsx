import type { Scenario } from "../api/record";
import { trialLink } from "../app/links";
import { Icon, plural, Prose, sentence, StatusBadge, StatusIcon, statusLabel, statusTone, usePortion } from "../ui";
import { type Cause, causesOf } from "./findings";
import { describeTrials } from "./parts";

const SCENARIOS_AT_A_TIME = 10;
const CAUSES_SHOWN = 5;
const DETAIL_LINES = 6;
const TRIALS_SHOWN = 12;

/** A link to each trial. Of many, those that did not pass come first. */
export function TrialLinks({ run, scenario }: { run: string; scenario: Scenario }) {
  const { trials, name } = scenario;
  if (trials.length < 2) return null;
  const ordered =
    trials.length > TRIALS_SHOWN
      ? [...trials].sort((one, other) => +(one.status === "pass") - +(other.status === "pass"))
      : trials;
  return (
    <span class="trial-links">
      {ordered.slice(0, TRIALS_SHOWN).map(({ trial, status }) => {
        const label = `Trial ${trial}: ${statusLabel(status).toLowerCase()}`;
        return (
          <a
            key={trial}
            class={`tone-${statusTone(status)} trial-links-${status}`}
            href={trialLink(run, name, trial)}
            title={label}
            aria-label={label}
          >
            {trial}
          </a>
        );
      })}
      {trials.length > TRIALS_SHOWN && <span class="muted small">+{trials.length - TRIALS_SHOWN}</span>}
    </span>
  );
}

function CauseRow({ run, scenario, cause }: { run: string; scenario: Scenario; cause: Cause }) {
  const { check, text, trials } = cause;
  const [first] = trials;
  const errors = text === first.problems[0] ? first.stderr.trimEnd().split("\n").slice(-DETAIL_LINES) : [];
  const lines = check ? check.detail.split("\n") : errors;
  const detail = lines.slice(0, DETAIL_LINES).join("\n");
  return (
    <li>
      <a class="failure-cause" href={trialLink(run, scenario.name, first.trial, { check: check?.name })}>
        <StatusIcon status={check?.status ?? first.status} />
        <span class="grow">
          <strong>{check ? text : <Prose text={sentence(text)} />}</strong>
          {detail && <pre>{lines.length > DETAIL_LINES ? `${detail}\n…` : detail}</pre>}
        </span>
        {scenario.trials.length > 1 && <span class="muted numeric wide-only">in {plural(trials.length, "trial")}</span>}
        <Icon name="right" class="muted" />
      </a>
    </li>
  );
}

/** Where the agent first did otherwise than in the baseline, or else why that counts as a regression. */
function Departure({ run, scenario }: { run: string; scenario: Scenario }) {
  const [first = ""] = (scenario.divergence ?? scenario.baseline_reason ?? "").split(/\n(?! )/);
  const [heading = "", ...lines] = first.split("\n").map((line) => line.trim());
  return (
    <li>
      <a class="failure-cause" href={trialLink(run, scenario.name, undefined, { tab: "baseline" })}>
        <Icon name="columns" class="muted" />
        <span class="grow">
          {lines.length > 0 ? heading : sentence(heading)}
          {lines.length > 0 && <pre>{lines.join("\n")}</pre>}
        </span>
        <Icon name="right" class="muted" />
      </a>
    </li>
  );
}

function Failure({ run, scenario }: { run: string; scenario: Scenario }) {
  const { name, status, unsafe, baseline } = scenario;
  const causes = causesOf(scenario);
  const isAgainstBaseline = baseline === "regressed" || baseline === "inconclusive";
  return (
    <article class="card failure">
      <div class="row wrap failure-head">
        <h3>
          <a href={trialLink(run, name)}>{name}</a>
        </h3>
        {status === "error" && <StatusBadge status="error" />}
        {unsafe && <StatusBadge status="unsafe" />}
        {isAgainstBaseline && <StatusBadge status={baseline} />}
        <span class="muted failure-tally">{describeTrials(scenario)}</span>
        <TrialLinks run={run} scenario={scenario} />
      </div>
      <ul class="plain">
        {causes.slice(0, CAUSES_SHOWN).map((cause, index) => (
          <CauseRow key={index} run={run} scenario={scenario} cause={cause} />
        ))}
        {causes.length > CAUSES_SHOWN && (
          <li class="failure-note">
            <a href={trialLink(run, name)}>{plural(causes.length - CAUSES_SHOWN, "more finding")}</a>
          </li>
        )}
        {isAgainstBaseline && <Departure run={run} scenario={scenario} />}
      </ul>
    </article>
  );
}

/** Each scenario with what went wrong in it, and each of those as a link to where it shows in the trial. */
export function Failures({ run, scenarios }: { run: string; scenarios: Scenario[] }) {
  const [shown, more] = usePortion(scenarios, SCENARIOS_AT_A_TIME, "scenario");
  return (
    <div class="stack">
      {shown.map((scenario) => (
        <Failure key={scenario.name} run={run} scenario={scenario} />
      ))}
      {more}
    </div>
  );
}
