import { useState } from "preact/hooks";
import { isLongInteger, isObject } from "../api/json";
import { CopyButton } from "./Button";
import { formatCount } from "./format";
import { Icon } from "./Icon";
import { useExcerpt } from "./Portions";
import "./json.css";

const MEMBERS_AT_A_TIME = 100;
const CHARACTERS_AT_FIRST = 2000;

function Text({ text }: { text: string }) {
  const [shown, more] = useExcerpt(text, CHARACTERS_AT_FIRST);
  return (
    <>
      <span class="json-string">{more ? `"${shown}` : `"${shown}"`}</span>
      {more}
    </>
  );
}

function Scalar({ value }: { value: unknown }) {
  if (typeof value === "string") return <Text text={value} />;
  const isLiteral = typeof value === "number" || typeof value === "boolean" || isLongInteger(value);
  return <span class={isLiteral ? "json-literal" : "muted"}>{JSON.stringify(value ?? null)}</span>;
}

function membersOf(value: unknown): [string, unknown][] {
  return Array.isArray(value) || isObject(value) ? Object.entries(value) : [];
}

function Members({ members, depth }: { members: [string, unknown][]; depth: number }) {
  const [shown, setShown] = useState(MEMBERS_AT_A_TIME);
  return (
    <ul>
      {members.slice(0, shown).map(([name, value]) => (
        <Member key={name} name={name} value={value} depth={members.length > 50 ? 0 : depth} />
      ))}
      {members.length > shown && (
        <li>
          <button type="button" class="json-more" onClick={() => setShown(shown * 2)}>
            {formatCount(members.length - shown)} more
          </button>
        </li>
      )}
    </ul>
  );
}

function Member({ name, value, depth }: { name: string; value: unknown; depth: number }) {
  const [isOpen, setOpen] = useState(depth > 0);
  const members = membersOf(value);
  if (members.length === 0) {
    return (
      <li>
        <span class="json-name">{name}:</span> <Scalar value={value} />
      </li>
    );
  }
  const names = members.slice(0, 4).map(([member]) => member);
  const gist = Array.isArray(value) ? `[${members.length}]` : `{${names.join(", ")}${members.length > 4 ? ", …" : ""}}`;
  return (
    <li>
      <button
        type="button"
        class="json-fold"
        aria-expanded={isOpen}
        onClick={() => {
          setOpen(!isOpen);
        }}
      >
        <Icon name={isOpen ? "down" : "right"} />
        <span class="json-name">{name}:</span> {(!isOpen || Array.isArray(value)) && <span class="muted">{gist}</span>}
      </button>
      {isOpen && <Members members={members} depth={depth - 1} />}
    </li>
  );
}

/** A record or any other JSON, as a tree with `depth` levels unfolded. Long lists and texts are shown in parts. */
export function JsonView({ value, depth = 3, copy = true }: { value: unknown; depth?: number; copy?: boolean }) {
  const members = membersOf(value);
  return (
    <div class="json">
      <div class="grow">
        {members.length > 0 ? <Members members={members} depth={depth - 1} /> : <Scalar value={value} />}
      </div>
      {copy && <CopyButton label="Copy as JSON" text={() => JSON.stringify(value ?? null, null, 2)} />}
    </div>
  );
}
