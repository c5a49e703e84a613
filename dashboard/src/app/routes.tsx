import { RunPage } from "../runs/RunPage";
import { RunsPage } from "../runs/RunsPage";
import { SpecPage } from "../specs/SpecPage";
import { SpecsPage } from "../specs/SpecsPage";
import { TrialPage } from "../trial/TrialPage";
import { WorldPage } from "../worlds/WorldPage";
import { WorldsPage } from "../worlds/WorldsPage";
import { type Route, route } from "./router";

/** The views that need no server, and so are in a report file too. */
export const reportRoutes: Route[] = [
  route("/runs/:run", ({ run }) => <RunPage id={run} />),
  route("/runs/:run/trial", ({ run }) => <TrialPage id={run} />),
];

export const serverRoutes: Route[] = [
  ...reportRoutes,
  route("/runs", () => <RunsPage />),
  route("/specs", () => <SpecsPage />),
  route("/specs/:spec", ({ spec }) => <SpecPage id={spec} />),
  route("/worlds", () => <WorldsPage />),
  route("/worlds/:id", ({ id }) => <WorldPage id={id} />),
];
