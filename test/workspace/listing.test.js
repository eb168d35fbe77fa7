import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Workspace } from "../../src/workspace/workspace.js";
import { makeTree, writeTree } from "../support/workspace.js";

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

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

/** Git names a nested repository, and none of its files. */
const listedByGit = (root) =>
  [...new Set(git(root, "ls-files", "-zco", "--exclude-standard").split("\0"))]
    .filter((file) => /[^/]$/.test(file))
    .sort();

const FOLDERS = ["build", "src", "a b", "[id]"];
const NAMES = ["a.ts", "b.log", "keep.log", "#c", "d.TS"];
const PATTERNS = [
  ...["build", "build/", "/build", "src/", "src/*", "src/**", "**/build/", "src/build", "*/build/*.ts", "src/**/a.ts"],
  ...[
    "*",
    "*/",
    "/*",
    "*.log",
    "keep.log",
    "/a.ts",
    "?.ts",
    "[ab].*",
    "\\[id\\]",
    "[id]",
    "a b",
    "a.ts ",
    "\\#c",
    "#c",
  ],
];
const folder = fc
  .array(fc.constantFrom(...FOLDERS), { maxLength: 3 })
  .map((parts) => parts.map((part) => `${part}/`).join(""));
const rules = fc
  .array(fc.tuple(fc.constantFrom("", "!"), fc.constantFrom(...PATTERNS)), { maxLength: 4 })
  .map((lines) => lines.map((line) => `${line.join("")}\n`).join(""));
const tree = fc.record({
  files: fc.array(fc.tuple(folder, fc.constantFrom(...NAMES), fc.nat(5)), { minLength: 25, maxLength: 40 }),
  ignores: fc.array(fc.tuple(fc.constantFrom("", "src/", "build/", "src/src/", "[id]/"), rules), { minLength: 2 }),
  exclude: rules,
  excludesFile: rules,
  nested: fc.constantFrom("a b", "src/build"),
});

test("agrees with git on generated trees, in a checkout, a folder of it and a linked worktree", () => {
  const agrees = ({ files, ignores, exclude, excludesFile, nested }) => {
    const content = {
      ...empty(...files.map(([parent, name]) => parent + name), `${nested}/a.ts`, "src/a.ts"),
      ...Object.fromEntries(ignores.map(([parent, text]) => [`${parent}.gitignore`, text])),
    };
    const home = makeTree({ excludes: excludesFile });
    const [main, linked] = ["main", "linked"].map((name) => path.join(home, name));
    writeTree(main, content);
    git(main, "init", "-q");
    git(main, "config", "core.excludesFile", path.join(home, "excludes"));
    writeTree(main, { ".git/info/exclude": exclude });
    const tracked = files.filter(([, , lot]) => lot === 2).map(([parent, name]) => parent + name);
    git(main, "--literal-pathspecs", "add", "-f", "--", ...tracked);
    git(main, "commit", "-qm", "first", "--allow-empty");
    git(main, "worktree", "add", "-q", linked);
    writeTree(linked, content);
    git(path.join(main, nested), "init", "-q");
    for (const root of [main, linked]) expect(listed(root)).toEqual(listedByGit(root));
    // A root that is ignored was chosen on purpose, and is listed all the same.
    if (spawnSync("git", ["check-ignore", "-q", "--no-index", "src"], { cwd: main }).status === 1)
      expect(listed(path.join(main, "src"))).toEqual(listedByGit(path.join(main, "src")));
  };
  fc.assert(fc.property(tree, agrees), { seed: 15, numRuns: 10, endOnFailure: true });
}, 60_000);

test("a nested file takes a folder back, and a folder of repositories is listed whole", () => {
  const root = makeTree({
    ".gitignore": "build/\n*.log\n",
    "src/.gitignore": "!build/\n",
    ...empty("build/a.ts", "src/build/a.ts", "src/build/a.log", "one/a.ts"),
  });
  git(path.join(root, "one"), "init", "-q");
  expect(listed(root)).toEqual([".gitignore", "one/a.ts", "src/.gitignore", "src/build/a.ts"]);
});
