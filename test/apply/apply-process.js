// Applies a stored plan in a process of its own: node apply-process.js ROOT PLAN_ID OPTIONS_JSON
import fs from "node:fs";
import { applyPlan, recoverIfInterrupted, tryPlan } from "../../dist/apply/index.js";
import { loadPlan } from "../../dist/plan/store.js";
import { Task } from "../../dist/workspace/task.js";
import { Workspace } from "../../dist/workspace/workspace.js";

const [root, planId, json] = process.argv.slice(2);
const { dieAtRename, trial, onlyRead, ...options } = JSON.parse(json);

let renames = 0;
const fatal =
  (rename) =>
  (...args) => {
    if (renames++ === dieAtRename) process.kill(process.pid, "SIGKILL");
    return rename(...args);
  };

const workspace = new Workspace(root, { fs: { ...fs, rename: fatal(fs.rename), renameSync: fatal(fs.renameSync) } });
const outcome = onlyRead
  ? recoverIfInterrupted(workspace)
  : (trial ? tryPlan : applyPlan)({ workspace, task: new Task() }, loadPlan(workspace, planId), options);
console.log(JSON.stringify(await outcome.catch((error) => ({ error }))));
