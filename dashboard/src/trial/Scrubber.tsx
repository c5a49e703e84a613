import { useMemo } from "preact/hooks";
import { formatCount, IconButton, type Tone } from "../ui";
import { lookOf, titleOf } from "./describe";
import { type Story, useStory } from "./model";

const MOST_MARKS = 160;
/** Where several entries share a mark, it takes the last of these that any has. */
const TONES: Tone[] = ["neutral", "info", "good", "special", "warn", "bad"];

function marksOf(story: Story, last: number): Tone[] {
  const count = Math.min(last, MOST_MARKS);
  const marks = new Array<Tone>(count).fill("neutral");
  for (const entry of story.entries) {
    const index = Math.ceil((entry.seq / last) * count) - 1;
    const tone = story.blamed.has(entry.seq) ? "bad" : lookOf(story, entry).tone;
    if (TONES.indexOf(tone) > TONES.indexOf(marks[index] ?? "bad")) marks[index] = tone;
  }
  return marks;
}

/** The whole trial at a glance, and a slider over it: from 0, the start, to the last entry. */
export function Scrubber({ selected, onSelect }: { selected: number; onSelect: (seq: number) => void }) {
  const story = useStory();
  const last = story.entries.length;
  const marks = useMemo(() => marksOf(story, last), [story]);
  const entry = story.bySeq.get(selected);
  return (
    <div class="scrubber">
      <IconButton
        icon="left"
        label="Previous entry"
        disabled={selected <= 0}
        onClick={() => {
          onSelect(selected - 1);
        }}
      />
      <IconButton
        icon="right"
        label="Next entry"
        disabled={selected >= last}
        onClick={() => {
          onSelect(selected + 1);
        }}
      />
      <div class="scrubber-track">
        <div class="scrubber-marks" aria-hidden="true">
          {marks.map((tone, index) => (
            <i key={index} class={`tone-${tone}`} data-later={index / marks.length >= selected / last} />
          ))}
        </div>
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={entry ? `After ${selected}: ${titleOf(entry) ?? entry.op}` : "At the start"}
          min={0}
          max={last}
          value={selected}
          onInput={(event) => {
            onSelect(event.currentTarget.valueAsNumber);
          }}
        />
      </div>
      <span class="muted numeric small scrubber-count" style={{ minWidth: `${2 * formatCount(last).length + 3}ch` }}>
        {formatCount(selected)} of {formatCount(last)}
      </span>
    </div>
  );
}
