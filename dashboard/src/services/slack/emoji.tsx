import { nameToEmoji } from "gemoji";

/** Where Slack's name is not GitHub's. */
const slackNames = {
  thinking_face: "🤔",
  robot_face: "🤖",
  hugging_face: "🤗",
  face_with_rolling_eyes: "🙄",
  rolling_on_the_floor_laughing: "🤣",
  face_palm: "🤦",
  "star-struck": "🤩",
  simple_smile: "🙂",
  white_frowning_face: "☹️",
  spiral_calendar_pad: "🗓️",
  spiral_note_pad: "🗒️",
  large_green_circle: "🟢",
  large_yellow_circle: "🟡",
  large_orange_circle: "🟠",
  large_purple_circle: "🟣",
  large_red_square: "🟥",
  large_green_square: "🟩",
  large_yellow_square: "🟨",
  octagonal_sign: "🛑",
  male_detective: "🕵️",
};

const byName = new Map(Object.entries({ ...nameToEmoji, ...slackNames }));

/** The source of a pattern for `:name:`, with or without a skin tone. */
export const emojiCode = ":[a-z0-9_+'-]{1,100}:(?::skin-tone-[2-6]:)?";

export function symbolOf(name: string): string | undefined {
  const [base = "", tone] = name.split("::skin-tone-");
  const symbol = byName.get(base);
  if (!symbol || !tone || !/^[2-6]$/.test(tone)) return symbol;
  return symbol.replace("\ufe0f", "") + String.fromCodePoint(0x1f3f9 + Number(tone));
}

/** Names that start with the text come first. */
export function findEmoji(text: string, limit: number): string[] {
  const names = [...byName.keys()].filter((name) => name.includes(text));
  const rank = (name: string) => (name.startsWith(text) ? name.length : 1000);
  return names.sort((left, right) => rank(left) - rank(right)).slice(0, limit);
}

/** A custom emoji has no picture here, and shows as its code. */
export function Emoji({ name }: { name: string }) {
  const symbol = symbolOf(name);
  if (!symbol) return <>:{name}:</>;
  return (
    <span role="img" aria-label={name} title={`:${name}:`}>
      {symbol}
    </span>
  );
}

const codes = new RegExp(`(${emojiCode})`);

export function WithEmoji({ text }: { text: string }) {
  return <>{text.split(codes).map((part, at) => (at % 2 ? <Emoji name={part.slice(1, -1)} /> : part))}</>;
}
