import type { ComponentChildren } from "preact";
import { Icon } from "../../ui";
import { row, text } from "../fields";
import { ForeignLink, safeUrl } from "../links";

const hostOf = (url: string) => (safeUrl(url) ? new URL(url).host : url);

/** Stands for an image, which is never loaded: fetching it would tell its host, and could carry data out. */
export function Picture({ image, small }: { image: unknown; small?: boolean }) {
  const { alt_text: alt, image_url: url, slack_file: file } = row(image);
  const address = text(url) || text(row(file).url);
  const label = text(alt) || "Image";
  if (small) {
    return (
      <span class="block-picture-small" role="img" aria-label={label} title={`${label}\n${address}`}>
        <Icon name="image" />
      </span>
    );
  }
  return (
    <span class="block-picture">
      <Icon name="image" />
      <span>
        {label}
        <small>Not loaded{address && [" from ", <ForeignLink url={address}>{hostOf(address)}</ForeignLink>]}</small>
      </span>
    </span>
  );
}

/** A table whose first row is its head. */
export function Grid({ cells, caption }: { cells: ComponentChildren[][]; caption?: string }) {
  const [head = [], ...body] = cells;
  return (
    <div class="block-grid" tabIndex={0}>
      <table>
        {caption && <caption>{caption}</caption>}
        <thead>
          <tr>
            {head.map((cell) => (
              <th scope="col">{cell}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {body.map((line) => (
            <tr>
              {line.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
