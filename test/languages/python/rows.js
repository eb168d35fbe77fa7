import { expect } from "vitest";
import { openSession, REASONED_REFUSALS } from "../../support/cases.js";
import { treeAfter } from "../../support/workspace.js";

export const text = (...lines) => `${lines.join("\n")}\n`;
export const rename = (path, symbol) => ["rename_plan", { path, symbol, new_name: "fresh" }];
export const move = (path, destination, symbol) => ["move_plan", { path, destination, symbol }];
export const remove = (path, symbol) => ["delete_plan", { path, symbol }];

/**
 * A row is a step, and then its refusal or its gaps. Null is no gap. A pattern is what a file must hold afterwards:
 * the step's own, unless a path follows.
 */
export async function expectRows(files, rows) {
  const { root, call } = openSession(files);
  for (const [[tool, args], expected, changed = args.destination ?? args.path] of rows) {
    const plan = await call(tool, args).catch((error) => {
      if (!REASONED_REFUSALS.includes(error.name)) throw error;
    });
    const { gaps = [], new_errors = [] } = plan?.verification ?? {};
    const found = [
      ...gaps.map(({ code, path, line }) => `${code} ${path}:${line}`),
      ...new_errors.map(({ message }) => message),
    ];
    const isFollowed = expected === null || expected instanceof RegExp;
    expect.soft(plan ? found : ["refused"], JSON.stringify(args)).toEqual(isFollowed ? [] : [expected].flat());
    if (plan && expected instanceof RegExp)
      expect.soft((await treeAfter(root, files, plan))[changed]).toMatch(expected);
  }
}
