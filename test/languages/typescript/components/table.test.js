// Holds the table of components in docs/reference/languages.md: each "yes" is one of the scenarios below.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { rejectionOf } from "../../../support/workspace.js";
import { project, TSCONFIG } from "./support.js";

const SHOP = `export interface Item { cost: number }
export const items: Item[] = [];
export function less(a: number, b: number): number {
  return a - b;
}
export const spare = 1;
`;
const IMPORT = 'import { items, less } from "./shop";\n';
const SCRIPT = "function half(whole: number) {\n  const part = whole / 2;\n  return part + 1;\n}\n";
const VUE = '<template><p v-for="item in items">{{ less(item.cost, 2) }} {{ half(4) }}</p></template>\n';

/** In each, a loop over `items` calls `callee(item.cost, 2)` in `template`, and `script` declares `half`. */
const PROJECTS = {
  Vue: {
    template: "src/Cart.vue",
    files: { "src/Cart.vue": `<script setup lang="ts">\n${IMPORT}${SCRIPT}</script>\n${VUE}` },
  },
  Nuxt: {
    template: "pages/cart.vue",
    shop: "utils/shop.ts",
    dependencies: { nuxt: "3" },
    files: {
      "nuxt.config.ts": "export default {};\n",
      "pages/cart.vue": `<script setup lang="ts">\n${SCRIPT}</script>\n${VUE}`,
    },
  },
  Svelte: {
    template: "src/Cart.svelte",
    files: {
      "src/Cart.svelte": `<script lang="ts">\n${IMPORT}${SCRIPT}</script>\n{#each items as item}{less(item.cost, 2)} {half(4)}{/each}\n`,
    },
  },
  Angular: {
    template: "src/cart.html",
    script: "src/cart.ts",
    callee: "minus",
    dependencies: { "@angular/core": "20" },
    files: {
      "src/cart.ts": `import { Component } from "@angular/core";
import { items, less } from "./shop";
${SCRIPT}@Component({ selector: "app-cart", templateUrl: "./cart.html" })
export class Cart {
  items = items;
  minus(a: number, b: number) {
    return less(a, b);
  }
  two = half(4);
}
`,
      "src/cart.html": "@for (item of items; track $index) { {{ minus(item.cost, 2) }} {{ two }} }\n",
    },
  },
  Astro: {
    template: "src/Cart.astro",
    files: { "src/Cart.astro": `---\n${IMPORT}${SCRIPT}---\n{items.map((item) => less(item.cost, 2))} {half(4)}\n` },
  },
  MDX: {
    template: "src/cart.mdx",
    files: {
      "src/cart.mdx": `${IMPORT}export ${SCRIPT.replace(": number", "")}\n# Cart\n\n{items.map((item) => less(item.cost, 2))} {half(4)}\n`,
    },
  },
};

const SCENARIOS = {
  async "Outline, references and callers"({ call, script, template, callee }) {
    expect(JSON.stringify(await call("codebase_overview", { path: script }))).toContain('"half"');
    expect(JSON.stringify(await call("symbol_navigate", { action: "references", symbol: "Item.cost" }))).toContain(
      template,
    );
    expect(JSON.stringify(await call("symbol_calls", { direction: "incoming", symbol: callee }))).toContain(template);
  },
  async "Diagnostics and verification"({ call, shop, template }) {
    const edits = [{ path: shop, old_text: "cost: number", new_text: "cost: string" }];
    const { verification } = await call("text_edit_plan", { edits });
    expect(verification.new_errors).toEqual([expect.objectContaining({ path: template, code: "TS2345" })]);
  },
  Rename: ({ passes, template }) =>
    passes("rename_plan", { symbol: "Item.cost", new_name: "price" }, { [template]: "item.price" }),
  "Move a file or folder": ({ passes, shop, script }) =>
    passes("move_plan", { kind: "file", path: shop, destination: "lib/store.ts" }, { [script]: "../lib/store" }),
  async "Safe delete"({ call, template }) {
    const error = await rejectionOf(call("delete_plan", { symbol: "Item.cost" }));
    expect(error.message).toContain(template);
  },
  async "Dead code"({ call, shop }) {
    const { edits } = await call("delete_plan", { kind: "dead_code", path: shop });
    expect(JSON.stringify(edits)).not.toMatch(/less|items|"delete"/);
  },
  "Reorder parameters": ({ passes, template, callee }) =>
    passes(
      "reorder_plan",
      { kind: "parameters", symbol: callee, order: ["b", "a"] },
      { [template]: `${callee}(2, item.cost)` },
    ),
  async "Extract and inline in scripts"({ passes, script, files }) {
    const line = files[script].split("\n").indexOf("  return part + 1;") + 1;
    const range = { start: { line, character: 9 }, end: { line, character: 17 } };
    await passes(
      "extract_plan",
      { kind: "variable", path: script, range, name: "sum" },
      { [script]: "const sum = part + 1;" },
    );
    await passes("inline_plan", { kind: "variable", path: script, symbol: "part" }, { [script]: "whole / 2 + 1" });
  },
};

const page = fs.readFileSync(new URL("../../../../docs/reference/languages.md", import.meta.url), "utf8");
const [[, ...columns], , ...rows] = /^## Components\n.*?^(\|.*?)\n\n/ms
  .exec(page)[1]
  .split("\n")
  .map((line) =>
    line
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

test("the table has a column for each framework and a row for each scenario, and says yes throughout", () => {
  expect(columns).toEqual(Object.keys(PROJECTS));
  expect(rows).toEqual(Object.keys(SCENARIOS).map((name) => [name, ...columns.map(() => "yes")]));
});

describe.each(Object.entries(PROJECTS))(
  "%s",
  (_, { template, script = template, shop = "src/shop.ts", callee = "less", dependencies, files }) => {
    const manifest = JSON.stringify({ type: "module", dependencies });
    const session = project({ "package.json": manifest, "tsconfig.json": TSCONFIG, [shop]: SHOP, ...files });
    test.each(Object.entries(SCENARIOS))("%s", (_, scenario) =>
      scenario({ ...session, template, script, shop, callee, files }),
    );
  },
);
