// Writes index.html, icon.svg, app.js and app.css. Usage: node build.mjs [--watch] [FOLDER], where FOLDER is dist/.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";

const root = path.dirname(fileURLToPath(import.meta.url));
const { values, positionals } = parseArgs({ options: { watch: { type: "boolean" } }, allowPositionals: true });

const options = {
  absWorkingDir: root,
  entryPoints: { app: "src/main.tsx", index: "public/index.html", icon: "public/icon.svg" },
  outdir: path.resolve(positionals[0] ?? path.join(root, "dist")),
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  // A classic script, because a page that is opened from disk may not load modules.
  format: "iife",
  target: ["chrome123", "firefox120", "safari17.5"],
  minify: !values.watch,
  banner: {
    js:
      "/*! Includes, each under the MIT licence: Preact, copyright (c) 2015-present Jason Miller; Marked, copyright " +
      "(c) 2018+ MarkedJS and 2011-2018 Christopher Jeffrey; gemoji, copyright (c) 2014 Titus Wormer. */",
  },
  logLevel: values.watch ? "info" : "warning",
};

if (values.watch) await (await esbuild.context(options)).watch();
else await esbuild.build(options).catch(() => process.exit(1));
