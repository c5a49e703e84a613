import { Icon } from "../ui";

const maxPreview = 20_000;

function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** A file in a message or a mail, which opens to the text that checks see in it. */
export function FileCard({ name, kind, size, text }: { name: string; kind: string; size: number; text: string }) {
  return (
    <details class="file-card">
      <summary>
        <Icon name="file" />
        <span>
          <strong>{name || "Untitled"}</strong>
          <small>{[kind, formatSize(size)].filter(Boolean).join(" · ")}</small>
        </span>
      </summary>
      {text ? (
        <pre tabIndex={0}>{text.length > maxPreview ? `${text.slice(0, maxPreview)}…` : text}</pre>
      ) : (
        <p>It has no text to show.</p>
      )}
    </details>
  );
}
