import { path } from "../app/router";
import { get } from "./client";
import type { Run } from "./record";

export function getRun(run: number | string, signal?: AbortSignal): Promise<Run> {
  return get(path`/runs/${run}`, {}, signal);
}
