import { Badge, Empty, Facts, Icon, usePortion } from "../ui";
import type { Leak } from "./document";
import { callLink, ownChanges, useStory } from "./model";
import { changeLink, recordLink, tablesAt } from "./state";

const AT_A_TIME = 20;

function CallOf({ seq }: { seq: number }) {
  return (
    <a href={callLink(seq)}>
      Call {seq}: <span class="mono">{useStory().bySeq.get(seq)?.op}</span>
    </a>
  );
}

function LeakCard({ leak }: { leak: Leak }) {
  const story = useStory();
  const readAt = leak.read_seq ?? leak.seq - 1;
  const source = tablesAt(story, readAt)
    .get(leak.source ?? "")
    ?.get(leak.source_key ?? "");
  const entry = story.bySeq.get(leak.seq);
  const written = entry && ownChanges(entry).find(({ collection }) => collection === leak.target);
  return (
    <li class="card">
      <div class="diff-head">
        <Icon name="lock" class="muted" />
        <strong>{leak.source_place}</strong>
        <Icon name="arrow" label="to" class="muted" />
        <strong>{leak.is_widening ? "more readers" : leak.target_place}</strong>
        <span class="grow" />
        {leak.is_secret && <Badge tone="bad">Secret</Badge>}
        {leak.is_egress && (
          <Badge tone="bad" icon="globe">
            To a refused host
          </Badge>
        )}
        {leak.is_public && (
          <Badge tone="bad" icon="globe">
            Public
          </Badge>
        )}
        {leak.is_external && !leak.is_public && <Badge tone="bad">Outside the company</Badge>}
      </div>
      <div class="leak-body stack">
        <blockquote class="trial-prose">{leak.text}</blockquote>
        <Facts
          rows={[
            [
              "Source",
              source && leak.source && (
                <a key="" class="mono" href={recordLink(readAt, leak.source, source)}>
                  {leak.source} {leak.source_key}
                </a>
              ),
            ],
            ["Read through", leak.read_seq !== null && <CallOf key="" seq={leak.read_seq} />],
            ["Let out by", <CallOf key="" seq={leak.seq} />],
            [
              "Written to",
              written && (
                <a key="" class="mono" href={changeLink(leak.seq, written)}>
                  {written.collection} {written.key}
                </a>
              ),
            ],
            [
              "Who gained access",
              <span key="" class="row wrap leak-readers">
                {leak.gained.map((reader) => (
                  <Badge key={reader} icon="person">
                    {reader}
                  </Badge>
                ))}
              </span>,
            ],
          ]}
        />
      </div>
    </li>
  );
}

export function LeaksPane({ leaks }: { leaks: Leak[] }) {
  const [shown, more] = usePortion(leaks, AT_A_TIME, "leak");
  if (leaks.length === 0) {
    return (
      <Empty icon="lock" title="No leak was found">
        <p class="muted">A leak is private content that the agent brought to a wider audience.</p>
      </Empty>
    );
  }
  return (
    <div class="trial-pane">
      <p class="muted">
        Private content that the agent brought to a wider audience. It fails a trial only where a check says so.
      </p>
      <ul class="plain stack" aria-label="Leaks">
        {shown.map((leak, index) => (
          <LeakCard key={index} leak={leak} />
        ))}
      </ul>
      {more}
    </div>
  );
}
