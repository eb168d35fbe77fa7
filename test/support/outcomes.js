import { expect } from "vitest";
import { MortiseError } from "../../src/workspace/errors.js";

export const rename = (path, symbol, name = "other") => ["rename_plan", { path, symbol, new_name: name }];
export const remove = (path, symbol) => ["delete_plan", { path, symbol, kind: symbol ? "symbol" : "file" }];
export const inline = (path, symbol) => ["inline_plan", { kind: "function", path, symbol }];
export const moveSymbol = (path, symbol, destination) => ["move_plan", { path, symbol, destination }];
export const move = (path, destination, kind = "file") => ["move_plan", { kind, path, destination }];

/** Each row is a call and what one line about its outcome must match: the refusal, or the status, gaps and warnings. */
export async function expectOutcomes(call, rows) {
  for (const [[tool, args], wanted] of rows) {
    const outcome = await call(tool, args).then(
      ({ verification: { status, gaps = [], new_errors }, warnings }) =>
        [status, ...[...gaps, ...new_errors, ...warnings].map(({ path, message }) => `${path}: ${message}`)].join(" "),
      (error) => {
        if (!(error instanceof MortiseError)) throw error;
        return `refused ${error.message}`;
      },
    );
    expect.soft(outcome.replaceAll("\n", " "), JSON.stringify(args)).toMatch(wanted);
  }
}
