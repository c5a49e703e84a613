import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { get, send } from "../api/client";
import { ApiError } from "../api/source";
import { worldLink } from "../app/links";
import { href, navigate, usePlace } from "../app/router";
import { useCanWrite } from "../app/session";
import type { Row } from "../services/fields";
import { useFollowed } from "../services/followed";
import { type Place, placeIn } from "../services/place";
import { type Scene, SceneContext } from "../services/scene";
import type { Page as RecordPage } from "../services/source";
import { dayAndTime, secondsOf } from "../services/time";
import { Views, viewsOf } from "../services/Views";
import { Badge, Button, ErrorNotice, ErrorState, Icon, IconButton, type IconName, Loading, Page, plural } from "../ui";
import { inject, type WorldDetails, worldPath } from "./api";
import { AppStatus, warnIfUnheard } from "./AppStatus";
import { CallFeed, Calls } from "./Calls";
import { Check, PinnedCheck } from "./Check";
import { AdvanceDialog, DeleteDialog, EnvironmentDialog, FaultDialog, ForkDialog, ResetDialog } from "./dialogs";
import { LiveContext, useLive, useWatch } from "./watch";
import "./worlds.css";

const crumbs = [{ label: "Worlds", href: href("/worlds") }];

interface Tool {
  label: string;
  icon: IconName;
  Dialog: (props: { id: string; onClose: () => void }) => ComponentChildren;
}

const removal: Tool = { label: "Delete", icon: "trash", Dialog: DeleteDialog };
const tools: Tool[] = [
  { label: "Environment", icon: "terminal", Dialog: EnvironmentDialog },
  { label: "Advance time", icon: "forward", Dialog: AdvanceDialog },
  { label: "Add a fault", icon: "bolt", Dialog: FaultDialog },
  { label: "Fork", icon: "branch", Dialog: ForkDialog },
  { label: "Reset", icon: "reset", Dialog: ResetDialog },
  removal,
];

function Tools() {
  const { id, isAttached } = useLive();
  const [open, setOpen] = useState<Tool>();
  return (
    <>
      {(isAttached ? [removal] : tools).map((tool) => (
        <Button key={tool.label} icon={tool.icon} aria-label={tool.label} writes onClick={() => setOpen(tool)}>
          <span class="wide-only">{tool.label}</span>
        </Button>
      ))}
      {open && <open.Dialog id={id} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function useLiveScene(): Scene {
  const { id, world, isAttached, canAct, refresh } = useLive();
  const { query } = usePlace();
  const place = placeIn(query);
  // The check stays with the reader, and the journal's own choices for as long as it is on show.
  const link = (to: Place) => {
    const kept = ["expr", ...(to.view === "calls" ? ["only", "call"] : [])];
    return worldLink(id, { ...to, ...Object.fromEntries(kept.map((name) => [name, query.get(name)])) });
  };
  async function call(person: string, operation: string, args: Row) {
    const reply = await inject(id, person, operation, args).finally(refresh);
    if (/^slack\.ui\.(click|command|submit)$/.test(operation)) void warnIfUnheard(id);
    return reply;
  }
  const [drafts] = useState(() => new Map<string, string>());
  return {
    source: {
      collections: world.collections,
      fetch: (search) => send<RecordPage>("POST", `${worldPath(id)}/records/search`, search),
    },
    place,
    href: link,
    go: (to, replace) => navigate(link(to), { replace }),
    actions: canAct ? { people: world.people, drafts, call } : undefined,
    appStatus: !isAttached && <AppStatus />,
  };
}

function Stage() {
  const { world, isAttached } = useLive();
  const scene = useLiveScene();
  const expression = usePlace().query.get("expr")?.trim();
  const [showsFeed, setShowsFeed] = useState(true);
  const views = [
    ...viewsOf(scene.source),
    { id: "calls", label: "Calls", count: world.calls, Content: Calls },
    // No code runs on the records of an attached world.
    ...(isAttached ? [] : [{ id: "check", label: "Check", Content: Check }]),
  ];
  const hasFeed = scene.place.view !== "calls";
  return (
    <SceneContext.Provider value={scene}>
      <div class="world-stage">
        <Views views={views}>
          {hasFeed && (
            <IconButton
              icon="columns"
              class="world-feed-toggle"
              label="Show the newest calls"
              aria-pressed={showsFeed}
              onClick={() => setShowsFeed(!showsFeed)}
            />
          )}
        </Views>
        {hasFeed && showsFeed && (
          <aside class="world-aside" aria-label="Newest calls">
            <h2>Newest calls</h2>
            {expression && !isAttached && scene.place.view !== "check" && <PinnedCheck expression={expression} />}
            <CallFeed />
          </aside>
        )}
      </div>
    </SceneContext.Provider>
  );
}

export function WorldPage({ id }: { id: string }) {
  const canWrite = useCanWrite();
  const { world, error, refresh } = useWatch(id);
  const details = useFollowed(id, [], () => get<WorldDetails>(worldPath(id)));
  const isGone = error instanceof ApiError && error.status === 404;
  if (isGone || !world || !details.data) {
    const failure = error ?? details.error;
    return (
      <Page title={id} crumbs={crumbs}>
        {failure ? (
          <ErrorState
            title={isGone && world ? "This world is gone" : "Could not load the world"}
            error={failure}
            retry={refresh}
          />
        ) : (
          <Loading what="the world" />
        )}
      </Page>
    );
  }

  const isAttached = details.data.attached === true;
  const fired = world.faults.reduce((sum, fault) => sum + fault.fired, 0);
  const badges = (
    <>
      <span class="row muted world-clock" title="The world's clock, which stands still until something moves it">
        <Icon name="clock" />
        <time dateTime={world.now}>{dayAndTime(secondsOf(world.now))} UTC</time>
      </span>
      {isAttached && (
        <Badge tone="special" icon="lock" title="It mirrors a world on another machine, and changes only there">
          Attached, read-only
        </Badge>
      )}
      {!isAttached && !canWrite && <Badge icon="lock">Read-only key</Badge>}
      {world.faults.length > 0 && (
        <Badge tone="warn" icon="bolt" title={world.faults.map(({ op, fail }) => `${op}: ${fail}`).join("\n")}>
          {plural(world.faults.length, "fault")}, {fired} fired
        </Badge>
      )}
    </>
  );
  return (
    <LiveContext.Provider value={{ id, world, isAttached, canAct: canWrite && !isAttached, refresh }}>
      <Page title={id} crumbs={crumbs} badges={badges} actions={<Tools />} fill>
        <ErrorNotice error={error} />
        {/* After a reset, ids and timestamps name other things, so nothing that was typed or loaded is kept. */}
        <Stage key={world.resets} />
      </Page>
    </LiveContext.Provider>
  );
}
