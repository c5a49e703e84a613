import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isObject, type Json } from "../api/json";
import { Badge, plural, type Tone, useExcerpt } from "../ui";
import { isBlank, plainText, wordsOf } from "./describe";
import type { Change } from "./document";
import { Marked } from "./Marked";
import "./diff.css";

const TONES: Record<Change["kind"], Tone> = { created: "good", updated: "info", deleted: "bad" };
const FIELDS_AT_FIRST = 12;
const LONGEST_VALUE = 5000;

interface Field {
  name: string;
  before: Json | undefined;
  after: Json | undefined;
}

/** The innermost members that differ, by their paths. */
function differences(before: Json | undefined, after: Json | undefined, name = ""): Field[] {
  if (!isObject(before) || !isObject(after)) {
    return JSON.stringify(before ?? null) === JSON.stringify(after ?? null) ? [] : [{ name, before, after }];
  }
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((key) =>
    differences(was.get(key), is.get(key), name ? `${name}.${key}` : key),
  );
}

const hasContent = ({ before, after }: Field) => !isBlank(before) || !isBlank(after);

function Line({ sign, value, other }: { sign: "+" | "−"; value: Json | undefined; other: Json | undefined }) {
  const [text, more] = useExcerpt(value === "" ? '""' : plainText(value), LONGEST_VALUE);
  if (value === undefined || value === null) return null;
  return (
    <div class={`diff-value tone-${sign === "+" ? "good" : "bad"}`}>
      <span class="toned">{sign}</span>
      <span class="grow">
        <Marked text={text} against={plainText(other ?? "")} /> {more}
      </span>
    </div>
  );
}

interface DiffProps {
  change: Change;
  /** The fields that come first. */
  headline?: readonly string[];
  /** Of a new or deleted record, only those are shown at first. */
  isBrief?: boolean;
  /** At the end of its heading. */
  children?: ComponentChildren;
}

/** What one call did to one record. */
export function RecordDiff({ change, headline = [], isBrief = false, children }: DiffProps) {
  const [isWhole, setWhole] = useState(false);
  const fields = differences(change.before ?? {}, change.after ?? {});
  const isEdit = change.kind === "updated";
  const telling = fields.filter((field) => headline.includes(field.name) && hasContent(field));
  const rest = fields.filter((field) => !telling.includes(field));
  const ordered = [...telling, ...rest.filter(hasContent), ...rest.filter((field) => !hasContent(field))];
  const atFirst = isBrief && !isEdit && telling.length > 0 ? telling.length : FIELDS_AT_FIRST;
  const shown = isWhole ? ordered : ordered.slice(0, atFirst);
  return (
    <div class="card diff">
      <div class="diff-head">
        <Badge tone={TONES[change.kind]}>{wordsOf(change.kind)}</Badge>
        <strong class="mono">{change.collection}</strong>
        <span class="mono muted truncate diff-key">{change.key}</span>
        {children}
      </div>
      <dl class="diff-fields">
        {shown.map(({ name, before, after }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Line sign="−" value={before} other={after} />
              <Line sign="+" value={after} other={before} />
            </dd>
          </div>
        ))}
      </dl>
      {shown.length < ordered.length && (
        <button
          type="button"
          class="diff-more"
          onClick={() => {
            setWhole(true);
          }}
        >
          Show {plural(ordered.length - shown.length, "more field")}
        </button>
      )}
    </div>
  );
}
