import { expect } from "vitest";
import { openSession } from "../support/cases.js";

/** `analyze` on a temporary folder. `list` gives one line for each finding: its kind, and its symbol or file. */
export function openAnalysis(files) {
  const session = openSession(files);
  const analyze = (category, kind, args = {}) => session.call("analyze", { category, kind, ...args });
  async function list(category, kind, args = {}) {
    const { findings } = await analyze(category, kind, { include_suggestions: false, ...args });
    return findings.map(({ kind: found, location }) => `${found} ${location.symbol ?? location.file_path}`).sort();
  }
  /** Plans each distinct refactor_call exactly as given, and expects it to pass and to change something. */
  async function planAll({ findings }) {
    const calls = findings.flatMap(({ suggestions }) =>
      suggestions.flatMap(({ refactor_call }) => refactor_call ?? []),
    );
    const distinct = [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
    for (const call of distinct) {
      const plan = await session.call(call.command, call.arguments);
      expect(plan.verification, JSON.stringify(call)).toMatchObject({ status: "passed" });
      expect(plan.summary.affected_files, JSON.stringify(call)).toBeGreaterThan(0);
    }
    return distinct;
  }
  return { ...session, analyze, list, planAll };
}

export const TANGLED = `export function tangled(rows: number[][], limit: number): number {
  let total = 0;
  for (const row of rows) {
    for (const cell of row) {
      if (cell > limit) {
        if (cell % 2 === 0) total += cell;
        else total -= 1;
      }
    }
  }
  if (total > limit && limit > 0) total = limit;
  return total;
}
`;
