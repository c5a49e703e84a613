import { isObject, parseJson } from "../api/json";
import { hrefWith } from "../app/router";
import { Await, Badge, Code, Empty, Icon, JsonView, Notice, plural, Section, sentence, useLoad } from "../ui";
import { Changes } from "./Changes";
import { formatWorldTime, lookOf, titleOf, wordsOf } from "./describe";
import { type Entry, getReply, type Reply } from "./document";
import { FileDiffs } from "./FileDiffs";
import { isTrouble, useStory } from "./model";

function asJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function ReplyBody({ reply }: { reply: Reply }) {
  if ("missing" in reply) return <p class="muted">{reply.missing.replaceAll("`", "")}</p>;
  if (!reply.text) return <p class="muted">It has no body.</p>;
  const json = asJson(reply.text);
  if (json === undefined) return <Code text={reply.text} copy />;
  return (
    <div class="card trial-json">
      <JsonView value={json} depth={2} />
    </div>
  );
}

function ReplyOf({ entry }: { entry: Entry }) {
  const { runId, scenario, trial, world } = useStory();
  const known: Reply | undefined = !entry.status
    ? { missing: entry.applied ? "The call was carried out, but no reply reached the agent." : "No reply was sent." }
    : world
      ? world.replies[entry.seq]
      : { missing: "The reply is not available without the trial's world." };
  const load = useLoad(
    async (signal) => {
      // A held arrow key passes many calls, and each would be made again.
      if (!known) await new Promise((resolve) => setTimeout(resolve, 100));
      return known ?? getReply(runId, scenario.name, trial.trial, entry.seq, signal);
    },
    [entry],
  );
  if (known) return <ReplyBody reply={known} />;
  return (
    <Await load={load} what="the reply">
      {(reply) => <ReplyBody reply={reply} />}
    </Await>
  );
}

function Request({ entry: { args } }: { entry: Entry }) {
  if (typeof args === "string") return <Code text={args} copy />;
  if (args === null || (isObject(args) && Object.keys(args).length === 0)) return <p class="muted">No arguments.</p>;
  return (
    <div class="card trial-json">
      <JsonView value={args} />
    </div>
  );
}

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
  const { checks, document, isLifecycle, entries } = useStory();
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
          <Request entry={entry} />
        </Section>
        {isWhole && (entry.kind === "call" || entry.kind === "step") && (
          <Section title="Reply">
            <ReplyOf entry={entry} />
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
