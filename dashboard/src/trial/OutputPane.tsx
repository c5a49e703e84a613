import { Code, Facts, formatDuration, Icon, plural, Section, useExcerpt } from "../ui";
import { callLink, useStory } from "./model";

const CHARACTERS_AT_FIRST = 50_000;

function LongText({ text }: { text: string }) {
  const [shown, more] = useExcerpt(text.trimEnd(), CHARACTERS_AT_FIRST);
  return (
    <>
      <Code text={shown} copy={!more} />
      {more && <p>{more}</p>}
    </>
  );
}

function Turns() {
  const { trial, document, entries } = useStory();
  const said = entries.filter(({ kind }) => kind === "turn");
  return (
    <ol class="plain stack">
      {trial.turns.map((turn, index) => {
        const from = said[index]?.seq ?? Infinity;
        const until = said[index + 1]?.seq ?? Infinity;
        const calls = entries.filter(
          (entry) => entry.kind === "call" && entry.by_agent && entry.seq > from && entry.seq < until,
        );
        return (
          <li key={index} class="stack">
            <div class="turn tone-special">
              <Icon name="person" label="The user" class="toned" />
              <p class="trial-prose">{turn.say}</p>
            </div>
            <div class="turn tone-neutral">
              <Icon name="agent" label="The agent" class="toned" />
              <p class="trial-prose">
                {(document?.turn_answers?.[index] ?? turn.answer).trimEnd() || <span class="muted">No answer</span>}
              </p>
              {calls[0] && (
                <a class="numeric" href={callLink(calls[0].seq)}>
                  {plural(calls.length, "call")}
                </a>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}

export function OutputPane() {
  const { scenario, trial, document, world, isLifecycle } = useStory();
  const answer = document?.answer ?? trial.answer;
  const log = document?.lifecycle?.log;
  return (
    <div class="trial-pane">
      {world?.task && (
        <Section title="Task">
          <p class="trial-prose">{world.task.trimEnd()}</p>
        </Section>
      )}
      {trial.turns.length > 0 && (
        <Section title="Conversation">
          <Turns />
        </Section>
      )}
      {trial.turns.length === 0 && !isLifecycle && (
        <Section title="Answer" note="Standard output">
          {answer.trim() ? <LongText text={answer} /> : <p class="muted">Nothing.</p>}
        </Section>
      )}
      {log && (
        <Section title="Commands and their output">
          <LongText text={log} />
        </Section>
      )}
      {trial.stderr && (
        <Section title="Standard error" note="Its end">
          <LongText text={trial.stderr} />
        </Section>
      )}
      <Section title="About this trial">
        <Facts
          rows={[
            ["Scenario", scenario.description],
            ["File", scenario.file && <code key="">{scenario.file}</code>],
            [isLifecycle ? "Command" : "Agent", scenario.agent && <code key="">{scenario.agent}</code>],
            ["Start-up", trial.startup_ms !== null && formatDuration(trial.startup_ms)],
            [
              "Digest",
              trial.digest && (
                <code key="" class="trial-prose">
                  {trial.digest}
                </code>
              ),
            ],
          ]}
        />
      </Section>
    </div>
  );
}
