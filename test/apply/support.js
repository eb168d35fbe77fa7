import nodeFs from "node:fs";
import path from "node:path";
import { withPlanId } from "../../src/plan/identity.js";
import { savePlan } from "../../src/plan/store.js";
import { makePlan } from "../../src/refactor/pipeline.js";
import { findWord } from "../../src/workspace/mentions.js";
import { Task } from "../../src/workspace/task.js";
import { openWorkspace } from "../support/workspace.js";

/** Steps of a hand-written plan. Each fills in a draft. */
export const step = {
  replace: (file, oldText, newText) => (draft) => {
    const start = draft.changes.snapshot.text(file).indexOf(oldText);
    draft.changes.replace({ path: file, start, end: start + oldText.length }, newText);
  },
  create: (file, text) => (draft) => draft.changes.createFile(file, text),
  move: (from, to) => (draft) => draft.changes.move(from, to),
  remove: (file) => (draft) => draft.changes.delete(file),
  guard: (request) => (draft) => draft.guards.push(request),
  /** Replaces a word in every .txt file, guarded as a rename is. */
  rename: (oldWord, newWord) => (draft) => {
    const { snapshot } = draft.changes;
    for (const file of snapshot.files().filter((each) => each.endsWith(".txt"))) {
      for (const start of findWord(snapshot.text(file), oldWord)) {
        draft.changes.replace({ path: file, start, end: start + oldWord.length }, newWord);
      }
    }
    for (const word of [oldWord, newWord])
      draft.guards.push({ kind: "mentions", word, extensions: [".txt"], exclude: [] });
  },
};

/** A plan with other fields, and the id that goes with them. */
export function resealed({ plan_id: _, ...plan }, fields) {
  return withPlanId({ ...plan, ...fields });
}

export function withStatus(plan, status, fields = {}) {
  return resealed(plan, { verification: { ...plan.verification, status, ...fields } });
}

/** A stored plan marked `passed`, made without a compiler. */
export async function planOf(workspace, ...steps) {
  const requests = steps.map((fill) => ({
    force: false,
    async draft({ draft }) {
      fill(draft);
      return { type: "EditPlan", step: { tool: "text_edit_plan", args: {} } };
    },
  }));
  const context = { workspace, snapshot: workspace.snapshot(), task: new Task() };
  const plan = withStatus(await makePlan(context, requests, { verify: false }), "passed");
  savePlan(workspace, plan);
  return plan;
}

/** Every entry but Mortise's state, folders and links too, with its mode and bytes. */
export function describeTree(root, fs = nodeFs, folder = "") {
  const tree = {};
  for (const name of fs.readdirSync(path.join(root, folder))) {
    const entry = path.posix.join(folder, name);
    if (entry === ".mortise") continue;
    const absolute = path.join(root, entry);
    const stats = fs.lstatSync(absolute);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[entry] = `-> ${fs.readlinkSync(absolute)}`;
    else if (stats.isFile()) tree[entry] = `${mode} ${fs.readFileSync(absolute, "latin1")}`;
    else Object.assign(tree, { [entry]: `${mode} folder` }, describeTree(root, fs, entry));
  }
  return tree;
}

export function setUp(files, config) {
  const opened = openWorkspace(config ? { ...files, "mortise.config.json": JSON.stringify(config) } : files);
  const { root, workspace } = opened;
  return {
    ...opened,
    at: (file) => path.join(root, file),
    plan: (...steps) => planOf(workspace, ...steps),
    tree: () => describeTree(root),
    read: (file) => nodeFs.readFileSync(path.join(root, file), "utf8"),
    write: (file, text) => nodeFs.writeFileSync(path.join(root, file), text),
  };
}
