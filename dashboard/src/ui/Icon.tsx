const RING = "M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0";

/** Strokes on a grid of 16. */
const PATHS = {
  pass: `${RING}M5.4 8.2l1.8 1.8 3.4-3.8`,
  fail: `${RING}M5.8 5.8l4.4 4.4m0-4.4-4.4 4.4`,
  skip: `${RING}M5.5 8h5`,
  info: `${RING}M8 7.5V11M8 5v.01`,
  question: `${RING}M6.3 6.4A1.7 1.7 0 1 1 8 8.2v.6M8 11.2v.01`,
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  globe: `${RING}M2 8h12M8 1.8c-3.2 3.4-3.2 9 0 12.4 3.2-3.4 3.2-9 0-12.4`,
  smile: `${RING}M5.5 9.5c1.2 1.7 3.8 1.7 5 0M6 6.3v.4m4-.4v.4`,
  eye: "M1.5 8c3-6 10-6 13 0-3 6-10 6-13 0M9.7 8a1.7 1.7 0 1 1-3.4 0 1.7 1.7 0 0 1 3.4 0",
  image: "M1.75 2.75h12.5v10.5H1.75zM2 11.5l3.7-3.7 4.8 5.2M9 11l2-2 3 3M10.5 6v.01",
  archive: "M1.75 2.75h12.5v3H1.75zM2.75 6v7.25h10.5V6M6.5 8.75h3",
  warning: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.01",
  shield: "M8 1.7 13.3 3.5v4c0 3.2-2.1 5.5-5.3 6.8C4.8 13 2.7 10.7 2.7 7.5v-4zM8 5v3.2M8 10.7v.01",
  check: "M3.2 8.5l3.2 3.2 6.4-7.2",
  close: "M4 4l8 8m0-8-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  left: "M10 4 6 8l4 4",
  right: "m6 4 4 4-4 4",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  arrow: "M2.5 8h11m-4-4 4 4-4 4",
  rise: "M8 13V3M4 7l4-4 4 4",
  fall: "M8 3v10M4 9l4 4 4-4",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0m-1.2 3.3L14 14",
  copy: "M5.75 5.75h8v8h-8zM10.25 3.25v-1h-8v8h1",
  flag: "M3.5 14V2.5h9L10.5 6l2 3.5h-9",
  branch: "M4.5 2v8.5m0 0a1.75 1.75 0 1 0 .01 0M11.5 6a1.75 1.75 0 1 0-.01 0c0 2.5-3 2.5-7 3.5",
  commit: "M10.5 8a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0M1.5 8h4m5 0h4",
  reset: "M2.5 2.5V6H6M2.8 6a5.6 5.6 0 1 1-.2 3.3",
  forward: "M2.5 4v8l5-4zM8.5 4v8l5-4z",
  play: "M4.5 3v10l8-5z",
  pause: "M5.5 3.5v9m5-9v9",
  bolt: "M9 1.5 3.5 9h4L7 14.5 12.5 7h-4z",
  person: "M10.7 5a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0M2.7 14c.6-5 10-5 10.6 0",
  agent: "M2.75 5.25h10.5v8H2.75zM8 5V2.5M6 8.5v1m4-1v1",
  chat: "M2.25 2.75h11.5v8.5H7.5L4.5 14v-2.75H2.25z",
  mail: "M1.75 3.25h12.5v9.5H1.75zM2 4l6 4.7L14 4",
  send: "M14 2 2 6.8l5 2.2 2.2 5zM14 2 7 9",
  file: "M3.25 1.75h6l3.5 3.5v9h-9.5zM9 2v3.5h3.5",
  table: "M1.75 2.75h12.5v10.5H1.75zM2 6.25h12M6 6.5V13",
  columns: "M1.75 2.75h12.5v10.5H1.75zM8 3v10",
  terminal: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
  code: "M5 4.5 1.5 8 5 11.5m6-7L14.5 8 11 11.5",
  edit: "m2.5 13.5.7-3L11 2.7 13.3 5l-7.8 7.8z",
  upload: "M8 10.5v-8M4.7 5.7 8 2.5l3.3 3.2M2.5 10.5v3h11v-3",
  download: "M8 2.5v8M4.7 7.3 8 10.5l3.3-3.2M2.5 10.5v3h11v-3",
  trash: "M2.5 4.25h11M6 4V2.25h4V4M4 4.5l.6 9.25h6.8L12 4.5",
  lock: "M3.25 7.25h9.5v6.5h-9.5zM5.25 7V5a2.75 2.75 0 0 1 5.5 0v2",
  hash: "M6.5 2.5 5 13.5m6-11-1.5 11M3 6h10.5m-11 4H13",
  leave: "M6.5 2.5h-4v11h4M6.5 8h7.5m-3-3 3 3-3 3",
  wave: "M1.5 8h2.3L6 3l4 10 2.2-5h2.3",
  sun: "M10.7 8a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0M8 1.5v1m0 11v1M1.5 8h1m11 0h1M3.4 3.4l.7.7m7.8 7.8.7.7m0-9.2-.7.7m-7.8 7.8-.7.7",
  moon: "M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a5.2 5.2 0 0 0 7.1 7.1",
};

export type IconName = keyof typeof PATHS;

/** Without a `label` it is decoration. */
export function Icon({ name, label, class: extra = "" }: { name: IconName; label?: string; class?: string }) {
  return (
    <svg class={`icon ${extra}`} viewBox="0 0 16 16" role={label ? "img" : undefined} aria-hidden={!label}>
      {label && <title>{label}</title>}
      <path d={PATHS[name]} />
    </svg>
  );
}
