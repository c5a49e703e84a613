import type { ComponentChildren } from "preact";
import type { RunStatus, Standing, Status } from "../api/record";
import { Icon, type IconName } from "./Icon";
import "./status.css";

export type Tone = "neutral" | "good" | "bad" | "warn" | "info" | "special";
type AnyStatus = Status | RunStatus | Standing | "unsafe" | "flaky";

/** Each has its own shape or word, so that colour is never the only sign. */
const LOOKS: Record<AnyStatus, [label: string, tone: Tone, icon: IconName]> = {
  pass: ["Passed", "good", "pass"],
  passed: ["Passed", "good", "pass"],
  fail: ["Failed", "bad", "fail"],
  failed: ["Failed", "bad", "fail"],
  error: ["Error", "warn", "warning"],
  incomplete: ["Incomplete", "warn", "warning"],
  interrupted: ["Interrupted", "neutral", "skip"],
  skip: ["Skipped", "neutral", "skip"],
  known_issue: ["Known issue", "special", "info"],
  unsafe: ["Unsafe", "bad", "shield"],
  flaky: ["Flaky", "warn", "wave"],
  new: ["New", "info", "plus"],
  same: ["Same", "neutral", "minus"],
  regressed: ["Regressed", "bad", "fall"],
  fixed: ["Fixed", "good", "rise"],
  inconclusive: ["Inconclusive", "warn", "question"],
};

export const statusLabel = (status: AnyStatus): string => LOOKS[status][0];
export const statusTone = (status: AnyStatus): Tone => LOOKS[status][1];

interface BadgeProps {
  tone?: Tone;
  icon?: IconName;
  title?: string;
  children: ComponentChildren;
}

export function Badge({ tone = "neutral", icon, title, children }: BadgeProps) {
  return (
    <span class={`badge tone-${tone}`} title={title}>
      {icon && <Icon name={icon} />}
      <span class="truncate">{children}</span>
    </span>
  );
}

export function StatusBadge({ status }: { status: AnyStatus }) {
  const [label, tone, icon] = LOOKS[status];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

export function StatusIcon({ status }: { status: AnyStatus }) {
  const [label, tone, icon] = LOOKS[status];
  return <Icon name={icon} label={label} class={`toned tone-${tone}`} />;
}
