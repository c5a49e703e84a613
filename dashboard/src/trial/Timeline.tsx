import { useMemo } from "preact/hooks";
import { useQuery } from "../app/router";
import { Empty, formatCount, formatDuration, Icon, plural, SearchInput, Select, VirtualList } from "../ui";
import { gistOf, lookOf, titleOf, troubleOf } from "./describe";
import type { Entry } from "./document";
import { type Story, useStory } from "./model";
import { Actor, LookIcon, Trouble } from "./rows";

const ROW_HEIGHT = 46;

const FILTERS: [id: string, label: string, keeps: (entry: Entry, story: Story) => boolean][] = [
  ["", "Everything", () => true],
  ["agent", "The agent's", (entry) => entry.by_agent],
  ["writes", "Writes", (entry) => entry.changes.length > 0],
  ["trouble", "Trouble", (entry, { blamed }) => blamed.has(entry.seq) || troubleOf(entry) !== ""],
];

function Row({ entry }: { entry: Entry }) {
  const story = useStory();
  const title = titleOf(entry);
  const isBlamed = story.blamed.has(entry.seq);
  const previous = story.bySeq.get(entry.seq - 1)?.at ?? story.world?.start ?? "";
  const elapsed = Date.parse(entry.at) - Date.parse(previous);
  const dot = entry.op.indexOf(".") + 1;
  return (
    <>
      <span class="timeline-seq muted numeric" style={{ minWidth: `${String(story.entries.at(-1)?.seq).length}ch` }}>
        {entry.seq}
      </span>
      <LookIcon look={lookOf(story, entry)} />
      <span class="grow">
        <span class="row">
          <span class={isBlamed ? "grow truncate toned tone-bad" : "grow truncate"}>
            {title ?? (
              <span class="mono">
                <span class={isBlamed ? undefined : "muted"}>{entry.op.slice(0, dot)}</span>
                {entry.op.slice(dot)}
              </span>
            )}
          </span>
          <Trouble entry={entry} />
          {isBlamed && <Icon name="fail" label="Cited by a failed check" class="toned tone-bad" />}
        </span>
        <span class="row muted small timeline-gist">
          <span class="grow truncate">
            <Actor entry={entry} />
            {gistOf(story, entry)}
          </span>
          {elapsed > 0 && <span class="numeric">+{formatDuration(elapsed)}</span>}
        </span>
      </span>
    </>
  );
}

/** Calls, faults, people's actions and moves of the clock, in order. */
export function Timeline({ selected, onSelect }: { selected: number; onSelect: (seq: number) => void }) {
  const story = useStory();
  const [find, setFind] = useQuery("find");
  const [show, setShow] = useQuery("show");
  const entries = useMemo(() => {
    const keeps = FILTERS.find(([id]) => id === show)?.[2];
    const words = find.toLowerCase().split(" ").filter(Boolean);
    const holdsWords = (entry: Entry) => {
      const text = [entry.op, entry.actor, troubleOf(entry), gistOf(story, entry), JSON.stringify(entry.args)]
        .join(" ")
        .toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return story.entries.filter(
      (entry) => (keeps?.(entry, story) ?? true) && (words.length === 0 || holdsWords(entry)),
    );
  }, [story, find, show]);
  return (
    <>
      <div class="timeline-tools">
        <SearchInput label="Find in the timeline" value={find} onChange={setFind} />
        <Select label="Show" value={show} options={FILTERS.map(([id, label]) => [id, label])} onChange={setShow} />
      </div>
      {story.entries.length > 0 && story.entries.length < story.trial.call_count && (
        <p class="timeline-tools small toned tone-warn">
          Only the first {formatCount(story.entries.length)} of {plural(story.trial.call_count, "call")} are here.
        </p>
      )}
      {entries.length > 0 ? (
        <VirtualList
          label="Timeline"
          items={entries}
          rowHeight={ROW_HEIGHT}
          selected={entries.findIndex(({ seq }) => seq === selected)}
          onSelect={({ seq }) => {
            onSelect(seq);
          }}
        >
          {(entry) => <Row entry={entry} />}
        </VirtualList>
      ) : story.entries.length > 0 ? (
        <Empty icon="search" title="Nothing matches" />
      ) : (
        <Empty icon="clock" title={story.trial.call_count > 0 ? "Its calls are not here" : "Nothing happened"} />
      )}
    </>
  );
}
