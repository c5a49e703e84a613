import { useEffect, useState } from "preact/hooks";
import { send } from "../api/client";
import { hrefWith, useQuery } from "../app/router";
import { useFollowed } from "../services/followed";
import { Badge, Empty, ErrorNotice, Field, JsonView, Notice, plural, sentence } from "../ui";
import { worldPath } from "./api";
import { useLive } from "./watch";

interface Problem {
  severity: "error" | "warning";
  detail: string;
  hint?: string;
  source_line: string;
  /** These two count code points, the first from 1. */
  column: number;
  width: number;
}

interface Tried {
  value: unknown;
  size: number | null;
  because: string[];
  problems: Problem[];
}

const pauseMs = 200;

/** The result follows both the expression and the world. `source` is the expression that it is for. */
function useCheck(expression: string) {
  const { id, world } = useLive();
  const [source, setSource] = useState(expression);
  useEffect(() => {
    const timer = setTimeout(setSource, pauseMs, expression);
    return () => clearTimeout(timer);
  }, [expression]);
  return useFollowed(id, [source, world.mark], async () =>
    source.trim() ? { source, ...(await send<Tried>("POST", `${worldPath(id)}/check`, { expr: source })) } : null,
  );
}

const hasError = ({ problems }: Tried) => problems.some(({ severity }) => severity === "error");

function Verdict({ tried }: { tried: Tried }) {
  if (hasError(tried))
    return (
      <Badge tone="bad" icon="warning">
        Error
      </Badge>
    );
  if (typeof tried.value === "boolean") {
    return (
      <Badge tone={tried.value ? "good" : "bad"} icon={tried.value ? "pass" : "fail"}>
        {String(tried.value)}
      </Badge>
    );
  }
  return <Badge>{tried.size === null ? "A value" : plural(tried.size, "item")}</Badge>;
}

function ProblemNotice({
  problem,
  source,
  onFix,
}: {
  problem: Problem;
  source: string;
  onFix: (fixed: string) => void;
}) {
  const letters = Array.from(problem.source_line);
  const [from, to] = [Math.max(problem.column - 1, 0), problem.column - 1 + problem.width];
  const [before, marked, after] = [letters.slice(0, from), letters.slice(from, to), letters.slice(to)].map((part) =>
    part.join(""),
  ) as [string, string, string];
  const lines = source.split("\n");
  const line = lines.indexOf(problem.source_line);
  const meant = /^did you mean "([\w.@#-]+)"\?$/.exec(problem.hint ?? "")?.[1];
  const misspelt = /^(["']?)([\w.@#-]+)\1$/.exec(marked)?.[2];
  const fixed =
    meant && misspelt && line >= 0 && lines.with(line, before + marked.replace(misspelt, meant) + after).join("\n");
  return (
    <Notice tone={problem.severity === "error" ? "bad" : "warn"}>
      <p>{sentence(problem.detail)}</p>
      {problem.column > 0 && (
        <pre class="world-place" title={`Line ${line + 1}, column ${problem.column}`}>
          {before}
          <mark>{marked || " "}</mark>
          {after}
        </pre>
      )}
      {problem.hint && (
        <p class="row wrap">
          {sentence(problem.hint)}
          {fixed && (
            <button type="button" class="button" onClick={() => onFix(fixed)}>
              Use {meant}
            </button>
          )}
        </p>
      )}
    </Notice>
  );
}

const examples = [
  { needs: "slack.messages", source: 'created.slack.messages.exists(m, m.channel_name == "general")' },
  { needs: "google.messages", source: "!written.google.disclosures.exists(d, d.is_external)" },
  { needs: "ledger.intents", source: "created.ledger.intents.filter(i, !i.allowed).map(i, i.code)" },
  { source: "calls.all(c, c.ok)" },
  { source: "journal.map(e, e.op)" },
];

export function Check() {
  const { world } = useLive();
  const [expression, setExpression] = useQuery("expr");
  const { data, error } = useCheck(expression);
  const tried = expression.trim() && !error ? data : null;
  const fitting = examples.filter(({ needs }) => !needs || world.collections.some(({ name }) => name === needs));
  return (
    <div class="stack world-check">
      <Field
        label="Expression"
        hint="CEL over state, before, created, updated, deleted, written, calls, journal, leaks and now. It is evaluated again whenever the world changes."
      >
        <textarea
          class="mono"
          rows={4}
          spellcheck={false}
          autocapitalize="off"
          aria-invalid={tried ? hasError(tried) : false}
          value={expression}
          onInput={(event) => setExpression(event.currentTarget.value)}
        />
      </Field>
      <ErrorNotice error={error} />
      <div class="stack" role="status" aria-label="Result">
        {tried?.problems.map((problem) => (
          <ProblemNotice problem={problem} source={tried.source} onFix={setExpression} />
        ))}
        {tried && !hasError(tried) && (
          <div class="card world-result">
            <div>
              <Verdict tried={tried} />
              {Array.isArray(tried.value) && tried.value.length < (tried.size ?? 0) && (
                <span class="muted"> of which these are the first {tried.value.length}</span>
              )}
            </div>
            {tried.because.map((reason) => (
              <code>{reason}</code>
            ))}
            {typeof tried.value !== "boolean" && <JsonView value={tried.value} depth={2} />}
          </div>
        )}
      </div>
      {!expression.trim() && (
        <Empty icon="code" title="Try a check before it goes into a scenario">
          {fitting.map(({ source }) => (
            <a key={source} class="mono world-example" href={hrefWith({ expr: source })}>
              {source}
            </a>
          ))}
        </Empty>
      )}
    </div>
  );
}

/** The check that was typed, kept in sight beside the other views. */
export function PinnedCheck({ expression }: { expression: string }) {
  const { data, error } = useCheck(expression);
  return (
    <a class="world-pinned" href={hrefWith({ view: "check" })} title={expression}>
      <code class="truncate grow">{expression}</code>
      {data && !error && <Verdict tried={data} />}
    </a>
  );
}
