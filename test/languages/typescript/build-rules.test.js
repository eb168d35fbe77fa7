// What a framework's compiler, a bundler or a test runner reads from the text. The type checker is content with each
// of the refused results. Nothing is installed here.

import { describe, expect, test } from "vitest";
import { openVerdicts } from "../../support/verdicts.js";

const REFUSED = "E_UNSAFE_REFACTORING";

function projectWith(dependencies, files) {
  const options = { strict: true, module: "esnext", moduleResolution: "bundler", target: "es2022", types: [] };
  const compilerOptions = { ...options, jsx: "preserve", experimentalDecorators: true, emitDecoratorMetadata: true };
  return {
    "package.json": JSON.stringify({ type: "module", private: true, dependencies }),
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }),
    ...files,
  };
}

const extract = (kind, path, text, name = "part") => ["extract_plan", { kind, path, text, name }];
const at = (tool, path, symbol, args) => [`${tool}_plan`, { path, symbol, ...args }];

const TABLE = {
  Angular: [
    projectWith(
      { "@angular/core": "20" },
      {
        "src/api.ts": `import * as ng from "@angular/core";
@ng.Injectable({ providedIn: "root" })
export class Api { constructor() { console.log("started"); } }\n`,
        "src/box.ts": `import { Component } from "@angular/core";
@Component({ selector: "app-box", template: "{{ twice() }} {{ least() }}" })
class Box { size = 1; twice() { return this.size * 2; } least() { return size; } ngOnInit() { this.size = measure(); } }
const size = 0;
function measure() { return 2; }\n`,
        "src/tag.ts": `import * as ng from "@angular/core";
import { Component, HostListener, ViewChild } from "@angular/core";
import { Api } from "./api";
@Component({ selector: "app-tag", template: "" })
export class Tag {
  label = ng.input("none");
  @ViewChild("box", { static: true }) box: unknown;
  constructor(api: Api) {}
  @HostListener("keyup", ["$event.key", "$event.code"]) press(key: string, code: string) { return key + code; }
}\n`,
      },
    ),
    [extract("function", "src/tag.ts", 'ng.input("none")'), REFUSED],
    [extract("variable", "src/tag.ts", "{ static: true }"), REFUSED],
    [extract("variable", "src/api.ts", '{ providedIn: "root" }'), REFUSED],
    [at("transform", "src/box.ts", "measure", { kind: "to_async" }), REFUSED],
    [at("inline", "src/box.ts", "Box.twice", { kind: "function" }), "passed"],
    [at("inline", "src/box.ts", "Box.least", { kind: "function" }), REFUSED],
    [extract("constant", "src/api.ts", '"root"'), "passed"],
    [["move_plan", { kind: "merge", path: "src/box.ts", destination: "src/tag.ts" }], "passed"],
    [at("reorder", "src/tag.ts", "Tag.press", { kind: "parameters", order: ["code", "key"] }), "partial src/tag.ts:9"],
    [at("signature", "src/tag.ts", "Tag.constructor", { remove: ["api"] }), "partial src/tag.ts:7"],
  ],
  NestJS: [
    projectWith(
      { "@nestjs/common": "11" },
      {
        "src/app.ts": `import { Injectable, Module } from "@nestjs/common";
export class Log { level = 1; }
export class Config { port = 1; }
@Injectable()
export class Mail { constructor(log: Log, config: Config) { console.log(config); } }
@Module({ providers: [Log, Config, Mail] })
export class App {}\n`,
      },
    ),
    [at("signature", "src/app.ts", "Mail.constructor", { remove: ["log"] }), "passed"],
    [at("reorder", "src/app.ts", "Mail.constructor", { kind: "parameters", order: ["config", "log"] }), "passed"],
  ],
  "Next.js": [
    projectWith(
      { next: "15", react: "19" },
      {
        "src/session.ts": 'import { cookies } from "next/headers";\nexport const session = () => cookies();\n',
        "src/format.ts": "export const format = String;\n",
        "src/button.ts": '"use client";\nimport { format } from "./format";\nexport const label = format(1);\n',
        "src/lazy.ts": "export default 1;\n",
        "src/view.ts": `import dynamic from "next/dynamic";
import { Inter } from "next/font/google";
import { useState } from "react";
declare const process: { env: Record<string, string> };
export const inter = Inter({ subsets: ["latin"] });
export const Lazy = dynamic(() => import("./lazy"), { ssr: false });
export const host = () => process.env.NEXT_PUBLIC_HOST;
export const start = () => new Worker(new URL("./work.js", import.meta.url));
function useCount() { return useState(0); }
export function View() {
  const [open] = useState(true);
  async function save() { "use server"; console.log(open); }
  return [useCount(), async () => { await save(); }];
}\n`,
      },
    ),
    [["move_plan", { kind: "merge", path: "src/session.ts", destination: "src/format.ts" }], REFUSED],
    [extract("constant", "src/view.ts", '"latin"'), REFUSED],
    [extract("function", "src/view.ts", 'Inter({ subsets: ["latin"] })'), REFUSED],
    [extract("variable", "src/view.ts", "{ ssr: false }"), REFUSED],
    [extract("constant", "src/view.ts", '"./lazy"'), REFUSED],
    [extract("variable", "src/view.ts", "process.env"), REFUSED],
    [extract("variable", "src/view.ts", "process.env.NEXT_PUBLIC_HOST"), "passed"],
    [extract("variable", "src/view.ts", 'new URL("./work.js", import.meta.url)'), REFUSED],
    [extract("function", "src/view.ts", "useState(true)", "opening"), REFUSED],
    [extract("function", "src/view.ts", "useState(true)", "useOpening"), "passed"],
    [at("rename", "src/view.ts", "useCount", { new_name: "count" }), REFUSED],
    [at("transform", "src/view.ts", "useCount", { kind: "to_async" }), REFUSED],
    [at("inline", "src/view.ts", "View.save", { kind: "function" }), REFUSED],
  ],
  "hoisted mocks": [
    projectWith(
      { vitest: "3", jest: "29" },
      {
        "src/mail.ts":
          "export function send(to: string, text: string) { return to + text; }\nexport const limit = 1;\n",
        "src/notify.ts": 'import { send } from "./mail";\nexport const notify = () => send("a", "b");\n',
        "src/notify.test.ts": `import { expect, vi } from "vitest";
import { notify } from "./notify";
const fake = vi.hoisted(() => vi.fn());
vi.mock("./mail", () => ({ send: fake, limit: 25, later: () => 70 }));
notify();
expect(fake).toHaveBeenCalledWith("a", "b");\n`,
        "src/old.test.js": `import "./notify";
const mockLimit = jest.fn();
jest.mock("./mail", () => ({ other: () => mockLimit() }));\n`,
      },
    ),
    [extract("constant", "src/notify.test.ts", "25"), REFUSED],
    [extract("constant", "src/notify.test.ts", "70"), "passed"],
    [extract("function", "src/notify.test.ts", "vi.hoisted(() => vi.fn())"), REFUSED],
    [at("move", "src/notify.test.ts", "fake", { kind: "to_module", destination: "src/fake.ts" }), REFUSED],
    [at("rename", "src/old.test.js", "mockLimit", { new_name: "limit" }), REFUSED],
    [at("rename", "src/old.test.js", "mockLimit", { new_name: "mockOther" }), "passed"],
    [
      at("reorder", "src/mail.ts", "send", { kind: "parameters", order: ["text", "to"] }),
      "partial src/notify.test.ts:4",
    ],
  ],
  Svelte: [
    projectWith(
      { svelte: "5" },
      {
        "src/count.svelte.ts": `export function counter() {
  let count = $state(0);
  const twice = $derived(count * 2);
  return { read: () => twice, add: () => count++ };
}\n`,
        "src/Old.svelte": `<script lang="ts">
  export let size = Math.max(7, 8);
  let user = { home: { floor: 1 } };
  const climb = () => { user.home.floor += 1; };
</script>
<button on:click={climb}>{user}{size}</button>\n`,
        "src/Page.svelte": '<script lang="ts">import Old from "./Old.svelte";</script>\n<Old size={1} />\n',
        "src/Saved.svelte": `<script lang="ts">
  export let text = "";
  function save(value: string) { console.log(value); }
  export function reset() {}
  $: save(text);
</script>\n`,
        "src/Tag.svelte": `<script lang="ts">
  let { size }: { size: number } = $props();
  let count = $state(7);
  const first = size + 1;
  const twice = $derived(count * 2);
  function add() { const old = twice; count++; console.log(old); }
</script>
<button onclick={add}>{first}</button>\n`,
      },
    ),
    [extract("variable", "src/Old.svelte", "Math.max(7, 8)"), "passed"],
    [extract("variable", "src/Old.svelte", "user.home"), REFUSED],
    [extract("function", "src/Old.svelte", "user.home.floor += 1;"), "passed"],
    [at("transform", "src/Saved.svelte", "save", { kind: "to_async" }), REFUSED],
    [at("move", "src/Saved.svelte", "reset", { kind: "to_module", destination: "src/reset.ts" }), REFUSED],
    [extract("variable", "src/Tag.svelte", "$state(7)"), REFUSED],
    [at("inline", "src/Tag.svelte", "first", { kind: "variable" }), REFUSED],
    [at("inline", "src/Tag.svelte", "add.old", { kind: "variable" }), REFUSED],
    [extract("variable", "src/count.svelte.ts", "count * 2"), REFUSED],
    [extract("function", "src/count.svelte.ts", "count * 2"), "passed"],
    [extract("function", "src/count.svelte.ts", "let count = $state(0);"), REFUSED],
  ],
  Vue: [
    projectWith(
      { vue: "3.5" },
      {
        "src/setup.ts": `import { onMounted } from "vue";
export function load() { return 1; }
function delay() { return 2; }
export function useTimer() { const wait = delay(); onMounted(() => wait); }\n`,
        "src/Count.vue": `<script setup lang="ts">
import { ref } from "vue";
const count = ref(0);
function isOver(limit: number) { return count.value > limit; }
function reset() { count.value = 0; }
</script>
<template><b v-if="isOver(3)" @click="reset" /></template>\n`,
        "src/Tag.vue": `<script setup lang="ts">
import { load } from "./setup";
const { size } = defineProps<{ size: number }>();
const model = defineModel({ default: "none" });
defineOptions({ name: "Tag" });
const first = size + 1;
const loaded = load();
const shade = "first";
</script>
<template><p>{{ first }} {{ loaded }} {{ model }}</p></template>
<style>p { color: v-bind(shade); }</style>\n`,
      },
    ),
    [extract("variable", "src/Tag.vue", '{ default: "none" }'), REFUSED],
    [extract("variable", "src/Tag.vue", '{ name: "Tag" }'), REFUSED],
    [at("inline", "src/Count.vue", "isOver", { kind: "function" }), "passed"],
    [at("transform", "src/Count.vue", "reset", { kind: "to_async" }), "passed"],
    [at("inline", "src/Tag.vue", "shade", { kind: "variable" }), REFUSED],
    [at("inline", "src/Tag.vue", "first", { kind: "variable" }), REFUSED],
    [at("transform", "src/setup.ts", "load", { kind: "to_async" }), REFUSED],
    [at("transform", "src/setup.ts", "delay", { kind: "to_async" }), REFUSED],
  ],
};

describe.each(Object.entries(TABLE))("%s", (_, [files, ...rows]) => {
  test("each plan keeps the framework's rules, or says that it cannot", async () => {
    const { plan } = openVerdicts(files);
    for (const [request, verdict] of rows)
      expect.soft((await plan(...request)).verdict, JSON.stringify(request)).toBe(verdict);
  });
});
