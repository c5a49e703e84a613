import { useLayoutEffect, useState } from "preact/hooks";
import { setSource } from "../api/client";
import { getSession, signIn, signOut } from "../api/session";
import { serverSource } from "../api/source";
import { Badge, ErrorState, IconButton, Loading, sentence, toast, useAction } from "../ui";
import { App } from "./App";
import { currentPlace, href, hrefWith, navigate } from "./router";
import { type Session, SessionContext } from "./session";
import { SignIn } from "./SignIn";

/** Takes the key out of the address. It is there as `#key=KEY`, or as `key` in a view's query. */
function takeKey(): string | null {
  const isBare = location.hash.startsWith("#key=");
  const key = (isBare ? new URLSearchParams(location.hash.slice(1)) : currentPlace().query).get("key");
  if (key !== null) navigate(isBare ? href("/") : hrefWith({ key: null }), { replace: true });
  return key;
}

function Account({ session, onSignedOut }: { session: Session; onSignedOut: () => void }) {
  const leave = () => {
    signOut().then(onSignedOut, (error: unknown) => {
      toast(`You are still signed in. ${sentence((error as Error).message)}`, "bad");
    });
  };
  return (
    <>
      <span class="muted truncate account" title={`The project, with ${session.key?.name ?? "the server's own key"}`}>
        {session.project}
      </span>
      {session.role === "read-only" && <Badge icon="lock">Read-only</Badge>}
      <IconButton icon="leave" label="Sign out" onClick={leave} />
    </>
  );
}

/** The app behind its sign-in. The address is kept meanwhile, so that a link to a view still leads there. */
export function ServerApp() {
  /** Undefined until the server has said. */
  const [session, setSession] = useState<Session | "none" | "expired">();
  const resume = useAction(async () => setSession((await getSession()) ?? "none"));
  const enter = useAction((key: string, project: string) =>
    signIn(key, project).then(setSession, (error: unknown) => {
      setSession("none");
      throw error;
    }),
  );

  useLayoutEffect(() => {
    setSource(serverSource(() => setSession((last) => (typeof last === "object" ? "expired" : last))));
    const followLink = () => {
      const key = takeKey();
      if (!key) return false;
      setSession(undefined);
      enter.run(key, "");
      return true;
    };
    if (!followLink()) resume.run();
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);

  if (session === undefined) {
    return (
      <main>
        {resume.error ? (
          <ErrorState title="Could not open Sandlot" error={resume.error} retry={resume.run} />
        ) : (
          <Loading what="Sandlot" />
        )}
      </main>
    );
  }
  if (typeof session === "string") return <SignIn action={enter} hasExpired={session === "expired"} />;
  return (
    <SessionContext.Provider value={session}>
      <App account={<Account session={session} onSignedOut={() => setSession("none")} />} />
    </SessionContext.Provider>
  );
}
