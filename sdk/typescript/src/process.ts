import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

import { cannotRun, findBinary } from "./binary.js";
import { Control, patienceMs } from "./control.js";
import { SandboxError } from "./errors.js";
import type { Access } from "./types.js";

const temporaryFolders = new Set<string>();
let cleansAtExit = false;

/** It is removed when this process exits, if not before. */
export function temporaryFolder(): string {
  if (!cleansAtExit) {
    process.once("exit", () => {
      temporaryFolders.forEach(removeFolder);
    });
    cleansAtExit = true;
  }
  const folder = mkdtempSync(path.join(tmpdir(), "sandlot-node-"));
  temporaryFolders.add(folder);
  return folder;
}

/** Only if `temporaryFolder` made it. */
export function removeFolder(folder: string): void {
  if (temporaryFolders.delete(folder)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function announcement(child: ChildProcessWithoutNullStreams): Promise<Access> {
  return new Promise((resolve, reject) => {
    let output = "";
    let errors = "";
    const timer = setTimeout(() => child.kill("SIGKILL"), patienceMs).unref();
    child.stderr.setEncoding("utf8").on("data", (piece: string) => (errors = (errors + piece).slice(0, 4096)));
    child.stdout.setEncoding("utf8").on("data", (piece: string) => {
      if (output.includes("\n") || !(output += piece).includes("\n")) return;
      try {
        const { url, token } = JSON.parse(output) as Access;
        resolve({ url: new URL(url).origin, token });
        clearTimeout(timer);
      } catch {
        child.kill("SIGKILL");
      }
    });
    child.on("error", (error) => {
      reject(cannotRun(error));
    });
    child.on("close", () => {
      clearTimeout(timer);
      reject(new SandboxError(`the server did not start: ${errors.trim() || "it said nothing"}`, null, "no_server"));
    });
  });
}

/** The server ends when its standard input does. Only this process holds that pipe, so it cannot outlive it. */
export class ServerProcess extends Control {
  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly ended: Promise<void>,
    access: Access,
  ) {
    super(access);
  }

  static async start(directory?: string): Promise<ServerProcess> {
    const binary = findBinary();
    const data = directory === undefined ? temporaryFolder() : path.resolve(directory, ".sandlot");
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SANDLOT_"));
    const child = spawn(binary, ["serve", "--json", "--port", "0", "--data", data, "--until-stdin-closes"], {
      env: {
        ...Object.fromEntries(inherited),
        SANDLOT_ENV_FILE: "/dev/null",
        SANDLOT_TOKEN_SECRET: randomBytes(32).toString("hex"),
      },
      // Ctrl-C is for the tests, whose clean-up still needs the server.
      detached: true,
    });
    const ended = new Promise<void>((resolve) => {
      child.once("exit", () => {
        removeFolder(data);
        resolve();
      });
    });
    const access = await announcement(child);
    // A server that nobody closes must not keep this process alive.
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();
    return new ServerProcess(child, ended, access);
  }

  get pid(): number {
    return Number(this.child.pid);
  }

  override async close(): Promise<void> {
    void super.close();
    this.child.ref();
    this.child.kill();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), patienceMs);
    await this.ended;
    clearTimeout(timer);
  }
}
