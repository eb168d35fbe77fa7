import { expect, test } from "vitest";
import { programIn } from "../../hazards/typescript-program.js";
import { openSession, REASONED_REFUSALS } from "../../support/cases.js";
import { randomFrom } from "../../support/random-programs.js";
import { TS_PROJECT, treeAfter, writeTree } from "../../support/workspace.js";

// For a longer run: PROPERTY_SEED=100 PROPERTY_PROGRAMS=50 npx vitest run structure-property
const FIRST_SEED = Number(process.env.PROPERTY_SEED ?? 0);
const PROGRAMS = Number(process.env.PROPERTY_PROGRAMS ?? 3);
const { run } = programIn("ts");

/** Like React, it calls a component only after the whole tree of elements is made. */
const RUNTIME = `export const h = (tag: any, props: any, ...children: unknown[]): any => ({ tag, props: { ...props, children } });
export function render(node: any): string {
  if (Array.isArray(node)) return node.map(render).join("");
  if (typeof node !== "object") return String(node);
  const { key = "", ...props } = node.props;
  return key + (typeof node.tag === "string" ? "<" + render(props.children) + ">" : render(node.tag(props)));
}
declare global {
  namespace JSX {
    interface IntrinsicElements { [tag: string]: object }
    interface IntrinsicAttributes { key?: number }
  }
}
`;

/** A store, aliases of types, and markup that reads and changes state, with a request for each. */
function sampleOf(seed) {
  const { pick, below, chance } = randomFrom(seed);
  const elements = [];
  const value = (names) => pick([...names, ...names, "store.size", "store.bump(1)", "turn", "turn++"]);
  const element = (names, depth, key = "") => {
    const child = () => {
      if (depth === 0 || chance(0.3)) return `{${value(names)}}`;
      const inList = () => `{[1, 2].map((item) => ${element([...names, "item"], depth - 1, " key={item}")})}`;
      return chance(0.3) ? inList() : element(names, depth - 1);
    };
    elements.push(`<p${key}>${Array.from({ length: 1 + below(2) }, child).join("")}</p>`);
    return elements.at(-1);
  };
  const type = (depth) =>
    depth === 0
      ? pick(["T", "string", "T | undefined", "keyof T", "() => T"])
      : pick([`(${type(depth - 1)})[]`, `(${type(depth - 1)}) | null`, `{ a: ${type(depth - 1)} }`]);
  const alias = type(below(3));
  const use = pick(["Alias<A>[]", "keyof Alias<A>", "Alias<A | 1> & object", "[Alias<A>?]"]);
  const taking = pick([
    "const { bump } = useStore();",
    "const { bump: bump } = useStore();",
    "const bump = store.bump;",
  ]);
  const files = {
    "src/runtime.ts": RUNTIME,
    "src/store.ts": `export function useStore() {
  const bump = (step: number) => (store.size += step);
  const store = { size: ${below(5)}, ${pick(["bump", "bump: bump"])} };
  return store;
}
export type Alias<T> = ${alias};
`,
    "src/main.tsx": `import { h, render } from "./runtime.js";
import { type Alias, useStore } from "./store.js";
const store = useStore();
let turn = 0;
${taking}
type A = { b: 1 };
type Expanded = ${use.replace(/Alias<(.*?)>/, (_, given) => `(${alias.replaceAll("T", `(${given})`)})`)};
export const same = (given: ${use}): Expanded => given;
function View({ a, b }: { a: number; b: string }) {
  return ${element(["a", "b"], 2)};
}
console.log(render(<View a={bump(2)} b="b" />), [1].map(bump), store.size, turn);
`,
  };
  const markup = { path: "src/main.tsx", text: pick(elements), name: "Part", all_occurrences: true };
  const bump = { path: "src/store.ts", symbol: "useStore.bump" };
  const requests = [
    ["extract_plan", { kind: "component", ...markup }],
    ["inline_plan", { kind: "type", path: "src/store.ts", symbol: "Alias" }],
    ["rename_plan", { path: "src/store.ts", line: 3, character: 18, new_name: "total" }],
    ["signature_plan", { ...bump, add: [{ name: "extra", value: "9", before: "step" }] }],
  ];
  return { files, requests };
}

test("components, types and the members of a store keep the output, or the plan does not pass", async () => {
  const config = TS_PROJECT["tsconfig.json"].replace('"strict"', '"jsx":"react","jsxFactory":"h","strict"');
  const { root, call } = openSession({ ...TS_PROJECT, "tsconfig.json": config });
  const results = [];
  for (let seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
    const { files, requests } = sampleOf(seed);
    writeTree(root, files);
    const before = { ...TS_PROJECT, ...files };
    for (const [tool, args] of requests) {
      const title = `seed ${seed}, ${tool}: ${JSON.stringify(args)}`;
      const plan = await call(tool, args).catch((error) => error);
      if (plan instanceof Error) expect(REASONED_REFUSALS, `${title}: ${plan.message}`).toContain(plan.name);
      else expect(plan.verification.new_errors, title).toEqual([]);
      if (plan.verification?.status === "passed")
        results.push({ tool, title, trees: [before, await treeAfter(root, before, plan)] });
    }
  }
  const outputs = run(
    results.flatMap(({ trees }) => trees),
    {},
  );
  for (const [index, { title }] of results.entries()) {
    expect(outputs[2 * index].error).toBeUndefined();
    expect(outputs[2 * index + 1], title).toEqual(outputs[2 * index]);
  }
  expect(new Set(results.map(({ tool }) => tool)).size, "each operation must pass at least once").toBe(4);
});
