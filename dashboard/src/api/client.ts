import type { Query } from "../app/router";
import type { Request, Source } from "./source";

let current: Source | undefined;

/** Called once, before anything is drawn. */
export function setSource(source: Source): void {
  current = source;
}

export function source(): Source {
  if (!current) throw new Error("there is no data source yet");
  return current;
}

/** Whether this page is a report on disk, which has one run and no server. */
export function isReport(): boolean {
  return source().report !== undefined;
}

export function get<T>(path: string, query?: Query, signal?: AbortSignal): Promise<T> {
  return source().request({ method: "GET", path, query, signal }) as Promise<T>;
}

export function send<T = null>(method: Request["method"], path: string, body?: unknown, signal?: AbortSignal) {
  return source().request({ method, path, body, signal }) as Promise<T>;
}
