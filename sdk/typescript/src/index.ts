/// <reference lib="esnext.disposable" preserve="true" />

export { SandboxError } from "./errors.js";
export { init, starters } from "./projects.js";
export { Sandbox, Server } from "./sandbox.js";
export { Store } from "./store.js";
export type * from "./types.js";
