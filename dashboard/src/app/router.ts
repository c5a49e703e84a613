/** Every view and selection is in the address's fragment, `#/path?query`, which works from a file on disk too. */
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

/** Members that are empty, null or undefined are left out. */
export type Query = Record<string, string | number | boolean | null | undefined>;

export interface Place {
  path: string;
  query: URLSearchParams;
}

export interface Route {
  pattern: string;
  view(parameters: Record<string, string>): ComponentChildren;
}

type Names<Pattern> = Pattern extends `${string}:${infer Name}/${infer Rest}`
  ? Name | Names<Rest>
  : Pattern extends `${string}:${infer Name}`
    ? Name
    : never;

/** `route("/runs/:run", ({ run }) => <RunPage id={run} />)` */
export function route<Pattern extends string>(
  pattern: Pattern,
  view: (parameters: Record<Names<Pattern>, string>) => ComponentChildren,
): Route {
  return { pattern, view };
}

/** A template whose values are each escaped as one segment: path`/runs/${id}`. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map((value) => encodeURIComponent(value)));
}

export function queryString(query: Query = {}): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null && value !== "") parameters.set(name, String(value));
  }
  return parameters.size > 0 ? `?${parameters.toString()}` : "";
}

export function href(to: string, query?: Query): string {
  return `#${to}${queryString(query)}`;
}

export function currentPlace(): Place {
  const [to = "", ...rest] = location.hash.slice(1).split("?");
  return { path: to || "/", query: new URLSearchParams(rest.join("?")) };
}

/** A link to this view, with some of its query changed. */
export function hrefWith(changes: Query): string {
  const place = currentPlace();
  return href(place.path, { ...Object.fromEntries(place.query), ...changes });
}

const listeners = new Set<() => void>();
function announce() {
  for (const listener of listeners) listener();
}
addEventListener("hashchange", announce);

/** With `replace`, Back does not return to where the user was: for selections, typing and redirections. */
export function navigate(link: string, { replace = false } = {}): void {
  try {
    history[replace ? "replaceState" : "pushState"](null, "", link);
  } catch {
    // Safari refuses more than 100 such changes in a few seconds, which a held arrow key makes.
    location.replace(link);
  }
  announce();
}

export function usePlace(): Place {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => {
      setHash(location.hash);
    };
    listeners.add(update);
    update();
    return () => listeners.delete(update);
  }, []);
  return currentPlace();
}

/** State that lives in the query. Setting it to `fallback` removes it. */
export function useQuery(name: string, fallback = ""): [string, (value: string) => void] {
  const set = (value: string) => {
    navigate(hrefWith({ [name]: value === fallback ? null : value }), { replace: true });
  };
  return [usePlace().query.get(name) ?? fallback, set];
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** What a path has in the place of a pattern's parameters, or null if it does not fit. */
export function match(pattern: string, to: string): Record<string, string> | null {
  const wanted = pattern.split("/");
  const given = to.split("/");
  if (wanted.length !== given.length) return null;
  const parameters: Record<string, string> = {};
  for (const [index, segment] of given.entries()) {
    const part = wanted[index] ?? "";
    if (part.startsWith(":") && segment) parameters[part.slice(1)] = decode(segment);
    else if (part !== segment) return null;
  }
  return parameters;
}
