/** Initials on a colour that follows from the name. Nobody's picture is loaded. */
export function Avatar({ name, symbol, small }: { name: string; symbol?: string | undefined; small?: boolean }) {
  const letters = Array.from(name);
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0) % 360;
  const initials = name.split(/\s+/, small ? 1 : 2).map((word) => Array.from(word)[0] ?? "");
  return (
    <span
      class={`avatar${small ? " avatar-small" : ""}${symbol ? " avatar-symbol" : ""}`}
      style={{ "--hue": String(hue) }}
      data-letters={symbol ?? initials.join("").toUpperCase()}
      aria-hidden="true"
    />
  );
}
