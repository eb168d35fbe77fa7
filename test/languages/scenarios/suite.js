import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Session } from "../../../src/tools/session/session.js";
import { outputOf } from "../../support/cases.js";
import { readTree, rejectionOf, writeTree } from "../../support/workspace.js";
import { PRINTS, SAMPLES } from "./samples.js";
import { SCENARIOS } from "./scenarios.js";

const read = (file) => fs.readFileSync(new URL(`../../../${file}`, import.meta.url), "utf8");

/** The table of operation by language: for each row, what its cell says for each language. */
export function documentedTable() {
  const lines = /^\| Operation .*?\n\n/ms.exec(read("docs/reference/languages.md"))[0].trim().split("\n");
  const [header, , ...rows] = lines.map((line) =>
    line
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  return rows.map(([operation, ...cells]) => ({
    operation,
    ...Object.fromEntries(cells.map((cell, index) => [header[index + 1], cell])),
  }));
}

/** A `describe` that needs a language's toolchain. Without it the tests are skipped, or in CI fail. */
export function describeWith(language, title, define) {
  const { id, probe, isOptIn } = SAMPLES[language];
  if (isOptIn && !process.env.MORTISE_TEST_LANGUAGES?.split(",").includes(id)) {
    return describe.skip(`${title} (opt in with MORTISE_TEST_LANGUAGES=${id})`, define);
  }
  if (spawnSync(probe, { shell: true }).status === 0) return describe(title, define);
  const message = `${title} needs scripts/install-servers.sh ${id}`;
  return process.env.CI === "true" || isOptIn
    ? test(title, () => expect.fail(message))
    : describe.skip(message, define);
}

/**
 * One workspace, and so one server, for all tests of a `describe`. Each leaves the tree as it found it. Without
 * `prints`, the program must go on printing what it does at first.
 */
export function shareProgram(fixture, run, prints) {
  const [, ...parts] = read(`fixtures/languages/${fixture}.txtar`).split(/^-- (.+) --\n/m);
  const files = Object.fromEntries(parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1]]] : [])));
  let root;
  let session;
  let expected = prints;
  beforeAll(() => {
    root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-test-")));
    writeTree(root, files);
    session = new Session({ root });
  });
  afterAll(async () => {
    await session.close();
    fs.rmSync(root, { recursive: true, force: true });
  });

  const call = (tool, args) => session.call(tool, args);
  /** Applies one plan after the other, runs the program once, and undoes them. */
  async function plansAll(requests) {
    const made = [];
    let tree = files;
    try {
      for (const [tool, args] of requests) {
        const plan = await call(tool, args);
        expect(readTree(root), "planning writes nothing").toEqual(tree);
        const report = JSON.stringify([args, plan.warnings]);
        expect(plan.verification, report).toMatchObject({ status: "passed", new_errors: [] });
        await call("workspace_apply_edit", { plan_id: plan.plan_id });
        made.push(plan);
        tree = readTree(root);
      }
    } finally {
      for (const _ of made) await call("workspace_undo", {});
    }
    expected ??= outputOf(files, run);
    expect(outputOf(tree, run)).toBe(expected);
    return { plan: made.at(-1), tree };
  }
  const plans = (tool, args) => plansAll([[tool, args]]);
  return { files, call, plans, plansAll, refusalOf: (tool, args) => rejectionOf(call(tool, args)) };
}

/** Runs each scenario that the docs say works, and checks that each of the others says that it does not. */
export function runScenarios(language) {
  const sample = SAMPLES[language];
  describeWith(language, language, () => {
    const stage = {
      ...shareProgram(sample.id, sample.run, PRINTS),
      sample,
      name: (name) => sample.names?.[name] ?? name,
    };
    for (const { operation, [language]: cell } of documentedTable()) {
      const scenario = () => SCENARIOS[operation](stage);
      if (cell === "yes") test(operation, scenario, sample.isOptIn ? 900_000 : undefined);
      else if (cell === "no") {
        test(`${operation} is not supported`, async () => {
          await expect(scenario()).rejects.toMatchObject({ name: "E_NOT_SUPPORTED" });
        });
      } else {
        test(`${operation} gives a partial plan`, async () => {
          expect(cell).toBe("partial");
          const move = { kind: "file", path: sample.main, destination: sample.main.replace("main", "start") };
          expect((await stage.call("move_plan", move)).verification.status).toBe("partial");
        });
      }
    }
  });
}
