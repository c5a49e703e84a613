import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { refusal, SandboxError } from "./errors.js";

const invalidInput = 2;

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string): string[] {
  return name.includes("/") ? [] : (process.env.PATH ?? "").split(path.delimiter).map((at) => path.resolve(at, name));
}

/** SANDLOT_BIN, else the one in the package, else one on PATH. */
export function findBinary(): string {
  const chosen = process.env.SANDLOT_BIN;
  const places = chosen
    ? [...onPath(chosen), path.resolve(chosen)]
    : [path.join(fileURLToPath(import.meta.url), "../../bin/sandlot"), ...onPath("sandlot")];
  const found = places.find(isProgram);
  if (found) return found;
  const message = chosen
    ? `SANDLOT_BIN is ${chosen}, which is no program`
    : "there is no sandlot binary in the package or on PATH; set SANDLOT_BIN";
  throw new SandboxError(message, null, "no_binary");
}

export function cannotRun(cause: Error): SandboxError {
  return new SandboxError(`cannot run sandlot: ${cause.message}`, null, "no_binary");
}

/** Runs a command of the binary's, and gives what it printed. */
export function run(words: string[], env: Record<string, string> = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(findBinary(), words, { env: { ...process.env, NO_COLOR: "1", ...env } }, (error, output, errors) => {
      const detail = errors.trim().replace(/^error: /, "");
      if (!error) resolve(output);
      else if (typeof error.code === "string") reject(cannotRun(error));
      else if (error.code === invalidInput) reject(refusal(422, { detail }));
      else reject(new SandboxError(detail || `sandlot ended with ${error.code ?? error.signal}`, null, "error"));
    }).stdin?.end();
  });
}
