import { useState } from "preact/hooks";
import { get } from "../api/client";
import { useFollowed } from "../services/followed";
import { Button, Dialog, ErrorNotice, Field, fieldText, Notice, plural, toast, type Tone, useAction } from "../ui";
import { worldPath } from "./api";
import { Environment, usePost } from "./dialogs";
import { useLive, useTicks } from "./watch";

interface Receiver {
  url: string | null;
  verified: boolean;
  problem: string | null;
  sockets: number;
}

function describe({ url, verified, problem, sockets }: Receiver): { tone: Tone; label: string; detail: string } {
  if (sockets > 0) return { tone: "good", label: "App connected", detail: `It has ${plural(sockets, "socket")} open.` };
  if (!url)
    return { tone: "neutral", label: "App not connected", detail: "Nothing will answer until your app connects." };
  if (verified && !problem) return { tone: "good", label: "App connected", detail: `Its events go to ${url}.` };
  return {
    tone: "warn",
    label: "App not answering",
    detail: `${url}: ${problem ?? "it has not answered the challenge yet"}`,
  };
}

const getReceiver = (world: string) => get<Receiver>(`${worldPath(world)}/receiver`, { service: "slack" });

/** A click or a command shows nothing by itself, so one that no app heard would seem to be lost. */
export async function warnIfUnheard(world: string): Promise<void> {
  const receiver = await getReceiver(world).catch(() => undefined);
  const status = receiver && describe(receiver);
  if (status && status.tone !== "good") toast(`${status.label}. ${status.detail}`, "warn");
}

function RequestUrl({ url }: { url: string | null }) {
  const post = usePost();
  const { run, error } = useAction((fields: FormData) =>
    post("/receiver", { service: "slack", url: fieldText(fields, "url") }),
  );
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        run(new FormData(event.currentTarget));
      }}
    >
      <div class="world-url">
        <Field label="Request URL, for an app without Socket Mode">
          <input
            name="url"
            type="url"
            required
            defaultValue={url ?? ""}
            placeholder="http://127.0.0.1:3000/slack/events"
          />
        </Field>
        <Button type="submit">Set</Button>
      </div>
      <ErrorNotice error={error} />
    </form>
  );
}

/** Whether the user's Slack app would hear of what happens, and how to connect it. */
export function AppStatus() {
  const { id, canAct } = useLive();
  const [isOpen, setOpen] = useState(false);
  const { data } = useFollowed(id, [useTicks(1500)], () => getReceiver(id));
  if (!data) return <div class="world-app" />;
  const { tone, label, detail } = describe(data);
  return (
    <>
      <button type="button" class={`world-app tone-${tone}`} title={detail} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <Dialog title="Connect your app" onClose={() => setOpen(false)}>
          <div class="stack">
            <Notice tone={tone} icon={tone === "good" ? "check" : undefined}>
              <strong>{label}.</strong> {detail}
            </Notice>
            {canAct && (
              <>
                <p>
                  Start it with these variables, and give its client <code>SLACK_API_URL</code> as the base URL. In
                  Socket Mode, that is all.
                </p>
                <Environment prefix="SLACK_" />
                <RequestUrl url={data.url} />
              </>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
