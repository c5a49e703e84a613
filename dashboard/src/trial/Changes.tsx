import { usePortion } from "../ui";
import type { Change } from "./document";
import { callLink, headlineOf, useStory } from "./model";
import { RecordDiff } from "./RecordDiff";
import { changeLink } from "./state";

const AT_A_TIME = 20;

export interface Made {
  seq: number;
  change: Change;
}

/**
 * Each links to its record in the world. Below a check's `expression` it links to its call too, and starts with only
 * the fields that name the record and those that the check reads.
 */
export function Changes({ made, expression }: { made: Made[]; expression?: string }) {
  const read = expression?.match(/(?<=\.\??)\w+/g) ?? [];
  const story = useStory();
  const [shown, more] = usePortion(made, AT_A_TIME, "record");
  return (
    <>
      {shown.map(({ seq, change }, index) => (
        <RecordDiff
          key={`${seq} ${index}`}
          change={change}
          headline={[...headlineOf(story, change.collection), ...read]}
          isBrief={expression !== undefined}
        >
          {expression !== undefined && <a href={callLink(seq)}>Call {seq}</a>}
          {story.world && <a href={changeLink(seq, change)}>Show in the world</a>}
        </RecordDiff>
      ))}
      {more}
    </>
  );
}
