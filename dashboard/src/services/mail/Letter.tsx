import { Badge } from "../../ui";
import { Avatar } from "../Avatar";
import { number, row, rows, text, texts, type Row } from "../fields";
import { FileCard } from "../FileCard";
import { WithLinks } from "../links";
import { isHighlighted, useScene } from "../scene";
import { dayAndTime, secondsOf } from "../time";

export const senderOf = (mail: Row) => text(mail.from_name) || text(mail.from);
export const subjectOf = (mail: Row | undefined) => text(mail?.subject) || "(no subject)";

function Fold({ title, content }: { title: string; content: string }) {
  if (!content) return null;
  return (
    <details class="letter-fold">
      <summary>{title}</summary>
      <pre tabIndex={0}>{content}</pre>
    </details>
  );
}

/** One mail. Its HTML is never rendered: `text` has what it would show, and the source is a click away. */
export function Letter({ mail }: { mail: Row }) {
  const scene = useScene();
  const headers = Object.entries(row(mail.headers)).map(([name, value]) => `${name}: ${text(value)}`);
  const audience = Object.entries({ To: mail.to, Cc: mail.cc, Bcc: mail.bcc }).filter(([, to]) => texts(to).length > 0);
  return (
    <article
      class={isHighlighted(scene, mail) ? "letter is-highlighted" : "letter"}
      aria-label={`From ${senderOf(mail)}`}
    >
      <div class="letter-head">
        <Avatar name={senderOf(mail)} />
        <div>
          <strong>{senderOf(mail)}</strong> {text(mail.from_name) && <small>{`<${text(mail.from)}>`}</small>}
          {audience.map(([kind, addresses]) => (
            <small class="letter-to">{`${kind}: ${texts(addresses).join(", ")}`}</small>
          ))}
        </div>
        <time title="In UTC">{dayAndTime(secondsOf(mail.date))}</time>
      </div>
      <div class="row">
        {mail.is_draft === true && <Badge>Draft</Badge>}
        {mail.is_automatic === true && <Badge>Automatic</Badge>}
        {mail.from_external === true && <Badge tone="warn">From outside</Badge>}
        {mail.is_external === true && <Badge tone="warn">To outside</Badge>}
      </div>
      <div class="letter-text">
        <WithLinks text={text(mail.text)} />
      </div>
      {rows(mail.attachments).map(({ filename, mimeType, size, text: content }) => (
        <FileCard name={text(filename)} kind={text(mimeType)} size={number(size)} text={text(content)} />
      ))}
      <Fold title="Headers" content={headers.join("\n")} />
      <Fold title="HTML source" content={text(mail.html)} />
    </article>
  );
}
