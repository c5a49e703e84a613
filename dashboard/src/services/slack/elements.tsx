import { useId } from "preact/hooks";
import { row, rows, text, texts, type Row } from "../fields";
import { safeUrl } from "../links";
import { labelOf, takesSeveral, useForm, type Control, type Entry } from "./form";
import { Picture } from "./media";
import { TextObject, wordsOf } from "./Mrkdwn";
import { byName, nameOf, useWorkspace, type Workspace } from "./workspace";

interface Choice {
  value: string;
  label: string;
  group?: string;
}

/** An input block tells the app nothing before it is submitted, unless it has `dispatch_action`. */
function useControl(control: Control) {
  const form = useForm();
  const { block, element } = control;
  const dispatches = block.type !== "input" || block.dispatch_action === true;
  return {
    entry: form.entryOf(control),
    dispatches,
    change: (entry: Entry) => {
      if (dispatches) form.dispatch(control, entry);
      else form.enter(control, entry);
    },
    attributes: {
      disabled: !form.isLive,
      "aria-label": labelOf(control) || text(element.type).replaceAll("_", " "),
      "aria-invalid": Object.hasOwn(form.errors, text(block.block_id)),
    },
    isRequired: block.type === "input" && block.optional !== true,
  };
}

function Button({ control, face }: { control: Control; face?: string }) {
  const form = useForm();
  const { element } = control;
  const style = element.style === "primary" || element.style === "danger" ? ` block-button-${element.style}` : "";
  const url = element.confirm ? undefined : safeUrl(text(element.url));
  const content = face ?? <TextObject value={element.text} />;
  const click = () => {
    if (form.isLive) form.dispatch(control);
  };
  if (url) {
    return (
      <a
        class={`block-button${style}`}
        href={url}
        title={url}
        target="_blank"
        rel="noopener noreferrer"
        onClick={click}
      >
        {content} ↗
      </a>
    );
  }
  return (
    <button
      type="button"
      class={`block-button${style}`}
      aria-label={face && labelOf(control)}
      disabled={!form.isLive}
      onClick={click}
    >
      {content}
    </button>
  );
}

function choicesOf(element: Row, { users, channels }: Workspace): Choice[] {
  const type = text(element.type);
  const people = [...users.values()].filter((user) => !user.deleted).sort(byName);
  const ofPeople = people.map((user) => ({ value: text(user.id), label: nameOf(user) }));
  const ofChannels = (kinds: readonly string[]) =>
    [...channels.values()]
      .filter((each) => !each.is_dm && !each.is_archived && kinds.includes(each.is_private ? "private" : "public"))
      .sort(byName)
      .map((each) => ({ value: text(each.id), label: `#${text(each.name)}` }));
  if (type.endsWith("users_select")) return ofPeople;
  if (type.endsWith("channels_select")) return ofChannels(["public"]);
  if (type.endsWith("conversations_select")) {
    const { include = ["public", "private", "im"] } = row(element.filter);
    return [...ofChannels(texts(include)), ...(texts(include).includes("im") ? ofPeople : [])];
  }
  return [element, ...rows(element.option_groups)].flatMap((group) =>
    rows(group.options).map((option) => ({
      value: text(option.value) || wordsOf(option.text),
      label: wordsOf(option.text),
      ...(group !== element && { group: wordsOf(group.label) || wordsOf(group.text) }),
    })),
  );
}

function Options({ choices }: { choices: readonly Choice[] }) {
  return (
    <>
      {[...new Set(choices.map(({ group }) => group))].map((group) => {
        const options = choices
          .filter((choice) => choice.group === group)
          .map(({ value, label }) => <option value={value}>{label}</option>);
        return group === undefined ? options : <optgroup label={group}>{options}</optgroup>;
      })}
    </>
  );
}

/** A menu of several adds one at a time, and shows those that are chosen as chips. */
function Menu({ control }: { control: Control }) {
  const { entry, change, attributes, isRequired } = useControl(control);
  const { element } = control;
  const choices = choicesOf(element, useWorkspace());
  const isOverflow = element.type === "overflow";
  const chosen = texts(entry);
  const isMulti = takesSeveral(element);
  const labelFor = (value: string) => choices.find((choice) => choice.value === value)?.label ?? value;
  return (
    <span class="block-menu">
      {chosen.map((value) => (
        <button
          type="button"
          class="block-chip"
          aria-label={`Remove ${labelFor(value)}`}
          disabled={attributes.disabled}
          onClick={() => {
            change(chosen.filter((each) => each !== value));
          }}
        >
          {labelFor(value)} ×
        </button>
      ))}
      <select
        {...attributes}
        {...(isOverflow && { class: "block-overflow", "aria-label": "More options" })}
        required={isRequired && chosen.length === 0}
        value={isMulti || isOverflow ? "" : text(entry)}
        onChange={({ currentTarget: { value } }) => {
          change(isMulti ? [...chosen, value] : value);
        }}
      >
        <option value="" disabled={isRequired || isMulti || control.block.type !== "input"}>
          {isOverflow ? "⋯" : wordsOf(element.placeholder) || "Choose"}
        </option>
        <Options choices={choices.filter(({ value }) => !chosen.includes(value))} />
      </select>
    </span>
  );
}

function Ticks({ control }: { control: Control }) {
  const { entry, change, attributes, isRequired } = useControl(control);
  const name = useId();
  const isMulti = takesSeveral(control.element);
  const chosen = isMulti ? texts(entry) : [text(entry)];
  return (
    <div class="block-ticks" role="group" aria-label={attributes["aria-label"]}>
      {rows(control.element.options).map((option) => {
        const value = text(option.value) || wordsOf(option.text);
        const isOn = chosen.includes(value);
        const toggled = isOn ? chosen.filter((each) => each !== value) : [...chosen, value];
        return (
          <label>
            <input
              type={isMulti ? "checkbox" : "radio"}
              name={name}
              checked={isOn}
              required={isRequired && !isMulti}
              disabled={attributes.disabled}
              onChange={() => {
                change(isMulti ? toggled : value);
              }}
            />
            <span>
              <TextObject value={option.text} />
              <small>
                <TextObject value={option.description} />
              </small>
            </span>
          </label>
        );
      })}
    </div>
  );
}

const pickerTypes = new Map<unknown, string>([
  ["datepicker", "date"],
  ["timepicker", "time"],
  ["datetimepicker", "datetime-local"],
]);

function Picker({ control }: { control: Control }) {
  const { entry, change, attributes, isRequired } = useControl(control);
  const isInstant = control.element.type === "datetimepicker";
  const instant = new Date(typeof entry === "number" ? entry * 1000 : NaN);
  return (
    <input
      {...attributes}
      type={pickerTypes.get(control.element.type)}
      required={isRequired}
      title={isInstant ? "In UTC" : undefined}
      value={isInstant && !Number.isNaN(instant.getTime()) ? instant.toISOString().slice(0, 16) : text(entry)}
      onChange={({ currentTarget: { value } }) => {
        change(isInstant && value ? Date.parse(`${value}Z`) / 1000 : value);
      }}
    />
  );
}

const typedKinds = new Map<unknown, string>([
  ["plain_text_input", "text"],
  ["rich_text_input", "text"],
  ["email_text_input", "email"],
  ["url_text_input", "url"],
  ["number_input", "number"],
  // The app is never asked for these menus' options, so their values are typed.
  ["external_select", "text"],
  ["multi_external_select", "text"],
]);

function Typed({ control }: { control: Control }) {
  const form = useForm();
  const { entry, dispatches, attributes, isRequired } = useControl(control);
  const { element } = control;
  const isMulti = takesSeveral(element);
  const entryFor = (value: string) => (isMulti ? value.split(",").filter((item, at) => item || at > 0) : value);
  const isLong = element.multiline === true || element.type === "rich_text_input";
  const usualHint = text(element.type).endsWith("select") ? `An option's value${isMulti ? "s, with commas" : ""}` : "";
  const shared = {
    ...attributes,
    required: isRequired,
    placeholder: wordsOf(element.placeholder) || usualHint,
    value: isMulti ? texts(entry).join(",") : text(entry),
    minLength: Number(element.min_length) || undefined,
    maxLength: Number(element.max_length) || undefined,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      form.enter(control, entryFor(currentTarget.value));
    },
    onKeyDown: (event: KeyboardEvent) => {
      if (!dispatches || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.dispatch(control, entry);
    },
  };
  if (isLong) return <textarea {...shared} rows={3} />;
  const step = element.is_decimal_allowed === true ? "any" : 1;
  const range = { min: text(element.min_value) || undefined, max: text(element.max_value) || undefined, step };
  return <input {...shared} {...(element.type === "number_input" && range)} type={typedKinds.get(element.type)} />;
}

export function Element({ block, element }: Control) {
  const control = { block, element };
  const type = text(element.type);
  if (type === "button" || type === "workflow_button") return <Button control={control} />;
  if (type === "icon_button") return <Button control={control} face={element.icon === "trash" ? "🗑️" : "•"} />;
  if (type === "feedback_buttons") {
    return (
      <>
        <Button control={{ block, element: { ...element, ...row(element.positive_button) } }} face="👍" />
        <Button control={{ block, element: { ...element, ...row(element.negative_button) } }} face="👎" />
      </>
    );
  }
  if (type === "image") return <Picture image={element} small />;
  if (type === "mrkdwn" || type === "plain_text") {
    return (
      <span>
        <TextObject value={element} />
      </span>
    );
  }
  if (type === "checkboxes" || type === "radio_buttons") return <Ticks control={control} />;
  if (pickerTypes.has(type)) return <Picker control={control} />;
  if (typedKinds.has(type)) return <Typed control={control} />;
  if (type === "overflow" || type.endsWith("_select")) return <Menu control={control} />;
  const why = type === "file_input" ? "Files cannot be chosen in Sandlot" : `An element of the type ${type}`;
  return <span class="block-unknown">{why}</span>;
}
