import { useState } from "preact/hooks";
import { ErrorNotice, Icon, IconButton } from "../../ui";
import { Avatar } from "../Avatar";
import { number, row, rows, text, texts, type Row } from "../fields";
import { FileCard } from "../FileCard";
import { tablePlaceOf } from "../place";
import { isHighlighted, PlaceLink, useScene } from "../scene";
import { clockTime, dayAndTime } from "../time";
import { Attachment } from "./Attachment";
import { Blocks } from "./Blocks";
import { Composer } from "./Composer";
import { Confirmation } from "./Confirmation";
import { Emoji, symbolOf } from "./emoji";
import { FormContext, useSurfaceForm } from "./form";
import { decodeEntities, Mrkdwn } from "./Mrkdwn";
import { EmojiPicker, Reactions } from "./Reactions";
import { toMrkdwn, toTyped } from "./typing";
import { nameOf, useWorkspace } from "./workspace";

const quickReactions = ["white_check_mark", "eyes", "+1"];

export interface MessageProps {
  message: Row;
  reactions: readonly Row[];
  files: ReadonlyMap<string, Row>;
  /** Whether the reader may act in its conversation. */
  isOpen: boolean;
  isInThread: boolean;
  /** Whether it follows closely on one by the same author, and so needs no heading. */
  continues: boolean;
  /** Of a list, one message is reached with Tab and the rest with the arrows. */
  isTabStop: boolean;
  isEditing: boolean;
  setEditing: (ts: string | undefined) => void;
}

export const isNotice = (message: Row) => /^(channel|group)_/.test(text(message.subtype));

function Content({ message, files }: Pick<MessageProps, "message" | "files">) {
  const source = text(message.text);
  return (
    <div class="slack-text blocks">
      {rows(message.blocks).length > 0 ? (
        <Blocks blocks={message.blocks} />
      ) : (
        source && <div>{message.mrkdwn === false ? decodeEntities(source) : <Mrkdwn source={source} />}</div>
      )}
      {rows(message.attachments).map((attachment) => (
        <Attachment attachment={attachment} />
      ))}
      {texts(message.files).map((id) => {
        const { title, name = id, filetype, size, text: content } = files.get(id) ?? {};
        return (
          <FileCard name={text(title) || text(name)} kind={text(filetype)} size={number(size)} text={text(content)} />
        );
      })}
      {message.streaming_state === "in_progress" && <small class="message-note">Still writing…</small>}
      {Boolean(message.edited) && <small class="message-note">(edited)</small>}
    </div>
  );
}

function ThreadLink({ message }: { message: Row }) {
  const { place } = useScene();
  const { users } = useWorkspace();
  const count = number(message.reply_count);
  if (!message.thread_ts) return null;
  return (
    <PlaceLink class="message-thread" to={{ ...place, thread: text(message.thread_ts) }}>
      {texts(message.reply_users)
        .slice(0, 4)
        .map((id) => (
          <Avatar small name={nameOf(users.get(id))} symbol={users.get(id)?.is_bot ? "🤖" : undefined} />
        ))}
      <strong>{count === 0 ? "In a thread" : count === 1 ? "1 reply" : `${count} replies`}</strong>
      {count > 0 && <small>Last at {clockTime(Number(message.latest_reply))}</small>}
    </PlaceLink>
  );
}

export function Message(props: MessageProps) {
  const { message, reactions, isOpen, isInThread, continues, isEditing, setEditing } = props;
  const scene = useScene();
  const workspace = useWorkspace();
  const { users, me } = workspace;
  const [asking, setAsking] = useState<"emoji" | "delete">();
  const [channel, ts] = [text(message.channel), text(message.ts)];
  const author = users.get(text(message.user));
  const name = text(message.username) || nameOf(author);
  const viewer = message.is_ephemeral
    ? [...users.values()].find(({ email }) => texts(message.recipients).includes(text(email)))
    : me;
  const canUse = isOpen && me !== undefined && viewer === me;
  const canReact = canUse && !message.is_ephemeral;
  const isMine = canReact && author === me && !isNotice(message);
  const { form, pending, call, error } = useSurfaceForm(message, canUse ? text(me.handle) : undefined, { channel, ts });

  function toggle(emoji: string) {
    const isGiven = reactions.some((reaction) => reaction.name === emoji && reaction.user === me?.id);
    setAsking(undefined);
    void call(isGiven ? "slack.reactions.remove" : "slack.reactions.add", { channel, timestamp: ts, name: emoji });
  }

  async function edit(typed: string) {
    const reply = await call("slack.chat.update", { channel, ts, text: toMrkdwn(typed, workspace) });
    if (reply) setEditing(undefined);
    return reply !== undefined;
  }

  function remove(isConfirmed: boolean) {
    setAsking(undefined);
    if (isConfirmed) void call("slack.chat.delete", { channel, ts });
  }

  const traits = {
    "message-continues": continues,
    "message-notice": isNotice(message),
    "message-ephemeral": message.is_ephemeral,
    "is-highlighted": isHighlighted(scene, message),
  };
  const icon = symbolOf(text(row(message.icons).emoji).replace(/^:|:$/g, "")) ?? (author?.is_bot ? "🤖" : undefined);
  const time = <time title={`${dayAndTime(Number(ts))} UTC`}>{clockTime(Number(ts))}</time>;
  return (
    <article
      class={["message", ...Object.entries(traits).flatMap(([trait, holds]) => (holds ? [trait] : []))].join(" ")}
      aria-label={`${name} at ${clockTime(Number(ts))}`}
      tabIndex={props.isTabStop ? 0 : -1}
    >
      {continues ? time : <Avatar name={name} symbol={icon} />}
      <div class="message-body">
        {!continues && (
          <div class="message-head">
            <strong>{name}</strong>
            {author?.is_bot === true && <span class="message-app">APP</span>}
            {time}
            {message.is_ephemeral === true && (
              <small>
                <Icon name="eye" /> Only visible to {viewer === me ? "you" : nameOf(viewer)}
              </small>
            )}
          </div>
        )}
        {isEditing && isMine ? (
          <Composer
            label="Edit the message"
            initial={toTyped(text(message.text), workspace)}
            takesFocus
            onSend={edit}
            onCancel={() => setEditing(undefined)}
          />
        ) : (
          <FormContext.Provider value={form}>
            <Content message={message} files={props.files} />
          </FormContext.Provider>
        )}
        <Reactions reactions={reactions} onToggle={canReact ? toggle : undefined} />
        {!isInThread && <ThreadLink message={message} />}
        <ErrorNotice error={error} />
      </div>
      <div class="message-tools">
        <div>
          {canReact &&
            quickReactions.map((emoji) => (
              <button
                type="button"
                class="button button-quiet button-icon"
                aria-label={`React with ${emoji}`}
                onClick={() => toggle(emoji)}
              >
                <Emoji name={emoji} />
              </button>
            ))}
          {canReact && <IconButton label="Add a reaction" icon="smile" onClick={() => setAsking("emoji")} />}
          {canReact && !isInThread && !isNotice(message) && (
            <IconButton
              label="Reply in thread"
              icon="chat"
              onClick={() => scene.go({ ...scene.place, thread: text(message.thread_ts) || ts })}
            />
          )}
          {isMine && <IconButton label="Edit" icon="edit" onClick={() => setEditing(ts)} />}
          {isMine && <IconButton label="Delete" icon="trash" onClick={() => setAsking("delete")} />}
          <PlaceLink
            to={{ ...tablePlaceOf("slack.messages", message), as: scene.place.as }}
            class="button button-quiet button-icon"
            aria-label="Show the record"
            title="Show the record"
          >
            <Icon name="code" />
          </PlaceLink>
        </div>
      </div>
      {pending && <Confirmation {...pending} />}
      {asking === "emoji" && <EmojiPicker onPick={toggle} onClose={() => setAsking(undefined)} />}
      {asking === "delete" && (
        <Confirmation dialog={{ title: "Delete this message?", confirm: "Delete", style: "danger" }} settle={remove} />
      )}
    </article>
  );
}
