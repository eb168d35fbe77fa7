// The rows of the table for TypeScript and JavaScript. table.js explains the keys; `manifest` adds to package.json,
// `options` to the compiler's options, and `hasField` gives `Door` a field `width`, for the operations on one.

export const hazard = (...lines) => ({ "src/hazard.EXT": `${lines.join("\n")}\n` });
export const importing = (names) => `import ${names} from "./greeter.js";`;
const USES = ['console.log(greet("Bo", "?"), new Door().knock());'];
const DIRECT = [importing("{ Door, greet }"), ...USES];
const library = (name, text) => ({
  [`node_modules/${name}/package.json`]: '{ "type": "module", "main": "index.js" }',
  [`node_modules/${name}/index.js`]: text,
});

/** A row in which the program uses `door` with a library that has types. */
export const withKit = (types, code, ...lines) => ({
  only: "ts",
  hasField: true,
  files: {
    ...library("kit", code),
    "node_modules/kit/index.d.ts": types,
    ...hazard('import * as kit from "kit";', importing("{ Door }"), ...lines),
  },
  manifest: { dependencies: { kit: "1" } },
});
const REQUEST = [
  "export interface Options { json?: unknown }\nexport declare function request(options: Options): void;",
  "export const request = ({ json }) => console.log(JSON.stringify(json));",
];

export const hazards = {
  "a computed key on the module": {
    files: hazard(
      importing("* as all"),
      'const key = ["gr", "eet"].join("");',
      'console.log((all‹ as any›)[key]("Bo", "?"));',
    ),
  },
  "a computed key on an instance": {
    files: hazard(
      importing("{ Door }"),
      'const key = ["kn", "ock"].join("");',
      "console.log((new Door()‹ as any›)[key]());",
    ),
  },
  "a fake that is cast to the class": {
    files: hazard(
      importing("{ Door }"),
      "const visit = (door‹: Door›) => door.knock();",
      'console.log(visit(new Door()), visit({ knock: () => "fake" }‹ as unknown as Door›));',
    ),
  },
  "a type in between that lacks the member": {
    only: "ts",
    amend: (text) => text.replace("Door {", "Door {\n  width = 1;"),
    files: hazard(
      importing("{ Door }"),
      "const panel: { width: number } = new Door();",
      "const visit = (each: { width: number; knock?(): string }) => each.knock?.();",
      "console.log(visit(panel));",
    ),
  },
  "a value that is cast back to another type": {
    only: "ts",
    files: hazard(
      importing("{ Door }"),
      "interface Knocker { knock(): string }",
      "const things: unknown[] = [new Door()];",
      "console.log((things[0] as Knocker).knock());",
    ),
  },
  "a computed key on this": {
    amend: (text) =>
      text.replace("Door {", 'Door {\n  send(half‹: string›) {\n    return (this‹ as any›)["kn" + half]();\n  }\n'),
    files: hazard(importing("{ Door }"), 'console.log(new Door().send("ock"));'),
  },
  "an enumerated module": { files: hazard(importing("* as all"), "console.log(Object.keys(all));") },
  "a module enumerated through a barrel": {
    files: {
      "src/barrel.EXT": 'export * from "./greeter.js";\n',
      ...hazard('import * as all from "./barrel.js";', "for (const key in all) console.log(key);"),
    },
  },
  "an enumerated prototype": {
    files: hazard(importing("{ Door }"), "console.log(Object.getOwnPropertyNames(Door.prototype));"),
  },
  "a module handed to a library": {
    files: hazard('import { serve } from "rpc";', importing("* as all"), "serve(all);"),
    manifest: { dependencies: { rpc: "1" } },
    installed: library("rpc", 'export const serve = (api) => console.log(api.greet("Bo", "?"));'),
  },
  "a value of unknown type": {
    files: hazard(
      importing("{ Door }"),
      "const visit = (door‹: any›) => door.knock();",
      "console.log(visit(new Door()));",
    ),
  },
  "a name in a string": {
    files: hazard(importing("{ Door }"), 'console.log(Reflect.get(new Door(), "knock")());'),
  },
  "a function's own name": { files: hazard(importing("{ greet }"), "console.log(greet.name);") },
  eval: {
    files: hazard(
      importing("{ Door, greet }"),
      `console.log(typeof greet, typeof Door, eval('greet("Bo", "?") + new Door().knock()'));`,
    ),
  },
  "a template": {
    files: { "views/door.hbs": "<p>{{door.knock}}</p>\n" },
    outside: `for (const file of ["src/greeter.js", "src/lib/welcome.js"].filter(fs.existsSync)) {
      const { Door } = await load(file);
      if (Door) new Door()[/door\\.(\\w+)/.exec(read("views/door.hbs"))[1]]();
    }`,
  },
  "a component": {
    files: { "src/Porch.vue": `<script setup>\n${DIRECT.join("\n")}\n</script>\n` },
    outside: `fs.writeFileSync("src/porch.js", read("src/Porch.vue").replace(/<.*>/g, ""));
      await load("src/porch.js");`,
  },
  "a config string": {
    files: { "serverless.yml": "functions:\n  hello:\n    handler: src/greeter.greet\n" },
    outside: `const [, file, name] = /handler: (.*)\\.(\\w+)/.exec(read("serverless.yml"));
      console.log(typeof (await load(file + ".js"))[name]);`,
  },
  "a path in a script": {
    files: { "deploy.sh": "#!/bin/sh\nnode src/greeter.EXT\n" },
    outside: `await load(/node (.*)/.exec(read("deploy.sh"))[1]);`,
  },
  "a computed import path": {
    files: hazard(
      'const file = ["gree", "ter"].join("");',
      'const loaded = await import("./" + file + ".js");',
      'console.log(loaded.greet("Bo", "?"));',
      "export {};",
    ),
  },
  "a glob": {
    files: { "plugins.json": '{ "load": "src/gree*.EXT" }\n' },
    outside: 'console.log(fs.readdirSync("src").filter((name) => name.startsWith("gree")).length);',
  },
  "a mock's factory": {
    files: {
      ...hazard(importing("{ greet }"), 'console.log(greet("Bo", "?"));'),
      "src/hazard.test.EXT":
        'import { vi } from "vitest";\n\nvi.mock("./greeter.js", () => ({ greet: () => "fake" }));\n',
    },
    installed: library("vitest", "export const vi = { mock: (path, make) => (globalThis.mocked = [path, make()]) };"),
    // Prints whether the mock still stands in for what the code imports.
    outside: `await load("src/hazard.test.js");
      const clause = "default" in mocked[1] ? "import greet" : "{ " + Object.keys(mocked[1]) + " }";
      console.log(read("src/hazard.js").includes(clause + ' from "' + mocked[0]));`,
  },
  "a spy": {
    files: hazard('import { vi } from "vitest";', importing("{ Door }"), 'vi.spyOn(Door.prototype, "knock");'),
    installed: library("vitest", "export const vi = { spyOn: (owner, name) => console.log(typeof owner[name]) };"),
  },
  "a library's base class": {
    amend: (text) => `import { Widget } from "widgets";\n\n${text.replace("Door {", "Door extends Widget {")}`,
    manifest: { dependencies: { widgets: "1" } },
    installed: library("widgets", "export class Widget { constructor() { console.log(this.knock?.()); } }"),
  },
  "a registering decorator": {
    only: "ts",
    amend: (text) => `import { route } from "router";\n\n${text.replace("  knock", "  @route\n  knock")}`,
    manifest: { dependencies: { router: "1" } },
    installed: library("router", 'export const route = (_, { name }) => console.log("serving /" + name);'),
  },
  "a file that a tool finds by its place": {
    module: "src/routes/greeter.EXT",
    manifest: { scripts: { start: "file-router src/routes" }, dependencies: { "file-router": "1" } },
    outside: `for (const name of fs.readdirSync("src/routes")) console.log(name, Object.keys(await load("src/routes/" + name)));`,
  },
  "a merge conflict": {
    files: hazard("<<<<<<< ours", 'console.log("ours");', "=======", ...DIRECT, ">>>>>>> theirs"),
    prepare: (text) => text.replace(/^<{7}[^=]*={7}\n|^>{7}.*\n/gm, ""),
  },
  "an oversized file": {
    files: {
      ...hazard(...DIRECT, `// ${"padding ".repeat(600)}`),
      "mortise.config.json": '{ "limits": { "max_file_bytes": 4096 } }\n',
    },
  },
  "an ignored user": {
    files: { ".gitignore": "src/local.*\n", "src/local.EXT": `${DIRECT.join("\n")}\n` },
    outside: 'await load("src/local.js");',
  },
  "an unresolved alias": {
    files: hazard('import { Door, greet } from "~/greeter.js";', ...USES),
    prepare: (text) => text.replace('"~/', '"./'),
  },
  "a load effect": {
    amend: (text) => `console.log("greeter loads");\n\n${text}`,
    files: hazard(importing("{ greet }"), 'console.log(greet("Bo", "?"));'),
  },
  "a hidden toString": {
    files: hazard(
      importing("{ greet }"),
      "let turn = 0;",
      "const name‹: any› = { toString: () => String(++turn) };",
      "const next = () => String(++turn);",
      "console.log(greet(name, next()));",
    ),
  },
  "arguments with effects": {
    files: hazard(
      importing("{ greet }"),
      'const words = ["Bo", "?"];',
      "console.log(greet(words.shift()‹!›, words.shift()‹!›));",
    ),
  },
  "a call through apply": { files: hazard(importing("{ greet }"), 'console.log(greet.apply(null, ["Bo", "?"]));') },
  "an object that reaches an untyped option by way of a variable": withKit(
    ...REQUEST,
    "const options: kit.Options = {};",
    "options.json = new Door();",
    "kit.request(options);",
  ),
  "an object given to a library's generic function": withKit(
    "export declare function sheet<Row>(rows: Row[]): void;",
    "export const sheet = (rows) => console.log(JSON.stringify(rows));",
    "kit.sheet([new Door()]);",
  ),
  "a listener that claims a type": withKit(
    "export declare function hear(channel: string, listener: (...values: any[]) => void): void;",
    "export const hear = (_, listener) => listener({ width: 5 });",
    'kit.hear("doors", (door: Pick<Door, "width">) => console.log(door.width));',
  ),
  "an object filled from untyped data": {
    hasField: true,
    files: hazard(
      importing("{ Door }"),
      `const saved = JSON.parse(['{"wid', 'th":5}'].join(""));`,
      "console.log(Object.assign(new Door(), saved).width);",
    ),
  },
  "a literal of no type that is taken for the class": {
    only: "ts",
    files: hazard(
      importing("{ Door }"),
      "const visit = (door: Door) => door.knock();",
      'const fake: any = { knock: () => "fake" };',
      "console.log(visit(new Door()), visit(fake));",
    ),
  },
  "a fake that an injector hands out": {
    only: "ts",
    files: hazard(
      importing("{ Door }"),
      'const providers = [{ provide: Door, useValue: { knock: () => "fake" } }];',
      "const inject = <T>(token: new () => T) => providers.find(({ provide }) => provide === (token as unknown))?.useValue as T;",
      "console.log(inject(Door).knock());",
    ),
  },
  "a snapshot": {
    hasField: true,
    files: {
      "src/door.test.EXT": `${importing("{ Door }")}\n\nexport const printed = new Door();\n`,
      "src/__snapshots__/door.test.EXT.snap": 'exports[`a door 1`] = `\nDoor {\n  "width": 3,\n}\n`;\n',
    },
    outside: `const [key] = Object.keys((await load("src/door.test.js")).printed);
      const [file] = fs.readdirSync("src/__snapshots__");
      console.log(read("src/__snapshots__/" + file).includes('"' + key + '"'));`,
  },
  "a folder that a runner collects": {
    only: "ts",
    // The gap is where the change starts or ends.
    amend: (text) => text,
    manifest: { devDependencies: { jest: "29" }, jest: { testRegex: "/lib/" } },
    outside: 'console.log(fs.existsSync("src/lib/welcome.js"));',
  },
  "an optional member that only a subclass fills": {
    only: "ts",
    amend: (text) =>
      text.replace("export class Door {", "export class Panel {\n  size = 1;\n}\n\nexport class Door extends Panel {"),
    files: hazard(
      importing("{ Door, type Panel }"),
      "const panel: Panel = new Door();",
      "const visit = (each: { size: number; knock?(): string }) => each.knock?.();",
      "console.log(visit(panel));",
    ),
  },
  "an object that is serialized under another type": {
    only: "ts",
    hasField: true,
    files: hazard(
      importing("{ Door }"),
      "const lost: unknown[] = [new Door()];",
      "const save = (value: object) => JSON.stringify(value);",
      "console.log(save({ doors: [...lost] }));",
    ),
  },
  "a key that is shown": {
    only: "ts",
    hasField: true,
    files: hazard(
      importing("{ Door }"),
      'const label = (key: keyof Door) => "field_" + key;',
      'console.log(label("width"));',
    ),
  },
  "a file's name filled into a path": {
    files: hazard(
      'const load = (name‹: string›) => import("./" + name + ".js");',
      'console.log(Object.keys(await load("greeter")).length);',
    ),
  },
  "decorator metadata": {
    only: "ts",
    options: { experimentalDecorators: true, emitDecoratorMetadata: true },
    files: hazard(
      importing("* as all"),
      'const metadata = (key: string, types: unknown[]) => () => key.endsWith("paramtypes") ? console.log(typeof types[0], types[0] === Object) : undefined;',
      "Object.assign(Reflect, { metadata });",
      "const Part = (_: unknown) => {};",
      "@Part",
      "class Hall { constructor(readonly door: all.Door) {} }",
    ),
  },
  "a mock that a test expects arguments of": {
    files: {
      "src/hazard.test.EXT": `import { expect, vi } from "vitest";

const fake = vi.hoisted(() => vi.fn());
vi.mock("./greeter.js", () => ({ greet: fake }));
expect(fake).toHaveBeenCalledWith("Ann", "!");
`,
    },
    // Prints whether the program still makes the call that the test expects.
    outside: `const [, expected] = /CalledWith(\\(.*\\))/.exec(read("src/hazard.test.js"));
      const main = read("src/main.js");
      console.log(!main.includes('"Ann"') || main.includes(expected));`,
  },
  "a callback": { files: hazard(importing("{ greet }"), 'console.log(["Bo", "?"].reduce(greet));') },
};

export const controls = {
  "nothing else": {},
  prose: {
    files: {
      "README.md": "The greeter is there to greet people who knock at the door.\n",
      "CHANGELOG.md": "- Added `greet` and `Door.knock` in src/greeter.EXT.\n",
      ...hazard("// We greet all who knock.", 'console.log("Please knock, and we will greet you.");', "export {};"),
    },
  },
  "a field beside data that is sent": {
    hasField: true,
    files: hazard("console.log(JSON.stringify({ height: 2 }));", "export {};"),
  },
  "a namesake": {
    files: hazard(
      'const greet = () => "another";',
      'class Gate {\n  knock() {\n    return "clang";\n  }\n}',
      "console.log(greet(), new Gate().knock());",
      "export {};",
    ),
  },
  "a computed key on something else": {
    files: hazard(
      "const prices‹: Record<string, number>› = { tea: 1 };",
      "for (const key of Object.keys(prices)) console.log(prices[key]);",
      "export {};",
    ),
  },
};
