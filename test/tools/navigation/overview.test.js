import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createWorkspace } from "../../../src/languages/registry.js";
import { resolveTarget } from "../../../src/refactor/resolve-target.js";
import { codebaseOverview } from "../../../src/tools/navigation/codebase-overview.js";
import { Task } from "../../../src/workspace/task.js";
import { openSession } from "../../support/cases.js";
import { rejectionOf } from "../../support/workspace.js";

const FILES = {
  ".gitignore": "secret.ts\n",
  "secret.ts": "export const hidden = 1;",
  "dist/out.js": "export const built = 1;",
  "src/build/out.js": "export const built = 1;",
  "node_modules/dep/index.js": "export const dep = 1;",
  "README.md": "# Users\n## Find a user\n",
  "api.go": "package api\ntype User struct{}\nfunc (u User) Find() {}\n",
  "src/users.ts": `import fs from "node:fs";
// import "./commented.js";
export class Users {
  find(id: string): number { const found = { at: 1 }; return found.at; }
  get size() { return 1; }
  set size(value) {}
}
export function getUserById(id: string): { ok: boolean } { return import("./late.js"); }
export * from "./more.js";
`,
};

const flatten = (nodes = []) => nodes.flatMap((node) => [node, ...flatten(node.children)]);
const symbolsIn = (tree) => flatten(flatten(tree).flatMap(({ symbols = [] }) => symbols));
const qualified = (symbols) => symbols.map(({ nodeId }) => nodeId.split(":")[2]);

describe("codebase_overview", () => {
  test("each step of depth opens one more level", async () => {
    const { call } = openSession(FILES);
    const at = async (depth) =>
      qualified(symbolsIn((await call("codebase_overview", { depth, filter: "*.{ts,go}" })).tree));
    expect(await at(0)).toEqual([]);
    expect(await at(1)).toEqual(["Users", "getUserById", "User"]);
    const members = ["Users", "Users.find", "Users.size#1", "Users.size#2", "getUserById", "User", "User.Find"];
    expect(await at(2)).toEqual(members);
    expect(await at(3)).toEqual(
      expect.arrayContaining([...members, "Users.find.id", "Users.find.found", "getUserById.id"]),
    );
    expect(await at(3)).not.toContain("Users.find.found.at");
    expect(await at(4)).toContain("Users.find.found.at");
  });

  test("draws folders first, and skips what is ignored or built", async () => {
    const { root, call } = openSession(FILES, { isCold: true });
    expect(
      (await call("codebase_overview", { response_format: "markdown" })).markdown,
    ).toBe(`## Codebase Overview: ${root}

\`\`\`
├── 📁 src/
│   └── 📄 users.ts
│       ├── Users [class]
│       └── getUserById [function]: (id: string): { ok: boolean }
├── 📄 .gitignore
├── 📄 api.go
│   └── User [struct]
└── 📄 README.md
    └── Users [string]
\`\`\`

**Summary:** 4 files, 1 directory, 4 symbols`);
    expect((await call("health_check")).lsp_servers).toEqual([]);
    expect((await call("codebase_overview", { path: "src/build" })).summary.totalSymbols).toBe(1);
  });

  test("imports and statistics need no depth", async () => {
    const { call } = openSession(FILES);
    const { tree, summary } = await call("codebase_overview", {
      depth: 0,
      filter: "src",
      includeImports: true,
      includeStats: true,
    });
    expect(tree[0].children).toEqual([
      { name: "users.ts", type: "file", imports: ["node:fs", "./late.js", "./more.js"], lines: 9 },
    ]);
    expect(summary.diagnosticCounts.errors).toBeGreaterThan(0);
  });

  test("a file that cannot be read is a warning", async () => {
    const { call } = openSession({ "a.ts": "export const a = 1;", "video.ts": Buffer.from([0, 255, 0, 255]) });
    expect(await call("codebase_overview")).toMatchObject({
      summary: { totalFiles: 2, totalSymbols: 1 },
      warnings: [expect.stringContaining("video.ts")],
    });
  });

  test.each([
    ["deep", (index) => `a${index % 3}/b${index % 7}/file${index}.py`],
    ["flat", (index) => `file${index}.py`],
  ])("a %s tree folds to any size, and its counts add up", async (_, nameOf) => {
    const source = "class A:\n    def b(self): pass\n";
    const { call } = openSession(
      Object.fromEntries(Array.from({ length: 300 }, (_, index) => [nameOf(index), source])),
    );
    for (const max_chars of [2000, 5000, 30_000, 70_000]) {
      const result = await call("codebase_overview", { depth: 2, max_chars });
      const shown = [result, ...flatten(result.tree), ...symbolsIn(result.tree)];
      const folded = (key) => shown.reduce((sum, node) => sum + (node.folded?.[key] ?? 0), 0);
      expect(JSON.stringify(result).length).toBeLessThanOrEqual(max_chars);
      expect(result.warnings[0]).toMatch(/^Folded.*narrow/);
      expect(symbolsIn(result.tree).length + folded("symbols")).toBe(600);
      expect(shown.filter(({ type }) => type === "file").length + folded("files")).toBe(300);
      const { markdown } = await call("codebase_overview", { depth: 2, max_chars, response_format: "markdown" });
      expect(markdown.length).toBeLessThanOrEqual(max_chars);
      expect(markdown).toMatch(/\*\*Summary:\*\* 300 files.*600 symbols$/);
    }
  });

  test("a symbol has one nodeId at every depth, whatever locals share its name", async () => {
    const source =
      "{ const a = 1; }\nexport const a = 2;\nexport function f(b) {}\nexport namespace f { export let b; }\n";
    const { call } = openSession({ "a.ts": source });
    const at = async (depth) => symbolsIn((await call("codebase_overview", { depth })).tree);
    const deep = await at(3);
    for (const { nodeId, range } of await at(2))
      expect(deep.find((each) => each.nodeId === nodeId)?.range).toEqual(range);
    for (const { nodeId, range } of deep)
      expect((await call("get_hover", { nodeId })).range.start.line).toBe(range.start);
  });

  test("each nodeId in the overview of rxjs resolves back to its declaration", async () => {
    const root = fs.realpathSync(path.dirname(createRequire(import.meta.url).resolve("rxjs/package.json")));
    const workspace = createWorkspace(root);
    onTestFinished(() => workspace.close());
    const context = { workspace, snapshot: workspace.snapshot(), task: new Task() };
    const symbols = symbolsIn((await codebaseOverview.run(codebaseOverview.input.parse({ depth: 6 }), context)).tree);
    expect(symbols.length).toBeGreaterThan(3000);
    expect(new Set(symbols.map(({ nodeId }) => nodeId)).size).toBe(symbols.length);
    const shallow = symbolsIn((await codebaseOverview.run(codebaseOverview.input.parse({ depth: 2 }), context)).tree);
    for (const { nodeId, name, range } of [...symbols, ...shallow]) {
      const { symbol } = await resolveTarget(context, { nodeId });
      const start = context.snapshot.document(symbol.path).lineAt(symbol.span.start);
      expect([symbol.nodeId, symbol.name, start]).toEqual([nodeId, name, range.start]);
    }
  });
});

describe("search_symbol_search", () => {
  test("ranks matches across languages, each once", async () => {
    const { call } = openSession({ ...FILES, "package.json": "{}" });
    const search = async (query, more) =>
      qualified((await call("search_workspace_symbols", { query, ...more })).symbols);
    expect(await search("User")).toEqual(["User", "Users", "Users", "getUserById", "Users.Find a user"]);
    expect(await search("gubi")).toEqual(["getUserById"]);
    expect(await search("users.fi", { path: "src" })).toEqual(["Users.find"]);
    expect(await search("find", { kinds: ["method"] })).toEqual(["Users.find", "User.Find"]);
    expect(await search("size")).toEqual(["Users.size#1"]);
    expect([...(await search("found")), ...(await search("hidden")), ...(await search("(.*"))]).toEqual([]);
    expect((await rejectionOf(search("a", { kinds: ["Metod"] }))).message).toContain("Method");
    expect((await rejectionOf(call("search_symbol_search"))).name).toBe("E_INVALID_ARGUMENT");
  });

  test("a fence with blanks after it still closes", async () => {
    const { call } = openSession({ "a.md": "# One \n```  \n# code\n```  \n# Two" });
    expect((await call("get_document_symbols", { path: "a.md" })).symbols.map(({ name }) => name)).toEqual([
      "One",
      "Two",
    ]);
  });

  test("outlines a document with its headings nested", async () => {
    const { call } = openSession(FILES);
    expect((await call("get_document_symbols", { path: "README.md" })).symbols).toMatchObject([
      {
        name: "Users",
        children: [{ name: "Find a user", containerName: "Users", location: { line: 2, character: 3 } }],
      },
    ]);
  });
});
