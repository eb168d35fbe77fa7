import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { recover } from "../../src/apply/index.js";
import { hostName, ownIdentity } from "../../src/apply/process-identity.js";
import { missingGrammarError } from "../../src/languages/shared/tree/parse.js";
import { FileNames } from "../../src/languages/typescript/compiler/file-names.js";
import { withoutDirectory } from "../../src/lsp/coordinates.js";
import { writeMirror } from "../../src/lsp/mirror.js";
import { runProgram } from "../../src/lsp/programs.js";
import { matcherFor } from "../../src/workspace/globs.js";
import { resolvePath } from "../../src/workspace/paths.js";
import { inDiskCase, programPath } from "../../src/workspace/platform.js";
import { findRoot } from "../../src/workspace/root.js";
import { SnapshotEditor } from "../../src/workspace/snapshot-editor.js";
import { watchOnWindows } from "../../src/workspace/windows-watchdog.js";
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

  test("a drive's letter may come in either case", () => {
    pretend("win32");
    const share = { realpathSync: { native: () => "\\\\server\\share\\app" } };
    expect(inDiskCase("z:\\app", share)).toBe("Z:\\app");
    expect(new FileNames("C:/Users/Me").relative("c:/users/me/src/A.ts")).toBe("src/A.ts");
    expect(withoutDirectory("No c:/app/a.py in C:/app", "C:/app")).toBe("No a.py in .");
  });

  test("when Mortise dies, a watchdog ends what a command started, and nothing older", async () => {
    const [command, child, grandchild, older] = Array.from({ length: 4 }, () => spawn("sleep", ["60"]));
    onTestFinished(() => {
      for (const each of [command, child, grandchild, older]) each.kill();
    });
    const later = Date.now() + 10;
    // The command has died with Mortise. `older` is the child of an earlier process with the same id.
    const table = [
      [grandchild, child, later],
      [child, command, later],
      [older, command, later - 60_000],
    ];
    const rows = table.map(([own, parent, born]) => `echo ${own.pid} ${parent.pid} ${born}\n`);
    const bin = makeTree({ "powershell.exe": `#!/bin/sh\n${rows.join("")}` });
    fs.chmodSync(`${bin}/powershell.exe`, 0o755);
    pretend("win32");
    vi.stubEnv("PATH", bin);
    const watchdog = watchOnWindows(command);
    watchdog.stdin.end();
    await Promise.all([child, grandchild, watchdog].map((each) => once(each, "exit")));
    expect([older.signalCode, command.signalCode]).toEqual([null, null]);
  });

  test("force breaks a lock whose process id may have been reused", async () => {
    const { root, workspace, at } = setUp({}, { limits: { lock_wait_seconds: 0.1 } });
    writeTree(root, { [`.mortise/lock/v1.${process.pid}.unknown.00@${ownIdentity().host}`]: "" });
    expect((await rejectionOf(recover(workspace))).message).toContain("recover --force");
    await recover(workspace, { force: true });
    expect(fs.readdirSync(at(".mortise/lock"))).toEqual([]);
  });
});

test.skipIf(process.platform !== "linux")(
  "on a Mac, a root or path that is typed in another case names the same file",
  () => {
    const top = makeTree({ "App/src/Cart.ts": "" });
    fs.symlinkSync("App", `${top}/app`);
    const typed = (file) => (file.toLowerCase().endsWith("cart.ts") || fs.existsSync(file) ? file : fs.statSync(file));
    const native = (file) =>
      file
        .replace(/\/app/i, "/App")
        .replace(/\/src/i, "/src")
        .replace(/cart\.ts/i, "Cart.ts");
    const spy = vi.spyOn(fs, "realpathSync").mockImplementation(typed);
    spy.native = native;
    onTestFinished(() => spy.mockRestore());
    pretend("darwin");
    const root = findRoot({ explicit: `${top}/app` });
    expect(root).toBe(`${top}/App`);
    expect(resolvePath(root, `${top}/APP/SRC/cart.ts`)).toBe("src/Cart.ts");
    // A destination keeps its last name, so that a file can be renamed to another case.
    expect(resolvePath(root, `${top}/app/src/cart.ts`, { followLink: false })).toBe("src/cart.ts");
  },
);

test("a Mac is known by its hardware, and not by the name that its network gives it", () => {
  pretend("darwin");
  const [one, again, other] = ["A", "A", "B"].map((id) => hostName(() => `  "IOPlatformUUID" = "${id}"\n`));
  expect([one === again, one === other, one === os.hostname()]).toEqual([true, false, false]);
});

test("installing is advised only for a grammar that is not there", () => {
  expect(missingGrammarError("absent").message).toContain("npm install");
  expect(missingGrammarError("markdown").message).toMatch(/is installed, but has no build for/);
});
