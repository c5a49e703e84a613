import { hrefWith } from "../app/router";
import { Badge, Empty, Icon, Notice, plural, Section, sentence } from "../ui";
import { Changes } from "./Changes";
import { formatWorldTime, lookOf, titleOf, wordsOf } from "./describe";
import { type Entry, getReply } from "./document";
import { hasReply, ReplyOf, RequestBody } from "./Exchange";
import { FileDiffs } from "./FileDiffs";
import { isTrouble, useStory } from "./model";

function Records({ entry }: { entry: Entry }) {
  const made = entry.changes.map((change) => ({ seq: entry.seq, change }));
  const derived = made.filter(({ change }) => change.derived);
  const own = made.filter(({ change }) => !change.derived);
  return (
    <>
      {(own.length > 0 || derived.length === 0) && (
        <Section title="Records" note={own.length > 0 && `${plural(own.length, "record")} changed`}>
          {own.length > 0 ? <Changes made={own} /> : <p class="muted">It changed no record.</p>}
        </Section>
      )}
      {derived.length > 0 && (
        <Section title="Side effects" note="What the service changed by itself">
          <Changes made={derived} />
        </Section>
      )}
    </>
  );
}

function Heading({ entry }: { entry: Entry }) {
  const story = useStory();
  const look = lookOf(story, entry);
  const isPending = story.world !== undefined && entry.seq > story.world.agent_ended_after;
  const actor = entry.by_agent && entry.actor !== "agent" ? `the agent, as ${entry.actor ?? "nobody"}` : entry.actor;
  return (
    <div>
      <div class="row wrap">
        <Icon name={look.icon} class={`toned tone-${look.tone}`} />
        <h2 class={titleOf(entry) ? "call-title" : "call-title mono"}>{titleOf(entry) ?? entry.op}</h2>
        {entry.status > 0 && <Badge tone={entry.ok ? "good" : "warn"}>{entry.status}</Badge>}
        {entry.error && <Badge tone="warn">{entry.error}</Badge>}
        {entry.fault && (
          <Badge tone="warn" icon="bolt">
            Fault: {entry.fault}
          </Badge>
        )}
        {isPending && <Badge icon="clock">Left set to happen later</Badge>}
      </div>
      <div class="page-meta">
        <span>
          {wordsOf(entry.kind === "control" ? "entry" : entry.kind)} {entry.seq}
          {entry.at && actor && ` by ${actor}`}
        </span>
        {entry.at && <span class="numeric">{formatWorldTime(entry.at)}</span>}
        {entry.waited !== "0s" && <span>after waiting {entry.waited}</span>}
        {entry.tool && <span>through the MCP tool {entry.tool}</span>}
        {entry.id && <span>id: {entry.id}</span>}
      </div>
    </div>
  );
}

export function CallPane({ entry }: { entry: Entry | undefined }) {
  const { runId, scenario, trial, world, checks, document, isLifecycle, entries } = useStory();
  if (!entry) {
    return (
      <Empty icon="code" title={entries.length > 0 ? "No call is selected" : "There was no call"}>
        {entries.length > 0 && <p class="muted">Choose one in the timeline.</p>}
      </Empty>
    );
  }
  const citing = checks.filter((check) => isTrouble(check) && check.calls.includes(entry.seq));
  const isWhole = Boolean(document?.journal) && !isLifecycle;
  const step = document?.lifecycle?.steps.find(({ name, command }) => command === entry.seq && name === entry.op);
  return (
    <div class="trial-pane" key={entry.seq}>
      <Heading entry={entry} />
      {citing.length > 0 && (
        <Notice tone="bad" icon="fail">
          <p>
            Cited by {citing.length > 1 ? "checks" : "a check"} that did not pass:{" "}
            {citing.map(({ name }, index) => (
              <span key={index}>
                {index > 0 && ", "}
                <a href={hrefWith({ tab: null, check: name })}>{name}</a>
              </span>
            ))}
          </p>
        </Notice>
      )}
      {entry.detail && (
        <Notice tone={entry.ok ? "neutral" : "warn"}>
          <p class="trial-prose">{sentence(entry.detail)}</p>
        </Notice>
      )}
      <div class="call-exchange">
        <Section title={isLifecycle ? "Command" : "Request"} note={!isWhole && !isLifecycle && "In brief"}>
          <RequestBody args={entry.args} />
        </Section>
        {isWhole && hasReply(entry) && (
          <Section title="Reply">
            <ReplyOf
              entry={entry}
              atHand={
                world ? world.replies[entry.seq] : { missing: "The reply is not available without the trial's world." }
              }
              ask={(signal) => getReply(runId, scenario.name, trial.trial, entry.seq, signal)}
            />
          </Section>
        )}
      </div>
      {isWhole && <Records entry={entry} />}
      {step && (
        <Section title="Files">
          <FileDiffs diff={step.diff} />
        </Section>
      )}
    </div>
  );
}
