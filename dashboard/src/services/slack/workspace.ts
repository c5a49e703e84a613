import { createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { indexBy, text, texts, type Row } from "../fields";
import type { Followed } from "../followed";
import { useRecords, useScene } from "../scene";
import { maxLimit } from "../source";

export interface Workspace {
  /** These three are by id. */
  users: ReadonlyMap<string, Row>;
  channels: ReadonlyMap<string, Row>;
  groups: ReadonlyMap<string, Row>;
  /** Those whom the reader can be, by name. */
  people: readonly Row[];
  app: Row | undefined;
  /** Whom the reader acts as. Undefined for one who only watches. */
  me: Row | undefined;
}

export const WorkspaceContext = createContext<Workspace>({
  users: new Map(),
  channels: new Map(),
  groups: new Map(),
  people: [],
  app: undefined,
  me: undefined,
});

export const useWorkspace = () => useContext(WorkspaceContext);

export const nameOf = (user: Row | undefined) =>
  text(user?.display_name) || text(user?.real_name) || text(user?.name) || "Someone";

export const isMember = (channel: Row, user: Row | undefined) => texts(channel.members).includes(text(user?.id));

export const byName = (left: Row, right: Row) => text(left.name).localeCompare(text(right.name));

export function useLoadedWorkspace(): Followed<Workspace> {
  const { place, actions } = useScene();
  const users = useRecords({ collection: "slack.users", limit: maxLimit });
  const channels = useRecords({ collection: "slack.channels", limit: maxLimit });
  const groups = useRecords({ collection: "slack.usergroups", limit: maxLimit });
  const wanted = actions && (place.as ?? actions.people[0]?.handle ?? "");
  const data = useMemo(() => {
    if (!users.data || !channels.data || !groups.data) return undefined;
    const people = users.data.records.filter((user) => user.handle && !user.is_bot && !user.deleted).sort(byName);
    return {
      users: indexBy(users.data.records, "id"),
      channels: indexBy(channels.data.records, "id"),
      groups: indexBy(groups.data.records, "id"),
      people,
      app: users.data.records.find((user) => user.handle === "agent"),
      me: wanted === undefined ? undefined : (people.find((user) => user.handle === wanted) ?? people[0]),
    };
  }, [users.data, channels.data, groups.data, wanted]);
  return { data, error: users.error ?? channels.error ?? groups.error };
}

/** A channel's name, or the names of those in a direct message but for the reader. */
export function titleOf(channel: Row, { users, me }: Workspace): string {
  if (!channel.is_dm) return text(channel.name);
  const others = texts(channel.members).filter((id) => id !== me?.id);
  return others.length > 0 ? others.map((id) => nameOf(users.get(id))).join(", ") : `${nameOf(me)} (you)`;
}

/** The reader's direct message with a user. If there is none yet, it has the user's id, to which a post opens one. */
export function directMessageWith(user: Row, { channels, me }: Workspace): Row {
  const members = [...new Set([text(me?.id), text(user.id)])];
  const isIt = (channel: Row) =>
    channel.is_im === true &&
    new Set(texts(channel.members)).size === members.length &&
    members.every((id) => texts(channel.members).includes(id));
  return [...channels.values()].find(isIt) ?? { id: user.id, is_dm: true, is_im: true, members };
}
