/** Making a run the baseline, and undoing that. */
import { useState } from "preact/hooks";
import { getRun, type Pin, promoteRun, unpinRun } from "../api/runs";
import { Await, Button, Dialog, Field, fieldText, FormDialog, Notice, plural, toast, useLoad } from "../ui";
import { TestChanges } from "./Comparison";

interface PromoteProps {
  run: number;
  onClose: () => void;
  onChange: () => void;
}

export function PromoteDialog({ run, onClose, onChange }: PromoteProps) {
  const report = useLoad((signal) => getRun(run, signal), [run]);
  const title = `Make run ${run} the baseline`;
  if (report.error) {
    return (
      <Dialog title={title} onClose={onClose}>
        <Await load={report} what="the run">
          {() => null}
        </Await>
      </Dialog>
    );
  }
  if (!report.value) return null;
  const { source, suite, comparison } = report.value;
  const promote = async (fields: FormData) => {
    const { branch, passed_over: left } = await promoteRun(
      run,
      fieldText(fields, "branch").trim(),
      fieldText(fields, "note").trim(),
    );
    const rest = left.length > 0 ? `, but for ${plural(left.length, "scenario")} without a result` : "";
    toast(`Run ${run} is now the baseline of ${branch}${rest}.`);
    onChange();
  };
  return (
    <FormDialog title={title} submit="Make baseline" onSubmit={promote} onClose={onClose}>
      <p class="muted">
        Later runs of <code>{suite}</code> are held to its results, which stay until you unpin them or flag another run.
      </p>
      <TestChanges changes={comparison.changes} />
      <Field label="Note">
        <input name="note" placeholder="Why this is the one to match" autocomplete="off" />
      </Field>
      <Field label="Branch" hint="Its own runs, and pull requests into it, are compared with the baseline.">
        <input name="branch" required defaultValue={source.base_branch ?? source.branch ?? ""} spellcheck={false} />
      </Field>
    </FormDialog>
  );
}

/** Says of which branches a run is the baseline. Nothing if of none. */
export function PinNotice({ run, pins, onChange }: { run: number; pins: Pin[]; onChange: () => void }) {
  const [isAsking, setAsking] = useState(false);
  if (pins.length === 0) return null;
  const unpin = async () => {
    await unpinRun(run);
    toast(`Run ${run} is no longer pinned.`);
    onChange();
  };
  return (
    <Notice icon="flag">
      <div class="row">
        <div class="grow">
          {pins.map(({ branch, note, scenarios }) => (
            <p key={branch}>
              This run is the baseline of <strong>{branch}</strong> for {plural(scenarios, "scenario")}
              {note ? `: ${note}` : "."}
            </p>
          ))}
        </div>
        <Button writes class="runs-unpin" onClick={() => setAsking(true)}>
          Unpin
        </Button>
      </div>
      {isAsking && (
        <FormDialog title={`Unpin run ${run}`} submit="Unpin" onSubmit={unpin} onClose={() => setAsking(false)}>
          <p>Its results remain the baseline for now, and later runs on the branch may move it again.</p>
        </FormDialog>
      )}
    </Notice>
  );
}
