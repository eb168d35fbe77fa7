import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { answerCall } from "../../src/mcp/answer.js";
import { findTool } from "../../src/tools/registry.js";
import { parseArguments } from "../../src/tools/session/normalize.js";
import { Session } from "../../src/tools/session/session.js";
import { makeShop } from "../support/shop.js";

const FILES = {
  // Short paths and lines, and long names, are the hardest on the ratio.
  "src/a.ts":
    'import { one } from "./b.js";\nexport function aRatherLongName() {\n  return one(one(1), "and more");\n}\n',
  "src/b.ts": "export const one = (n: number, _?: string) => n;\r\nexport const alone = '\u202e';\r\n",
  "src/c.ts": "export class Box {\n  size = 1;\n  grow(by: number): void {\n    this.size += by;\n  }\n}\n",
  "src/many.ts": `import { one as many } from "./b.js";\n${"many(1000000000 + 2000000000);\n".repeat(500)}`,
  "src/wrong.ts":
    'export const first: number = "1";\nexport const second: number = "2";\nexport const third = missing;\n',
  "src/huge.ts": `export enum Huge {\n${Array.from({ length: 900 }, (_, n) => `  M${n},\n`).join("")}}\n`,
  "src/loose.js": "export const loose = (anything) => anything.grow(1);\n",
};

/** `text` gives a compact reply, and `result` the released one. */
function open() {
  const root = makeShop(FILES);
  const session = new Session({ root });
  onTestFinished(() => session.close());
  async function text(name, given) {
    const call = { name, compact: true, ...parseArguments(await findTool(name), given) };
    const { content, ...rest } = await session.run({}, (context) => answerCall(call, context));
    expect([content.length, rest]).toEqual([1, {}]);
    return content[0].text;
  }
  return { root, text, result: (name, given) => session.call(name, given) };
}

function hitsOf({ references, definitions, calls, symbols, diagnostics }) {
  const declared = (entries = []) => entries.flatMap(({ location, children }) => [location, ...declared(children)]);
  const faults = diagnostics?.map(({ file, range }) => ({ file, line: range.start.line }));
  return references ?? definitions ?? calls?.flatMap(({ callSites }) => callSites) ?? faults ?? declared(symbols);
}

/** The `file:line` of each row. */
function placesIn(text) {
  let file;
  return text.split("\n").flatMap((row) => {
    const lines = /^([\d,]+)(?:[ :]|$)(?!of \d)/.exec(row)?.[1].split(",");
    if (!lines) file = row;
    return lines?.map((line) => `${file}:${line}`) ?? [];
  });
}

test.skipIf(process.platform === "win32")(
  "a compact reply has every hit, in at most 1.2 times grep's size",
  async () => {
    const { root, text, result } = open();
    const everyLine = spawnSync("grep", ["-rn", "", "src"], { cwd: root, encoding: "utf8" }).stdout.split(/(?<=\n)/);
    for (const [name, args] of [
      ["find_references", { path: "src/cart.ts", symbol: "total" }],
      ["find_references", { symbol: "aRatherLongName" }],
      ["find_references", { path: "src/b.ts", symbol: "one", limit: 1000 }],
      ["find_definition", { path: "src/a.ts", line: 3, character: 10 }],
      ["symbol_calls", { path: "src/cart.ts", symbol: "total" }],
      ["symbol_calls", { path: "src/b.ts", symbol: "one", limit: 1000 }],
      ["symbol_calls", { symbol: "aRatherLongName", direction: "outgoing" }],
      ["symbol_calls", { symbol: "checkout", direction: "outgoing" }],
      ["search_symbol_search", { query: "grow" }],
      ["search_symbol_search", { query: "o" }],
      ["search_symbol_search", { path: "src/c.ts" }],
      ["search_symbol_search", { path: "src/cart.ts" }],
      ["get_diagnostics", { path: "src/wrong.ts" }],
    ]) {
      const places = new Set(hitsOf(await result(name, args)).map(({ file, line }) => `${file}:${line}`));
      const grepped = everyLine.filter((line) => places.has(line.split(":", 2).join(":"))).join("");
      const shown = await text(name, args);
      expect(places.size).toBeGreaterThan(0);
      expect(new Set(placesIn(shown)), shown).toEqual(places);
      expect(Buffer.byteLength(shown), shown).toBeLessThanOrEqual(1.2 * Buffer.byteLength(grepped));
    }

    expect(await text("find_references", { symbol: "alone" })).toBe("src/b.ts\n2:export const alone = '\\u202e';");
    expect(await text("symbol_calls", { path: "src/b.ts", symbol: "one" })).toMatch(
      /^src\/a.ts\n3 aRatherLongName:return/,
    );
    expect(await text("search_symbol_search", { path: "src/c.ts" })).toMatch(
      /^src\/c.ts\n1 class Box\n2 {2}property size/,
    );
    expect(await text("get_diagnostics", { path: "src/wrong.ts" })).toContain(
      "\n1,2 error 2322:Type 'string' is not assignable to type 'number'.\n",
    );
    expect(await text("get_diagnostics", { path: "src/a.ts" })).toBe("No diagnostics.");
    expect(await text("get_hover", { symbol: "Box.grow" })).toContain("grow(by: number): void");
    expect(await text("find_references", { symbol: "Box.grow" })).toMatch(
      /\nMay also use it: src\/loose.js:1 \(\w+\)$/,
    );

    const outline = await text("search_symbol_search", { path: "src/huge.ts" });
    expect(outline.length).toBeLessThan(10_000);
    expect(outline).toMatch(/^src\/huge.ts\n1 enum Huge\n.*M\d+\n\(Cut to fit/s);

    const paged = [];
    const asked = { path: "src/b.ts", symbol: "one" };
    for (let offset = 0; !Number.isNaN(offset); ) {
      const page = await text("find_references", { ...asked, offset });
      expect(page.length).toBeLessThan(10_000);
      paged.push(placesIn(page));
      offset = Number(/repeat with offset (\d+)/.exec(page)?.[1]);
    }
    expect(paged).toHaveLength(2);
    expect(paged.flat()).toEqual(placesIn(await text("find_references", { ...asked, limit: 1000 })));
  },
);
