import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { resolvePath } from "../../src/workspace/paths.js";
import { findRoot } from "../../src/workspace/root.js";
import { makeTree, openWorkspace } from "../support/workspace.js";

const named = (name) => expect.objectContaining({ name });

describe("resolvePath", () => {
  test("reads every spelling of one file", () => {
    const root = makeTree({ "src/a b.ts": "", "alias.ts": { link: "src/a b.ts" } });
    const absolute = path.join(root, "src/a b.ts");
    for (const given of [
      "src/a b.ts",
      "./src/../src/a b.ts",
      "src\\a b.ts",
      absolute,
      pathToFileURL(absolute).href,
      "alias.ts",
    ]) {
      expect(resolvePath(root, given)).toBe("src/a b.ts");
    }
    expect(resolvePath(root, "alias.ts", { followLink: false })).toBe("alias.ts");
    expect(resolvePath(root, "~/new.ts")).toBe("~/new.ts");
    expect(resolvePath(root, ".")).toBe("");
  });

  test.each(["../x.ts", "out/new.ts", "dangling"])("refuses %s, which leaves the root", (given) => {
    const root = makeTree({ out: { link: makeTree() }, dangling: { link: "../nowhere" } });
    expect(() => resolvePath(root, given)).toThrow(named("E_OUTSIDE_WORKSPACE"));
  });

  test("a missing file is named as given and as resolved", () => {
    const { root, workspace } = openWorkspace();
    expect(() => workspace.snapshot().resolveFile("./a.ts")).toThrow(`./a.ts was not found (resolved to ${root}/a.ts)`);
  });
});

describe("findRoot", () => {
  test("takes the flag, the variable, the client's root, a marked folder, then the working directory", () => {
    const [explicit, variable, client] = [makeTree(), makeTree(), makeTree()];
    const marked = makeTree({ ".git/HEAD": "", "inner/mortise.config.json": "{}", "inner/deep/a": "", "other/a": "" });
    const env = { MORTISE_ROOT: variable };
    expect(findRoot({ explicit, client, env })).toBe(explicit);
    expect(findRoot({ client, env })).toBe(variable);
    expect(findRoot({ client, env: {} })).toBe(client);
    expect(findRoot({ cwd: path.join(marked, "inner/deep"), env: {} })).toBe(path.join(marked, "inner"));
    expect(findRoot({ cwd: path.join(marked, "other"), env: {} })).toBe(marked);
    expect(findRoot({ cwd: client, env: {} })).toBe(client);
  });

  test.each(["/", os.homedir()])("never assumes %s", (cwd) => {
    expect(() => findRoot({ cwd, env: {} })).toThrow(named("E_NO_WORKSPACE"));
  });
});
