import type { ComponentChildren } from "preact";
import { groupBy, isRow, list, row, rows, text, type Row } from "../fields";
import { ForeignLink } from "../links";
import { Element } from "./elements";
import { useForm } from "./form";
import { Markdown } from "./Markdown";
import { Grid, Picture } from "./media";
import { TextObject, wordsOf } from "./Mrkdwn";
import { RichText } from "./RichText";
import "./blocks.css";

type BlockView = (props: { block: Row }) => ComponentChildren;

/** Nothing if there is no text. */
function Line({ value, kind }: { value: unknown; kind?: string }) {
  if (!wordsOf(value)) return null;
  return (
    <div class={kind}>
      <TextObject value={value} />
    </div>
  );
}

function Elements({ block, elements, kind }: { block: Row; elements: unknown; kind: string }) {
  return (
    <div class={kind}>
      {rows(elements).map((element) => (
        <Element block={block} element={element} />
      ))}
    </div>
  );
}

const Section: BlockView = ({ block }) => (
  <div class="block-section">
    <div>
      <Line value={block.text} />
      {rows(block.fields).length > 0 && (
        <div class="block-fields">
          {rows(block.fields).map((field) => (
            <Line value={field} />
          ))}
        </div>
      )}
    </div>
    {isRow(block.accessory) && <Element block={block} element={block.accessory} />}
  </div>
);

const Input: BlockView = ({ block }) => {
  const objection = text(useForm().errors[text(block.block_id)]);
  return (
    <div class="block-input">
      <div class="block-label">
        <TextObject value={block.label} />
        {block.optional === true && <small> (optional)</small>}
      </div>
      <Element block={block} element={row(block.element)} />
      {objection && (
        <div class="block-objection" role="alert">
          {objection}
        </div>
      )}
      <Line value={block.hint} kind="block-context" />
    </div>
  );
};

function renderCell(cell: Row): ComponentChildren {
  if (cell.type === "rich_text") return <RichText block={cell} />;
  return text(cell.text) || text(cell.value) || wordsOf(row(cell.element).text);
}

const Table: BlockView = ({ block }) => (
  <Grid caption={text(block.caption)} cells={list(block.rows).map((cells) => rows(cells).map(renderCell))} />
);

/** A chart's figures, as a table. */
const Chart: BlockView = ({ block }) => {
  const { segments, series } = row(block.chart);
  const all = segments ? [{ name: "Value", data: segments }] : rows(series);
  const points = all.map((each) => groupBy(rows(each.data), (point) => text(point.label)));
  const labels = [...new Set(points.flatMap((each) => [...each.keys()]))];
  const body = labels.map((label) => [label, ...points.map((each) => text(each.get(label)?.[0]?.value))]);
  return <Grid caption={wordsOf(block.title)} cells={[["Label", ...all.map((each) => text(each.name))], ...body]} />;
};

const Card: BlockView = ({ block }) => (
  <div class="block-card">
    {isRow(block.hero_image) && <Picture image={block.hero_image} />}
    <Line value={block.title} kind="block-label" />
    <Line value={block.subtitle} kind="block-context" />
    <Line value={block.body} />
    <Line value={block.subtext} kind="block-context" />
    {rows(block.actions).length > 0 && <Elements block={block} elements={block.actions} kind="block-actions" />}
  </div>
);

const Container: BlockView = ({ block }) => (
  <details class="block-card" open={block.default_collapsed !== true}>
    <summary class="block-label">
      {isRow(block.rich_text_title) ? <RichText block={block.rich_text_title} /> : wordsOf(block.title) || "Details"}
    </summary>
    <Line value={block.subtitle} kind="block-context" />
    <Blocks blocks={block.child_blocks} />
  </details>
);

const taskMarks = new Map<unknown, string>([
  ["complete", "✓"],
  ["error", "✕"],
  ["in_progress", "◐"],
]);

const Task: BlockView = ({ block }) => (
  <div class="block-task" data-status={text(block.status)}>
    <span role="img" aria-label={text(block.status) || "pending"}>
      {taskMarks.get(block.status) ?? "○"}
    </span>
    <div>
      <Line value={block.title} kind="block-label" />
      <RichText block={block.details} />
      <RichText block={block.output} />
      {rows(block.sources).map((source) => (
        <div>
          <ForeignLink url={text(source.url)}>{text(source.text) || undefined}</ForeignLink>
        </div>
      ))}
    </div>
  </div>
);

/** Any other block: its type, and what it holds. */
const Fallback: BlockView = ({ block }) => {
  const words = (value: unknown): string[] =>
    isRow(value)
      ? Object.entries(value).flatMap(([key, part]) => (key === "type" || key === "block_id" ? [] : words(part)))
      : [text(value), ...list(value).flatMap(words)].filter(Boolean);
  return (
    <div class="block-card">
      <span class="block-unknown">{text(block.type).replaceAll("_", " ")}</span>
      {words(block).join("\n")}
    </div>
  );
};

const views: Readonly<Record<string, BlockView>> = {
  section: Section,
  input: Input,
  table: Table,
  data_table: Table,
  data_visualization: Chart,
  card: Card,
  container: Container,
  task_card: Task,
  divider: () => <hr />,
  header: ({ block }) => <Line value={block.text} kind="block-header" />,
  markdown: ({ block }) => <Markdown source={text(block.text)} />,
  rich_text: ({ block }) => (
    <div>
      <RichText block={block} />
    </div>
  ),
  actions: ({ block }) => <Elements block={block} elements={block.elements} kind="block-actions" />,
  context_actions: ({ block }) => <Elements block={block} elements={block.elements} kind="block-actions" />,
  context: ({ block }) => <Elements block={block} elements={block.elements} kind="block-actions block-context" />,
  image: ({ block }) => (
    <div>
      <Line value={block.title} kind="block-context" />
      <Picture image={block} />
    </div>
  ),
  video: ({ block }) => (
    <div class="block-card">
      <Line value={block.title} kind="block-label" />
      <Line value={block.description ?? block.alt_text} />
      <ForeignLink url={text(block.title_url) || text(block.video_url)} />
    </div>
  ),
  alert: ({ block }) => (
    <div class="block-alert" data-level={text(block.level)}>
      <TextObject value={block.text} />
    </div>
  ),
  carousel: ({ block }) => (
    <div class="block-carousel" tabIndex={0}>
      <Blocks blocks={block.elements} />
    </div>
  ),
  plan: ({ block }) => (
    <div class="block-card">
      <Line value={block.title} kind="block-label" />
      {rows(block.tasks).map((task) => (
        <Task block={task} />
      ))}
    </div>
  ),
};

export function Blocks({ blocks }: { blocks: unknown }) {
  return (
    <div class="blocks">
      {rows(blocks).map((block) => {
        const View = (Object.hasOwn(views, text(block.type)) ? views[text(block.type)] : undefined) ?? Fallback;
        return <View block={block} />;
      })}
    </div>
  );
}
