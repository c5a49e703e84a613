import type { ComponentChildren } from "preact";

/** The source of a pattern for a URL in prose, without the punctuation that follows it. */
export const bareUrl = "https?://[^\\s<>]{0,2000}[^\\s<>.,;:!?'\")\\]*_~`]";

/** Only http and https lead anywhere. `.invalid` hosts are Sandlot's placeholders for itself. */
export function safeUrl(url: string): string | undefined {
  try {
    const { protocol, hostname, href } = new URL(url);
    return ["http:", "https:"].includes(protocol) && !hostname.endsWith(".invalid") ? href : undefined;
  } catch {
    return undefined;
  }
}

/** A link that someone in a world wrote. Its title tells where it really goes. */
export function ForeignLink({ url, children }: { url: string; children?: ComponentChildren }) {
  const href = safeUrl(url);
  if (!href) {
    return (
      <span class="dead-link" title={url}>
        {children ?? url}
      </span>
    );
  }
  return (
    <a class="foreign-link" href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children ?? url}
    </a>
  );
}

const urls = new RegExp(`(${bareUrl})`);

export function WithLinks({ text }: { text: string }) {
  return <>{text.split(urls).map((part, at) => (at % 2 ? <ForeignLink url={part} /> : part))}</>;
}
