import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { basedpyright } from "../../../src/languages/python/projects/server.js";
import { ServerNavigator } from "../../../src/languages/shared/server/navigator.js";
import { serverOutline } from "../../../src/languages/shared/server/outline.js";
import { FileSymbols } from "../../../src/model/file-symbols.js";
import { ChangeSet } from "../../../src/plan/change-set.js";
import { replay } from "../../../src/plan/replay.js";
import { resolveTarget } from "../../../src/refactor/resolve-target.js";
import { openWorkspace, readTree, TS_PROJECT, writeTree } from "../../support/workspace.js";

const where = ({ path: file, document, start }) => `${file}:${document.lineAt(start)}`;
const placeOf = ({ snapshot }, file, text) => ({ path: file, offset: snapshot.text(file).indexOf(text) });

describe("basedpyright", () => {
  const python = new ServerNavigator(basedpyright);
  const FILES = {
    "main.py": "from shapes import Circle\n\ndef run():\n    return '😀', Circle().area()\n",
    "other.py": "\ufeffimport shapes; shapes.Circle().area()\r\n",
    "shapes.py": "class Circle:\n    def area(self) -> int:\n        return len('a')\n",
  };

  test("answers in full on the first call, follows the disk, and writes nothing", async () => {
    const { root, context } = openWorkspace(FILES);
    const area = placeOf(context(), "shapes.py", "area");
    const references = async () => (await python.references(context(), area)).items.map(where).sort();
    expect(await references()).toEqual(["main.py:4", "other.py:1", "shapes.py:2"]);

    const incoming = (await python.calls(context(), area, "incoming")).items;
    expect(incoming.find(({ name }) => name === "run").sites.map(where)).toEqual(["main.py:4"]);
    const [builtIn] = (await python.definitions(context(), placeOf(context(), "shapes.py", "len"))).items;
    expect(builtIn).toMatchObject({ isExternal: true, path: expect.stringContaining("builtins.pyi") });
    expect((await python.hover(context(), area)).contents).toContain("-> int");
    const use = await resolveTarget(context(), { path: "main.py", line: 4, character: 27 });
    expect(use.symbol.nodeId).toBe("method:shapes.py:Circle.area");
    expect(readTree(root)).toEqual(FILES);

    writeTree(root, { "late.py": "from shapes import Circle\nCircle().area()\n" });
    fs.rmSync(path.join(root, "other.py"));
    expect(await references()).toEqual(["late.py:2", "main.py:4", "shapes.py:2"]);
  });

  test("diagnoses text and moves that are only in memory", async () => {
    const disk = openWorkspace(FILES).context();
    async function errorsAfter(change) {
      const changes = new ChangeSet(disk.snapshot);
      change(changes);
      const context = { ...disk, snapshot: replay(disk.snapshot, [changes.toWorkspaceEdit()]) };
      const { items } = await python.diagnostics(context, ["main.py"]);
      return items.filter(({ severity }) => severity === "Error").map(({ code }) => code);
    }
    const { offset } = placeOf(disk, "shapes.py", "area");
    expect(await errorsAfter((changes) => changes.insert({ path: "shapes.py", offset }, "x"))).toEqual([
      "reportAttributeAccessIssue",
    ]);
    expect(await errorsAfter(() => {})).toEqual([]);
    expect(await errorsAfter((changes) => changes.move("shapes.py", "geo.py"))).toEqual(["reportMissingImports"]);
  });
});

test("tsc --lsp works from a bare spec", async () => {
  const tsc = path.join(path.dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  const preferences = {
    disableAutomaticTypeAcquisition: true,
    tsserver: { automaticTypeAcquisition: { enabled: false } },
  };
  const spec = {
    id: "typescript",
    name: "tsc",
    install: "npm install typescript",
    extensions: [".ts"],
    launch: () => ({
      command: [process.execPath, tsc, "--lsp", "--stdio"],
      settings: { typescript: preferences, "js/ts": preferences },
    }),
  };
  const context = openWorkspace({
    ...TS_PROJECT,
    "a.ts": "export class A {\n  twice(n: number) { return n * 2; }\n}\n",
    "b.ts": 'import { A } from "./a.js";\nconst é: string = new A().twice(1);\nexport { é };\n',
  }).context();
  const navigator = new ServerNavigator(spec);
  const { items } = await navigator.references(context, placeOf(context, "a.ts", "twice"));
  expect(items.map((item) => [where(item), item.isDeclaration]).sort()).toEqual([
    ["a.ts:2", true],
    ["b.ts:2", false],
  ]);
  expect((await navigator.diagnostics(context, ["b.ts"])).items).toMatchObject([{ code: 2322, start: 34, end: 35 }]);
  const symbols = new FileSymbols("a.ts", await serverOutline(spec)(context, "a.ts"));
  expect(symbols.all.map(({ nodeId }) => nodeId)).toEqual(["class:a.ts:A", "method:a.ts:A.twice"]);
});
