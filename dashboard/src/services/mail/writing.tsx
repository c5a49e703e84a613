import { useId } from "preact/hooks";
import { Button, ErrorNotice, Field, FormDialog, useAction } from "../../ui";
import { texts, type Row } from "../fields";
import { useScene, type Person } from "../scene";

export const isAgents = (address: string) => address.startsWith("agent@");

/** Someone outside the company has no handle, so any person makes the call for them. */
function handleFor(address: unknown, people: readonly Person[]): string {
  return (people.find(({ email }) => email === address) ?? people[0])?.handle ?? "";
}

function useSending(operation: string) {
  const { actions } = useScene();
  return (form: FormData, more?: Row) => {
    const fields = Object.fromEntries([...form].filter(([, value]) => value !== ""));
    return Promise.resolve(actions?.call(handleFor(fields.from, actions.people), operation, { ...fields, ...more }));
  };
}

export function NewMail({
  mailbox,
  mailboxes,
  onClose,
}: {
  mailbox: string;
  mailboxes: string[];
  onClose: () => void;
}) {
  const send = useSending("google.gmail.send");
  const people = useScene().actions?.people ?? [];
  const addresses = useId();
  return (
    <FormDialog title="Write a mail" submit="Send" onSubmit={send} onClose={onClose}>
      <datalist id={addresses}>
        {mailboxes.map((address) => (
          <option value={address} />
        ))}
      </datalist>
      <Field label="From" hint="A person, or any address outside the company">
        <input name="from" required list={addresses} defaultValue={isAgents(mailbox) ? people[0]?.email : mailbox} />
      </Field>
      <Field label="To">
        <input name="to" required list={addresses} defaultValue={mailboxes.find(isAgents)} />
      </Field>
      <Field label="Cc">
        <input name="cc" list={addresses} />
      </Field>
      <Field label="Subject">
        <input name="subject" />
      </Field>
      <Field label="Message">
        <textarea name="text" rows={6} />
      </Field>
    </FormDialog>
  );
}

const answerersOf = (mail: Row) => texts(mail.recipients).filter((address) => !isAgents(address));

/** Answers the thread's newest mail that went to anyone but the agent, as one of those who got it. */
export function Reply({ thread, mailbox }: { thread: readonly Row[]; mailbox: string }) {
  const mail = thread.findLast((each) => !each.is_draft && answerersOf(each).length > 0);
  const send = useSending("google.gmail.reply");
  const { run, pending, error } = useAction(async (form: HTMLFormElement) => {
    await send(new FormData(form), { message: mail?.id, all: true });
    form.reset();
  });
  if (!mail) return null;
  return (
    <form
      class="letter"
      aria-label="Reply"
      onSubmit={(event) => {
        event.preventDefault();
        run(event.currentTarget);
      }}
    >
      <Field label="Reply to all, as">
        <select name="from">
          {answerersOf(mail)
            .sort((left, right) => Number(right === mailbox) - Number(left === mailbox))
            .map((address) => (
              <option key={address}>{address}</option>
            ))}
        </select>
      </Field>
      <textarea name="text" aria-label="The reply" rows={3} required />
      <ErrorNotice error={error} />
      <div class="row dialog-actions">
        <Button type="submit" kind="primary" disabled={pending}>
          Send the reply
        </Button>
      </div>
    </form>
  );
}
