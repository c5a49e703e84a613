import { isRow, list, type Row } from "./fields";

/** Records by service and collection, oldest first. */
export type State = Readonly<Record<string, Readonly<Record<string, readonly Row[]>>>>;

/** As the control API's `searchRecords` takes it. */
export interface Query {
  collection: string;
  /** One of these must fit. Each gives fields and the values that they may have, or hold if they are lists. */
  where?: readonly Readonly<Record<string, readonly unknown[]>>[];
  text?: string;
  fields?: readonly string[];
  skip?: number;
  limit: number;
}

export const maxLimit = 10_000;

export interface Page {
  total: number;
  /** The newest first. */
  records: readonly Row[];
}

export interface Collection {
  name: string;
  count: number;
  /** The fields that tell a reader which record is which. */
  headline: readonly string[];
  /** Differs whenever the records may. */
  version: unknown;
}

/** Where the views get their records: `read` from memory, or else `fetch` from a server. */
export interface Source {
  collections: readonly Collection[];
  read?(query: Query): Page;
  fetch?(query: Query): Promise<Page>;
}

function holdsWord(value: unknown, word: string): boolean {
  if (typeof value === "string" || typeof value === "number") return String(value).toLowerCase().includes(word);
  return (isRow(value) ? Object.values(value) : list(value)).some((part) => holdsWord(part, word));
}

function search(records: readonly Row[], query: Query): Page {
  const words = (query.text ?? "").toLowerCase().split(" ").filter(Boolean);
  const alternatives = (query.where ?? [{}]).map((conditions) =>
    Object.entries(conditions).map(([field, values]) => ({ field, allowed: new Set(values) })),
  );
  const found = records.filter(
    (record) =>
      alternatives.some((conditions) =>
        conditions.every(
          ({ field, allowed }) =>
            allowed.has(record[field] ?? null) || list(record[field]).some((item) => allowed.has(item)),
        ),
      ) && words.every((word) => holdsWord(record, word)),
  );
  const skip = query.skip ?? 0;
  return { total: found.length, records: found.reverse().slice(skip, skip + query.limit) };
}

export function sourceOf(state: State): Source {
  const byName = new Map<string, readonly Row[]>(
    Object.entries(state).flatMap(([service, collections]) =>
      Object.entries(collections).map(([name, records]) => [`${service}.${name}`, records] as const),
    ),
  );
  return {
    collections: [...byName].map(([name, records]) => ({ name, count: records.length, headline: [], version: state })),
    read: (query) => search(byName.get(query.collection) ?? [], query),
  };
}
