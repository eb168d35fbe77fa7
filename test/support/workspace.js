import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { createWorkspace } from "../../src/languages/registry.js";
import { replay } from "../../src/plan/replay.js";
import { Task } from "../../src/workspace/task.js";

/** What makes a folder of .ts files a strict ES module project. */
export const TS_PROJECT = {
  "package.json": '{ "type": "module" }\n',
  "tsconfig.json": `${JSON.stringify({
    compilerOptions: { strict: true, target: "es2022", module: "nodenext", lib: ["es2022", "dom"], types: [] },
  })}\n`,
};

/** A content is a string, a Buffer, or `{ link: target }` for a symlink. */
export function writeTree(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content.link === "string") fs.symlinkSync(content.link, file);
    else fs.writeFileSync(file, content);
  }
}

/** Every file but Mortise's state and the `skipped` folders. Read as "latin1", equal trees are equal byte for byte. */
export function readTree(root, encoding = "utf8", skipped = []) {
  const namesIn = (folder) =>
    fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = folder + entry.name;
      if (entry.isDirectory()) return [".mortise", ".git", ...skipped].includes(name) ? [] : namesIn(`${name}/`);
      return entry.isFile() ? [name] : [];
    });
  const names = namesIn("").sort();
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(root, name), encoding)]));
}

/** What applying a plan would make of `files`, which are on the disk. It spares a compiler two changes of the tree. */
export async function treeAfter(root, files, { edits }) {
  const workspace = createWorkspace(root);
  const after = replay(workspace.snapshot(), edits);
  const tree = { ...files };
  for (const { path: name } of after.changes()) {
    if (after.isFile(name)) tree[name] = after.text(name);
    else delete tree[name];
  }
  await workspace.close();
  return tree;
}

/** A temporary folder that goes when the test ends. */
export function makeTree(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-test-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  writeTree(root, files);
  return root;
}

/** A workspace on a temporary folder. `call` runs a tool definition on the disk as it is then. */
export function openWorkspace(files = {}) {
  const root = makeTree(files);
  const workspace = createWorkspace(root);
  onTestFinished(() => workspace.close());
  const context = () => ({
    workspace,
    snapshot: workspace.snapshot(),
    task: new Task(),
    policy: { allowCommands: true },
  });
  async function call(tool, args = {}) {
    try {
      return await tool.run(tool.input.parse(args), context());
    } finally {
      workspace.endCall();
    }
  }
  return { root, workspace, context, call };
}

/** The error that a promise rejects with. */
export async function rejectionOf(promise) {
  const outcome = await promise.then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
  if (!outcome.error) throw new Error(`Expected a refusal, but got ${JSON.stringify(outcome.value).slice(0, 2000)}`);
  return outcome.error;
}
