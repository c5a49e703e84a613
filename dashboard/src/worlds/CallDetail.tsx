import { useState } from "preact/hooks";
import { placeOf } from "../services/place";
import { PlaceLink, useScene } from "../services/scene";
import { formatWorldTime } from "../trial/describe";
import type { Change } from "../trial/document";
import { hasReply, ReplyOf, RequestBody } from "../trial/Exchange";
import { RecordDiff } from "../trial/RecordDiff";
import { Await, Badge, Button, Empty, Facts, IconButton, Section, useLoad, usePortion } from "../ui";
import { type Call, getCall, getReply } from "./api";
import { ForkDialog } from "./dialogs";
import { useLive } from "./watch";

function ChangeCard({ change }: { change: Change }) {
  const { place, source } = useScene();
  return (
    <RecordDiff change={change} headline={source.collections.find(({ name }) => name === change.collection)?.headline}>
      {change.after && (
        <PlaceLink to={{ ...placeOf(change.collection, change.after), as: place.as }}>Show it</PlaceLink>
      )}
    </RecordDiff>
  );
}

const changesAtFirst = 20;
const ofMirror = { missing: "An attached world has no replies here. Its own server shows them." };

function Entry({ call }: { call: Call<Change[]> }) {
  const { id, isAttached } = useLive();
  const [changes, more] = usePortion(call.changes, changesAtFirst, "record");
  const outcome = (
    <span class="row wrap">
      <Badge tone={call.ok ? "good" : "bad"}>{call.ok ? "ok" : (call.error ?? "failed")}</Badge>
      {call.status > 0 && `HTTP ${call.status}`}
      {call.applied && !call.ok && "It took effect all the same."}
    </span>
  );
  return (
    <div class="pane-scroll pane-padded stack" tabIndex={0}>
      <h3 class="mono">{call.op}</h3>
      <Facts
        rows={[
          ["By", call.actor && `${call.actor} (${call.kind})`],
          ["At", formatWorldTime(call.at)],
          ["MCP tool", call.tool],
          ["Outcome", outcome],
          ["Why", call.detail],
          ["Fault", call.fault],
          ["Waited", call.waited !== "0s" && call.waited],
        ]}
      />
      <Section title="Request">
        <RequestBody args={call.args} />
      </Section>
      {hasReply(call) && (
        <Section title="Reply">
          <ReplyOf
            entry={call}
            atHand={isAttached ? ofMirror : undefined}
            ask={(signal) => getReply(id, call.seq, signal)}
          />
        </Section>
      )}
      <Section title="Changes">
        {call.changes.length === 0 && <p class="muted">It changed no record.</p>}
        {changes.map((change) => (
          <ChangeCard change={change} />
        ))}
        {more}
      </Section>
    </div>
  );
}

export function CallDetail({ seq, onClose }: { seq: number; onClose: () => void }) {
  const { id, world, isAttached } = useLive();
  const [isForking, setForking] = useState(false);
  const call = useLoad(() => getCall(id, seq), [id, seq, seq <= world.calls], { keep: true });
  return (
    <section class="pane pane-detail" aria-label="Call">
      <div class="pane-head">
        <h2>Call {call.value?.seq ?? seq}</h2>
        {!isAttached && call.value && (
          <Button icon="branch" writes onClick={() => setForking(true)}>
            Fork here
          </Button>
        )}
        <IconButton icon="close" label="Close the call" onClick={onClose} />
      </div>
      <Await load={call} what="the call">
        {(found) =>
          found ? <Entry key={found.seq} call={found} /> : <Empty icon="search" title="The journal has no such call" />
        }
      </Await>
      {isForking && <ForkDialog at={seq} onClose={() => setForking(false)} />}
    </section>
  );
}
