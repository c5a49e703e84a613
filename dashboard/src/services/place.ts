import { row, text, type Row } from "./fields";

export const placeKeys = [
  "view",
  "as",
  "channel",
  "thread",
  "surface",
  "mailbox",
  "folder",
  "collection",
  "record",
  "q",
  "page",
] as const;

/** What is on show. It is flat, so that it can be a URL's query. */
export type Place = { readonly [Key in (typeof placeKeys)[number]]?: string | undefined };

export function placeIn(query: URLSearchParams): Place {
  return Object.fromEntries(placeKeys.flatMap((key) => (query.get(key) ? [[key, query.get(key)]] : [])));
}

/**
 * Names a record in a URL. Records do not carry their keys, so it is by their id, or else by the fields that place them
 * in Slack, or else by their first few short fields. It may still fit several.
 */
export function keyOf(record: Row): string {
  const short = Object.keys(record).filter((field) => text(record[field]) !== "" && text(record[field]).length <= 100);
  const among = (...fields: string[]) => fields.filter((field) => short.includes(field));
  const fields = record.id ? among("id") : record.ts ? among("ts", "user", "name") : short.slice(0, 5);
  return JSON.stringify(Object.fromEntries(fields.map((field) => [field, record[field]])));
}

/** What finds the record of a `keyOf`. */
export function conditionsOf(key: string): Record<string, unknown[]> {
  try {
    return Object.fromEntries(Object.entries(row(JSON.parse(key))).map(([field, value]) => [field, [value]]));
  } catch {
    return { created_seq: [] };
  }
}

export function tablePlaceOf(collection: string, record: Row): Place {
  return { view: "records", collection, record: keyOf(record) };
}

/** Where a record is best seen. */
export function placeOf(collection: string, record: Row): Place {
  if (collection === "slack.messages" || collection === "slack.reactions") {
    const thread = record.parent_user_id ? text(record.thread_ts) : undefined;
    return { view: "slack", channel: text(record.channel), thread };
  }
  if (collection === "slack.views") return { view: "slack", surface: text(record.id) };
  if (collection === "google.messages" && record.mailbox) {
    return { view: "mail", mailbox: text(record.mailbox), folder: "all", thread: text(record.threadId) };
  }
  if (/^ledger\.(intents|payments|mandates|approvals)$/.test(collection)) return { view: "ledger" };
  return tablePlaceOf(collection, record);
}
