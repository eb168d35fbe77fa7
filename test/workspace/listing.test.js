import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../../src/workspace/workspace.js";
import { makeTree } from "../support/workspace.js";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));
const listed = (root) => new Workspace(root).snapshot().files();

const TREE = {
  ".gitignore": "\ufeff*.log\r\n/top.ts\r\nbuild/\r\n!keep.log\r\ndocs/**/*.tmp\r\n",
  "sub/.gitignore": "!again.log\nlocal.ts\n",
  ...empty("a.ts", "a.log", "A.LOG", "keep.log", "top.ts", "build/keep.log", "docs/x/y.tmp", "local.ts"),
  ...empty("sub/top.ts", "sub/again.log", "sub/local.ts", "sub/build", "sub/...", "sub/x.log"),
};

test("lists what git would, with or without git", () => {
  const root = makeTree(TREE);
  const without = listed(root);
  execFileSync("git", ["init", "-q"], { cwd: root });
  const args = ["-c", "core.excludesFile=", "ls-files", "-zco", "--exclude-standard"];
  const byGit = execFileSync("git", args, { cwd: root, encoding: "utf8" }).split("\0").filter(Boolean).sort();
  expect(without).toEqual(byGit);
  expect(listed(root)).toEqual(byGit);
});

test("a root inside a repository follows its rules, unless they ignore the root", () => {
  const repository = makeTree({ ...TREE, ".git/info/exclude": "top.ts\n" });
  expect(listed(path.join(repository, "sub"))).toEqual(["...", ".gitignore", "again.log", "build"]);
  expect(listed(path.join(repository, "build"))).toEqual(["keep.log"]);
});

test("skips dependencies, worktrees, symlinks and what the config ignores", () => {
  const root = makeTree({
    "mortise.config.json": '{ "ignore": ["vendor/"] }',
    "trees/one/.git": "gitdir: /repo/.git/worktrees/one\n",
    loop: { link: "." },
    ...empty("a.ts", "node_modules/x/a.ts", "vendor/a.ts", "trees/one/a.ts"),
  });
  expect(listed(root)).toEqual(["a.ts", "mortise.config.json"]);
});
