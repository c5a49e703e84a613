import { type Query, queryString } from "../app/router";
import { isObject, parseJson } from "./json";

export const CONTROL_ROOT = "/_sandlot/v1";

/** A refusal by the server, or status 0 where there was no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly hint = "",
    /** File, line and column, or the path of a key. */
    readonly place = "",
  ) {
    super(detail);
  }
}

export interface Request {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Below the control API's root. */
  path: string;
  query?: Query;
  /** `FormData` is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Where the views' data comes from: a server, or the report in which they are embedded. */
export interface Source {
  /** Set for a report file: the id of its one run, or 0 if that has none. */
  readonly report?: number;
  /** Rejects with an `ApiError`. */
  request(request: Request): Promise<unknown>;
}

function refusal(response: Response, text: string): ApiError {
  const problem = response.headers.get("Content-Type")?.includes("json") && text ? parseJson(text) : null;
  const member = (name: string) => (isObject(problem) && typeof problem[name] === "string" ? problem[name] : "");
  const detail = member("detail") || `the server answered with status ${response.status}`;
  return new ApiError(response.status, detail, member("hint"), member("place").replace(/^body\./, ""));
}

/** `onSignedOut` is called whenever the server no longer knows the browser. */
export function serverSource(onSignedOut: () => void): Source {
  return {
    async request({ method, path, query, body, headers, signal }) {
      const isJson = body !== undefined && !(body instanceof FormData);
      let response: Response;
      let text: string;
      try {
        response = await fetch(CONTROL_ROOT + path + queryString(query), {
          method,
          signal,
          // Another site's page cannot send this header, so the server asks it of whoever has only the cookie.
          headers: { "X-Sandlot-Request": "1", ...(isJson && { "Content-Type": "application/json" }), ...headers },
          body: isJson ? JSON.stringify(body) : body,
        });
        text = await response.text();
      } catch (error) {
        if (signal?.aborted) throw error;
        throw new ApiError(0, "the server cannot be reached", "check that `sandlot serve` is still running");
      }
      if (response.status === 401) onSignedOut();
      if (!response.ok) throw refusal(response, text);
      return text ? parseJson(text) : null;
    },
  };
}
