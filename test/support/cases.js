import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { Session } from "../../src/tools/session.js";
import { makeTree, readTree, TS_PROJECT } from "./workspace.js";

export const TSC = fileURLToPath(new URL("../../node_modules/typescript/bin/tsc", import.meta.url));
const CASES = new URL("../../fixtures/cases/", import.meta.url);
const REASONED_REFUSALS = [
  "E_NAME_CONFLICT",
  "E_UNSAFE_REFACTORING",
  "E_STILL_REFERENCED",
  "E_RENAME_REJECTED",
  "E_VERIFICATION_FAILED",
];

/** Calls tools by name on a temporary folder, as a front end does. */
export function openSession(files) {
  const root = makeTree(files);
  const session = new Session({ root });
  onTestFinished(() => session.close());
  const call = (name, args = {}) => session.call(name, args);
  /** Plans, expects verification to pass, applies, and gives the tree. */
  async function refactor(name, args) {
    const plan = await call(name, args);
    expect(plan.verification).toMatchObject({ status: "passed", new_errors: [] });
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
    return readTree(root);
  }
  return { root, call, refactor };
}

/** Builds and runs a program in a copy. `run` is a .ts entry point, or a shell command in which $TSC is the compiler. */
export function outputOf(files, run = "src/main.ts") {
  const command = /^\S+\.ts$/.test(run)
    ? `node "$TSC" -p . --rootDir . --outDir out && node out/${run.replace(/ts$/, "js")}`
    : run;
  const options = { cwd: makeTree(files), env: { ...process.env, TSC }, shell: true, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(command, options);
  expect(status, stdout + stderr).toBe(0);
  return stdout.trim();
}

/** The cases in fixtures/cases whose names start with one of the prefixes. Its README gives the format. */
export function loadCases(...prefixes) {
  const names = fs
    .readdirSync(CASES)
    .filter((name) => name.endsWith(".txtar") && prefixes.some((prefix) => name.startsWith(prefix)));
  return names.map((name) => {
    const [, ...parts] = fs.readFileSync(new URL(name, CASES), "utf8").split(/^-- (.+) --\n/m);
    const files = {};
    for (let index = 0; index < parts.length; index += 2) files[parts[index]] = parts[index + 1];
    const { "case.json": json, ...sources } = files;
    const spec = { name: name.replace(".txtar", ""), run: "src/main.ts", ...JSON.parse(json) };
    return { ...spec, files: { ...(spec.run.endsWith(".ts") && TS_PROJECT), ...sources } };
  });
}

/** Planning and refusing change no byte. An applied plan builds, prints what it should, and undoes. */
export async function runCase(spec) {
  const { root, call } = openSession(spec.files);
  let plan;
  try {
    for (const { tool, args } of spec.steps)
      plan = await call(tool, { ...args, ...(plan && { base_plan_id: plan.plan_id }) });
    expect(readTree(root)).toEqual(spec.files);
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
  } catch (error) {
    if (spec.expect === "apply" || !error.name.startsWith("E_")) throw error;
    expect(spec.errors ?? REASONED_REFUSALS, error.message).toContain(error.name);
    expect(readTree(root)).toEqual(spec.files);
    return;
  }
  expect(spec.expect, "the plan was applied").not.toBe("refuse");

  const after = readTree(root);
  expect(outputOf(after, spec.run)).toBe(spec.printsAfter ?? spec.prints);
  for (const [name, texts] of Object.entries(spec.has ?? {}))
    for (const text of texts) expect(after[name]).toContain(text);
  for (const [name, texts] of Object.entries(spec.lacks ?? {}))
    for (const text of texts) expect(after[name] ?? "").not.toContain(text);
  for (const name of spec.gone ?? []) expect(after[name]).toBeUndefined();
  if (plan.summary.affected_files > 0) await call("workspace_undo");
  expect(readTree(root)).toEqual(spec.files);
}
