/** JSON, but refuses what JSON.stringify would turn into something else in silence. */
export function encode(value: unknown): string {
  if (value === undefined) throw new TypeError("Sandlot takes JSON's values, and this is undefined");
  return JSON.stringify(value, (_key, part: unknown) => {
    const isLost =
      typeof part === "function" ||
      typeof part === "symbol" ||
      (typeof part === "number" && !Number.isFinite(part)) ||
      [Map, Set, RegExp, Promise].some((kind) => part instanceof kind);
    if (isLost) throw new TypeError(`Sandlot takes JSON's values, and this is ${String(part)}`);
    return part;
  });
}

/** The query with which a read is refused once Sandlot has not answered a call as the vendor would have. */
export function strictQuery(allowedUnsupported: readonly string[]): string {
  return `allow_unsupported=${allowedUnsupported.map(encodeURIComponent).join("&allow_unsupported=")}`;
}
