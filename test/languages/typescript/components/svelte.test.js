// Nothing is installed here. fixtures/cases/components/ has the plans that svelte-check judges.

import { describe, expect, test } from "vitest";
import { openVerdicts, passesWith } from "../../../support/verdicts.js";
import { project } from "./support.js";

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
  expect.soft(await rename("src/shop.ts", "Item.weight", "mass")).toEqual(passesWith("{item.mass}"));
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

test("events, slots, custom elements and modules with runes", async () => {
  const { plan, rename } = openVerdicts({
    ...PROJECT,
    "src/shop.ts": "export interface Item { weight: number }\n",
    "src/cart.svelte.ts":
      "export const cart = $state({ size: 0 });\nconst twice = $derived(cart.size * 2);\nexport const read = () => twice;\n",
    "src/List.svelte": `<script lang="ts">
  import { createEventDispatcher } from "svelte";
  import type { Item } from "./shop";
  export let items: Item[];
  const send = createEventDispatcher<{ picked: Item; gone: null; heard: null }>();
</script>
{#each items as item}<b on:click={() => send("picked", item)}><slot name="row" {item} /></b>{/each}`,
    "src/App.svelte": `<script lang="ts">
  import List from "./List.svelte";
  import { cart, read } from "./cart.svelte";
</script>
<List items={[]} on:picked={(event) => event.detail.weight} on:gone>
  <i slot="row" let:item>{item.weight}{cart.size}{read()}</i>
</List>`,
    "src/listen.ts": 'export const listen = (list: any) => list.$on("heard", () => {});\n',
    "src/Old.svelte": '<svelte:options customElement="my-old" />\n<script>\nexport let tone = "";\n</script>{tone}',
    "src/New.svelte": '<script lang="ts">\nlet { label }: { label: string } = $props();\n</script>{label}',
    "src/define.ts": 'import New from "./New.svelte";\ncustomElements.define("my-new", New.element);\n',
    "src/Card.svelte": '<script lang="ts">\nlet { title }: { title: string } = $props();\n</script>{title}',
    "src/post.js":
      "export const titleOf = (post) => post.title;\nexport const mark = (given) => { given.label = 1; };\n",
  });
  const at = (path, line, character) => plan("rename_plan", { path, line, character, new_name: "other" });
  expect(await rename("src/List.svelte", "picked", "chosen")).toEqual(passesWith("on:chosen="));
  const hyphenated = await rename("src/List.svelte", "picked", "row-picked");
  expect(hyphenated).toEqual(passesWith("on:row-picked="));
  expect(hyphenated.added).toContain('{ "row-picked": Item');
  expect((await rename("src/List.svelte", "gone", "left")).verdict).toBe("partial src/App.svelte:5");
  expect((await rename("src/List.svelte", "heard", "seen")).verdict).toBe("partial src/listen.ts:1");
  expect(await rename("src/shop.ts", "weight", "mass")).toEqual(passesWith("event.detail.mass"));
  expect(await at("src/App.svelte", 6, 21)).toEqual(passesWith("let:other={item}"));

  expect((await rename("src/Old.svelte", "tone", "hue")).verdict).toBe("partial src/Old.svelte:1");
  expect((await at("src/New.svelte", 2, 17)).verdict).toBe("partial src/New.svelte:1 src/post.js:2");
  expect((await at("src/Card.svelte", 2, 17)).verdict).toBe("passed");

  const moved = await plan("move_plan", { path: "src/cart.svelte.ts", destination: "src/cart.ts" });
  expect(moved.verdict).toBe("E_UNSAFE_REFACTORING");
  const edits = [{ path: "src/cart.svelte.ts", old_text: "const twice", new_text: "export const twice" }];
  expect((await plan("text_edit_plan", { edits })).verdict).toBe("failed src/cart.svelte.ts:2");
});

test("the code in a Markdown page of mdsvex is searched, and its prose is not", async () => {
  const { plan, rename } = openVerdicts({
    ...PROJECT,
    "svelte.config.js": 'import { mdsvex } from "mdsvex";\nexport default { preprocess: mdsvex() };\n',
    "src/post.ts": "export interface Post { headline: string }\nexport const shout = 1;\nexport const quiet = 1;\n",
    "src/Note.svelte": "<i></i>",
    "src/news.md": `---
headline: All quiet
---
<script>
import Note from "./Note.svelte";
import * as post from "./post";
</script>
{post.shout} is not quiet, nor \`{quiet}\`.\n`,
  });
  expect((await rename("src/post.ts", "headline", "other")).verdict).toBe("partial src/news.md:2");
  expect((await rename("src/post.ts", "shout", "other")).verdict).toBe("partial src/news.md:8");
  expect((await rename("src/post.ts", "quiet", "other")).verdict).toBe("passed");
  const moved = await plan("move_plan", { path: "src/Note.svelte", destination: "src/Memo.svelte" });
  expect(moved.verdict).toBe("partial src/news.md:5");
});

test("runes move only to a module that is named for them", async () => {
  const { plan } = openVerdicts({
    ...PROJECT,
    "src/App.svelte": "<i></i>",
    "src/cart.svelte.ts": "export class Cart {\n  size = $state(0);\n}\nexport const limit = 1;\n",
  });
  const move = async (destination) => (await plan("move_plan", { symbol: "Cart", destination })).verdict;
  expect([await move("src/a.ts"), await move("src/a.svelte.ts")]).toEqual(["E_UNSAFE_REFACTORING", "passed"]);
});

test("a snapshot of state keeps its keys", async () => {
  const { rename } = openVerdicts({
    ...PROJECT,
    "src/Draft.svelte":
      '<script lang="ts">\nconst draft = $state({ memo: "" });\nJSON.stringify($state.snapshot(draft));\n</script>',
  });
  expect((await rename("src/Draft.svelte", "memo", "other")).verdict).toBe("partial src/Draft.svelte:3");
});

describe("SvelteKit", () => {
  // As `svelte-kit sync` writes them, but for the types that come from the package.
  const typings = (
    copy,
  ) => `export type PageLoad = (event: { url: URL }) => Record<string, any> | Promise<Record<string, any>>;
export type PageData = Awaited<ReturnType<typeof import("./${copy}").load>>;\n`;
  const page =
    '<script lang="ts">\n  let { data } = $props();\n  function pad(text: string) {\n    return text + `\n  `;\n  }\n</script>{pad(data.host)}';
  const { passes } = project({
    ".gitignore": ".svelte-kit\n",
    "package.json": '{"type": "module", "devDependencies": {"@sveltejs/kit": "2"}}',
    "tsconfig.json": PROJECT["tsconfig.json"].replace('"types"', '"rootDirs": [".", ".svelte-kit/types"], "types"'),
    ".svelte-kit/types/src/routes/a/$types.d.ts": typings("proxy+page.js"),
    ".svelte-kit/types/src/routes/a/proxy+page.ts": "export const load = () => ({ stale: 1 });\n",
    ".svelte-kit/types/src/routes/b/$types.d.ts": typings("proxy+page.js"),
    ".svelte-kit/types/src/routes/b/proxy+page.js": "export const load = () => ({ stale: 1 });\n",
    "src/routes/a/+page.ts":
      'import type { PageLoad } from "./$types";\nexport const load: PageLoad = ({ url }) => ({ host: url.host });\n',
    "src/routes/b/+page.js":
      '/** @type {import("./$types").PageLoad} */\nexport function load(event) {\n  return { host: event.url.host };\n}\n',
    "src/routes/a/+page.svelte": page,
    "src/routes/b/+page.svelte": page,
  });

  test.each([
    ["a/+page.ts", "url", "{ url: given }"],
    ["b/+page.js", "event", "load(given)"],
  ])("what the load of %s returns is followed into its page", async (file, symbol, text) => {
    const path = `src/routes/${file}`;
    const reader = path.replace(/\w+$/, "svelte");
    await passes("rename_plan", { path, symbol: "host", new_name: "site" }, { [reader]: "data.site" });
    await passes("rename_plan", { path, symbol, new_name: "given" }, { [path]: text });
  });

  test("a typed load moves as it is written", async () => {
    const path = "src/routes/a/+page.ts";
    const args = { path, symbol: "load", destination: "src/a.ts" };
    const after = await passes("move_plan", args, { [path]: "export { load } from" });
    expect(after.text("src/a.ts")).toMatch(/^import type \{ PageLoad \} from .*\n+export const load: PageLoad = .*\n$/);
  });

  test("a load that JSDoc types moves with its comment", async () => {
    const path = "src/routes/b/+page.js";
    const after = await passes("move_plan", { path, symbol: "load", destination: "src/b.js" }, {});
    expect(after.text("src/b.js")).toMatch(
      /^\/\*\* @type \{import\(".\/routes\/b\/\$types"\)\.PageLoad\} \*\/\nexport function/,
    );
  });

  test("code loses the indentation of its script, and an import gains it", async () => {
    const path = "src/routes/a/+page.svelte";
    await passes(
      "move_plan",
      { path, symbol: "pad", destination: "src/pad.ts" },
      { "src/pad.ts": "{\n  return text + `\n  `;\n}", [path]: '>\n  import { pad } from "../../pad";\n\n  let {' },
    );
  });
});
