import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";
import "./controls.css";

/** A label above one `input`, `select` or `textarea`. */
export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <p class="muted small">{hint}</p>}
    </div>
  );
}

interface ControlProps {
  /** For screen readers. */
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** A value that is not among the options, as from an old link, is shown as one more. */
export function Select({ label, value, options, onChange }: ControlProps & { options: (string | [string, string])[] }) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  if (!pairs.some(([each]) => each === value)) pairs.push([value, value]);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => {
        onChange(event.currentTarget.value);
      }}
    >
      {pairs.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SearchInput({ label, value, onChange }: ControlProps) {
  return (
    <span class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={(event) => {
          onChange(event.currentTarget.value);
        }}
      />
    </span>
  );
}
