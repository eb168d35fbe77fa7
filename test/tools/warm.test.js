import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Session } from "../../src/tools/session/session.js";
import { makeTree, TS_PROJECT, writeTree } from "../support/workspace.js";

const typings = (name) => ["number", "string"].map((type) => `export declare const ${name}: ${type};\n`);
const manifests = ["index", "other"].map((name) => JSON.stringify({ types: `${name}.d.ts` }));

/** The files that come and go, each with the texts that it may have. */
const CHANGING = {
  "generated/deep/a.d.ts": typings("a"),
  "dist/new/b.d.ts": typings("b"),
  "node_modules/.prisma/client/index.d.ts": typings("c"),
  "node_modules/bare/index.d.ts": typings("d"),
  "node_modules/typed/package.json": manifests,
  "src/f.d.ts": typings("f"),
};

const PROJECT = {
  ...TS_PROJECT,
  ".gitignore": "generated\ndist\n",
  "generated/deep/.keep": "",
  "dist/.keep": "",
  "node_modules/.prisma/client/.keep": "",
  "node_modules/@prisma/client/index.d.ts": 'export * from ".prisma/client";\n',
  "node_modules/bare/package.json": "{}",
  "node_modules/typed/index.d.ts": typings("e")[0],
  "node_modules/typed/other.d.ts": typings("e")[1],
  "src/main.ts": `import { a } from "../generated/deep/a.js";
import { b } from "../dist/new/b.js";
import { c } from "@prisma/client";
import { d } from "bare";
import { e } from "typed";
import { f } from "./f.js";
export const all: number[] = [a, b, c, d, e, f];
`,
  "tsconfig.json": JSON.stringify({
    compilerOptions: { strict: true, module: "preserve", lib: ["es5"], types: [] },
    include: ["src"],
  }),
};

test("a warm process answers as a cold one while the disk changes at random", async () => {
  const root = makeTree(PROJECT);
  const warm = new Session({ root });
  onTestFinished(() => warm.close());
  const ask = async (session) => (await session.call("get_diagnostics", { path: "src/main.ts" })).diagnostics;
  const files = Object.keys(CHANGING);
  const change = fc.tuple(fc.constantFrom(...files), fc.nat(2));
  const changes = [...files.map((file) => [file, 1]), ...fc.sample(change, { seed: 22, numRuns: 12 })];
  const answers = new Set([JSON.stringify(await ask(warm))]);
  for (const [file, choice] of changes) {
    const text = CHANGING[file][choice];
    if (text) writeTree(root, { [file]: text });
    else fs.rmSync(path.join(root, file), { force: true });
    const cold = new Session({ root });
    const expected = await ask(cold).finally(() => cold.close());
    expect(await ask(warm), `after ${file} became ${text}`).toEqual(expected);
    answers.add(JSON.stringify(expected));
  }
  expect(answers.size).toBeGreaterThan(files.length);
});
