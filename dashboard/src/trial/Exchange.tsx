/** A call's request and reply, in a trial or a live world. */
import { isObject, parseJson } from "../api/json";
import { Await, Code, JsonView, Prose, useLoad } from "../ui";
import type { Entry, Reply } from "./document";
import "./trial.css";

function asJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function Tree({ value, depth }: { value: unknown; depth?: number }) {
  return (
    <div class="card trial-json">
      <JsonView value={value} depth={depth} />
    </div>
  );
}

export function RequestBody({ args }: { args: unknown }) {
  if (typeof args === "string") return <Code text={args} copy />;
  if (args === null || (isObject(args) && Object.keys(args).length === 0)) return <p class="muted">No arguments.</p>;
  return <Tree value={args} />;
}

function ReplyBody({ reply }: { reply: Reply }) {
  if ("missing" in reply) {
    return (
      <p class="muted">
        <Prose text={reply.missing} />
      </p>
    );
  }
  if (!reply.text) return <p class="muted">It has no body.</p>;
  const json = asJson(reply.text);
  if (json !== undefined) return <Tree value={json} depth={2} />;
  const isCut = reply.text.endsWith("…") && new Blob([reply.text]).size < reply.bytes;
  return (
    <>
      {isCut && <p class="muted">Only its start is shown.</p>}
      <Code text={reply.text} copy={!isCut} />
    </>
  );
}

export function hasReply({ kind }: Pick<Entry, "kind">): boolean {
  return kind === "call" || kind === "step";
}

interface ReplyProps {
  entry: Pick<Entry, "status" | "applied">;
  /** If it need not be asked for. */
  atHand: Reply | undefined;
  ask: (signal: AbortSignal) => Promise<Reply>;
}

export function ReplyOf({ entry, atHand, ask }: ReplyProps) {
  const unsent = entry.applied ? "The call was carried out, but no reply reached the agent." : "No reply was sent.";
  const known = entry.status ? atHand : { missing: unsent };
  const load = useLoad(
    async (signal) => {
      // A held arrow key passes many calls, and each would be made again.
      if (!known) await new Promise((resolve) => setTimeout(resolve, 100));
      return known ?? ask(signal);
    },
    [entry],
  );
  if (known) return <ReplyBody reply={known} />;
  return (
    <Await load={load} what="the reply">
      {(reply) => <ReplyBody reply={reply} />}
    </Await>
  );
}
