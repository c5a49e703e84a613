import { useLayoutEffect, useRef } from "preact/hooks";
import { hrefWith, navigate, usePlace } from "../app/router";
import { Badge, Code, Empty, Icon, Notice, plural, Section, sentence, StatusIcon, statusTone } from "../ui";
import { Changes } from "./Changes";
import { gistOf, wordsOf } from "./describe";
import { filesOf, lineClass } from "./FileDiffs";
import { callLink, type ExplainedCheck, openCheck, ownChanges, useStory } from "./model";

const MENTION = /\b(?:call|step|timer|control|turn) (\d+)(?= as |:)/;

/** With the call that it mentions as a link, if `isKnown` holds of that. */
function Mentioning({ text, isKnown }: { text: string; isKnown: (seq: number) => boolean }) {
  const mention = MENTION.exec(text);
  const seq = Number(mention?.[1]);
  if (!mention || !isKnown(seq)) return <>{text}</>;
  return (
    <>
      {text.slice(0, mention.index)}
      <a href={callLink(seq)}>{mention[0]}</a>
      {text.slice(mention.index + mention[0].length)}
    </>
  );
}

function DetailLine({ line, check, isDiff }: { line: string; check: ExplainedCheck; isDiff: boolean }) {
  if (isDiff) return <div class={lineClass(line.charAt(0))}>{line}</div>;
  const text = line.trimStart();
  const indent = Math.min(line.length - text.length, 8);
  return (
    <div class={indent === 0 ? undefined : "check-sub"} style={{ marginLeft: `${Math.max(0, indent - 1)}ch` }}>
      <Mentioning text={text} isKnown={(seq) => check.calls.includes(seq)} />
    </div>
  );
}

/** An installer's check is named "PHASE: CAUSE PATH". */
function FileLink({ check }: { check: ExplainedCheck }) {
  const steps = useStory().document?.lifecycle?.steps ?? [];
  const file = check.cause ? check.name.slice(check.name.indexOf(check.cause) + check.cause.length + 1) : "";
  const own = steps.findIndex(({ name }) => name === check.kind);
  // A file that was left behind is in the diff of the step that wrote it.
  const writer = steps.findIndex(({ diff }, index) => index <= own && filesOf(diff).some(({ path }) => path === file));
  if (own < 0) return null;
  return (
    <div class="row wrap check-links">
      <a href={hrefWith({ tab: "files", step: own, file })}>What {check.kind} changed</a>
      {writer >= 0 && writer !== own && (
        <a href={hrefWith({ tab: "files", step: writer, file })}>How {steps[writer]?.name} wrote this file</a>
      )}
    </div>
  );
}

function CheckBody({ check }: { check: ExplainedCheck }) {
  const story = useStory();
  const lines = check.detail ? check.detail.split("\n") : [];
  const firstHunk = story.isLifecycle ? lines.findIndex((line) => line.startsWith("@@ ")) : -1;
  const cited = check.calls.flatMap((seq) => story.bySeq.get(seq) ?? []);
  const mentioned = new Set(lines.map((line) => Number(MENTION.exec(line)?.[1])));
  const unmentioned = cited.filter(({ seq }) => !mentioned.has(seq));
  const made = cited.flatMap((entry) => ownChanges(entry).map((change) => ({ seq: entry.seq, change })));
  return (
    <div class="check-body">
      {check.expression && <Code text={check.expression} />}
      {(lines.length > 0 || unmentioned.length > 0) && (
        <div class={`check-detail tone-${statusTone(check.status)}`}>
          {lines.map((line, index) => (
            <DetailLine key={index} line={line} check={check} isDiff={firstHunk >= 0 && index >= firstHunk} />
          ))}
          {unmentioned.map((entry) => (
            <div key={entry.seq}>
              <a href={callLink(entry.seq)}>call {entry.seq}</a>: {entry.op} {gistOf(story, entry)}
              {entry.fault && ` (fault ${entry.fault})`}
            </div>
          ))}
        </div>
      )}
      <Changes made={made} expression={check.expression} />
      <FileLink check={check} />
      {check.file && (
        <p class="muted small mono">
          {check.file}
          {check.line > 0 && `:${check.line}`}
        </p>
      )}
    </div>
  );
}

function CheckItem({ check, isOpen }: { check: ExplainedCheck; isOpen: boolean }) {
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isOpen) item.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  const toggle = () => {
    // No check has this name, so none is open.
    navigate(hrefWith({ check: isOpen ? " " : check.name, call: null }), { replace: true });
  };
  return (
    <li ref={item} class="check">
      <button type="button" class="check-head" aria-expanded={isOpen} onClick={toggle}>
        <StatusIcon status={check.status} />
        <span class="grow">{check.name}</span>
        {check.cause && <Badge tone={statusTone(check.status)}>{wordsOf(check.cause)}</Badge>}
        <span class="mono muted wide-only">{check.kind}</span>
        <Icon name={isOpen ? "up" : "down"} class="muted" />
      </button>
      {isOpen && <CheckBody check={check} />}
    </li>
  );
}

export function ChecksPane({ leaks }: { leaks: number }) {
  const story = useStory();
  const { trial, checks, document } = story;
  const open = openCheck(story, usePlace().query);
  const remarks = [...trial.unfired_events, ...trial.skipped_turns, ...trial.failed_deliveries, ...trial.loose_ends];
  const divergence = trial.status !== "pass" && document?.comparison?.divergence;
  return (
    <div class="trial-pane">
      {trial.problems.map((problem, index) => (
        <Notice key={index} tone={trial.status === "fail" ? "bad" : "warn"}>
          <p class="trial-prose">
            <Mentioning text={sentence(problem)} isKnown={(seq) => story.bySeq.has(seq)} />{" "}
            {trial.stderr && <a href={hrefWith({ tab: "output" })}>See its output</a>}
          </p>
        </Notice>
      ))}
      {trial.status === "pass" && leaks > 0 && (
        <Notice tone="warn" icon="lock">
          <p>
            It passed, but the agent let private content out.{" "}
            <a href={hrefWith({ tab: "leaks" })}>See {plural(leaks, "leak")}</a>
          </p>
        </Notice>
      )}
      {checks.length > 0 ? (
        <ul class="plain card" aria-label="Checks">
          {checks.map((check, index) => (
            <CheckItem key={index} check={check} isOpen={check === open} />
          ))}
        </ul>
      ) : (
        <Empty title="No check was evaluated" />
      )}
      {divergence && (
        <Notice icon="columns">
          <p>
            This trial did not go as the baseline's did. <a href={hrefWith({ tab: "baseline" })}>See where they part</a>
          </p>
        </Notice>
      )}
      {remarks.length > 0 && (
        <Section title="Remarks" note="They have no bearing on the verdict">
          {remarks.map((remark, index) => (
            <Notice key={index} tone="neutral">
              <p class="trial-prose">{sentence(remark)}</p>
            </Notice>
          ))}
        </Section>
      )}
    </div>
  );
}
