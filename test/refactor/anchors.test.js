import { expect, test } from "vitest";
import { openSession } from "../support/cases.js";
import { rejectionOf, TS_PROJECT, writeTree } from "../support/workspace.js";

const block = (name, factor) => `function ${name}(xs: number[], n: number) {
  let ${name}Sum = 0;
  for (const x of xs) ${name}Sum += x;
  return ${name}Sum + n * ${factor};
}
console.log(${name}([], 1));
`;
const path = "a.ts";

/** Plans on `mine`, checks that the steps give the same plan, then puts a look-alike where it stood. */
async function planThenShift(tool, args) {
  const { call, root } = openSession({ ...TS_PROJECT, [path]: block("mine", 2) });
  const { plan_id } = await call(tool, { path, ...args });
  const replan = () => call("plan_show", { plan_id, replan: true });
  expect((await replan()).plan_id).toBe(plan_id);
  writeTree(root, { [path]: block("twin", 3) + block("mine", 2) });
  return replan;
}

test.each([
  ["rename_plan", { line: 1, character: 10, new_name: "other" }],
  ["reorder_plan", { kind: "parameters", line: 1, order: ["n", "xs"] }],
  ["replace_method_plan", { line: 1, mode: "replace-body", replacement: "return n;" }],
  [
    "extract_plan",
    { kind: "variable", range: { start: { line: 4, character: 19 }, end: { line: 4, character: 24 } }, name: "v" },
  ],
  ["transform_plan", { kind: "loop_to_iterator", line: 3 }],
])("%s by position is planned again on the same code, though it has moved", async (tool, args) => {
  const { diff } = await (await planThenShift(tool, args))();
  expect(diff).toMatch(/^-.*mine/m);
  expect(diff).not.toMatch(/^[-+].*twin/m);
});

test("a use that has moved is refused, and its neighbour is not taken", async () => {
  const replan = await planThenShift("rename_plan", { line: 6, character: 13, new_name: "other" });
  expect((await rejectionOf(replan())).message).toContain("is twin, not mine");
});
