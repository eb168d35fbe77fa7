import { expect } from "vitest";
import { openSession } from "./cases.js";

/**
 * Plans on one unchanging project. Each plan gives one line: the error's name, or the status with the place of each
 * gap and new error. `added` holds the lines that the plan writes.
 */
export function openVerdicts(files) {
  const { call } = openSession(files);
  async function plan(tool, args) {
    try {
      const { plan_id, verification } = await call(tool, args);
      const places = [...(verification.gaps ?? []), ...verification.new_errors].map(
        ({ path, line }) => `${path}:${line}`,
      );
      const { diff } = await call("plan_show", { plan_id, format: "diff" });
      const added = [...diff.matchAll(/^\+(?!\+\+)(.*)/gm)].map(([, line]) => line.trim()).join("\n");
      return { verdict: [verification.status, ...new Set(places)].join(" "), added };
    } catch (error) {
      if (!error.name.startsWith("E_")) throw error;
      return { verdict: error.name, added: "" };
    }
  }
  return { call, plan, rename: (path, symbol, name) => plan("rename_plan", { path, symbol, new_name: name }) };
}

/** For `toEqual`: a plan that passed and writes this text. */
export function passesWith(text) {
  return { verdict: "passed", added: expect.stringContaining(text) };
}
