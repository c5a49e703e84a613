import { useEffect } from "preact/hooks";
import { type Action, Button, ErrorNotice, Field, fieldText, Notice } from "../ui";
import { Logo } from "./App";

interface SignInProps {
  action: Action<[key: string, project: string]>;
  /** The user was signed in, and did not ask to leave. */
  hasExpired: boolean;
}

export function SignIn({ action, hasExpired }: SignInProps) {
  useEffect(() => {
    document.title = "Sign in · Sandlot";
    document.querySelector("input")?.focus();
  }, []);
  return (
    <main>
      <form
        class="sign-in stack"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget);
          action.run(fieldText(fields, "key").trim(), fieldText(fields, "project").trim());
        }}
      >
        <Logo />
        <h1>Sign in to Sandlot</h1>
        {hasExpired && !action.error && <Notice>Your session has ended. Sign in to go on where you were.</Notice>}
        <Field label="Key">
          <input name="key" type="password" class="mono" required autocomplete="current-password" />
        </Field>
        <details>
          <summary class="muted">Choose a project</summary>
          <Field label="Project" hint="Only for the server's own key. Any other key has its project.">
            <input name="project" placeholder="default" autocomplete="off" spellcheck={false} />
          </Field>
        </details>
        <ErrorNotice error={action.error} />
        <Button type="submit" kind="primary" aria-busy={action.pending}>
          Sign in
        </Button>
        <p class="muted small">
          On your own machine, open the link that <code>sandlot serve</code> printed. On a team's server, an admin makes
          you a key with <code>sandlot keys create NAME</code>.
        </p>
      </form>
    </main>
  );
}
