import { isRow, list, text, type Row } from "../fields";

const maxColumns = 6;
const maxCell = 200;
const telling = ["key", "number", "name", "title", "summary", "subject", "author", "status", "state", "text", "id"];
const dull = /^(created_seq|all_text|node_id|.*_url)$/;

export function cellText(value: unknown): string {
  const plain = (part: unknown) => (typeof part === "boolean" ? String(part) : text(part));
  const named = isRow(value) ? text(value.name) || text(value.login) || JSON.stringify(value) : plain(value);
  const whole = Array.isArray(value) ? list(value).slice(0, 20).map(cellText).join(", ") : named;
  return whole.length > maxCell ? `${whole.slice(0, maxCell)}…` : whole;
}

/** The collection's headline, then the fields that most often tell records apart, then any that are filled in. */
export function columnsOf(records: readonly Row[], headline: readonly string[]): string[] {
  const all = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const isFilled = (field: string) => records.some((record) => cellText(record[field]) !== "");
  const isFlat = (field: string) => !records.some((record) => isRow(record[field]));
  const repeatsHeadline = (field: string) => field === "text" && headline.includes("all_text");
  const rest = [...telling.filter((field) => all.includes(field)), ...all.filter((field) => !dull.test(field))];
  const wanted = [...headline, ...rest.filter((field) => isFlat(field) && !repeatsHeadline(field))];
  const columns = [...new Set(wanted)].filter(isFilled).slice(0, maxColumns);
  return columns.length > 0 ? columns : all.slice(0, 1);
}
