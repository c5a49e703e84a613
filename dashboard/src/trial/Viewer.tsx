import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { hrefWith, navigate, usePlace } from "../app/router";
import { Await, type Load, type Tab, Tabs, useLoad, useSize } from "../ui";
import { BaselinePane } from "./BaselinePane";
import { CallPane } from "./CallPane";
import { ChecksPane } from "./ChecksPane";
import { getLeaks, type Leak } from "./document";
import { filesOf } from "./FileDiffs";
import { FilesPane } from "./FilesPane";
import { LeaksPane } from "./LeaksPane";
import { isTrouble, openCheck, type Story, useStory } from "./model";
import { OutputPane } from "./OutputPane";
import { Scrubber } from "./Scrubber";
import { Timeline } from "./Timeline";
import { WorldPane } from "./WorldPane";

/** Below this, the timeline is a tab instead of a column. */
const TWO_COLUMNS = 900;

type Pane = Tab & { content: ComponentChildren };

/** The entry that the address names, or else the last write that the open check cites, or else the last of all. */
function selectedEntry(story: Story, query: URLSearchParams): number {
  const asked = Number(query.get("call") ?? NaN);
  if (asked === 0 || story.bySeq.has(asked)) return asked;
  const cited = openCheck(story, query)?.calls ?? [];
  const write = cited.find((seq) => story.bySeq.get(seq)?.changes.length);
  return write ?? cited[0] ?? story.entries.at(-1)?.seq ?? 0;
}

function panesOf(story: Story, seq: number, leaks: Load<Leak[]>, timeline: ComponentChildren): Pane[] {
  const { checks, world, trial, document, isLifecycle } = story;
  const failed = checks.filter(isTrouble).length + trial.problems.length;
  const panes: (Pane | false | undefined)[] = [
    {
      id: "checks",
      label: "Checks",
      count: failed || checks.length,
      tone: failed ? "bad" : "neutral",
      content: <ChecksPane leaks={leaks.value?.length ?? 0} />,
    },
    Boolean(timeline) && { id: "timeline", label: "Timeline", content: timeline },
    { id: "call", label: isLifecycle ? "Command" : "Call", content: <CallPane entry={story.bySeq.get(seq)} /> },
    world && { id: "world", label: "World", content: <WorldPane seq={seq} /> },
    { id: "baseline", label: "Baseline", content: <BaselinePane /> },
    world && {
      id: "leaks",
      label: "Leaks",
      count: leaks.value?.length ? leaks.value.length : undefined,
      tone: "bad",
      content: (
        <Await load={leaks} what="the leaks">
          {(found) => <LeaksPane leaks={found} />}
        </Await>
      ),
    },
    Boolean(trial.diff ?? document?.lifecycle) && {
      id: "files",
      label: "Files",
      count: filesOf(trial.diff ?? "").length || undefined,
      content: <FilesPane />,
    },
    { id: "output", label: "Output", content: <OutputPane /> },
  ];
  return panes.filter((pane) => pane !== false && pane !== undefined);
}

/** The slider, the timeline, and a tab for each way to look at the trial. */
export function Viewer() {
  const story = useStory();
  const { query } = usePlace();
  const frame = useRef<HTMLDivElement>(null);
  const isWide = (useSize(frame).width || innerWidth) >= TWO_COLUMNS;
  const seq = selectedEntry(story, query);
  const { runId, scenario, trial, world } = story;
  const leaks = useLoad(
    async (signal) => (world ? (world.leaks ?? getLeaks(runId, scenario.name, trial.trial, signal)) : []),
    [world],
  );
  const tab = query.get("tab");

  /** Both the call and the world show the selection. From elsewhere, it opens the one that fits the gesture. */
  const select = (otherwise: string) => (call: number) => {
    navigate(hrefWith({ call, tab: tab === "call" || tab === "world" ? tab : otherwise }), { replace: true });
  };
  const timeline = <Timeline selected={seq} onSelect={select("call")} />;
  const panes = panesOf(story, seq, leaks, !isWide && timeline);
  const current = panes.find(({ id }) => id === tab) ?? panes[0];
  return (
    <div class="trial" ref={frame}>
      {world && story.entries.length > 0 && <Scrubber selected={seq} onSelect={select("world")} />}
      <div class="trial-columns">
        {isWide && (
          <section class="timeline" aria-label="What happened">
            {timeline}
          </section>
        )}
        <Tabs
          label="Views of the trial"
          fill
          tabs={panes}
          value={current?.id ?? ""}
          onChange={(id) => {
            navigate(hrefWith({ tab: id === "checks" ? null : id }), { replace: true });
          }}
        >
          {current?.content}
        </Tabs>
      </div>
    </div>
  );
}
