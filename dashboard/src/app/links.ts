/** Links from one part of the dashboard into another. */
import { href, path, type Query } from "./router";

export function runLink(run: number | string, query?: Query): string {
  return href(path`/runs/${run}`, query);
}

/** Without a `trial`, to the scenario's worst. `query` selects within it, as `check` does by a check's name. */
export function trialLink(run: number | string, scenario: string, trial?: number, query?: Query): string {
  return href(path`/runs/${run}/trial`, { scenario, trial, ...query });
}

export function worldLink(world: string, query?: Query): string {
  return href(path`/worlds/${world}`, query);
}

export function specLink(spec: string): string {
  return href(path`/specs/${spec}`);
}
