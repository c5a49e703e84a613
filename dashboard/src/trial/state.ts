/** The world at any entry, from its first records and the journal's changes. */
import type { JsonObject } from "../api/json";
import { hrefWith, type Query } from "../app/router";
import { type Place, placeKeys, placeOf, type State } from "../services";
import type { Change } from "./document";
import { ownChanges, type Story } from "./model";

type Table = Map<string, JsonObject>;

/** The collections that have records, as they were just after that entry. */
export function tablesAt({ document, world, entries }: Story, seq: number): Map<string, Table> {
  const tables = new Map<string, Table>();
  for (const hash of world?.first_records ?? []) {
    for (const [name, records] of Object.entries(document?.records[hash] ?? {})) {
      tables.set(name, new Map(Object.entries(records)));
    }
  }
  for (const entry of entries) {
    if (entry.seq > seq) break;
    for (const { collection, key, after } of entry.changes) {
      const table = tables.get(collection) ?? new Map<string, JsonObject>();
      tables.set(collection, table);
      if (after) table.set(key, after);
      else table.delete(key);
    }
  }
  return tables;
}

export function stateAt(story: Story, seq: number): State {
  const tables = tablesAt(story, seq);
  const age = (record: JsonObject) => Number(record.created_seq ?? 0);
  const services = new Map<string, [string, JsonObject[]][]>();
  for (const name of Object.keys(story.world?.collections ?? {})) {
    const dot = name.indexOf(".");
    const records = [...(tables.get(name)?.values() ?? [])].sort((left, right) => age(left) - age(right));
    services.set(name.slice(0, dot), [...(services.get(name.slice(0, dot)) ?? []), [name.slice(dot + 1), records]]);
  }
  return Object.fromEntries([...services].map(([service, collections]) => [service, Object.fromEntries(collections)]));
}

function placeOfChange({ collection, before, after }: Change): Place {
  return placeOf(collection, after ?? before ?? {});
}

/** Where the latest change up to that entry shows, or else the first one after it. */
export function placeAt({ entries }: Story, seq: number): Place {
  const writes = entries.filter((entry) => ownChanges(entry).length > 0);
  const nearest = writes.findLast((entry) => entry.seq <= seq) ?? writes[0];
  const change = nearest && ownChanges(nearest)[0];
  return change ? placeOfChange(change) : {};
}

/** The part of a query that puts this place instead of any other. */
export function placeQuery(place: Place): Query {
  return Object.fromEntries(placeKeys.map((key) => [key, place[key]]));
}

export function recordLink(seq: number, collection: string, record: JsonObject): string {
  return hrefWith({ tab: "world", call: seq, ...placeQuery(placeOf(collection, record)) });
}

/** To the record as the entry left it, or as it found one that it deleted. */
export function changeLink(seq: number, { collection, before, after }: Change): string {
  return recordLink(after ? seq : seq - 1, collection, after ?? before ?? {});
}
