import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openSession, REASONED_REFUSALS } from "../support/cases.js";
import { treeAfter, writeTree } from "../support/workspace.js";
import { OPERATIONS } from "./operations.js";

const REFUSALS = [...REASONED_REFUSALS, "E_LIMIT_EXCEEDED"];

/**
 * Crosses each row with each operation. A cell must be right and `passed`, refused, or `partial` with a gap in or through
 * one of the row's files. In a control row it must be right and `passed`, and change something.
 *
 * Every row adds to the same small program, whose module has a function `greet` and a class `Door` with a method `knock`:
 *   files      more files; the program loads the one named hazard
 *   amend      changes the module's text, which makes the module a place of the hazard
 *   module     another path for the module, which the program then does not import
 *   outside    code that runs after the program and that Mortise never sees, as a framework does
 *   installed  more files that exist only when the program runs
 *   prepare    what a bundler or a person does to each file's text before the program runs
 */
export function testTable(language, { hazards, controls }) {
  for (const [title, row] of Object.entries(hazards)) test(title, () => checkRow(language, row, false));
  for (const [title, row] of Object.entries(controls)) test(`control: ${title}`, () => checkRow(language, row, true));
}

async function checkRow(language, row, isControl) {
  const { root, call } = openSession();
  const cells = [];
  let onDisk = {};
  for (const [title, { uses, variant, request, hasDestination }] of Object.entries(OPERATIONS)) {
    const plain = language.program(row, uses);
    const program = variant ? language.variants[variant]?.(plain, row) : plain;
    if (!program) continue;
    if (hasDestination) program.files = { ...program.files, [program.destination]: "" };
    changeTree(root, onDisk, program.files);
    onDisk = program.files;
    const plan = await call(...request(program)).catch((error) => error);
    const cell = { title, program, plan };
    if (plan.verification?.status === "passed" && plan.summary.affected_files > 0)
      cell.after = await treeAfter(root, program.files, plan);
    cells.push(cell);
  }

  const trees = new Map(cells.flatMap(({ program, after }) => [program.files, after ?? program.files]).map(keyed));
  const outputs = language.run([...trees.values()], row);
  const outputOf = (files) => outputs[[...trees.keys()].indexOf(keyed(files)[0])];
  const faults = cells.flatMap((cell) => {
    const before = outputOf(cell.program.files);
    expect(before.error, "the program must work before the change").toBeUndefined();
    const after = cell.after && outputOf(cell.after);
    const fault = after ? changeIn(before, after) : unappliedFault(cell, isControl);
    return fault ? [`${cell.title}: ${fault}`] : [];
  });
  expect(faults, `\n${faults.join("\n")}\n`).toHaveLength(0);
}

/** Touches only what differs, so that the compiler keeps the rest. */
function changeTree(root, before, after) {
  for (const name of Object.keys(before)) if (!(name in after)) fs.rmSync(path.join(root, name));
  writeTree(root, Object.fromEntries(Object.entries(after).filter(([name, text]) => before[name] !== text)));
}

const keyed = (files) => [JSON.stringify(files), files];

function changeIn(before, { output, error }) {
  if (error) return `passed, but the program fails with ${error}`;
  return (
    output !== before.output && `passed, but prints ${JSON.stringify(output)}, not ${JSON.stringify(before.output)}`
  );
}

function unappliedFault({ plan, program }, isControl) {
  if (plan instanceof Error) return (isControl || !REFUSALS.includes(plan.name)) && `${plan.name}: ${plan.message}`;
  const { status, gaps = [], new_errors } = plan.verification;
  if (status === "passed") return isControl && "the plan is empty";
  // A failed plan is refused when it is applied.
  if (status === "failed") return isControl && `failed: ${new_errors[0].message}`;
  const names = ({ path, message }) =>
    program.places.some((place) => place === path || message.includes(`through ${place}`));
  if (!isControl && gaps.some(names)) return undefined;
  return `partial for ${gaps.map(({ code, path, line }) => `${code} at ${path}:${line}`).join(", ")}`;
}
