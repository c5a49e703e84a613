// What a person has entered into a message or a view, in the terms that `slack.ui.click` and `submit` take.

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { isRow, list, row, rows, text, type Row } from "../fields";
import { useCall } from "../scene";
import { wordsOf } from "./Mrkdwn";
import { plainWords } from "./RichText";

export interface Control {
  block: Row;
  element: Row;
}

/** A text, an option's value, an id or Unix seconds; or several of them. */
export type Entry = string | number | readonly string[];

export interface Form {
  /** False where the reader only watches. */
  isLive: boolean;
  /** The app's objections, by `block_id`. */
  errors: Row;
  entryOf(control: Control): Entry;
  enter(control: Control, entry: Entry): void;
  /** Tells the app of a click, or of what was picked or typed. */
  dispatch(control: Control, entry?: Entry): void;
}

export const FormContext = createContext<Form>({
  isLive: false,
  errors: {},
  entryOf: ({ element }) => initialEntry(element, ""),
  enter: () => undefined,
  dispatch: () => undefined,
});

export const useForm = () => useContext(FormContext);

export const takesSeveral = (element: Row) => element.type === "checkboxes" || text(element.type).startsWith("multi_");

const rawLabelOf = ({ block, element }: Control) =>
  text(row(block.label).text) || text(row(element.text).text) || text(row(element.placeholder).text);

export const labelOf = (control: Control) => wordsOf(rawLabelOf(control));

function toEntry(value: unknown, element: Row): Entry {
  const single = (item: unknown) =>
    isRow(item) ? (item.type === "rich_text" ? plainWords(item) : text(item.value) || wordsOf(item.text)) : text(item);
  if (takesSeveral(element)) return list(value).map(single);
  return typeof value === "number" ? value : single(value);
}

function initialEntry(element: Row, channel: string): Entry {
  const initial = Object.entries(element).find(([key]) => key.startsWith("initial_"))?.[1];
  const current = element.default_to_current_conversation === true && channel ? channel : undefined;
  return toEntry(initial ?? (current && takesSeveral(element) ? [current] : current), element);
}

function inputsIn(blocks: unknown): Control[] {
  return rows(blocks).flatMap((block) =>
    block.type === "input" ? [{ block, element: row(block.element) }] : inputsIn(block.child_blocks),
  );
}

const keyOf = (control: Control) =>
  JSON.stringify([control.block.block_id, control.element.action_id, control.element.type, labelOf(control)]);

/**
 * The form of a message or a view, filled in by `person`, if anyone. `where` tells `slack.ui.click` which surface it is.
 * A control that asks for confirmation waits in `pending`.
 */
export function useSurfaceForm(surface: Row, person: string | undefined, where: Row) {
  const [entered, setEntered] = useState<ReadonlyMap<string, Entry>>(new Map());
  const [pending, setPending] = useState<{ dialog: Row; settle: (isConfirmed: boolean) => void }>();
  const caller = useCall(person ?? "");

  function enter(control: Control, entry: Entry) {
    setEntered((earlier) => new Map(earlier).set(keyOf(control), entry));
  }

  function values(): Row {
    const blocks = [surface, ...rows(surface.attachments)].flatMap((part) => rows(part.blocks));
    return Object.fromEntries(
      inputsIn(blocks).flatMap((input) => {
        const name = text(input.block.block_id) || text(input.element.action_id) || rawLabelOf(input);
        return entered.has(keyOf(input)) ? [[name, entered.get(keyOf(input))]] : [];
      }),
    );
  }

  function send(control: Control, entry?: Entry) {
    const { block, element } = control;
    if (entry !== undefined) enter(control, entry);
    void caller.call("slack.ui.click", {
      ...where,
      block_id: text(block.block_id) || undefined,
      action_id: text(element.action_id) || undefined,
      value: text(element.value) || undefined,
      // The journal shows it, and checks may look for it.
      label: rawLabelOf(control) || undefined,
      option: entry,
      values: Object.keys(values()).length > 0 ? values() : undefined,
    });
  }

  const form: Form = {
    isLive: person !== undefined,
    errors: row(surface.errors),
    enter,
    entryOf(control) {
      const { block, element } = control;
      const saved = row(row(surface.entries)[text(block.block_id)])[text(element.action_id)];
      const kept = Object.entries(row(saved)).find(([key]) => key !== "type");
      return (
        entered.get(keyOf(control)) ?? (kept ? toEntry(kept[1], element) : initialEntry(element, text(surface.channel)))
      );
    },
    dispatch(control, entry) {
      const dialog = control.element.confirm;
      if (!isRow(dialog)) {
        send(control, entry);
        return;
      }
      const settle = (isConfirmed: boolean) => {
        setPending(undefined);
        if (isConfirmed) send(control, entry);
      };
      setPending({ dialog, settle });
    },
  };
  return { form, values, pending, ...caller };
}
