import { createContext } from "preact";
import { useContext } from "preact/hooks";

export interface Session {
  project: string;
  role: "admin" | "ci" | "read-only";
  key: { id: string; name: string } | null;
  /** It is the server's own key, which may act in any project. */
  owns_server: boolean;
}

/** Null in a report file. */
export const SessionContext = createContext<Session | null>(null);

/** Whether the user may change anything: not with a read-only key, nor in a report file. */
export function useCanWrite(): boolean {
  const session = useContext(SessionContext);
  return session !== null && session.role !== "read-only";
}
