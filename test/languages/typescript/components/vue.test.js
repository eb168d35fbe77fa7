import { describe, expect, test } from "vitest";
import { openSession } from "../../../support/cases.js";
import { rejectionOf, writeTree } from "../../../support/workspace.js";
import { at, project, TSCONFIG } from "./support.js";

const FILES = {
  "package.json": '{ "type": "module", "dependencies": { "vue": "3" } }',
  "tsconfig.json": TSCONFIG,
  "src/shop.ts": `export interface Item { cost: number; label: string; weight: number }
export const items: Item[] = [];
export const MOTTO = "fresh";
export function less(a: number, b: number): number {
  return a - b;
}
export function legacy(): number {
  return 1;
}
`,
  "src/store.ts": `import { ref } from "vue";
export const basket = ref({ size: 1 });
export const tally = ref(0);
export function doubled(): number {
  return tally.value * 2;
}
`,
  "src/PriceTag.vue": `<script setup lang="ts">
import type { Item } from "./shop";
const props = withDefaults(defineProps<{ unitPrice: number; item: Item; tone?: string }>(), { tone: "red" });
const emit = defineEmits<{ wasPicked: [item: Item] }>();
const note = defineModel<string>("noteText");
const shade = "blue";
function pick() {
  emit("wasPicked", props.item);
}
defineExpose({ pick });
</script>

<template>
  <b @click="pick" @dblclick="$emit('wasPicked', item)">{{ unitPrice }} {{ tone }}</b>
  <input v-model="note">
  <slot name="footer" :chosen-item="item" />
</template>

<style>
b { color: v-bind(shade); }
</style>
`.replaceAll("\n", "\r\n"),
  "src/Stepper.vue": `<script lang="ts">
export default {
  props: { stepSize: { type: Number, required: true }, modelValue: Number },
  emits: ["stepped"],
  data: () => ({ clicks: 0 }),
  computed: { reach(): number { return this.clicks * this.stepSize; } },
  methods: { bump() { this.clicks++; this.$emit("stepped"); } },
}
</script>
<template><i @click="bump">{{ reach }} {{ clicks }}</i></template>
`,
  "src/Plain.vue": `<script setup>
import { less } from './shop'
defineProps(['maxRows'])
const gap = less(3, 1) * 2
const twice = (size) => less(size, gap) * 2
</script>
<template>{{ maxRows }} {{ gap }}</template>
`,
  "src/Tree.vue": '<script setup lang="ts">\ndefineEmits(["grew"]);\n</script>\n<template><Tree /></template>\n',
  "src/Frame.vue":
    '<script setup lang="ts">\nimport Tree from "./Tree.vue";\n</script>\n<template><Tree /></template>\n',
  "src/Garden.vue":
    '<script setup lang="ts">\nimport Frame from "./Frame.vue";\n</script>\n<template><Frame @grew="0" /></template>\n',
  "src/render.ts":
    'import { h } from "vue";\nimport Tree from "./Tree.vue";\nexport const tree = h(Tree, { onGrew() {} });\n',
  "src/Badge.vue": '<script setup lang="ts">\ndefineProps<{ bigText?: string }>();\n</script>\n',
  "src/Clock.ce.vue": '<script setup lang="ts">\ndefineProps<{ zone: string }>();\n</script>\n',
  "src/Dashed.vue": "<script setup>\ndefineProps({ 'min-rows': Number });\n</script>\n",
  "src/Listed.vue": `<script>
export default { props: ["depth"], watch: { depth() { return [this.depth, function () { return this.depth; }]; } } };
</script><template>{{ depth }}</template>`,
  "src/Typed.vue": `<script>
export default { props: { width: Number }, data: () => ({ form: { city: "" } }), watch: { "form.city"() {} } };
</script><template>{{ width }}</template>`,
  "src/Held.vue": `<script setup>
const props = defineProps(["height"]);
const tall = props.height;
</script><template>{{ props.height + tall }}</template>`,
  "src/Idle.vue": `<script>
export default { data: () => ({ unread: 1 }), methods: { uncalled() {} }, mounted() {} };
</script>`,
  "src/Page.vue": `<script setup lang="ts">
import { ref } from "vue";
import Dashed from "./Dashed.vue";
const unwatched = ref(0);
const post: any = {};
</script>
<template><base-badge big-text="a" /><Dashed :min-rows="1" />{{ post.bigText }}</template>`,
  "src/register.ts":
    'import type { App } from "vue";\nimport Badge from "./Badge.vue";\nexport default (app: App) => app.component("BaseBadge", Badge);\n',
  "src/pinia.d.ts": `declare module "pinia" {
  export function mapState<S, K extends keyof S>(store: () => S, keys: readonly K[]): { [P in K]: () => S[P] };
  export function defineStore<S>(id: string, options: { state(): S; persist?: unknown }): () => S & { $state: S };
}
`,
  "src/cart.ts": `import type { VNode } from "vue";
export const useCart = () => ({ lines: 0 });
export interface Parcel { grams: number }
export interface DoorEvents { wasOpened: [width: number] }
export declare const Rows: <T>(props: { rows: T[] }) => VNode & {
  __ctx?: { props: { rows: T[] }; slots: { default(props: { row: T }): unknown } };
};
`,
  "src/Mapped.vue": `<script lang="ts">
import { mapState } from "pinia";
import { useCart } from "./cart";
export default { computed: { ...mapState(useCart, ["lines"]), next(): number { return this.lines + 1; } } };
</script><template>{{ lines }}</template>`,
  "src/Door.vue": `<script setup lang="ts">
import type { DoorEvents } from "./cart";
const { hinge } = defineProps<{ hinge?: string }>();
const emit = defineEmits<DoorEvents>();
function open() {
  emit("wasOpened", 1);
}
</script><template><i @click="open">{{ hinge }}</i></template>`,
  "src/Hall.vue": `<script setup lang="ts">
import { type Parcel, Rows } from "./cart";
import Door from "./Door.vue";
const parcels: Parcel[] = [];
</script><template><Door @was-opened="(width) => width" /><Rows v-slot="{ row }" :rows="parcels">{{ row.grams }}</Rows></template>`,
  "src/door.test.ts":
    'import Door from "./Door.vue";\ndeclare const render: any;\nrender(Door, { props: { hinge: "left" } });\n',
  "src/visit.ts": `import { defineStore } from "pinia";
export const useVisit = defineStore("visit", { state: () => ({ token: "", scroll: 0 }), persist: { pick: ["token"] } });
export interface Town { mayor: string; river: string }
export const columns = [{ dataIndex: "mayor" }];
export const towns: Town[] = [];
`,
  "src/Grid.vue": `<script setup lang="ts">
import Inbox from "./Inbox.vue";
const people: { street: string; floor: number }[] = [];
const choices: { children: string[] }[] = [];
</script><template><el-table :data="people"><el-table-column prop="street" /></el-table>
<el-cascader :options="choices" />
<KeepAlive include="Inbox"><Inbox /></KeepAlive></template>`,
  "src/Shell.vue": `<script setup lang="ts">
import { provide, ref } from "vue";
import type { Town } from "./visit";
declare function navigate(to: { query: Record<string, number> }): void;
const [look, filter, chart] = [ref<{ accent: string }>(), { offset: 1 }, { series: [1] }];
provide("look", look);
navigate({ query: filter });
provide("town", null! as Town);
</script><template><v-chart :option="chart" /></template>`,
  "src/Inner.vue": `<script setup lang="ts">
import { inject, type Ref } from "vue";
import type { Town } from "./visit";
const [look, town] = [inject<Ref<{ accent: string }>>("look"), inject<Town>("town")];
</script><template>{{ look?.accent }} {{ town?.river }}</template>`,
  "src/Inbox.vue":
    "<script setup>\ndefineOptions({ inheritAttrs: false });\ndefineProps({ name: String });\n</script><template><i /></template>",
  "src/Solo.vue":
    '<template>{{ loud("a") }}</template>\n<script setup lang="ts">\nconst loud = (text: string) => text.toUpperCase()\n</script>\n',
  "src/Old.vue": `<script setup lang="ts">
import { items, legacy } from "./shop";
</script>
<template lang="pug">
p(v-for="each in items") {{ each.weight }} {{ legacy() }}
</template>
`,
  "src/App.vue": `<script setup lang="ts">
import { ref } from "vue";
import Old from "./Old.vue";
import Plain from "./Plain.vue";
import PriceTag from "./PriceTag.vue";
import Stepper from "./Stepper.vue";
import { items, less, MOTTO } from "./shop";
import { basket, doubled } from "./store";
const count = ref(1);
const tone = "green";
const draft = ref("");
const field = ref<HTMLElement>();
const flags = { bold: true };
const vFocus = {};
</script>

<template>
  <price-tag v-for="item in items" v-model:note-text="draft" :item :tone :unit-price="less(item.cost, count)" @was-picked="(got) => got.label">
    <template #footer="{ chosenItem }">{{ chosenItem.label }}</template>
  </price-tag>
  <Stepper v-model="count" :step-size="basket.size" @stepped="count++" />
  <p ref="field" v-focus :class="flags" :title="MOTTO + JSON.stringify({ count })">{{ doubled() }}</p>
  <Plain :max-rows="2" /><Old />
</template>
`,
};

const [APP, TAG] = ["src/App.vue", "src/PriceTag.vue"];

describe("with Vue installed", () => {
  const { call, passes } = project(FILES, ["vue@3.5", "vue-tsc@3", "typescript@5.9", "vite@7", "@vitejs/plugin-vue@6"]);

  test("a right project has no errors", async () => {
    const { diagnostics } = await call("get_diagnostics", { path: "src" });
    expect(diagnostics.filter(({ severity }) => severity === "Error")).toEqual([]);
  });

  test.each([
    [
      "a prop with a default and a shorthand",
      TAG,
      "; tone",
      "hue",
      { [TAG]: ['{ hue: "red" }', "{{ hue }}"], [APP]: ':hue="tone"' },
    ],
    [
      "a prop, from where it is passed",
      APP,
      ":unit-price",
      "netPrice",
      { [TAG]: "{{ netPrice }}", [APP]: ":net-price=" },
    ],
    ["the variable of a shorthand", APP, "const tone", "hue", { [APP]: ':tone="hue"' }],
    ["a ref", APP, "const count", "total", { [APP]: ["{ count: total }", '"total++"', 'v-model="total"'] }],
    [
      "an event",
      TAG,
      "{ wasPicked",
      "gotChosen",
      { [TAG]: ['emit("gotChosen"', "$emit('gotChosen'", "{ gotChosen:"], [APP]: "@got-chosen=" },
    ],
    ["a model", TAG, '("noteText', "memoText", { [TAG]: '"memoText"', [APP]: "v-model:memo-text=" }],
    ["a slot, to a name with a hyphen", APP, "#footer", "last-row", { [TAG]: '"last-row"', [APP]: "#last-row=" }],
    ["a slot", APP, "#footer", "bottom", { [TAG]: 'name="bottom"', [APP]: "#bottom=" }],
    ["a slot's prop", TAG, ":chosen-item", "best", { [TAG]: ":best=", [APP]: "{ best: chosenItem }" }],
    [
      "a field, in a slot and a listener",
      "src/shop.ts",
      "; label",
      "title",
      { [APP]: ["got.title", "chosenItem.title"] },
    ],
    ["a field behind an imported ref", "src/store.ts", "{ size", "amount", { [APP]: "basket.amount" }],
    ["a variable in a style", TAG, "const shade", "tint", { [TAG]: "v-bind(tint)" }],
    ["a template ref", APP, "const field", "box", { [APP]: 'ref="box"' }],
    ["a directive", APP, "const vFocus", "vAutoFocus", { [APP]: " v-auto-focus " }],
    ["a loop's variable", APP, 'v-for="item', "row", { [APP]: [':item="row"', "row.cost"] }],
    [
      "data of the options API",
      "src/Stepper.vue",
      "({ clicks",
      "taps",
      { "src/Stepper.vue": ["this.taps++", "{{ taps }}"] },
    ],
    [
      "a prop of the options API",
      "src/Stepper.vue",
      "{ stepSize",
      "stride",
      { "src/Stepper.vue": "this.stride", [APP]: ":stride=" },
    ],
    ["the default model", "src/Stepper.vue", ", modelValue", "level", { [APP]: 'v-model:level="count"' }],
    ["an event of the options API", APP, "@stepped", "moved", { "src/Stepper.vue": ['["moved"]', '$emit("moved")'] }],
    [
      "a listed prop in JavaScript",
      "src/Plain.vue",
      "['maxRows",
      "rowLimit",
      { "src/Plain.vue": "{{ rowLimit }}", [APP]: ":row-limit=" },
    ],
    ["a field in the slot of a generic component", "src/cart.ts", "{ grams", "mass", { "src/Hall.vue": "row.mass" }],
    [
      "a key of mapState",
      "src/cart.ts",
      "({ lines",
      "rows",
      { "src/Mapped.vue": ['["rows"]', "this.rows", "{{ rows }}"] },
    ],
    [
      "an event of another file",
      "src/cart.ts",
      "{ wasOpened",
      "gotAjar",
      { "src/Door.vue": '"gotAjar"', "src/Hall.vue": "@got-ajar=" },
    ],
    [
      "a prop that a test passes untyped",
      "src/Door.vue",
      "<{ hinge",
      "side",
      { "src/door.test.ts": '{ side: "left" }' },
    ],
    ["a field that no column shows", "src/Grid.vue", "; floor", "storey", {}],
    [
      "a field that both ends of an injection share",
      "src/visit.ts",
      "; river",
      "stream",
      { "src/Inner.vue": "town?.stream" },
    ],
    ["state that is not persisted", "src/visit.ts", ", scroll", "offset", {}],
    [
      "a component, from its tag",
      APP,
      "<price-tag",
      "CostTag",
      { "src/CostTag.vue": "defineProps", [APP]: ['import CostTag from "./CostTag.vue"', "<cost-tag ", "</cost-tag>"] },
    ],
  ])("renames %s", (_, file, marker, new_name, expected) =>
    passes("rename_plan", { ...at(FILES, file, marker), new_name }, expected),
  );

  test("finds a component by its name", async () => {
    await passes("rename_plan", { symbol: "Stepper", new_name: "Counter" }, { [APP]: "<Counter " });
    const { references } = await call("symbol_navigate", {
      action: "references",
      path: "src/Stepper.vue",
      symbol: "Stepper",
    });
    expect(JSON.stringify(references)).toContain("<Stepper ");
  });

  test.each([
    ["a loop", "const count", "item"],
    ["a loop, in a shorthand", "const tone", "item"],
  ])("refuses a name that would be captured by %s", async (_, marker, new_name) => {
    const error = await rejectionOf(call("rename_plan", { ...at(FILES, APP, marker), new_name }));
    expect([error.name, error.message]).toEqual([
      "E_NAME_CONFLICT",
      expect.stringMatching(/App\.vue:18:\d+ .* at src\/App\.vue:18\n/),
    ]);
  });

  test.each([
    ["a Pug template", "src/shop.ts", "; weight", "src/Old.vue", 5],
    ["a column of a library's table", "src/Grid.vue", "{ street", "src/Grid.vue", 5],
    ["a key that a library's list reads", "src/Grid.vue", "{ children", "src/Grid.vue", 6],
    ["the name that is kept alive", "src/Grid.vue", "import Inbox", "src/Grid.vue", 7],
    ["a column in a script", "src/visit.ts", "{ mayor", "src/visit.ts", 4],
    ["state that is persisted", "src/visit.ts", "({ token", "src/visit.ts", 2],
    ["a key that is provided", "src/Shell.vue", "{ accent", "src/Shell.vue", 6],
    ["a key that is injected", "src/Inner.vue", "{ accent", "src/Inner.vue", 4],
    ["a key of a query", "src/Shell.vue", "{ offset", "src/Shell.vue", 7],
    ["a setting of a library's component", "src/Shell.vue", "{ series", "src/Shell.vue", 9],
    ["a key that becomes a class", APP, "{ bold", APP, 22],
  ])("%s is a gap at its line", async (_, file, marker, path, line) => {
    const { verification } = await call("rename_plan", { ...at(FILES, file, marker), new_name: "other" });
    expect([verification.status, ...verification.gaps]).toEqual(["partial", expect.objectContaining({ path, line })]);
  });

  test("a listener that falls through a wrapper, or is a key in a render function, is a gap", async () => {
    const { verification } = await call("rename_plan", { path: "src/Tree.vue", symbol: "grew", new_name: "rose" });
    expect(verification.gaps.map(({ path }) => path).sort()).toEqual(["src/Garden.vue", "src/render.ts"]);
  });

  test("a prop of a registered component is followed, and a namesake on untyped data is no gap", async () => {
    const args = { path: "src/Badge.vue", symbol: "bigText", new_name: "longText" };
    await passes("rename_plan", args, { "src/Badge.vue": "longText?", "src/Page.vue": 'long-text="a"' });
  });

  test.each([
    ["of a custom element", "src/Clock.ce.vue", "zone", "src/Clock.ce.vue"],
    ["that is declared in kebab case", "src/Dashed.vue", "min-rows", "src/Page.vue"],
  ])("a prop %s is a gap", async (_, path, symbol, place) => {
    const { verification } = await call("rename_plan", { path, symbol, new_name: "other" });
    expect(verification.gaps).toContainEqual(expect.objectContaining({ path: place }));
  });

  test("the options of a component in JavaScript are followed into its template and watchers", async () => {
    const rename = (path, symbol, text) => passes("rename_plan", { path, symbol, new_name: "other" }, { [path]: text });
    await rename("src/Typed.vue", "width", "{{ other }}");
    await rename("src/Typed.vue", "city", '"form.other"()');
    await rename("src/Held.vue", "height", ['["other"]', "= props.other", "{{ props.other"]);
    const { plan_id } = await call("rename_plan", { path: "src/Listed.vue", symbol: "depth", new_name: "other" });
    const { diff } = await call("plan_show", { plan_id, format: "diff" });
    expect(diff).toContain('["other"], watch: { other() { return [this.other, function () { return this.depth;');
  });

  test("unused state and options can be deleted, and a hook cannot", async () => {
    for (const symbol of ["unwatched", "unread", "uncalled"]) await passes("delete_plan", { symbol }, {});
    await expect(call("delete_plan", { symbol: "mounted" })).rejects.toThrow("may call it");
  });

  test("a component that names itself keeps doing so", () =>
    passes(
      "move_plan",
      { kind: "file", path: "src/Tree.vue", destination: "src/Bush.vue" },
      { "src/Bush.vue": "<Bush />" },
    ));

  test("what each instance makes for itself does not move to a module", async () => {
    const error = await rejectionOf(
      call("move_plan", { kind: "to_module", path: APP, symbol: "flags", destination: "src/flags.ts" }),
    );
    expect(error.message).toContain("each instance makes its own flags");
    await expect(
      call("move_plan", { path: "src/Door.vue", symbol: "open", destination: "src/open.ts" }),
    ).rejects.toThrow("each instance makes its own emit");
    await passes(
      "move_plan",
      { kind: "to_module", path: APP, symbol: "tone", destination: "src/tone.ts" },
      { [APP]: 'import { tone } from "./tone";' },
    );
  });

  test("what Vue's compiler rejects in <script setup> is an error", async () => {
    const edits = [
      { path: TAG, old_text: '{ tone: "red" });', new_text: "{ tone: pick.name });\nexport const open = 1;" },
    ];
    const { verification } = await call("text_edit_plan", { edits });
    expect(verification.new_errors.map(({ code, line }) => `${code} ${line}`).sort()).toEqual([
      "template 3",
      "template 4",
    ]);
  });

  test("edits at the edges of a script stay inside it", async () => {
    const path = "src/Plain.vue";
    const after = await passes("delete_plan", { path, symbol: "twice" }, {});
    expect(after.text(path)).toBe(FILES[path].replace(/const twice.*\n/, ""));
    const moved = await passes(
      "move_plan",
      { kind: "to_module", path: "src/Solo.vue", symbol: "loud", destination: "src/loud.ts" },
      {},
    );
    expect(moved.text("src/Solo.vue")).toMatch(
      /^<template>.*\n<script setup lang="ts">\nimport { loud } from .\.\/loud.;?\n+<\/script>\n$/,
    );
  });

  test("an import that only a Pug template uses stays", async () => {
    const plan = await call("delete_plan", { kind: "unused_imports", path: "src" });
    expect(plan.edits).toEqual([]);
  });

  test("a new error is at its line in the template", async () => {
    const edits = [{ path: "src/shop.ts", old_text: "cost: number", new_text: "cost: string" }];
    const { verification } = await call("text_edit_plan", { edits });
    expect(verification.new_errors).toEqual([expect.objectContaining({ path: APP, line: 18, code: "TS2345" })]);
  });

  test("code that is written into an attribute fits there", async () => {
    await passes(
      "reorder_plan",
      { kind: "parameters", symbol: "less", order: ["b", "a"] },
      { [APP]: "less(count, item.cost)", "src/Plain.vue": "less(1, 3)" },
    );
    await passes("inline_plan", { kind: "constant", symbol: "MOTTO" }, { [APP]: `:title="'fresh' + JSON` });
  });

  test("a ref's value is not inlined into a template, which would unwrap it twice", async () => {
    const outcome = await call("inline_plan", { kind: "function", symbol: "doubled" }).then(
      ({ verification }) => verification.status,
      ({ name }) => name,
    );
    expect(outcome).toMatch(/^(failed|partial|E_UNSAFE_REFACTORING)$/);
  });

  test("extracts in a JavaScript script without types, and not in a template", async () => {
    const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });
    const after = await passes(
      "extract_plan",
      { kind: "function", path: "src/Plain.vue", range: range(5, 24, 43), name: "measure" },
      { "src/Plain.vue": "measure(size) {" },
    );
    expect(after.text("src/Plain.vue")).toMatch(/\n<\/script>\n<template>{{ maxRows }} {{ gap }}<\/template>\n$/);
    const error = await rejectionOf(
      call("extract_plan", { kind: "variable", path: "src/Plain.vue", range: range(7, 13, 20), name: "rows" }),
    );
    expect(error.name).toMatch(/^E_(NOT_SUPPORTED|INVALID_SELECTION)$/);
  });
});

const NUXT = {
  "package.json": '{ "type": "module", "dependencies": { "nuxt": "4" } }',
  "nuxt.config.ts": "export default {}\n",
  "app/composables/tide.ts": "export const useTide = () => ({ metres: round(4) })\nexport const useWind = () => 9\n",
  "app/utils/round.ts": "export function round(value: number) {\n  return Math.round(value)\n}\n",
  "app/components/sea/Gauge.vue":
    '<script setup lang="ts">\ndefineProps<{ seaLevel: number }>()\n</script>\n<template>{{ round(seaLevel) }}</template>\n',
  "app/components/sea/BuoyLight.vue": "<template><i /></template>\n",
  "app/pages/index.vue": `<script setup lang="ts">
const tide = useTide()
const light = resolveComponent('SeaBuoyLight')
</script>
<template><SeaGauge :sea-level="tide.metres"></SeaGauge><lazy-sea-gauge :sea-level="1" /><component :is="light" /></template>
`,
};

test("before Vue 3.3, the type of the props stays in its component", async () => {
  const { call, refactor } = openSession({
    "tsconfig.json": TSCONFIG,
    "node_modules/vue/package.json": '{ "name": "vue", "version": "3.2.47" }',
    "a.ts": "export interface Other { id: number }\n",
    "Face.vue":
      "<script setup lang='ts'>\ntype Size = 's' | 'l'\ninterface Props { size: Size }\ndefineProps<Props>()\n</script>\n",
  });
  const move = (symbol) => ({ path: "Face.vue", symbol, destination: "b.ts" });
  await expect(call("move_plan", move("Props"))).rejects.toThrow("only in the component's own file");
  const edits = [
    {
      path: "Face.vue",
      old_text: "defineProps<Props>",
      new_text: "import type { Other } from './a'\ndefineProps<Other>",
    },
  ];
  expect((await call("text_edit_plan", { edits })).verification.new_errors).toMatchObject([{ code: "template" }]);
  // The import is written as the script is, and not as its generated code.
  expect((await refactor("move_plan", move("Size")))["Face.vue"]).toContain("import type { Size } from './b'\n");
});

test("each call sees components as they are on disk", async () => {
  const page = (name) =>
    `<script setup lang="ts">\nimport { ${name} } from "./a";\n</script>\n<template>{{ ${name} }}</template>\n`;
  const { root, call, refactor } = openSession({
    "tsconfig.json": TSCONFIG,
    "a.ts": "export const one = 1;\n",
    "Page.vue": page("one"),
  });
  expect((await refactor("rename_plan", { symbol: "one", new_name: "two" }))["Page.vue"]).toBe(page("two"));
  await refactor("move_plan", { kind: "file", path: "Page.vue", destination: "View.vue" });
  writeTree(root, { "Page.vue": page("two") });
  const tree = await refactor("rename_plan", { symbol: "two", new_name: "six" });
  expect([tree["Page.vue"], tree["View.vue"]]).toEqual([page("six"), page("six")]);
  writeTree(root, { "View.vue": page("ten") });
  expect((await call("get_diagnostics", { path: "View.vue" })).diagnostics).toMatchObject([{ code: 2305 }]);
});

test("the typings that Nuxt generated do not outlive a rename", async () => {
  const { refactor } = openSession({
    ...NUXT,
    ".gitignore": ".nuxt\n",
    "tsconfig.json": JSON.stringify({ ...JSON.parse(TSCONFIG), include: [".nuxt/imports.d.ts", "app"] }),
    ".nuxt/imports.d.ts": "export { useTide } from '../app/composables/tide';\nexport { useHead } from '#app/head';\n",
  });
  const tree = await refactor("rename_plan", { symbol: "useTide", new_name: "useSea" });
  expect(tree["app/pages/index.vue"]).toContain("useSea()");
});

describe("in Nuxt, before anything is installed", () => {
  const { call, passes } = project(NUXT);
  const [PAGE, GAUGE] = ["app/pages/index.vue", "app/components/sea/Gauge.vue"];
  const move = (path, destination) => ({ kind: "file", path, destination });

  test("renames follow automatic imports", async () => {
    await passes(
      "rename_plan",
      { symbol: "round", new_name: "whole" },
      { [GAUGE]: "whole(seaLevel)", "app/composables/tide.ts": "whole(4)" },
    );
    await passes("rename_plan", { symbol: "metres", new_name: "height" }, { [PAGE]: "tide.height" });
    await passes(
      "rename_plan",
      { path: GAUGE, symbol: "seaLevel", new_name: "tideMark" },
      { [PAGE]: ':tide-mark="1"' },
    );
  });

  test("a moved component's tags take its new name", () =>
    passes("move_plan", move(GAUGE, "app/components/port/Meter.vue"), {
      [PAGE]: ["<PortMeter ", "</PortMeter>", "<lazy-port-meter "],
    }));

  test("what leaves the scanned folders is imported", async () => {
    await passes("move_plan", move("app/composables/tide.ts", "app/lib/tide.ts"), {
      [PAGE]: "ts\">\nimport { useTide } from '../lib/tide",
    });
    await passes(
      "move_plan",
      { symbol: "useTide", kind: "to_module", destination: "app/lib/sea.ts" },
      { [PAGE]: "import { useTide } from" },
    );
  });

  test("a component that a string names is a gap", async () => {
    const { verification } = await call(
      "move_plan",
      move("app/components/sea/BuoyLight.vue", "app/components/Lamp.vue"),
    );
    expect(verification.gaps).toEqual([expect.objectContaining({ path: PAGE, line: 3 })]);
  });

  test("only what nothing uses can be deleted", async () => {
    await passes("delete_plan", { symbol: "useWind" }, {});
    const error = await rejectionOf(call("delete_plan", { kind: "file", path: GAUGE }));
    expect(error.message).toContain(`${PAGE}:5:`);
  });
});

describe("with plugins that import by themselves", () => {
  const [PAGE, GAUGE, GLOBALS, TAGS] = [
    "src/App.vue",
    "src/components/SeaGauge.vue",
    "src/globals.d.ts",
    "src/tags.d.ts",
  ];
  const config = (options) => `import AutoImport from "unplugin-auto-import/vite";
import Components from "unplugin-vue-components/vite";
export default {
  resolve: { alias: { "@": \`\${import.meta.dirname}/src\` } },
  server: { warmup: { clientFiles: ["./src/uses/*.ts"] } },
  plugins: [AutoImport({ dirs: ["./src/uses"] }), Components(${options})],
};
`;
  const files = {
    "package.json": '{ "type": "module", "devDependencies": { "unplugin-vue-components": "*" } }',
    "tsconfig.json": JSON.stringify({ ...JSON.parse(TSCONFIG), include: ["src"] }),
    "vite.config.js": config(""),
    "src/parts/wave.png": "",
    "src/uses/tide.ts": "export function useTide() {\n  return 1;\n}\nexport interface Tide { low: number }\n",
    [GAUGE]: '<script setup lang="ts">\ndefineProps<{ seaLevel: number }>();\n</script>\n',
    [PAGE]:
      '<script setup lang="ts">\nconst tide: Tide = { low: useTide() };\n</script>\n<template><sea-gauge :sea-level="tide.low" /></template>\n',
    [GLOBALS]: `// @ts-nocheck
// Generated by unplugin-auto-import
export {}
declare global {
  const useTide: typeof import('./uses/tide').useTide
  export type { Tide } from './uses/tide'
  import('./uses/tide')
}
`,
    [TAGS]: `// @ts-nocheck
// Generated by unplugin-vue-components
export interface GlobalComponents {
  SeaGauge: typeof import('./components/SeaGauge.vue')['default']
}
`,
  };
  const { passes } = project(files);
  const move = { kind: "file", path: GAUGE, destination: "src/components/port/TideMeter.vue" };

  test("a rename reaches the users, and the generated typings", async () => {
    const path = "src/uses/tide.ts";
    await passes(
      "rename_plan",
      { path, symbol: "useTide", new_name: "useSea" },
      { [PAGE]: "useSea()", [GLOBALS]: "const useSea:" },
    );
    await passes("rename_plan", { path, symbol: "Tide", new_name: "Sea" }, { [PAGE]: ": Sea =", [GLOBALS]: "{ Sea }" });
  });

  test("a moved component's tags take its new name", () =>
    passes("move_plan", move, { [PAGE]: "<tide-meter ", [TAGS]: "TideMeter: typeof import('./components/port/" }));

  test("what leaves the scanned folders is imported", async () => {
    await passes("move_plan", { ...move, destination: "src/Gauge.vue" }, { [PAGE]: "import SeaGauge from" });
    await passes(
      "move_plan",
      { path: "src/uses/tide.ts", symbol: "useTide", destination: "src/sea.ts" },
      { [PAGE]: "import { useTide } from" },
    );
  });

  test("an alias for a folder loads none of its files", () =>
    passes("move_plan", { kind: "directory", path: "src/parts", destination: "src/pieces" }, {}));

  test("an unknown way to name components is a gap", async () => {
    const { call } = openSession({ ...files, "vite.config.js": config("{ directoryAsNamespace: true }") });
    const { verification } = await call("move_plan", move);
    expect(verification.gaps).toEqual([expect.objectContaining({ path: "vite.config.js" })]);
  });
});
