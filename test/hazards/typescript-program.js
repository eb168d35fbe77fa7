import { ScriptTarget } from "typescript/ast";
import { API, ModuleKind } from "typescript/sync";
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

  function program({ files = {}, amend, module, manifest }, uses) {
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
        "package.json": `${JSON.stringify({ type: "module", private: true, main: "src/main.EXT", ...manifest }, null, 2)}\n`,
        [path]: amend?.(MODULE) ?? MODULE,
        "src/main.EXT": load + MAIN[module ? "none" : uses],
        ...files,
      }),
    };
  }

  const compiled = new Map();
  function compile(name, text) {
    if (!name.endsWith(".ts")) return [name, text];
    const compilerOptions = { module: ModuleKind.ESNext, target: ScriptTarget.ES2022 };
    if (!compiled.has(text)) compiled.set(text, api.transpileModule(text, { compilerOptions }).outputText);
    return [name.replace(/ts$/, "js"), compiled.get(text)];
  }

  function run(trees, { outside = "", installed, prepare = (text) => text }) {
    const helpers = `import fs from "node:fs";
const read = (file) => fs.readFileSync(file, "utf8");
const load = (file) => import("./" + file.replace(/\\.ts$/, ".js"));\n`;
    const files = trees.flatMap((tree, index) =>
      Object.entries({ ...tree, ...installed, "outside.js": helpers + outside }).map(([name, text]) =>
        compile(`${index}/${name}`, prepare(text, name)),
      ),
    );
    const tree = { ...Object.fromEntries(files), "driver.mjs": DRIVER };
    return JSON.parse(outputOf(tree, `node driver.mjs ${trees.length}`));
  }

  return { program, run };
}
