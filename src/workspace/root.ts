import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { MortiseError } from "./errors.js";
import { unlessMissing } from "./file-system.js";
import { CONFIG_FILE, realPath, toNativePath } from "./paths.js";

export interface RootSources {
  /** `--root`, or a tool's `root` argument. */
  explicit?: string | undefined;
  /** An MCP client's first root. */
  client?: string | undefined;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

const HOW_TO_SET = "Set one with --root, MORTISE_ROOT or a tool's root argument.";

/** The real, absolute path of the workspace. */
export function findRoot({ explicit, client, cwd = process.cwd(), env = process.env }: RootSources = {}): string {
  const named = explicit || env.MORTISE_ROOT || client;
  if (named) return realDirectory(path.resolve(cwd, toNativePath(named)));

  const start = realDirectory(cwd);
  const home = realPath(fs, os.homedir());
  const isTooWide = (directory: string): boolean => directory === home || directory === path.dirname(directory);
  if (isTooWide(start)) {
    throw new MortiseError("E_NO_WORKSPACE", `${start} is too wide to assume as the workspace. ${HOW_TO_SET}`);
  }
  for (let directory = start; !isTooWide(directory); directory = path.dirname(directory)) {
    if ([CONFIG_FILE, ".git"].some((marker) => fs.existsSync(path.join(directory, marker)))) return directory;
  }
  return start;
}

function realDirectory(absolute: string): string {
  if (!unlessMissing(() => fs.statSync(absolute))?.isDirectory()) {
    throw new MortiseError("E_NO_WORKSPACE", `The root ${absolute} is not a folder. ${HOW_TO_SET}`, { root: absolute });
  }
  return realPath(fs, absolute);
}
