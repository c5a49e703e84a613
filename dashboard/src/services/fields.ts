// Records hold whatever an agent sent, so no field's type can be relied on. The wrong type reads as empty.

import { isLongInteger, isObject } from "../api/json";

export type Row = Readonly<Record<string, unknown>>;

export const isRow = (value: unknown): value is Row => isObject(value);

export const row = (value: unknown): Row => (isRow(value) ? value : {});
export const list = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const rows = (value: unknown): Row[] => list(value).filter(isRow);
export const number = (value: unknown): number => (typeof value === "string" ? 0 : Number(text(value)));
export const texts = (value: unknown): string[] => list(value).map(text);

export function text(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "number" || isLongInteger(value) ? JSON.stringify(value) : "";
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function indexBy(records: readonly Row[], field: string): ReadonlyMap<string, Row> {
  return new Map(records.map((record) => [text(record[field]), record]));
}
