import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../../ui";
import { suggest, type Suggestion } from "./typing";
import { useWorkspace } from "./workspace";

interface Props {
  label: string;
  initial?: string;
  takesFocus?: boolean;
  /** Resolves to whether the text was taken. If it was not, it is put back. */
  onSend: (typed: string) => Promise<boolean>;
  onChange?: (text: string) => void;
  onCancel?: () => void;
  /** The up arrow in an empty box. */
  onRecall?: () => void;
}

export function Composer({ label, initial = "", takesFocus, onSend, onChange, onCancel, onRecall }: Props) {
  const [draft, setDraft] = useState({ text: initial, caret: initial.length });
  const [picked, setPicked] = useState<number | "dismissed">(0);
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const workspace = useWorkspace();
  const { word, suggestions } = suggest(picked === "dismissed" ? "" : draft.text.slice(0, draft.caret), workspace);
  const active = picked === "dismissed" ? undefined : suggestions[picked];

  useLayoutEffect(() => box.current?.setSelectionRange(initial.length, initial.length), []);

  useEffect(() => {
    // One who is arrowing through the tabs is only passing.
    if (takesFocus && !document.activeElement?.matches("[role=tab]:focus-visible"))
      box.current?.focus({ preventScroll: true });
  }, [takesFocus]);

  useLayoutEffect(() => {
    onChange?.(draft.text);
    if (!box.current) return;
    box.current.style.height = "0";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [draft.text]);

  function complete(suggestion: Suggestion) {
    const caret = draft.caret - word.length + suggestion.word.length + 1;
    box.current?.setRangeText(`${suggestion.word} `, draft.caret - word.length, draft.caret, "end");
    setDraft({ text: box.current?.value ?? "", caret });
    setPicked(0);
  }

  async function send() {
    const typed = box.current?.value.trim();
    if (!typed) return;
    setDraft({ text: "", caret: 0 });
    if (await onSend(typed)) return;
    setDraft((later) => ({ text: [typed, later.text].filter(Boolean).join("\n"), caret: 0 }));
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (active && picked !== "dismissed") {
      const step = key === "ArrowDown" ? 1 : suggestions.length - 1;
      if (key === "ArrowDown" || key === "ArrowUp") return () => setPicked((picked + step) % suggestions.length);
      if (key === "Escape") return () => setPicked("dismissed");
      if (!shiftKey && (key === "Tab" || (key === "Enter" && active.word !== word))) return () => complete(active);
    }
    if (key === "Enter" && !shiftKey) return () => void send();
    if (key === "Escape") return onCancel;
    return key === "ArrowUp" && !draft.text ? onRecall : undefined;
  }

  return (
    <div class="composer">
      {active && (
        <ul class="composer-suggestions" id={listId} role="listbox" aria-label="Suggestions">
          {suggestions.map((suggestion, at) => (
            <li
              id={`${listId}-${at}`}
              role="option"
              aria-selected={suggestion === active}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(suggestion);
              }}
            >
              <strong>{suggestion.word}</strong> <span>{suggestion.detail}</span>
            </li>
          ))}
        </ul>
      )}
      <textarea
        ref={box}
        rows={1}
        aria-label={label}
        placeholder={label}
        aria-autocomplete="list"
        aria-controls={active && listId}
        aria-activedescendant={active && `${listId}-${picked}`}
        value={draft.text}
        onInput={({ currentTarget }) => {
          setDraft({ text: currentTarget.value, caret: currentTarget.selectionStart });
          setPicked(0);
        }}
        onClick={() => setPicked("dismissed")}
        onBlur={() => setPicked("dismissed")}
        onKeyDown={(event) => {
          const action = event.isComposing ? undefined : actionFor(event);
          if (event.key === "ArrowLeft" || event.key === "ArrowRight") setPicked("dismissed");
          if (!action) return;
          event.preventDefault();
          event.stopPropagation();
          action();
        }}
      />
      <IconButton icon="send" label="Send" kind={draft.text.trim() ? "primary" : "quiet"} onClick={() => void send()} />
    </div>
  );
}
