import type { Session } from "../app/session";
import { get, send, source } from "./client";
import { ApiError } from "./source";

/** Null if the browser is not signed in. */
export async function getSession(): Promise<Session | null> {
  try {
    return await get<Session>("/session");
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

/** Exchanges a key for a cookie, which scripts cannot read. The page keeps no copy of the key. */
export async function signIn(key: string, project = ""): Promise<Session> {
  if (!/^[!-~]+$/.test(key)) throw new ApiError(401, "this is not a key", "a key has no spaces, and is plain ASCII");
  const headers = {
    Authorization: `Bearer ${key}`,
    ...(project && { "Sandlot-Project": encodeURIComponent(project) }),
  };
  return (await source().request({ method: "POST", path: "/session", headers })) as Session;
}

export function signOut(): Promise<null> {
  return send("DELETE", "/session");
}
