import { path } from "../app/router";
import { get, send } from "./client";

export interface SpecEntry {
  spec_id: string;
  title: string;
  api_version: string;
  standard: string;
  operations: number;
  resources: string[];
  registered_at: string;
}

export interface Operation {
  name: string;
  method: string;
  path: string;
  /** What it does to its resource, if that was inferred; and otherwise `reason` says why not. */
  action?: string;
  reason?: string;
  /** It succeeds, and changes nothing. */
  idle_write?: boolean;
}

export interface Resource {
  name: string;
  kind: "collection" | "singleton";
  path: string;
  id: string | null;
  id_reason: string | null;
  also_found_by: string[];
  parent: string | null;
  parent_field: string | null;
  fields: string[];
  operations: Operation[];
}

export interface Inspection {
  title: string;
  api_version: string;
  standard: string;
  operations: number;
  resources: Resource[];
  other_operations: Operation[];
  /** `keys` lead from the top of the description to the flaw. */
  warnings: { message: string; hint: string; keys: string[] }[];
}

export async function listSpecs(signal: AbortSignal): Promise<SpecEntry[]> {
  return (await get<{ specs: SpecEntry[] }>("/specs", {}, signal)).specs;
}

export function inspectSpec(id: string, signal: AbortSignal): Promise<Inspection> {
  return get(path`/specs/${id}/inspection`, {}, signal);
}

export function uploadSpec(file: File): Promise<SpecEntry> {
  const form = new FormData();
  form.set("file", file);
  return send("POST", "/specs", form);
}

export function deleteSpec(id: string): Promise<null> {
  return send("DELETE", path`/specs/${id}`);
}
