import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { replay } from "../../../../src/plan/replay.js";
import { Session } from "../../../../src/tools/session/session.js";
import { Workspace } from "../../../../src/workspace/workspace.js";
import { addPackages } from "../../../support/packages.js";
import { writeTree } from "../../../support/workspace.js";

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    module: "esnext",
    moduleResolution: "bundler",
    target: "es2022",
    types: [],
    skipLibCheck: true,
  },
});

/** One project and one compiler for the tests around it, which plan and never apply. */
export function project(files, packages = []) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-test-")));
  let session;
  beforeAll(() => {
    writeTree(root, files);
    addPackages(root, packages);
    session = new Session({ root });
  }, 300_000);
  afterAll(async () => {
    await session?.close();
    fs.rmSync(root, { recursive: true, force: true });
  });
  const call = (tool, args) => session.call(tool, args);
  return {
    call,
    /** The plan passes, and afterwards each file holds these texts. */
    async passes(tool, args, expected) {
      const plan = await call(tool, args);
      const { status, gaps = [], new_errors } = plan.verification;
      expect([status, ...gaps, ...new_errors]).toEqual(["passed"]);
      const after = replay(new Workspace(root).snapshot(), plan.edits);
      for (const [file, texts] of Object.entries(expected))
        for (const text of [texts].flat()) expect(after.text(file)).toContain(text);
      return after;
    },
  };
}

/** The position of `marker`'s last word in a file. */
export function at(files, file, marker) {
  const text = files[file];
  const before = text.slice(0, text.indexOf(marker) + marker.search(/[\w$-]+$/)).split("\n");
  expect(text).toContain(marker);
  return { path: file, line: before.length, character: before.at(-1).length };
}
