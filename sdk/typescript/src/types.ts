/** A value whose shape is a vendor's, or an expression's. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

/** A record of a service's. */
export type Fields = Record<string, Json>;

/** Such as "250ms", "90m" or "7d". */
export type Duration = string;

/** A starter's name, a world file's path or URL, or a world document. */
export type World = string | URL | Fields;

export interface ServerOptions {
  /** The data folder is `.sandlot` in it. By default that is a temporary one. */
  directory?: string;
}

export interface WorldOptions {
  /** 1 by default. */
  seed?: number;
}

export interface Access {
  url: string;
  token: string;
}

/** As the control API describes a world. */
export interface WorldDescription {
  id: string;
  env: Record<string, string>;
  files?: Record<string, string>;
  services: Record<string, Access>;
  mcp: Access;
}

export type Failure =
  | "rate_limit"
  | "forbidden"
  | "expired_token"
  | "server_error"
  | "timeout"
  | "drop"
  | "slow"
  | "lost_reply"
  | "duplicate";

/** With the keys that it has in YAML. */
export interface Fault {
  /** A glob. */
  op: string;
  fail: Failure;
  nth?: number;
  times?: number;
  rate?: number;
  /** CEL. */
  when?: string;
  retry_after?: Duration;
  delay?: Duration;
  optional?: boolean;
}

/** With the keys that it has in YAML. */
export type Step = { id?: string } & (
  | { as: string; call: string; args?: Fields }
  | { advance: Duration }
  | { fault: Fault }
);

/** An entry of the journal. */
export interface Call {
  seq: number;
  at: string;
  actor: string | null;
  op: string;
  args: Fields;
  status: number | null;
  ok: boolean;
  error: string | null;
  fault: string | null;
  [field: string]: Json;
}

export interface Edit {
  before: Fields;
  after: Fields;
}

/** One of the agent's writes. */
export interface Write {
  seq: number;
  op: string;
  action: "created" | "updated" | "deleted";
  collection: string;
  resource: string;
  record: Fields;
  before: Fields | null;
  echoed: boolean;
}

/** By service and collection. */
export type Collections<Item = Fields> = Record<string, Record<string, Item[]>>;

export interface Diff {
  created: Collections;
  updated: Collections<Edit>;
  deleted: Collections;
}

export interface Report {
  text: string;
  data: Json;
}

/** Selects records: an id, fields with their values or tests of them, or a test of the whole record. */
export type Match = string | number | Fields | ((record: Fields) => unknown);
