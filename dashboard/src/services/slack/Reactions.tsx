import { useState } from "preact/hooks";
import { Dialog } from "../../ui";
import { groupBy, text, type Row } from "../fields";
import { Emoji, findEmoji } from "./emoji";
import { nameOf, useWorkspace } from "./workspace";

const favourites = (
  "+1 -1 white_check_mark x eyes tada heart pray raised_hands clap fire rocket 100 joy smile thinking_face wave " +
  "warning rotating_light bug ticket memo robot_face question"
).split(" ");

export function EmojiPicker({ onPick, onClose }: { onPick: (name: string) => void; onClose: () => void }) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase().replaceAll(":", "").replaceAll(" ", "_");
  const found = wanted ? findEmoji(wanted, 48) : favourites;
  // A workspace's own emoji have any name.
  const names = found.length > 0 ? found : [wanted];
  return (
    <Dialog title="Add a reaction" onClose={onClose}>
      <input
        type="search"
        class="emoji-search"
        aria-label="Search emoji"
        placeholder="Search emoji"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !names[0]) return;
          event.preventDefault();
          onPick(names[0]);
        }}
      />
      <div class="emoji-grid">
        {names.map((name) => (
          <button type="button" key={name} onClick={() => onPick(name)}>
            <Emoji name={name} />
          </button>
        ))}
      </div>
    </Dialog>
  );
}

interface Props {
  /** Oldest first. */
  reactions: readonly Row[];
  onToggle: ((name: string) => void) | undefined;
}

export function Reactions({ reactions, onToggle }: Props) {
  const { users, me } = useWorkspace();
  if (reactions.length === 0) return null;
  return (
    <div class="reactions">
      {[...groupBy(reactions, (reaction) => text(reaction.name))].map(([name, given]) => (
        <button
          type="button"
          key={name}
          aria-pressed={given.some(({ user }) => user === me?.id)}
          title={`${given.map(({ user }) => nameOf(users.get(text(user)))).join(", ")} reacted with :${name}:`}
          disabled={!onToggle}
          onClick={() => onToggle?.(name)}
        >
          <Emoji name={name} /> {given.length}
        </button>
      ))}
    </div>
  );
}
