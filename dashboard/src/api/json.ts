export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** What newer browsers add to `JSON`. */
const exact = JSON as { rawJSON?: (text: string) => unknown; isRawJSON?: (value: unknown) => boolean };

/** Whether this is an integer too large for a `number`, which `JSON.stringify` writes with all its digits. */
export function isLongInteger(value: unknown): boolean {
  return exact.isRawJSON?.(value) ?? false;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLongInteger(value);
}

/** As `JSON.parse`, but an id of 64 bits is not rounded to another id. */
export function parseJson(text: string): unknown {
  const { rawJSON } = exact;
  if (!rawJSON || !/[:,[]\s*-?(9\d{15}|\d{17})/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source ? rawJSON(context.source) : value,
  );
}
