import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { makeTree, writeTree } from "./workspace.js";

export const fixture = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));

/** The arguments of a rename that touches two files of the shop. */
export const TOTAL_TO_SUM = { path: "src/cart.ts", symbol: "total", new_name: "sum" };

/** A temporary copy of the sample project, with no config unless `files` gives one. */
export function makeShop(files = {}) {
  const root = makeTree();
  fs.cpSync(fixture("shop"), root, { recursive: true, filter: (file) => !file.endsWith("mortise.config.json") });
  writeTree(root, files);
  return root;
}

/** Runs git without the developer's own settings. */
export function git(cwd, ...args) {
  const settings = ["user.name=Test", "user.email=test@example.invalid", "core.autocrlf=false", "commit.gpgsign=false"];
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  const argv = [...settings.flatMap((setting) => ["-c", setting]), ...args];
  return execFileSync("git", argv, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

export function commitAll(root) {
  git(root, "init", "-q");
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Commit");
}
