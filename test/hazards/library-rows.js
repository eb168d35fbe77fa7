// The rows in which a library for settings, stores or tests goes by a name. table.js explains the keys.

import { hazard, importing, withKit } from "./typescript-rows.js";

export const hazards = {
  "a setting that is read by its path": withKit(
    "export declare function load(make: () => Record<string, any>): void;\nexport declare const config: { get(path: string): any };",
    'let all;\nexport const load = (make) => (all = make());\nexport const config = { get: (path) => path.split(".").reduce((value, key) => value[key], all) };',
    "kit.load(() => ({ door: new Door() }));",
    'console.log(kit.config.get("door.width"));',
  ),
  "a state that a library stores": withKit(
    "export declare function persist<State>(make: () => State): State;",
    "export const persist = (make) => console.log(JSON.stringify(make()));",
    "const { persist } = kit;",
    "persist(() => new Door());",
  ),
  "a library's type argument that nothing checks": withKit(
    "export declare function provide(make: () => unknown): void;\nexport declare function take<T>(): T;",
    "let kept;\nexport const provide = (make) => (kept = make());\nexport const take = () => kept;",
    "kit.provide(() => new Door());",
    "console.log(kit.take<{ width: number }>().width);",
  ),
  "a callback that claims its key": {
    only: "ts",
    hasField: true,
    files: hazard(
      importing("{ Door }"),
      "const door = new Door();",
      'console.log(["{wid", "th}"].join("").replace(/\\{(\\w+)\\}/, (_, key: keyof Door) => String(door[key])));',
    ),
  },
  "the keys that a test expects": withKit(
    "export declare function expect<T>(actual: T): { toMatchObject<E>(expected: E): void };",
    "export const expect = (actual) => ({ toMatchObject: (expected) => console.log(Object.keys(expected).map((key) => key in actual)) });",
    "const { expect } = kit;",
    "expect(new Door()).toMatchObject({ width: 3 });",
  ),
  "a double that is made from names": withKit(
    "export declare function createSpyObj(label: string, methods: string[]): any;",
    'export const createSpyObj = (_, names) => Object.fromEntries(names.map((name) => [name, () => "spied"]));',
    "const visit = (door: Door) => door.knock();",
    'console.log(visit(kit.createSpyObj("Door", ["knock"])));',
  ),
  "a specifier that is put together in steps": {
    files: hazard(
      'const FOLDER = ".";',
      'const load = (name‹: string›) => { let path = FOLDER + "/"; path += name; return import(path); };',
      'console.log((await load(["gree", "ter.js"].join(""))).greet("Bo", "?"));',
    ),
  },
  "the listed keys of a module that a pattern loads": {
    files: hazard(
      'const load = (name‹: string›) => import("./" + name + ".js");',
      'console.log(Object.keys(await load("greeter")).length);',
    ),
  },
};

export const controls = {};
