import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { bundleCli } from "./bundle-cli.mjs";
import { pruneDeclarations } from "./prune-declarations.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = path.join(path.dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
const entry = path.join(root, "dist/cli/main.js");

// The output of a deleted source file must not be packed.
fs.rmSync(path.join(root, "dist"), { recursive: true, force: true });
const { status } = spawnSync(process.execPath, [tsc, "-p", root], { stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);
await bundleCli(root);
pruneDeclarations(path.join(root, "dist"));
fs.chmodSync(entry, 0o755);
