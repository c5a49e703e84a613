import type { ComponentProps } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useCanWrite } from "../app/session";
import { Icon, type IconName } from "./Icon";
import "./controls.css";

interface ButtonProps extends Omit<ComponentProps<"button">, "class" | "icon"> {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: IconName;
  class?: string;
  /** It changes something on the server, so a read-only key has it disabled. */
  writes?: boolean;
}

export function Button({ kind = "plain", icon, writes, class: extra = "", children, ...rest }: ButtonProps) {
  const canWrite = useCanWrite();
  const refusal = writes && !canWrite ? { disabled: true, title: "Your key is read-only" } : {};
  return (
    <button type="button" class={`button button-${kind} ${extra}`} {...rest} {...refusal}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, class: extra = "", ...rest }: ButtonProps & { icon: IconName; label: string }) {
  return <Button kind="quiet" class={`button-icon ${extra}`} aria-label={label} title={label} {...rest} />;
}

/** A page that came over plain HTTP from another machine has no `navigator.clipboard`. */
async function copy(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- the only way there
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("the browser refused to copy");
}

interface CopyProps {
  text: string | (() => string);
  label?: string;
  /** Shows the label beside the icon. */
  labelled?: boolean;
}

export function CopyButton({ text, label = "Copy", labelled = false }: CopyProps) {
  const [outcome, setOutcome] = useState<"" | "Copied" | "Could not copy">("");
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(setOutcome, 1500, "");
    return () => {
      clearTimeout(timer);
    };
  }, [outcome]);
  const onClick = () => {
    const copied = copy(typeof text === "string" ? text : text());
    void copied
      .then(
        () => "Copied" as const,
        () => "Could not copy" as const,
      )
      .then(setOutcome);
  };
  const icon = outcome === "Copied" ? "check" : outcome ? "warning" : "copy";
  return (
    <>
      {labelled ? (
        <Button icon={icon} onClick={onClick}>
          {label}
        </Button>
      ) : (
        <IconButton icon={icon} label={label} onClick={onClick} />
      )}
      <span class="unseen" aria-live="polite">
        {outcome}
      </span>
    </>
  );
}
