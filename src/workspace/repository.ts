// Where git keeps what decides which files count. All but an included config file is read without running git.

import os from "node:os";
import path from "node:path";
import { systemErrorCode } from "./errors.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { askGit } from "./git.js";

export interface Repository {
  /** The top of its work tree. */
  top: string;
  /** It holds the index. */
  gitDirectory: string;
  /** It holds the config and `info/exclude`, which linked worktrees share. */
  commonDirectory: string;
}

/** The repository that a folder lies in. */
export function findRepository(fs: FileSystem, directory: string): Repository | undefined {
  const parent = path.dirname(directory);
  return repositoryAt(fs, directory) ?? (parent === directory ? undefined : findRepository(fs, parent));
}

export function repositoryAt(fs: FileSystem, top: string): Repository | undefined {
  const marker = path.join(top, ".git");
  if (!fs.existsSync(marker)) return undefined;
  const pointer = textOf(fs, marker)?.replace("gitdir:", "").trim();
  const gitDirectory = pointer === undefined ? marker : path.resolve(top, pointer);
  const common = textOf(fs, path.join(gitDirectory, "commondir"))?.trim() ?? ".";
  return { top, gitDirectory, commonDirectory: path.resolve(gitDirectory, common) };
}

export interface IgnoreSettings {
  /** `core.excludesFile`, or its default. */
  excludesFile: string;
  ignoresCase: boolean;
}

/** Git is asked only where a config speaks of the excludes file or includes another, and again only once one changes. */
export class GitConfig {
  readonly #fs: FileSystem;
  #known: { texts: string; excludesFile: string | undefined } | undefined;

  constructor(fs: FileSystem) {
    this.#fs = fs;
  }

  ignoreSettings({ top, gitDirectory, commonDirectory }: Repository): IgnoreSettings {
    const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM = "/etc/gitconfig", GIT_CONFIG_COUNT } = process.env;
    const home = path.join(XDG_CONFIG_HOME || path.join(os.homedir(), ".config"), "git");
    const global = GIT_CONFIG_GLOBAL ?? [path.join(home, "config"), path.join(os.homedir(), ".gitconfig")];
    const own = [path.join(commonDirectory, "config"), path.join(gitDirectory, "config.worktree")];
    const texts = [GIT_CONFIG_SYSTEM, global, own]
      .flat()
      .map((file) => textOf(this.#fs, file))
      .join("\n");
    if (this.#known?.texts !== texts) {
      const mayBeSet = GIT_CONFIG_COUNT !== undefined || /excludesfile|\[include/i.test(texts);
      const answer = mayBeSet ? askGit(top, ["config", "-z", "--path", "--get", "core.excludesFile"]) : "";
      this.#known = { texts, excludesFile: answer === "" ? undefined : answer.slice(0, -1) };
    }
    const ignoreCase = [...texts.matchAll(/^\s*ignorecase\s*=\s*(\w+)/gim)].at(-1)?.[1] ?? "";
    return {
      excludesFile: path.resolve(top, this.#known.excludesFile ?? path.join(home, "ignore")),
      ignoresCase: /^(true|yes|on|1)$/i.test(ignoreCase),
    };
  }
}

/** Undefined where there is no file that may be read. */
export function textOf(fs: FileSystem, file: string): string | undefined {
  try {
    const isFile = fs.existsSync(file) && unlessMissing(() => fs.statSync(file))?.isFile();
    return isFile ? fs.readFileSync(file, "utf8") : undefined;
  } catch (error) {
    if (["EACCES", "EPERM"].includes(systemErrorCode(error) ?? "")) return undefined;
    throw error;
  }
}
