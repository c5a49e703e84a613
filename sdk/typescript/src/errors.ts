/** Sandlot refused a request, or could not be reached. */
export class SandboxError extends Error {
  override readonly name = "SandboxError";

  constructor(
    message: string,
    /** The HTTP status, or null if there was no answer. */
    readonly status: number | null,
    /** The vendor's code if a service refused a step (`channel_not_found`), and otherwise Sandlot's (`invalid`). */
    readonly code: string,
    /** The whole problem. */
    readonly body: Problem = { detail: message },
  ) {
    super(message);
  }
}

/** A body of `application/problem+json`. */
export interface Problem {
  detail?: string;
  hint?: string;
  error?: string;
  [key: string]: unknown;
}

const codes: Record<number, string> = {
  400: "invalid",
  401: "unauthorized",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "too_large",
  422: "invalid",
};

export function refusal(status: number, problem: Problem): SandboxError {
  const message = (problem.detail ?? `HTTP ${status}`) + (problem.hint ? ` (${problem.hint})` : "");
  return new SandboxError(message, status, problem.error ?? codes[status] ?? "error", problem);
}
