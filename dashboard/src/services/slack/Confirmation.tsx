import { Button, Dialog } from "../../ui";
import type { Row } from "../fields";
import { TextObject, wordsOf } from "./Mrkdwn";

/** One of Block Kit's confirmation dialogs. */
export function Confirmation({ dialog, settle }: { dialog: Row; settle: (isConfirmed: boolean) => void }) {
  return (
    <Dialog title={wordsOf(dialog.title) || "Are you sure?"} onClose={() => settle(false)}>
      <div class="slack-text">
        <TextObject value={dialog.text} />
      </div>
      <div class="row dialog-actions">
        <Button onClick={() => settle(false)}>{wordsOf(dialog.deny) || "Cancel"}</Button>
        <Button kind={dialog.style === "danger" ? "danger" : "primary"} onClick={() => settle(true)}>
          {wordsOf(dialog.confirm) || "Yes"}
        </Button>
      </div>
    </Dialog>
  );
}
