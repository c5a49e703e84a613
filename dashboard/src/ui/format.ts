/** The first of `Intl`'s formats loads its tables, which would hold up a page that shows no date. */
export function dateFormat(locale: string, options: Intl.DateTimeFormatOptions): (date: Date) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (date) => (format ??= new Intl.DateTimeFormat(locale, options)).format(date);
}

const asDate = dateFormat("en", { dateStyle: "medium" });
const asMoment = dateFormat("en", { dateStyle: "medium", timeStyle: "long", hourCycle: "h23" });

/** Of a whole number: "1,200". */
export function formatCount(count: number | bigint): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 call", "1,200 calls". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Never rounds to 0% or 100% what is neither. */
export function formatPercent(fraction: number): string {
  const rounded = Math.round(fraction * 100);
  return `${fraction > 0 && fraction < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

/** "340 ms", "4.2 s", "3m 5s", "2h 10m", "7d". */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  const seconds = Math.round(milliseconds / 1000);
  const both = (large: number, unit: string, small: number, subunit: string) =>
    `${Math.floor(large)}${unit}${small >= 1 ? ` ${Math.floor(small)}${subunit}` : ""}`;
  if (seconds < 3600) return both(seconds / 60, "m", seconds % 60, "s");
  if (seconds < 86_400) return both(seconds / 3600, "h", (seconds % 3600) / 60, "m");
  return both(seconds / 86_400, "d", (seconds % 86_400) / 3600, "h");
}

/** In the user's time zone, which it names. */
export function formatMoment(time: string): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? time : asMoment(date);
}

/** Of the wall clock: "5 min ago", or the date once a week has passed. */
export function formatAge(time: string): string {
  const date = new Date(time);
  const minutes = Math.floor((Date.now() - date.getTime()) / 60_000);
  if (Number.isNaN(minutes)) return time;
  if (minutes < -5 || minutes >= 7 * 1440) return asDate(date);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : `${plural(Math.floor(minutes / 1440), "day")} ago`;
}

/** The server's messages start in lower case, and have no full stop. */
export function sentence(text: string): string {
  const capitalized = /^[a-z]+[ ,]/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.?!]$/.test(text) ? capitalized : `${capitalized}.`;
}
