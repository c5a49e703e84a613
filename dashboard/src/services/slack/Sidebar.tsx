import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Icon } from "../../ui";
import { Avatar } from "../Avatar";
import { number, text, type Row } from "../fields";
import type { Place } from "../place";
import { PlaceLink, useRecords, useScene } from "../scene";
import { wordsOf } from "./Mrkdwn";
import { byName, directMessageWith, isMember, nameOf, titleOf, useWorkspace } from "./workspace";

/** How many messages each conversation has had since the chat was opened, or since it was last on show. */
function useUnread(current: string): (channel: Row) => number {
  const { actions } = useScene();
  const query = { collection: "slack.messages", fields: ["channel", "created_seq"], limit: 200 };
  const recent = useRecords(query).data?.records;
  const seen = useRef<{ start?: number; byChannel: Map<unknown, number> }>({ byChannel: new Map() }).current;
  if (!recent || !actions) return () => 0;
  const newest = number(recent[0]?.created_seq);
  if (seen.start === undefined || [seen.start, ...seen.byChannel.values()].some((seq) => seq > newest)) {
    seen.start = newest;
    seen.byChannel.clear();
  }
  seen.byChannel.set(current, newest);
  return ({ id }) =>
    recent.filter(
      (each) => each.channel === id && number(each.created_seq) > (seen.byChannel.get(id) ?? seen.start ?? 0),
    ).length;
}

function Group({ title, children }: { title: string; children: ComponentChildren[] }) {
  if (children.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul>{children}</ul>
    </>
  );
}

/** Every conversation is listed, even those that the reader's person could not see. */
export function Sidebar({ current, views }: { current: string; views: readonly Row[] }) {
  const { place, go, appStatus } = useScene();
  const workspace = useWorkspace();
  const { me, app, people, users } = workspace;
  const unreadIn = useUnread(current);
  const channels = [...workspace.channels.values()].sort(byName);
  const here = (rest: Place): Place => ({ view: "slack", as: place.as, ...rest });

  function item(channel: Row, mark: ComponentChildren) {
    const id = text(channel.id);
    const unread = unreadIn(channel);
    const isAway = channel.is_archived === true || (me !== undefined && !isMember(channel, me));
    return (
      <li key={id}>
        <PlaceLink
          to={here({ channel: id })}
          isCurrent={id === current}
          class={unread > 0 ? "is-unread" : isAway ? "is-away" : ""}
        >
          {mark}
          <span>{titleOf(channel, workspace)}</span>
          {unread > 0 && <b title="New messages">{unread}</b>}
        </PlaceLink>
      </li>
    );
  }

  const direct = (user: Row) =>
    item(
      directMessageWith(user, workspace),
      <Avatar small name={nameOf(user)} symbol={user.is_bot ? "🤖" : undefined} />,
    );
  const isListedAbove = (channel: Row) =>
    channel.is_im === true && isMember(channel, me) && !isMember(channel, users.get("USLACKBOT"));
  return (
    <nav class="side" aria-label="Conversations">
      {me && (
        <label class="side-person">
          <span>You are</span>
          <select value={text(me.handle)} onChange={(event) => go({ ...place, as: event.currentTarget.value }, true)}>
            {people.map((person) => (
              <option value={text(person.handle)}>{nameOf(person)}</option>
            ))}
          </select>
        </label>
      )}
      <Group title="Your app">{me && app ? [direct(app)] : []}</Group>
      {appStatus}
      <Group title="Channels">
        {channels
          .filter((channel) => !channel.is_dm)
          .map((channel) =>
            item(channel, <Icon name={channel.is_archived ? "archive" : channel.is_private ? "lock" : "hash"} />),
          )}
      </Group>
      <Group title={me ? "Other conversations" : "Direct messages"}>
        {channels
          .filter((channel) => channel.is_dm && !isListedAbove(channel))
          .map((channel) => item(channel, <Icon name="chat" />))}
      </Group>
      <Group title="Direct messages">{me ? people.map(direct) : []}</Group>
      <Group title="On people's screens">
        {views
          .filter((view) => view.user !== me?.id)
          .map((view) => (
            <li key={view.id}>
              <PlaceLink to={here({ surface: text(view.id) })} isCurrent={place.surface === view.id}>
                <Icon name="columns" />
                <span>{`${wordsOf(view.title) || "Home"} · ${nameOf(users.get(text(view.user)))}`}</span>
              </PlaceLink>
            </li>
          ))}
      </Group>
    </nav>
  );
}
