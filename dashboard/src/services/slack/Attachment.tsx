import { isRow, rows, text, type Row } from "../fields";
import { ForeignLink } from "../links";
import { Blocks } from "./Blocks";
import { Element } from "./elements";
import { Picture } from "./media";
import { Mrkdwn } from "./Mrkdwn";

const namedColours = new Map([
  ["good", "#2eb67d"],
  ["warning", "#daa038"],
  ["danger", "#d1384d"],
]);

function colourOf(colour: string): string | undefined {
  return namedColours.get(colour) ?? /^#?([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(colour)?.[0].replace(/^#?/, "#");
}

/** A legacy button or menu, in the terms of Block Kit. */
function asElement(action: Row): Row {
  const confirm = isRow(action.confirm)
    ? { ...action.confirm, confirm: action.confirm.ok_text, deny: action.confirm.dismiss_text }
    : undefined;
  const type = action.type === "select" ? `${text(action.data_source) || "static"}_select` : "button";
  return { ...action, type, confirm, action_id: action.name, text: { text: action.text }, placeholder: action.text };
}

/** A legacy attachment, or a link's unfurl. */
export function Attachment({ attachment }: { attachment: Row }) {
  const { pretext, author_name: author, title, title_link: link, image_url: image, footer, fallback } = attachment;
  const prose = (value: unknown, kind?: string) =>
    text(value) && (
      <div class={kind}>
        <Mrkdwn source={text(value)} />
      </div>
    );
  const [fields, actions, blocks] = [rows(attachment.fields), rows(attachment.actions), rows(attachment.blocks)];
  const isBare = !text(title) && fields.length + blocks.length === 0;
  return (
    <>
      {prose(pretext)}
      <div class="block-attachment blocks" style={{ borderLeftColor: colourOf(text(attachment.color)) }}>
        {prose(author, "block-context")}
        {text(title) && (
          <div class="block-label">
            {text(link) ? <ForeignLink url={text(link)}>{text(title)}</ForeignLink> : text(title)}
          </div>
        )}
        {prose(attachment.text ?? (isBare ? fallback : ""))}
        {fields.length > 0 && (
          <div class="block-fields">
            {fields.map((field) => (
              <div class={field.short === true ? undefined : "block-wide"}>
                {prose(field.title, "block-label")}
                {prose(field.value)}
              </div>
            ))}
          </div>
        )}
        {text(image) && <Picture image={{ image_url: image }} />}
        {blocks.length > 0 && <Blocks blocks={blocks} />}
        {actions.length > 0 && (
          <div class="block-actions">
            {actions.map((action) => (
              <Element block={{}} element={asElement(action)} />
            ))}
          </div>
        )}
        {prose(footer, "block-context")}
      </div>
    </>
  );
}
