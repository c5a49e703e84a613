import { Badge, Empty, Icon, plural } from "../ui";
import "./diff.css";

const OPEN_FILES = 12;

interface DiffLine {
  sign: string;
  text: string;
  before?: number;
  after?: number;
}

interface FileDiff {
  path: string;
  /** Lines on its kind and mode, and on what is left out. */
  notes: string[];
  lines: DiffLine[];
}

/** Reads a unified diff as Sandlot writes one. */
export function filesOf(diff: string): FileDiff[] {
  const files: FileDiff[] = [];
  let [before, after] = [0, 0];
  for (const line of diff.split("\n")) {
    const file = files.at(-1);
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (line.startsWith("diff a/")) {
      // It has the same path twice, which may itself hold " b/".
      files.push({ path: line.slice(7, 7 + (line.length - 10) / 2), notes: [], lines: [] });
    } else if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      file?.lines.push({ sign: "@", text: line });
    } else if (file?.lines.length && line) {
      const sign = line.charAt(0);
      file.lines.push({
        sign,
        text: line.slice(1),
        before: sign === " " || sign === "-" ? before++ : undefined,
        after: sign === " " || sign === "+" ? after++ : undefined,
      });
    } else if (line && !/^(---|\+\+\+) /.test(line)) {
      file?.notes.push(line.replace(/^\\ /, ""));
    }
  }
  return files;
}

export function lineClass(sign: string): string {
  return (
    { "+": "diff-line tone-good", "-": "diff-line tone-bad", "@": "diff-line diff-hunk", "\\": "diff-line muted" }[
      sign
    ] ?? "diff-line"
  );
}

function File({ file: { path, notes, lines }, isOpen }: { file: FileDiff; isOpen: boolean }) {
  const count = (sign: string) => lines.filter((line) => line.sign === sign).length;
  const isReplaced = notes.some((note) => note.startsWith("old "));
  const fate = isReplaced ? undefined : /^(new|deleted) /.exec(notes[0] ?? "")?.[1];
  const remarks = notes.filter(
    (note) => isReplaced || lines.length === 0 || !/^(new|deleted) file mode 644$/.test(note),
  );
  return (
    <details class="card diff" open={isOpen}>
      <summary class="diff-head">
        <Icon name="right" class="trial-fold" />
        <strong class="mono diff-path">{path}</strong>
        {fate && <Badge tone={fate === "new" ? "good" : "bad"}>{fate === "new" ? "New" : "Deleted"}</Badge>}
        <span class="grow" />
        {count("+") > 0 && <span class="mono toned tone-good">+{count("+")}</span>}
        {count("-") > 0 && <span class="mono toned tone-bad">−{count("-")}</span>}
      </summary>
      {remarks.length > 0 && <p class="diff-note muted">{remarks.join("; ")}</p>}
      <div class="diff-lines">
        {lines.map(({ sign, text, before, after }, index) => (
          <div key={index} class={lineClass(sign)}>
            <span data-number={before} />
            <span data-number={after} />
            <span class="toned">{sign === "+" || sign === "-" ? sign : ""}</span>
            <span>{text}</span>
          </div>
        ))}
      </div>
    </details>
  );
}

/** With `only`, the file of that path alone is unfolded. */
export function FileDiffs({ diff, only }: { diff: string; only?: string | null }) {
  const files = filesOf(diff);
  if (files.length === 0) return <Empty icon="file" title="No file changed" />;
  const chosen = files.find(({ path }) => path === only);
  return (
    <>
      <p class="muted">{plural(files.length, "path")} changed</p>
      {(chosen ? [chosen, ...files.filter((file) => file !== chosen)] : files).map((file, index) => (
        <File key={file.path} file={file} isOpen={chosen ? file === chosen : index < OPEN_FILES} />
      ))}
    </>
  );
}
