import { useEffect, useState } from "preact/hooks";
import { Button, Empty, Icon, IconButton } from "../../ui";
import { DetailPane } from "../DetailPane";
import { groupBy, rows, text, type Row } from "../fields";
import { Pager, pageSize, skipOf } from "../Pager";
import type { Place } from "../place";
import { Pending } from "../Pending";
import { PlaceLink, useRecords, useScene } from "../scene";
import { SearchBox } from "../SearchBox";
import { maxLimit } from "../source";
import { secondsOf, shortDay } from "../time";
import { Letter, senderOf, subjectOf } from "./Letter";
import { isAgents, NewMail, Reply } from "./writing";
import "./mail.css";

const collection = "google.messages";

/** Any other folder is a label. */
const folders = new Map<string, { title: string; holds: Record<string, boolean[]> }>([
  ["inbox", { title: "Inbox", holds: { in_inbox: [true] } }],
  ["starred", { title: "Starred", holds: { is_starred: [true] } }],
  ["sent", { title: "Sent", holds: { is_sent: [true] } }],
  ["drafts", { title: "Drafts", holds: { is_draft: [true] } }],
  ["all", { title: "All mail", holds: {} }],
  ["spam", { title: "Spam", holds: { is_spam: [true] } }],
  ["trash", { title: "Trash", holds: { is_trashed: [true] } }],
]);

const listedFields = [
  "threadId",
  "from",
  "from_name",
  "to",
  "subject",
  "snippet",
  "date",
  "is_unread",
  "is_sent",
  "attachments",
];

function Threads({ here }: { here: Place & { mailbox: string; folder: string } }) {
  const { place } = useScene();
  const holds = place.q ? {} : (folders.get(here.folder)?.holds ?? { labels: [here.folder] });
  const where = [{ mailbox: [here.mailbox], ...holds }];
  const query = { collection, where, text: place.q ?? "", fields: listedFields, skip: skipOf(place), limit: pageSize };
  const { data, error } = useRecords(query, `${here.mailbox} ${here.folder}`);
  if (!data) return <Pending what="the mail" error={error} />;
  if (data.total === 0) return <Empty icon="mail" title={place.q ? "No mail has those words" : "No mail here"} />;

  function item([thread, mails]: [string, Row[]]) {
    const [newest = {}] = mails;
    const names = mails.map((mail) => (mail.is_sent ? `To ${String(mail.to)}` : senderOf(mail)));
    return (
      <li key={thread}>
        <PlaceLink
          to={{ ...place, ...here, thread }}
          isCurrent={thread === place.thread}
          class={mails.some((mail) => mail.is_unread) ? "is-unread" : ""}
        >
          <span>{[...new Set(names)].join(", ") + (mails.length > 1 ? ` (${mails.length})` : "")}</span>
          <time>{shortDay(secondsOf(newest.date))}</time>
          <span>{subjectOf(mails.at(-1))}</span>
          <span>{mails.some((mail) => rows(mail.attachments).length > 0) && <Icon name="file" />}</span>
          <small>{text(newest.snippet)}</small>
        </PlaceLink>
      </li>
    );
  }
  return (
    <div class="pane-scroll">
      <ul class="mail-threads">{[...groupBy(data.records, (mail) => text(mail.threadId))].map(item)}</ul>
      <Pager total={data.total} />
    </div>
  );
}

function Thread({ mailbox, id }: { mailbox: string; id: string }) {
  const { actions } = useScene();
  const { data, error } = useRecords({ collection, where: [{ mailbox: [mailbox], threadId: [id] }], limit: 200 });
  const mails = [...(data?.records ?? [])].reverse();
  return (
    <DetailPane kind="thread" title={mails[0] && subjectOf(mails[0])}>
      <div class="pane-scroll">
        {!data && <Pending what="the mail" error={error} />}
        {data?.total === 0 && <Empty title="This mailbox has no such thread" />}
        {data && data.total > mails.length && <small>{data.total - mails.length} earlier mails are left out.</small>}
        {mails.map((mail) => (
          <Letter key={mail.id} mail={mail} />
        ))}
        {actions && <Reply key={id} thread={mails} mailbox={mailbox} />}
      </div>
    </DetailPane>
  );
}

export function Mail() {
  const { place, go, actions } = useScene();
  const [isWriting, setWriting] = useState(false);
  const [isListShown, setListShown] = useState(false);
  const accounts = useRecords({ collection: "google.mail_settings", fields: ["mailbox"], limit: maxLimit });
  const mailboxes = (accounts.data?.records ?? []).map((account) => text(account.mailbox)).sort();
  const mailbox = place.mailbox ?? mailboxes.find(isAgents) ?? mailboxes[0] ?? "";
  const labels = useRecords({ collection: "google.labels", where: [{ mailbox: [mailbox] }], limit: maxLimit });
  const here = { view: "mail", as: place.as, mailbox, folder: place.folder ?? "inbox" };
  useEffect(() => setListShown(false), [place.folder, place.mailbox]);
  if (!accounts.data) return <Pending what="the mail" error={accounts.error} />;

  const link = (folder: string) => (
    <li key={folder}>
      <PlaceLink to={{ ...here, folder }} isCurrent={folder === here.folder}>
        <span>{folders.get(folder)?.title ?? folder}</span>
      </PlaceLink>
    </li>
  );
  const labelNames = (labels.data?.records ?? []).map(({ name }) => text(name)).sort();
  return (
    <div class="panes mail" data-shows={isListShown ? "side" : place.thread ? "detail" : "main"}>
      <div class="panes-inner">
        <nav class="side" aria-label="Folders">
          <label class="side-person">
            <span>Mailbox</span>
            <select value={mailbox} onChange={(event) => go({ ...here, mailbox: event.currentTarget.value })}>
              {mailboxes.map((address) => (
                <option value={address}>{address}</option>
              ))}
            </select>
          </label>
          <ul>{[...folders.keys()].map(link)}</ul>
          {labelNames.length > 0 && <h3>Labels</h3>}
          {labelNames.length > 0 && <ul>{labelNames.map(link)}</ul>}
        </nav>
        <section class="pane pane-main" aria-label="Mail">
          <div class="pane-head">
            <IconButton icon="left" class="pane-back" label="Show the folders" onClick={() => setListShown(true)} />
            <h2>{place.q ? "All mail" : (folders.get(here.folder)?.title ?? here.folder)}</h2>
            <SearchBox label="Search mail" />
            {actions && (
              <Button kind="primary" onClick={() => setWriting(true)}>
                Write
              </Button>
            )}
          </div>
          <Threads here={here} />
        </section>
        {place.thread && <Thread mailbox={mailbox} id={place.thread} />}
      </div>
      {isWriting && <NewMail mailbox={mailbox} mailboxes={mailboxes} onClose={() => setWriting(false)} />}
    </div>
  );
}
