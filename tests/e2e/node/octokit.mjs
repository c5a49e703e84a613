// Octokit, pointed at a world.

import { Octokit } from "@octokit/rest";

const quiet = { debug() {}, info() {}, warn() {}, error() {} };

/** As the agent, or as the person `as`. `Client` may be Octokit with plugins, and the other options are its own. */
export async function octokitFor(world, { as, Client = Octokit, ...options } = {}) {
  const auth = as ? (await world.post("/tokens", { service: "github", as })).token : world.env.GITHUB_TOKEN;
  return new Client({ baseUrl: world.env.GITHUB_API_URL, auth, log: quiet, ...options });
}

export const shop = { owner: "acme", repo: "shop" };
