import { useState } from "preact/hooks";
import { send } from "../api/client";
import { href, hrefWith, navigate, usePlace, useQuery } from "../app/router";
import { useFollowed } from "../services/followed";
import { Pending } from "../services/Pending";
import { SearchBox } from "../services/SearchBox";
import { gistOfBrief, lookOf } from "../trial/describe";
import { Actor, LookIcon, Trouble } from "../trial/rows";
import { Button, Empty, Select, VirtualList } from "../ui";
import { type Call, worldPath } from "./api";
import { CallDetail } from "./CallDetail";
import { useLive } from "./watch";

const pageSize = 200;
const maxListed = 5000;

const filters = new Map<string, { label: string; query: object }>([
  ["", { label: "Everyone's", query: {} }],
  ["agent", { label: "The agent's", query: { by_agent: true } }],
  ["others", { label: "People's and timers'", query: { by_agent: false } }],
  ["failed", { label: "Failed", query: { ok: false } }],
]);

function useCalls(query: object, limit: number) {
  const { id, world } = useLive();
  return useFollowed(String(world.resets), [JSON.stringify(query), limit, world.mark], () =>
    send<{ calls: Call<number>[]; more: boolean }>("POST", `${worldPath(id)}/calls/search`, { ...query, limit }),
  );
}

function NoCalls() {
  return (
    <Empty icon="wave" title="No calls yet">
      Each call shows here as it is made, by the agent or by you.
    </Empty>
  );
}

/** The newest calls, beside whatever else is on show. */
export function CallFeed() {
  const { path, query } = usePlace();
  const { data, error } = useCalls({}, 40);
  if (!data) return <Pending what="the calls" error={error} />;
  if (data.calls.length === 0) return <NoCalls />;
  return (
    <ol class="plain world-feed">
      {data.calls.map((call) => (
        <li key={call.seq}>
          <a href={href(path, { view: "calls", call: call.seq, as: query.get("as"), expr: query.get("expr") })}>
            <LookIcon look={lookOf({}, call)} />
            <code class="truncate">{call.op}</code>
            <span class="muted small numeric">{call.seq}</span>
            <span class="row muted small">
              <Trouble entry={call} />
              <span class="truncate">
                <Actor entry={call} />
                {gistOfBrief(call)}
              </span>
            </span>
          </a>
        </li>
      ))}
    </ol>
  );
}

export function Calls() {
  const [only, setOnly] = useQuery("only");
  const [text] = useQuery("q");
  const [chosen, choose] = useQuery("call");
  const [limit, setLimit] = useState(pageSize);
  const { data, error } = useCalls({ ...filters.get(only)?.query, text }, limit);
  const calls = [...(data?.calls ?? [])].reverse();
  const seq = /^[1-9]\d{0,14}$/.test(chosen) ? Number(chosen) : undefined;

  function content() {
    if (!data) return <Pending what="the calls" error={error} />;
    if (calls.length === 0) return only || text ? <Empty icon="search" title="No call fits" /> : <NoCalls />;
    return (
      <>
        {data.more && (
          <div class="world-earlier muted small">
            {limit < maxListed && <Button onClick={() => setLimit(limit * 5)}>Show earlier calls</Button>}
            These are the newest {limit}. A search looks through them all.
          </div>
        )}
        <VirtualList
          label="Calls"
          items={calls}
          selected={calls.findIndex((call) => call.seq === seq)}
          onSelect={(call) => choose(String(call.seq))}
          follow
        >
          {(call) => (
            <div class="row grow">
              <span class="muted small numeric world-seq">{call.seq}</span>
              <LookIcon look={lookOf({}, call)} />
              <code class="truncate world-op">{call.op}</code>
              <span class="truncate grow muted">
                <Actor entry={call} />
                {gistOfBrief(call)}
              </span>
              <Trouble entry={call} />
              {call.changes > 0 && (
                <span class="muted small numeric" title="Records changed">
                  ±{call.changes}
                </span>
              )}
            </div>
          )}
        </VirtualList>
      </>
    );
  }

  return (
    <div class="panes" data-shows={seq ? "detail" : "main"}>
      <div class="panes-inner">
        <section class="pane pane-main" aria-label="The journal">
          <div class="pane-head">
            <h2>Calls</h2>
            <Select
              label="Whose calls"
              value={only}
              onChange={setOnly}
              options={[...filters].map(([value, { label }]) => [value, label])}
            />
            <SearchBox label="Search calls" />
          </div>
          {content()}
        </section>
        {seq && <CallDetail seq={seq} onClose={() => navigate(hrefWith({ call: null }), { replace: true })} />}
      </div>
    </div>
  );
}
