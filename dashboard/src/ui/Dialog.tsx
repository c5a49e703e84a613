import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "./Button";
import { useAction } from "./hooks";
import { ErrorNotice } from "./States";
import "./dialog.css";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is drawn. Its first field takes the focus, which then returns to where it was. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const onCancel = (event: Event) => {
    // A file input's own `cancel` bubbles.
    if (event.target === dialog.current) onClose();
  };
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={id} onCancel={onCancel}>
      <div class="row">
        <h2 id={id} class="grow">
          {title}
        </h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface FormProps extends DialogProps {
  /** The button's words. */
  submit: string;
  danger?: boolean;
  /** Has the named fields. The dialog closes if it succeeds, and otherwise shows the error and keeps what was typed. */
  onSubmit: (fields: FormData) => Promise<unknown>;
}

export function FormDialog({ title, submit, danger = false, onSubmit, onClose, children }: FormProps) {
  const action = useAction((fields: FormData) => onSubmit(fields).then(onClose));
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!action.pending) action.run(new FormData(event.currentTarget));
        }}
      >
        {children}
        <ErrorNotice error={action.error} />
        <div class="row dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" kind={danger ? "danger" : "primary"} aria-busy={action.pending}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** What was typed in a form's field. */
export function fieldText(fields: FormData, name: string): string {
  const value = fields.get(name);
  return typeof value === "string" ? value : "";
}
