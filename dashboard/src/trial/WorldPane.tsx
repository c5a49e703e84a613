import { useMemo } from "preact/hooks";
import { hrefWith, navigate, usePlace } from "../app/router";
import { type Place, placeIn, StateView } from "../services";
import { formatWorldTime, titleOf } from "./describe";
import { callLink, useStory } from "./model";
import { placeAt, placeQuery, stateAt } from "./state";

const linkTo = (place: Place) => hrefWith(placeQuery(place));

/** The world just after an entry. Until the user goes elsewhere in it, it shows where the latest change was. */
export function WorldPane({ seq }: { seq: number }) {
  const story = useStory();
  const chosen = placeIn(usePlace().query);
  const isFollowing = Object.keys(chosen).length === 0;
  const state = useMemo(() => stateAt(story, seq), [story, seq]);
  const entry = story.bySeq.get(seq);
  return (
    <>
      <div class="trial-moment">
        <span class="grow truncate">
          {entry ? (
            <>
              After{" "}
              <a href={callLink(seq)}>
                {seq}: {titleOf(entry) ?? entry.op}
              </a>
            </>
          ) : (
            "At the start"
          )}
        </span>
        {!isFollowing && <a href={linkTo({})}>Follow the changes</a>}
        <span class="muted numeric wide-only">{formatWorldTime(entry?.at ?? story.world?.start ?? "")}</span>
      </div>
      <div class="trial-world">
        <StateView
          state={state}
          place={isFollowing ? placeAt(story, seq) : chosen}
          href={linkTo}
          go={(place, replace) => {
            navigate(linkTo(place), { replace });
          }}
          highlight={seq}
        />
      </div>
    </>
  );
}
