// Nothing is installed here. fixtures/cases/components/ has the plans that svelte-check judges.

import { expect, test } from "vitest";
import { openVerdicts, passesWith } from "../../../support/verdicts.js";

const PROJECT = {
  "package.json": '{"type": "module", "private": true}',
  "tsconfig.json":
    '{"compilerOptions": {"strict": true, "allowJs": true, "module": "esnext", "moduleResolution": "bundler", "target": "es2022", "types": []}}',
};

test("props are followed however they are declared", async () => {
  const { plan, rename } = openVerdicts({
    ...PROJECT,
    "src/Bare.svelte": "<script>\r\n\tconst { title } = $props();\r\n</script>\r\n<h1>é 😀 {title}</h1>\r\n",
    "src/Doc.svelte": "<script>\n/** @type {{\n * size: number }} */\nlet { size } = $props();\n</script>{size}",
    "src/App.svelte": `<script>
import Bare from "./Bare.svelte";
import Doc from "./Doc.svelte";
const title = "a";
</script>
<Bare {title} />
<Doc size={1} />`,
  });
  const at = (line, character) => plan("rename_plan", { path: "src/App.svelte", line, character, new_name: "other" });
  expect(await rename("src/Bare.svelte", "title", "text")).toEqual({
    verdict: "passed",
    added: "const { title: text } = $props();\n<h1>é 😀 {text}</h1>",
  });
  expect(await at(6, 8)).toEqual({
    verdict: "passed",
    added: "<Bare other={title} />\nconst { other: title } = $props();",
  });
  expect(await at(7, 6)).toEqual(passesWith("* other: number }} */\nlet { other: size } = $props();"));
});

test("markup is checked, and what is not followed is a gap at its place", async () => {
  const { plan, rename } = openVerdicts({
    ...PROJECT,
    "src/shop.ts": "export interface Item { weight: number }\nexport const limit = 1;\n",
    "src/Inner.svelte": `<script lang="ts">
import { createEventDispatcher } from "svelte";
import type { Item } from "./shop";
export let tone = "";
export let item: Item;
interface Events { picked: number }
const send = createEventDispatcher<Events>();
</script>
<slot {item} {tone} {send} />`,
    "src/Outer.svelte": '<script>\nimport Inner from "./Inner.svelte";\n</script>\n<Inner {...$$restProps} />',
    "src/App.svelte": `<script lang="ts">
import Inner from "./Inner.svelte";
import Outer from "./Outer.svelte";
const scale = 2;
</script>
<Outer tone="red" />
<Inner on:picked={() => {}} let:item>
  {item.weight}
</Inner>
{#each [1] as step}{step * scale}{/each}`,
    "src/routes/+page.svelte": "<script>\nexport let data;\n</script>{data}",
    "src/Broken.svelte": '<script>\nimport { limit } from "./shop";\n</script>\n{#if limit}',
  });
  expect((await rename("src/App.svelte", "scale", "step")).verdict).toBe("E_NAME_CONFLICT");
  expect.soft((await rename("src/Inner.svelte", "tone", "hue")).verdict).toMatch(/^partial.* src\/Outer.svelte:4/);
  expect
    .soft((await rename("src/Inner.svelte", "Events.picked", "chosen")).verdict)
    .toMatch(/^partial.* src\/App.svelte:7/);
  expect.soft((await rename("src/shop.ts", "Item.weight", "mass")).verdict).toMatch(/^partial.* src\/App.svelte:8/);
  expect.soft((await rename("src/shop.ts", "limit", "most")).verdict).toMatch(/^partial.* src\/Broken.svelte:4/);
  expect
    .soft((await rename("src/routes/+page.svelte", "data", "page")).verdict)
    .toBe("partial src/routes/+page.svelte:2");
  const edits = [{ path: "src/App.svelte", old_text: "step * scale", new_text: "step.length" }];
  expect((await plan("text_edit_plan", { edits })).verdict).toBe("failed src/App.svelte:10");
});

test("extract and inline keep what runs again", async () => {
  const { plan } = openVerdicts({
    ...PROJECT,
    "src/Old.svelte": `<script lang="ts">
  export let count = 0;
  const first = count + 1;
  $: sum = first;
  $: twice = count * 2;
</script>{sum}{twice}`,
    "src/New.svelte": `<script lang="ts">
  let count = $state(0);
  const twice = $derived(count * 2);
  function less(a: number, b: number): number { return a - b; }
</script><b onclick={() => count++}>{less(twice, 1)}</b>`,
  });
  const extract = (path, kind) => plan("extract_plan", { path, kind, text: "count * 2", name: "double" });
  expect((await extract("src/Old.svelte", "function")).verdict).toBe("E_UNSAFE_REFACTORING");
  expect((await extract("src/New.svelte", "variable")).verdict).toBe("E_UNSAFE_REFACTORING");
  expect(await extract("src/New.svelte", "function")).toEqual(passesWith("$derived(double())"));
  expect((await plan("inline_plan", { path: "src/Old.svelte", symbol: "first" })).verdict).toBe("E_UNSAFE_REFACTORING");
  expect(await plan("inline_plan", { path: "src/New.svelte", symbol: "less" })).toEqual(passesWith("{twice - 1}"));
  const { added } = await plan("delete_plan", {
    kind: "dead_code",
    path: "src/New.svelte",
    entry_points: ["src/*.svelte"],
  });
  expect(added).toBe("");
});
