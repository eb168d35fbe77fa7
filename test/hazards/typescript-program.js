import { posix } from "node:path";
import { ScriptTarget } from "typescript/ast";
import { API, JsxEmit, ModuleKind } from "typescript/sync";
import { afterAll } from "vitest";
import { outputOf } from "../support/cases.js";
import { TS_PROJECT } from "../support/workspace.js";

const MODULE = `export function greet(name‹: string›, mark‹: string›)‹: string› {
  return \`hello \${name}\${mark}\`;
}

export class Door {
  knock()‹: string› {
    return "who is there";
  }
}

export const MOTTO = "be kind";
`;

const MAIN = {
  all: 'import { Door, greet, MOTTO } from "./greeter.js";\n\nconsole.log(greet("Ann", "!"), new Door().knock(), MOTTO);\n',
  module: 'import { Door, MOTTO } from "./greeter.js";\n\nconsole.log(new Door() instanceof Door, MOTTO);\n',
  none: 'console.log("alone");\nexport {};\n',
};

const VIEW = `‹declare global { namespace JSX { interface IntrinsicElements { [tag: string]: object } } }›
const h = (tag‹: any›, props‹: object›, ...children‹: string[]›) => (tag.call ? tag(props) : children.join());
const view = (name‹: string›) => <p><b>{greet(name, name)}</b></p>;
console.log(view("Cy"));
`;

/** The forms of the program that some operations need. `spell` is as in programIn. */
function variantsOf(extension, spell) {
  const withFiles = (program, files) => ({ ...program, files: { ...program.files, ...files } });
  const amending = (old, text) => (program) =>
    withFiles(program, { [program.module]: program.files[program.module].replace(old, spell(text)) });
  const specifier = (from, to) =>
    posix
      .relative(posix.dirname(from), to)
      .replace(/^(?!\.)(.*)/, "./$1")
      .replace(/ts$/, "js");
  const main = spell("src/main.EXT");
  const appending = (program, text) => withFiles(program, { [main]: program.files[main] + text });
  const importing = (clause, { module }) => `import ${clause} from "${specifier(main, module)}";\n`;
  const types = amending(
    /export function greet\(name: string, mark: string\)/,
    "export type Mark = string;\n\nexport function greet(name: string | number, mark: Mark)",
  );
  return {
    namedExports: (program) => program,
    unusedParameter: amending(/\$\{name\}/, ""),
    repeats: amending(/return `hello.*/, 'console.log(mark + mark);\n  return "hello " + name + (mark + mark);'),
    ownUse: amending("  knock()", "  sound = this.knock();\n\n  knock()"),
    field: (program, { hasField }) =>
      hasField && amending("  knock()", "  isWide = () => this.width > 3;\n\n  knock()")(program),
    unusedField: (program, { hasField }) => hasField && program,
    ...(extension === "ts" && { types }),
    defaultExport(program, { module }) {
      const exporting = amending(/$/, '\nexport default function wave() {\n  return "bye";\n}\n')(program);
      return module ? exporting : appending(exporting, `${importing("wave", program)}console.log(wave());\n`);
    },
    barrel(program) {
      const { module, destination, files } = program;
      const barrel = `export * from "${specifier(module, destination)}";\n`;
      return withFiles(program, { [module]: barrel, [destination]: files[module] });
    },
    store(program, { amend, hasField }) {
      const stored = amending(/$/, '\nexport const useDoor = () => ({ knock: () => "who is there" });\n')(program);
      // What a row adds to the class, the store does not have, and an import that only eval names is compiled away.
      const users = Object.entries(stored.files).filter(
        ([, text]) => !amend && !hasField && text.includes("new Door()") && !text.includes("eval("),
      );
      const redirect = (text) => text.replaceAll("new Door()", "useDoor()").replace("{ Door", "{ useDoor, Door");
      return withFiles(stored, Object.fromEntries(users.map(([name, text]) => [name, redirect(text)])));
    },
    markup(program) {
      const view = spell("src/view.EXTx");
      const config = program.files["tsconfig.json"]?.replace('"strict"', '"jsx":"react","jsxFactory":"h","strict"');
      const files = {
        [view]: importing("{ greet }", program) + spell(VIEW),
        ...(config && { "tsconfig.json": config }),
      };
      return { ...appending(withFiles(program, files), 'import "./view.js";\n'), view };
    },
  };
}

function withOptions(config, options) {
  const parsed = JSON.parse(config);
  return JSON.stringify({ ...parsed, compilerOptions: { ...parsed.compilerOptions, ...options } });
}

/** Runs each numbered folder's program in one process. */
const DRIVER = `import { format } from "node:util";
const results = [];
const home = process.cwd();
for (let index = 0; index < Number(process.argv[2]); index++) {
  const result = { output: "" };
  console.log = (...values) => void (result.output += format(...values) + "\\n");
  process.chdir(home + "/" + index);
  try {
    await import("./" + index + "/src/main.js");
    await import("./" + index + "/outside.js");
  } catch (error) {
    result.error = String(error);
  }
  results.push(result);
}
process.stdout.write(JSON.stringify(results));
`;

/**
 * The table's program in TypeScript ("ts") or JavaScript ("js"). Rows are written once: ‹…› holds what only
 * TypeScript has, and .EXT stands for the extension.
 */
export function programIn(extension) {
  const api = new API({ cwd: process.cwd() });
  afterAll(() => api.close());
  const spell = (text) => text.replace(/‹(.*?)›/g, extension === "ts" ? "$1" : "").replaceAll(".EXT", `.${extension}`);
  const spellAll = (files) => Object.fromEntries(Object.entries(files).map((entry) => entry.map(spell)));

  function program({ files = {}, amend, module, manifest, options, hasField }, uses) {
    const text = hasField ? MODULE.replace("Door {", "Door {\n  width = 3;\n") : MODULE;
    const path = spell(module ?? "src/greeter.EXT");
    const destination = spell("src/lib/welcome.EXT");
    const load = "src/hazard.EXT" in files ? 'import "./hazard.js";\n' : "";
    return {
      module: path,
      destination,
      places: [
        ...Object.keys(spellAll(files)),
        ...(amend || module ? [path, destination] : []),
        ...(manifest ? ["package.json"] : []),
      ],
      files: spellAll({
        ...(extension === "ts" && TS_PROJECT),
        ...(options && { "tsconfig.json": withOptions(TS_PROJECT["tsconfig.json"], options) }),
        "package.json": `${JSON.stringify({ type: "module", private: true, main: "src/main.EXT", ...manifest }, null, 2)}\n`,
        [path]: amend?.(text) ?? text,
        "src/main.EXT": load + MAIN[module ? "none" : uses],
        ...files,
      }),
    };
  }

  const compiled = new Map();
  function compile(name, text, options) {
    if (!/(?<!\.d)\.(ts|[jt]sx)$/.test(name)) return [name, text];
    const markup = name.endsWith("x") && { jsx: JsxEmit.React, jsxFactory: "h" };
    const compilerOptions = { module: ModuleKind.ESNext, target: ScriptTarget.ES2022, ...markup, ...options };
    const fileName = markup ? "module.tsx" : "module.ts";
    const key = JSON.stringify([text, options]);
    if (!compiled.has(key)) compiled.set(key, api.transpileModule(text, { compilerOptions, fileName }).outputText);
    return [name.replace(/\w+$/, "js"), compiled.get(key)];
  }

  function run(trees, { outside = "", installed, options, prepare = (text) => text }) {
    const helpers = `import fs from "node:fs";
const read = (file) => fs.readFileSync(file, "utf8");
const load = (file) => import("./" + file.replace(/\\.ts$/, ".js"));\n`;
    const files = trees.flatMap((tree, index) =>
      Object.entries({ ...tree, ...installed, "outside.js": helpers + outside }).map(([name, text]) =>
        compile(`${index}/${name}`, prepare(text, name), options),
      ),
    );
    const tree = { ...Object.fromEntries(files), "driver.mjs": DRIVER };
    return JSON.parse(outputOf(tree, `node driver.mjs ${trees.length}`));
  }

  return { program, variants: variantsOf(extension, spell), run };
}
