import { spawnSync } from "node:child_process";
import fs from "node:fs";
import module from "node:module";
import path from "node:path";
import url from "node:url";
import { expect } from "vitest";
import getExePath from "../../node_modules/typescript/lib/getExePath.js";
import { cleanEnv } from "./cli.js";
import { addPackages } from "./packages.js";
import { leaseSession } from "./shared-session.js";
import { makeTree, readTree } from "./workspace.js";

export const TSC = url.fileURLToPath(new URL("../../node_modules/typescript/bin/tsc", import.meta.url));
/** The program that TSC starts. Calling it directly saves starting Node. */
const NATIVE_TSC = getExePath({ fs, module, path, url });
export const REASONED_REFUSALS = [
  "E_NAME_CONFLICT",
  "E_UNSAFE_REFACTORING",
  "E_STILL_REFERENCED",
  "E_RENAME_REJECTED",
  "E_VERIFICATION_FAILED",
];

/** Calls tools by name on a temporary folder, as a front end does. `isCold` rules out a compiler that is running. */
export function openSession(files = {}, options = {}) {
  const { root, call } = leaseSession(files, options);
  /** Plans, expects verification to pass, applies, and gives the tree. */
  async function refactor(name, args) {
    const plan = await call(name, args);
    expect(plan.verification).toMatchObject({ status: "passed", new_errors: [], gaps: [] });
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
    return readTree(root);
  }
  return { root, call, refactor };
}

/** Builds and runs a program in a copy. `run` is a .ts entry point, or a shell command in which $TSC is the compiler. */
export function runProgram(files, run = "src/main.ts", packages = []) {
  // Checking the compiler's own lib files would be most of the work.
  const build = '"$NATIVE_TSC" -p . --rootDir . --outDir out --skipDefaultLibCheck --singleThreaded';
  const command = /^\S+\.ts$/.test(run) ? `${build} && node out/${run.replace(/ts$/, "js")}` : run;
  const cwd = makeTree(files);
  addPackages(cwd, packages);
  const PATH = [path.join(cwd, "node_modules/.bin"), process.env.PATH].join(path.delimiter);
  const env = cleanEnv({ TSC, NATIVE_TSC, PATH, NO_COLOR: "1", NG_CLI_ANALYTICS: "false", DO_NOT_TRACK: "1" });
  return spawnSync(command, { cwd, env, shell: true, encoding: "utf8", timeout: 120_000 });
}

/** What the program prints. It must build and exit with 0. */
export function outputOf(files, run, packages) {
  const { status, stdout, stderr } = runProgram(files, run, packages);
  expect(status, stdout + stderr).toBe(0);
  return stdout.trim();
}
