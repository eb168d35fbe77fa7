import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { TS_PROJECT } from "../../support/workspace.js";

const RUNNER = `declare const vi: {
  mock(path: string, factory: () => unknown): void;
  hoisted<T>(make: () => T): T;
  fn<T>(make: T): T;
};
declare function provide(providers: unknown[]): void;
export {};
`;

/** Each has a key `search`, which the tested code would read under a type of its own. */
const DOUBLES = [
  'vi.mock("./store.js", () => ({ search: 1 }));',
  'vi.mock("./store.js", async () => { return { state: { search: 1 } }; });',
  'const mocks = vi.hoisted(() => ({ search: 1 }));\nvi.mock("./store.js", () => mocks);',
  'function double() { return { search: 1 }; }\nvi.mock("./store.js", double);',
  'class Fake { search() {} }\nvi.mock("./store.js", () => ({ Store: Fake }));',
  'vi.mock("./store.js", () => ({ useStore: vi.fn(() => ({ search: 1 })) }));',
  "(globalThis as any).fetch = async () => ({ search: 1 });",
  'const place = { search: "" };\nObject.defineProperty(globalThis, "location", { value: place });',
  'provide([{ provide: "store", useFactory: () => ({ search: 1 }) }]);',
];
const PLAIN = "function setUp() { return { search: 1 }; }\nconst count: number = setUp().search;";

test("a key of a test's double is not renamed without doubt", async () => {
  const sources = [...DOUBLES, PLAIN].map((code, index) => [`src/t${index}.test.ts`, `${code}\n${RUNNER}`]);
  const { call } = openSession({ ...TS_PROJECT, "src/store.ts": "export {};\n", ...Object.fromEntries(sources) });
  for (const [path, text] of sources) {
    const plan = await call("rename_plan", { path, line: 1, character: text.indexOf("search"), new_name: "found" });
    const isDoubted = plan.verification.gaps.some((gap) => gap.code === "twin_file" && gap.path === path);
    expect.soft(isDoubted, text).toBe(!text.startsWith(PLAIN));
  }
});
