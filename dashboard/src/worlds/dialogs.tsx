import { useId, useState } from "preact/hooks";
import { get, send } from "../api/client";
import { worldLink } from "../app/links";
import { href, navigate } from "../app/router";
import { dayAndTime, secondsOf } from "../services/time";
import { Await, Button, Code, CopyButton, Dialog, Field, fieldText, FormDialog, Table, toast, useLoad } from "../ui";
import { exportLines, type WorldDetails, worldPath } from "./api";
import { useLive } from "./watch";

interface Closable {
  onClose: () => void;
}

/** Posts to one of the world's routes, and looks at the world at once. */
export function usePost() {
  const { id, refresh } = useLive();
  return <T,>(route: string, body: unknown) => send<T>("POST", worldPath(id) + route, body).finally(refresh);
}

export function DeleteDialog({ id, onClose }: { id: string } & Closable) {
  async function remove() {
    await send("DELETE", worldPath(id));
    toast(`Deleted ${id}`);
    navigate(href("/worlds"), { replace: true });
  }
  return (
    <FormDialog title="Delete this world?" submit="Delete" danger onSubmit={remove} onClose={onClose}>
      <p>
        The records and calls of <strong>{id}</strong> will be gone for good, and its tokens will stop working. Its
        forks stay.
      </p>
    </FormDialog>
  );
}

export function ResetDialog({ onClose }: Closable) {
  const post = usePost();
  const reset = () => post("/reset", {}).then(() => toast("The world is back at its start"));
  return (
    <FormDialog title="Reset this world?" submit="Reset" danger onSubmit={reset} onClose={onClose}>
      <p>Its records, calls, faults and clock go back to its start. Its tokens and URLs stay valid.</p>
    </FormDialog>
  );
}

export function ForkDialog({ at, onClose }: { at?: number } & Closable) {
  const post = usePost();
  const { world } = useLive();
  async function fork(fields: FormData) {
    const seq = fieldText(fields, "at");
    const { id } = await post<WorldDetails>("/fork", seq ? { at_call: Number(seq) } : {});
    toast("This is the fork. It has its own tokens.");
    navigate(worldLink(id));
  }
  return (
    <FormDialog title="Fork this world" submit="Fork" onSubmit={fork} onClose={onClose}>
      <Field label="Just after call" hint="Leave it empty for the world as it is now. 0 is before the first call.">
        <input name="at" type="number" min={0} max={world.calls} defaultValue={at?.toString()} placeholder="Now" />
      </Field>
    </FormDialog>
  );
}

const usualSteps = ["1m", "15m", "1h", "1d", "7d", "30d"];

export function AdvanceDialog({ onClose }: Closable) {
  const post = usePost();
  const [when, setWhen] = useState("1h");
  async function advance() {
    const isTime = /^\d{4}-/.test(when.trim());
    const { now } = await post<{ now: string }>("/advance", { [isTime ? "to" : "by"]: when.trim() });
    toast(`It is now ${dayAndTime(secondsOf(now))} UTC`);
  }
  return (
    <FormDialog title="Advance time" submit="Advance" onSubmit={advance} onClose={onClose}>
      <Field
        label="By, or to"
        hint="A duration such as 1h30m, or a time such as 2026-02-01T09:00:00Z. Timers and scripted events fire on the way."
      >
        <input required autocomplete="off" value={when} onInput={(event) => setWhen(event.currentTarget.value)} />
      </Field>
      <div class="row wrap">
        {usualSteps.map((step) => (
          <Button key={step} onClick={() => setWhen(step)}>
            {step}
          </Button>
        ))}
      </div>
    </FormDialog>
  );
}

const failures = {
  rate_limit: "is refused, with a time to wait",
  server_error: "gets the vendor's server error",
  forbidden: "is not allowed",
  expired_token: "finds its token expired",
  timeout: "hangs",
  drop: "loses its connection",
  slow: "runs, but is answered late",
  lost_reply: "runs, but is never answered",
  duplicate: "is an event that arrives twice",
};

/** The key that a kind of failure takes a duration in. */
const durationKeys = new Map([
  ["rate_limit", { key: "retry_after", label: "Retry after" }],
  ["slow", { key: "delay", label: "Delay" }],
]);

export function FaultDialog({ onClose }: Closable) {
  const post = usePost();
  const { world } = useLive();
  const operations = useId();
  const [failure, setFailure] = useState("rate_limit");
  const duration = durationKeys.get(failure);
  async function add(fields: FormData) {
    const given = [...fields.keys()]
      .map((name) => [name, fieldText(fields, name).trim()] as const)
      .filter(([, value]) => value);
    const fault = given.map(([name, value]) => [name, ["nth", "times", "rate"].includes(name) ? Number(value) : value]);
    const { warnings } = await post<{ warnings: { detail: string }[] }>("/faults", Object.fromEntries(fault));
    if (warnings[0]) toast(`The fault is armed, but ${warnings[0].detail}`, "warn");
    else toast("The fault is armed");
  }
  return (
    <FormDialog title="Add a fault" submit="Add" onSubmit={add} onClose={onClose}>
      <Field label="Operation" hint="* stands for any text. Only the agent's calls meet faults.">
        <input
          name="op"
          class="mono"
          list={operations}
          required
          autocomplete="off"
          spellcheck={false}
          placeholder="slack.chat.*"
        />
      </Field>
      <datalist id={operations}>
        {world.operations.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Field label="Failure">
        <select name="fail" value={failure} onChange={(event) => setFailure(event.currentTarget.value)}>
          {Object.entries(failures).map(([name, effect]) => (
            <option key={name} value={name}>{`${name}: it ${effect}`}</option>
          ))}
        </select>
      </Field>
      <div class="world-fields">
        <Field label="Times">
          <input name="times" type="number" min={1} defaultValue="1" placeholder="Always" />
        </Field>
        <Field label="From call">
          <input name="nth" type="number" min={1} placeholder="1" />
        </Field>
        <Field label="Chance">
          <input name="rate" type="number" min={0} max={1} step="any" placeholder="1" />
        </Field>
        {duration && (
          <Field key={duration.key} label={duration.label}>
            <input name={duration.key} autocomplete="off" placeholder="1s" />
          </Field>
        )}
      </div>
      <Field label="Only when">
        <input
          name="when"
          class="mono"
          autocomplete="off"
          spellcheck={false}
          placeholder='call.args.text.contains("refund")'
        />
      </Field>
      {world.faults.length > 0 && (
        <Table
          label="Armed faults"
          rows={world.faults}
          rowKey={(fault) => world.faults.indexOf(fault)}
          columns={[
            { title: "Armed already", grow: true, cell: ({ op }) => <code>{op}</code> },
            { title: "Failure", cell: ({ fail }) => fail },
            { title: "Fired", numeric: true, cell: ({ fired, selected }) => `${fired} of ${selected}` },
          ]}
        />
      )}
    </FormDialog>
  );
}

/** The variables whose names start so, as `export` lines to read and to copy. */
export function Environment({ prefix = "" }: { prefix?: string }) {
  const { id } = useLive();
  const details = useLoad((signal) => get<WorldDetails>(worldPath(id), {}, signal), [id]);
  return (
    <Await load={details} what="the environment">
      {({ env = {}, files = {} }) => {
        const lines = exportLines(Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith(prefix))));
        const fileNames = Object.keys(files).filter((name) => name.startsWith(prefix));
        return (
          <>
            <pre class="world-env" tabIndex={0} role="group" aria-label="Variables">
              {lines}
            </pre>
            <div class="row">
              <CopyButton text={`${lines}\n`} label="Copy the variables" labelled />
            </div>
            {fileNames.length > 0 && (
              <>
                <p class="muted">For a client that reads its credentials from a file ({fileNames.join(", ")}):</p>
                <Code text={`sandlot world env ${id} --credentials DIR`} copy />
              </>
            )}
          </>
        );
      }}
    </Await>
  );
}

export function EnvironmentDialog({ onClose }: Closable) {
  return (
    <Dialog title="The agent's environment" onClose={onClose}>
      <div class="stack">
        <p>Paste these into a shell, and start your agent there. They reach this world and no other.</p>
        <Environment />
      </div>
    </Dialog>
  );
}
