import { Fragment, type ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button, Empty, ErrorNotice, formatCount } from "../../ui";
import { groupBy, indexBy, rows, text, texts, type Row } from "../fields";
import { Pending } from "../Pending";
import { useCall, useRecords, useScene } from "../scene";
import { maxLimit, type Query } from "../source";
import { longDay } from "../time";
import { Composer } from "./Composer";
import { isNotice, Message } from "./Message";
import { toMrkdwn } from "./typing";
import { isMember, nameOf, titleOf, useWorkspace } from "./workspace";

const pageSize = 60;
/** More than this is for the table's search. */
const maxShown = 1200;
const groupedSeconds = 300;

function continues(message: Row, earlier: Row | undefined): boolean {
  if (!earlier || [message, earlier].some((each) => each.is_ephemeral || isNotice(each))) return false;
  const isClose = Number(message.ts) - Number(earlier.ts) < groupedSeconds;
  return isClose && message.user === earlier.user && message.username === earlier.username;
}

function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const messages = [...event.currentTarget.querySelectorAll<HTMLElement>(".message")];
  const at = messages.findIndex((message) => message === event.target);
  if (at < 0 || (event.key !== "ArrowUp" && event.key !== "ArrowDown")) return;
  event.preventDefault();
  messages[at + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
}

/** What the app shows in an assistant's thread: that it is busy, and what the person might ask. */
function Assistant({ thread, onAsk }: { thread: string; onAsk: ((text: string) => void) | undefined }) {
  const query = { collection: "slack.assistant_threads", where: [{ thread_ts: [thread] }], limit: 1 };
  const { status, prompts } = useRecords(query).data?.records[0] ?? {};
  const { app } = useWorkspace();
  return (
    <div class="assistant">
      {rows(prompts).map(({ title, message }) => (
        <button type="button" class="block-button" disabled={!onAsk} onClick={() => onAsk?.(text(message))}>
          {text(title)}
        </button>
      ))}
      {text(status) && <p role="status">{`${nameOf(app)} ${text(status)}`}</p>}
    </div>
  );
}

/** Why the reader cannot write here, if so. */
function obstacleIn(channel: Row, me: Row, join: () => void): ComponentChildren {
  if (channel.is_archived) return "This channel is archived.";
  if (isMember(channel, me)) return undefined;
  if (channel.is_private || channel.is_dm) return `${nameOf(me)} is not in this conversation, and would not see it.`;
  return (
    <>
      {nameOf(me)} is not in this channel. <Button onClick={join}>Join</Button>
    </>
  );
}

interface Props {
  channel: Row;
  thread?: string;
  /** Under which its draft is kept. */
  identity: string;
}

/** A channel's messages, or with `thread` those of one thread, and the box to add to them. */
export function Conversation({ channel, thread, identity }: Props) {
  const { highlight, actions } = useScene();
  const workspace = useWorkspace();
  const { me } = workspace;
  const id = text(channel.id);
  const [limit, setLimit] = useState(pageSize);
  const [editing, setEditing] = useState<string>();
  const { call, error } = useCall(text(me?.handle));
  const scroller = useRef<HTMLDivElement>(null);

  const where: Query["where"] = thread
    ? [{ thread_ts: [thread] }, { ts: [thread] }]
    : [
        { channel: [id], parent_user_id: [null] },
        { channel: [id], subtype: ["thread_broadcast"] },
      ];
  const page = useRecords({ collection: "slack.messages", where, limit });
  const messages = [...(page.data?.records ?? [])].reverse();
  const ofShown = (collection: string, field: string, values: unknown[]) => ({
    collection,
    where: [{ [field]: values }],
    limit: maxLimit,
  });
  const stamps = messages.map(({ ts }) => ts);
  const fileIds = messages.flatMap(({ files }) => texts(files));
  const given = useRecords(ofShown("slack.reactions", "ts", stamps), "reactions").data?.records ?? [];
  const reactions = groupBy([...given].reverse(), ({ ts }) => text(ts));
  const files = indexBy(useRecords(ofShown("slack.files", "id", fileIds), "files").data?.records ?? [], "id");

  useEffect(() => {
    const marked = scroller.current?.querySelector<HTMLElement>(".is-highlighted");
    if (!scroller.current || !marked) return;
    // `scrollIntoView` would move the page as well.
    const above = marked.getBoundingClientRect().top - scroller.current.getBoundingClientRect().top;
    scroller.current.scrollTop += above - scroller.current.clientHeight / 3;
  }, [highlight]);

  async function send(typed: string) {
    const [, command, words] = /^(\/[^\s/]+)(?:\s+([^]*))?$/.exec(typed) ?? [];
    const reply = command
      ? await call("slack.ui.command", { command, text: words, channel: id })
      : await call("slack.chat.postMessage", { channel: id, text: toMrkdwn(typed, workspace), thread_ts: thread });
    scroller.current?.scrollTo({ top: 0 });
    return reply !== undefined;
  }

  const obstacle = me && obstacleIn(channel, me, () => void call("slack.conversations.join", { channel: id }));
  const isOpen = me !== undefined && !obstacle;
  const title = `${channel.is_dm ? "" : "#"}${titleOf(channel, workspace)}`;
  const hidden = (page.data?.total ?? 0) - messages.length;
  const myLast = messages.findLast((message) => message.user === me?.id && !isNotice(message));
  return (
    <>
      <div class="messages" ref={scroller}>
        <div role="log" aria-label={thread ? "Replies" : `Messages in ${title}`} onKeyDown={moveFocus}>
          {!page.data && <Pending what="the messages" error={page.error} />}
          {page.data?.total === 0 && (
            <Empty icon="chat" title={thread ? "This thread is gone" : "No messages yet"}>
              {isOpen && !thread && "Say something, or run one of your app's commands with /."}
            </Empty>
          )}
          {hidden > 0 && (
            <p class="messages-earlier">
              {limit < maxShown && <Button onClick={() => setLimit(limit + pageSize)}>Show earlier messages</Button>}
              <small>
                {formatCount(hidden)} more{limit >= maxShown && ", which you can search under Records"}
              </small>
            </p>
          )}
          {messages.map((message, at) => {
            const ts = text(message.ts);
            const earlier = messages[at - 1];
            const day = longDay(Number(ts));
            const isNewDay = !earlier || longDay(Number(earlier.ts)) !== day;
            const followsHead = thread !== undefined && earlier?.ts === thread;
            return (
              <Fragment key={`${ts} ${text(me?.id)}`}>
                {isNewDay && !thread && <p class="messages-rule">{day}</p>}
                {followsHead && <p class="messages-rule">Replies</p>}
                <Message
                  message={message}
                  reactions={reactions.get(ts) ?? []}
                  files={files}
                  isOpen={isOpen}
                  isInThread={thread !== undefined}
                  continues={!isNewDay && !followsHead && continues(message, earlier)}
                  isTabStop={at === messages.length - 1}
                  isEditing={editing === ts}
                  setEditing={setEditing}
                />
              </Fragment>
            );
          })}
        </div>
      </div>
      {thread && <Assistant thread={thread} onAsk={isOpen ? (prompt) => void send(prompt) : undefined} />}
      {me && (
        <div class="conversation-foot">
          <ErrorNotice error={error} />
          {obstacle ? (
            <p class="conversation-closed">{obstacle}</p>
          ) : (
            <Composer
              label={thread ? `Reply as ${nameOf(me)}` : `Message ${title} as ${nameOf(me)}`}
              takesFocus={editing === undefined && matchMedia("(pointer: fine)").matches}
              initial={actions?.drafts.get(identity)}
              onChange={(typed) => actions?.drafts.set(identity, typed)}
              onSend={send}
              onRecall={() => setEditing(text(myLast?.ts) || undefined)}
            />
          )}
        </div>
      )}
    </>
  );
}
