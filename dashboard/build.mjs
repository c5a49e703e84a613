// Writes index.html, icon.svg, app.js, app.css and licences.json.
// Usage: node build.mjs [--watch] [FOLDER], where FOLDER is dist/ by default.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";

const root = path.dirname(fileURLToPath(import.meta.url));
const { values, positionals } = parseArgs({ options: { watch: { type: "boolean" } }, allowPositionals: true });

const outdir = path.resolve(positionals[0] ?? path.join(root, "dist"));
const read = (file) => fs.readFileSync(file, "utf8");

/** The packages that are not tools, and so go into the bundle, each with the files of its licence. */
function bundledPackages() {
  const { packages } = JSON.parse(read(path.join(root, "package-lock.json")));
  return Object.entries(packages)
    .filter(([folder, { dev }]) => folder && !dev)
    .map(([folder, { version }]) => ({
      name: folder.split("node_modules/").at(-1),
      version,
      files: fs
        .readdirSync(path.join(root, folder))
        .filter((file) => /^licen[cs]e/i.test(file))
        .map((file) => path.join(root, folder, file)),
    }));
}

const packages = bundledPackages();
fs.mkdirSync(outdir, { recursive: true });
fs.writeFileSync(path.join(outdir, "licences.json"), JSON.stringify(packages));
// A report is passed on by itself, so the script carries its licences.
const notices = packages.map(({ name, version, files }) => `${name} ${version}\n\n${files.map(read).join("\n")}`);

const options = {
  absWorkingDir: root,
  entryPoints: { app: "src/main.tsx", index: "public/index.html", icon: "public/icon.svg" },
  outdir,
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  // A classic script, because a page that is opened from disk may not load modules.
  format: "iife",
  target: ["chrome123", "firefox120", "safari17.5"],
  minify: !values.watch,
  footer: { js: `/*! This script includes:\n\n${notices.join("\n").replaceAll("*/", "* /")}*/` },
  logLevel: values.watch ? "info" : "warning",
};

if (values.watch) await (await esbuild.context(options)).watch();
else await esbuild.build(options).catch(() => process.exit(1));
