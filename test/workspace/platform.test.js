import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { recover } from "../../src/apply/index.js";
import { hostName, ownIdentity } from "../../src/apply/process-identity.js";
import { missingGrammarError } from "../../src/languages/shared/tree/parse.js";
import { writeMirror } from "../../src/lsp/mirror.js";
import { runProgram } from "../../src/lsp/programs.js";
import { matcherFor } from "../../src/workspace/globs.js";
import { programPath } from "../../src/workspace/platform.js";
import { SnapshotEditor } from "../../src/workspace/snapshot-editor.js";
import { setUp } from "../apply/support.js";
import { makeTree, rejectionOf, writeTree } from "../support/workspace.js";

/** Until the test ends. The libraries that ask for the platform as they load are loaded afresh. */
function pretend(platform) {
  const real = process.platform;
  const become = (value) => {
    const { cache } = createRequire(import.meta.url);
    for (const file of Object.keys(cache)) if (/\/(cross-spawn|which|isexe)\//.test(file)) delete cache[file];
    Object.defineProperty(process, "platform", { value });
  };
  become(platform);
  onTestFinished(() => {
    become(real);
    vi.unstubAllEnvs();
  });
}

describe.skipIf(process.platform === "win32")("on a simulated Windows", () => {
  test("a batch file is found on PATH, never in the project, and runs through cmd.exe", async () => {
    const script = '#!/bin/sh\necho "$@"\n';
    const [bin, project] = [makeTree({ "tool.cmd": "", cmd: script }), makeTree({ "tool.exe": "", "git.exe": "" })];
    for (const name of ["tool.cmd", "cmd"]) fs.chmodSync(`${bin}/${name}`, 0o755);
    pretend("win32");
    vi.stubEnv("PATH", `.:${bin}`);
    vi.stubEnv("comspec", `${bin}/cmd`);
    const { stdout } = await runProgram({ command: ["tool", "a&b"] }, project, 30);
    expect(stdout).toMatch(/^\/d .*\/c /);
    expect(stdout).toContain(`${bin}/tool.cmd`);
    expect(stdout).not.toContain(" a&b");
    expect(programPath("git")).toMatch(/System32.git\.exe$/);
  });

  test("a new path may not name a device or a stream", () => {
    const editor = new SnapshotEditor(setUp({ "a.ts": "" }).workspace.snapshot());
    pretend("win32");
    for (const to of ["aux.ts", "NUL/a.ts", "b.ts:c", "b./a.ts"])
      expect(() => editor.move("a.ts", to)).toThrow("cannot exist on Windows");
    editor.move("a.ts", "console/auxiliary.ts");
  });

  test("a mirror holds no link to a file", () => {
    const { workspace } = setUp({ ".gitignore": "local\n", local: "text", large: "x".repeat(2 ** 21) });
    const [snapshot, mirror] = [workspace.snapshot(), makeTree()];
    pretend("win32");
    writeMirror(snapshot, mirror, { manifests: /^none$/ });
    expect(["local", "large"].map((name) => fs.lstatSync(`${mirror}/${name}`).isFile())).toEqual([true, true]);
  });

  test("an absolute glob has backslashes, in any case", () => {
    const matches = matcherFor("C:\\Users\\Me\\app", "c:\\users\\me\\app\\src\\**\\*.ts");
    expect(["src/a/b.ts", "test/b.ts"].map(matches)).toEqual([true, false]);
  });

  test("force breaks a lock whose process id may have been reused", async () => {
    const { root, workspace, at } = setUp({}, { limits: { lock_wait_seconds: 0.1 } });
    writeTree(root, { [`.mortise/lock/v1.${process.pid}.unknown.00@${ownIdentity().host}`]: "" });
    expect((await rejectionOf(recover(workspace))).message).toContain("recover --force");
    await recover(workspace, { force: true });
    expect(fs.readdirSync(at(".mortise/lock"))).toEqual([]);
  });
});

test("a Mac is known by its hardware, and not by the name that its network gives it", () => {
  pretend("darwin");
  const [one, again, other] = ["A", "A", "B"].map((id) => hostName(() => `  "IOPlatformUUID" = "${id}"\n`));
  expect([one === again, one === other, one === os.hostname()]).toEqual([true, false, false]);
});

test("installing is advised only for a grammar that is not there", () => {
  expect(missingGrammarError("absent").message).toContain("npm install");
  expect(missingGrammarError("markdown").message).toMatch(/is installed, but has no build for/);
});
