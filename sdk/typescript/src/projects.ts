import path from "node:path";

import { run } from "./binary.js";

/** The names of the built-in worlds. */
export async function starters(): Promise<string[]> {
  return JSON.parse(await run(["init", "--list", "--json"])) as string[];
}

/** Writes a project as `sandlot init` does, and gives its folder. It overwrites no file. */
export async function init(starter: string, directory: string): Promise<string> {
  await run(["init", "--language", "javascript", starter, path.resolve(directory)]);
  return directory;
}
