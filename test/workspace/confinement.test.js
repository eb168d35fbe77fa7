import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Session } from "../../src/tools/session/session.js";
import { configSchema } from "../../src/workspace/config.js";
import { confinedFileSystem, staysInside } from "../../src/workspace/confinement.js";
import { makeTree } from "../support/workspace.js";

test("a path stays inside only if every step does", () => {
  const top = makeTree({
    "other/a": "",
    "own-too/a": "",
    "own/sub/a": "",
    "own/in": { link: "sub" },
    "own/around": { link: "../own/sub" },
    "own/out": { link: "../other" },
    "own/through": { link: "../other/../own/sub" },
    "own/loop": { link: "loop" },
  });
  const root = path.join(top, "own");
  const inside = ["", "in/a", "around/a", "new/file", "sub/a/below"];
  const outside = ["..", "../own-too/a", "out", "out/a", "out/new", "through/a", "loop"];
  expect([...inside, ...outside].filter((file) => staysInside(root, `${root}/${file}`))).toEqual(inside);

  const fs = confinedFileSystem(root);
  expect(fs.lstatSync(path.join(root, "out")).isSymbolicLink()).toBe(true);
  expect(fs.existsSync(path.join(root, "out"))).toBe(false);
  expect(fs.statSync(path.join(root, "out"), { throwIfNoEntry: false })).toBeUndefined();
  expect(() => fs.readFileSync(path.join(root, "out/a"))).toThrow(/ENOENT/);
  expect(() => fs.renameSync(path.join(root, "sub/a"), path.join(root, "out/b"))).toThrow(/ENOENT/);
});

const tsconfig = (compilerOptions, rest) =>
  JSON.stringify({
    compilerOptions: { strict: true, module: "preserve", lib: ["es2022"], ...compilerOptions },
    ...rest,
  });
const importing = (specifier) => `import { word } from "${specifier}";\nexport const n: 0 = word;\n`;
const GLOBAL_USER = "export const n: 0 = globalWord;\n";

test.each([
  ["an import", { "a.ts": importing("../other/word") }],
  ["a link", { "a.ts": importing("./link/word"), link: { link: "../other" } }],
  ["a linked package", { "a.ts": importing("pkg/word"), "node_modules/pkg": { link: "../../other" } }],
  ["a package above", { "a.ts": importing("above") }],
  ["paths", { "a.ts": importing("w"), "tsconfig.json": tsconfig({ paths: { w: ["../other/word.ts"] } }) }],
  ["a reference", { "a.ts": `/// <reference path="../other/types/w/index.d.ts" />\n${GLOBAL_USER}` }],
  ["typeRoots", { "a.ts": GLOBAL_USER, "tsconfig.json": tsconfig({ typeRoots: ["../other/types"], types: ["w"] }) }],
  ["extends", { "a.ts": importing("w"), "tsconfig.json": tsconfig({}, { extends: "../other/base.json" }) }],
])("what %s shows to a local workspace is hidden from a confined one", async (_, files) => {
  const word = 'export declare const word: "rhubarb";\n';
  const own = {
    "tsconfig.json": tsconfig(),
    "lib.ts": "export const size: number = new Map([[1, 2]]).size;\n",
    ...files,
  };
  const top = makeTree({
    "other/word.ts": word,
    "other/base.json": tsconfig({ paths: { w: ["./word.ts"] } }),
    "other/types/w/index.d.ts": 'declare const globalWord: "rhubarb";\n',
    "node_modules/above/index.d.ts": word,
    ...Object.fromEntries(Object.entries(own).map(([name, content]) => [`own/${name}`, content])),
  });
  const diagnose = async (options) => {
    const session = new Session({ root: path.join(top, "own"), ...options });
    onTestFinished(() => session.close());
    return (await session.call("get_diagnostics", {})).diagnostics;
  };
  expect(JSON.stringify(await diagnose({}))).toContain("rhubarb");
  const confined = await diagnose({ confinedWith: configSchema.parse({}) });
  expect(JSON.stringify(confined)).not.toContain("rhubarb");
  expect(confined.map(({ file }) => file)).toContain("a.ts");
  expect(confined.map(({ file }) => file)).not.toContain("lib.ts");
});

test("a folder that moves in a plan shows nothing more through its links", async () => {
  const top = makeTree({
    "other/word.ts": 'export declare const word: "rhubarb";\n',
    "own/tsconfig.json": tsconfig(),
    "own/old/link": { link: "../../other" },
    "own/old/b.ts": "export {};\n",
  });
  const session = new Session({ root: path.join(top, "own"), confinedWith: configSchema.parse({}) });
  onTestFinished(() => session.close());
  const moved = await session.call("move_plan", { kind: "directory", path: "old", destination: "new", force: true });
  const edits = [{ path: "a.ts", new_text: importing("./new/link/word") }];
  const { verification } = await session.call("text_edit_plan", { edits, base_plan_id: moved.plan_id });
  expect(JSON.stringify(verification.new_errors)).toContain("Cannot find module");
  expect(JSON.stringify(verification)).not.toContain("rhubarb");
});
