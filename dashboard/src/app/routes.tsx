import { RunPage } from "../runs/RunPage";
import { type Route, route } from "./router";

/** The views that need no server, and so are in a report file too. */
export const reportRoutes: Route[] = [route("/runs/:run", ({ run }) => <RunPage id={run} />)];

export const serverRoutes: Route[] = [...reportRoutes];
