import { ErrorState, Loading } from "../ui";

/** Stands for what has not come yet, or could not be had. It is asked for again by itself. */
export function Pending({ what, error }: { what: string; error: unknown }) {
  return error ? <ErrorState title={`Could not load ${what}`} error={error} /> : <Loading what={what} />;
}
