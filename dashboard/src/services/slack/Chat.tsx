import { useEffect, useState } from "preact/hooks";
import { Button, Empty, ErrorNotice, Icon, IconButton } from "../../ui";
import { DetailPane } from "../DetailPane";
import { number, row, text, texts, type Row } from "../fields";
import { Pending } from "../Pending";
import { PlaceLink, useCall, useRecords, useScene } from "../scene";
import { Conversation } from "./Conversation";
import { Mrkdwn } from "./Mrkdwn";
import { Sidebar } from "./Sidebar";
import { Home, Modal } from "./surfaces";
import {
  byName,
  directMessageWith,
  isMember,
  nameOf,
  titleOf,
  useLoadedWorkspace,
  useWorkspace,
  WorkspaceContext,
  type Workspace,
} from "./workspace";
import "./chat.css";

/** `wanted` is a conversation's id, a channel's name, or a user's id for the reader's direct message with them. */
function findChannel(wanted: string | undefined, workspace: Workspace): Row | undefined {
  const channels = [...workspace.channels.values()].sort(byName);
  if (!wanted) return channels.find((channel) => channel.is_general) ?? channels[0];
  const user = workspace.users.get(wanted);
  if (user && workspace.me) return directMessageWith(user, workspace);
  return channels.find(({ id, name }) => id === wanted || name === wanted);
}

/** The tabs of the reader's direct message with the app. Opening one tells the app, as Slack's client does. */
function AppTabs({ channel }: { channel: Row }) {
  const { place, go } = useScene();
  const { me } = useWorkspace();
  const { call, error } = useCall(text(me?.handle));
  const here = { view: "slack", as: place.as, channel: text(channel.id) };
  async function startAssistant() {
    const reply = await call("slack.ui.start_assistant", {});
    if (reply) go({ ...here, channel: text(reply.channel), thread: text(reply.thread_ts) });
  }
  return (
    <>
      <div class="chat-strip">
        <div class="switch">
          <PlaceLink to={here} isCurrent={place.surface !== "home"}>
            Messages
          </PlaceLink>
          <PlaceLink
            to={{ ...here, surface: "home" }}
            isCurrent={place.surface === "home"}
            onFollow={() => void call("slack.ui.open_home", {})}
          >
            Home
          </PlaceLink>
        </div>
        <Button kind="quiet" icon="plus" onClick={() => void startAssistant()}>
          New assistant thread
        </Button>
      </div>
      <ErrorNotice error={error} />
    </>
  );
}

/** Tells a reader who is about to talk to the app that it would not hear. */
function AppAbsent({ channel }: { channel: Row }) {
  const { me, app } = useWorkspace();
  const { call, error } = useCall(text(me?.handle));
  if (!app || channel.is_dm || channel.is_archived || isMember(channel, app) || !isMember(channel, me)) return null;
  return (
    <div class="chat-strip">
      <span>Your app is not in this channel, so it hears nothing here.</span>
      <Button onClick={() => void call("slack.conversations.invite", { channel: channel.id, users: app.id })}>
        Add it
      </Button>
      <ErrorNotice error={error} />
    </div>
  );
}

function Rooms() {
  const { place } = useScene();
  const workspace = useWorkspace();
  const { me, app, users } = workspace;
  const [isListShown, setListShown] = useState(false);
  const views = useRecords({ collection: "slack.views", limit: 500 }).data?.records ?? [];
  const mine = views.filter((view) => me && view.user === me.id).sort((a, b) => number(a.depth) - number(b.depth));
  const stack = mine.filter((view) => view.type !== "home");
  const watched = views.find(({ id }) => id === place.surface);
  const channel = watched ? undefined : findChannel(place.channel, workspace);
  const isAppDm = me && app && channel?.id === directMessageWith(app, workspace).id;
  const thread = channel && place.thread;
  const title = channel && `${channel.is_dm ? "" : "#"}${titleOf(channel, workspace)}`;
  const others = texts(channel?.members).filter((id) => id !== me?.id);
  // It must not change when the first message opens a direct message, or the box would lose what is typed.
  const identity = channel?.is_im ? others.join() : text(channel?.id);

  useEffect(() => setListShown(false), [place.channel, place.surface]);

  function content() {
    if (watched)
      return watched.type === "home" ? (
        <Home key={watched.id} view={watched} />
      ) : (
        <Modal key={watched.id} view={watched} />
      );
    if (!channel) return <Empty title="There is no such conversation">Choose one from the list.</Empty>;
    if (isAppDm && place.surface === "home")
      return <Home key={me.id} view={mine.find(({ type }) => type === "home")} />;
    return <Conversation key={identity} identity={identity} channel={channel} />;
  }

  return (
    <div class="panes chat" data-shows={isListShown ? "side" : thread ? "detail" : "main"}>
      <div class="panes-inner">
        <Sidebar current={text(channel?.id)} views={views} />
        <section class="pane pane-main" aria-label="Conversation" inert={stack.length > 0}>
          <div class="pane-head">
            <IconButton
              icon="left"
              class="pane-back"
              label="Show the conversations"
              onClick={() => setListShown(true)}
            />
            <h2>
              {watched && `On ${nameOf(users.get(text(watched.user)))}'s screen`}
              {title}
              {!watched && !channel && "Slack"}
            </h2>
            <p class="pane-caption">
              <Mrkdwn source={text(row(channel?.topic).value) || text(row(channel?.purpose).value)} />
            </p>
            {channel && !channel.is_dm && (
              <small
                class="chat-members"
                title={texts(channel.members)
                  .map((id) => nameOf(users.get(id)))
                  .join(", ")}
              >
                <Icon name="person" label="Members" /> {texts(channel.members).length}
              </small>
            )}
          </div>
          {channel && (isAppDm ? <AppTabs channel={channel} /> : <AppAbsent channel={channel} />)}
          {content()}
        </section>
        {thread && (
          <DetailPane kind="thread" caption={title} inert={stack.length > 0}>
            <Conversation key={thread} identity={thread} channel={channel} thread={thread} />
          </DetailPane>
        )}
      </div>
      {/* Those below stay mounted, so that Back finds what was typed into them. */}
      {stack.map((view) => (
        <div key={view.id} hidden={view !== stack.at(-1)}>
          <Modal view={view} />
        </div>
      ))}
    </div>
  );
}

export function Chat() {
  const { data, error } = useLoadedWorkspace();
  if (!data) return <Pending what="the workspace" error={error} />;
  return (
    <WorkspaceContext.Provider value={data}>
      <Rooms />
    </WorkspaceContext.Provider>
  );
}
