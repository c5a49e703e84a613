import { useEffect, useState } from "preact/hooks";
import { Notice } from "./States";
import type { Tone } from "./Status";

interface Message {
  text: string;
  tone: Tone;
}

let show: ((message: Message) => void) | undefined;

/** Says for a few seconds how an action ended. What the user must act on belongs in an `ErrorNotice`. */
export function toast(text: string, tone: Tone = "good"): void {
  show?.({ text, tone });
}

export function Toasts() {
  const [message, setMessage] = useState<Message | null>(null);
  show = setMessage;
  useEffect(() => {
    if (!message) return;
    const timer = setTimeout(setMessage, 5000, null);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div class="toasts" aria-live="polite">
      {message && (
        <Notice tone={message.tone} icon={message.tone === "good" ? "check" : undefined}>
          {message.text}
        </Notice>
      )}
    </div>
  );
}
