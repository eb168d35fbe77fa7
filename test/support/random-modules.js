import path from "node:path";
import { randomFrom } from "./random-programs.js";

// Programs of several modules whose loading, order and shared state all show in the output. Parameters take their
// names from a small pool, so that a new name or a new import often meets a namesake.

export const NAME_POOL = ["size", "rate", "total"];
const STEMS = ["log", "north", "deep/east", "south", "deep/west", "main"];

const typescript = {
  file: (stem) => `src/${stem}.ts`,
  log: 'let clock = 0;\nexport function tick(n: number): number {\n  console.log("tick", n);\n  return ++clock;\n}',
  imports({ style, name, local, stem }, importer) {
    const specifier = path.posix.relative(path.posix.dirname(importer), stem).replace(/^(?!\.)/, "./");
    const clause = { named: `{ ${name} }`, aliased: `{ ${name} as ${local} }`, module: `* as ${local}` }[style];
    return `import ${clause} from "${specifier}.js";`;
  },
  value: ({ name, prefix }, value) => `${prefix}const ${name}: number = ${value};`,
  function: ({ name, prefix, parameter }, value) =>
    `${prefix}function ${name}(${parameter}: number): number {\n  return ${value};\n}`,
  counter: ({ name, prefix }, value) =>
    `let ${name}_count = 0;\n${prefix}function ${name}(step: number): number {\n  return (${name}_count += step + ${value});\n}`,
  class: ({ name, prefix, parameter, method }, value) =>
    `${prefix}class ${name} {\n  ${method}(${parameter}: number): number {\n    return ${value};\n  }\n}`,
  construct: (name) => `new ${name}()`,
  print: (value) => `console.log(${/^[a-z]\w*$/.test(value) ? `{ ${value} }` : value});`,
};

const python = {
  file: (stem) => (stem === "main" ? "main.py" : `app/${stem}.py`),
  log: 'clock = 0\ndef tick(n: int) -> int:\n    global clock\n    print("tick", n)\n    clock += 1\n    return clock',
  imports({ style, name, local, stem }) {
    const module = `app.${stem.replace("/", ".")}`;
    if (style === "module") return `import ${module} as ${local}`;
    return `from ${module} import ${name}${style === "aliased" ? ` as ${local}` : ""}`;
  },
  value: ({ name }, value) => `${name}: int = ${value}`,
  function: ({ name, parameter }, value) => `def ${name}(${parameter}: int) -> int:\n    return ${value}`,
  counter: ({ name }, value) =>
    `${name}_count = 0\ndef ${name}(step: int) -> int:\n    global ${name}_count\n    ${name}_count += step + ${value}\n    return ${name}_count`,
  class: ({ name, parameter, method }, value) =>
    `class ${name}:\n    def ${method}(self, ${parameter}: int) -> int:\n        return ${value}`,
  construct: (name) => `${name}()`,
  print: (value) => `print(${value})`,
  packages: { "app/__init__.py": "", "app/deep/__init__.py": "" },
};

/** The `files` of a program in "typescript" or "python", its `modules` but the entry, and their `declarations`. */
export function randomModules(seed, language) {
  const syntax = { typescript, python }[language];
  const { pick, chance, below } = randomFrom(seed);
  const files = { ...syntax.packages, [syntax.file("log")]: `${syntax.log}\n` };
  const declarations = [{ kind: "function", name: "tick", stem: "log", prefix: "export " }];

  for (const stem of STEMS.slice(1)) {
    const imports = new Set();
    const reach = ({ name, stem: home }) => {
      if (home === stem) return name;
      const style = pick(["named", "named", "aliased", "module"]);
      const local = { named: name, aliased: `my_${name}`, module: `${path.posix.basename(home)}_module` }[style];
      imports.add(syntax.imports({ style, name, local, stem: home }, stem));
      return style === "module" ? `${local}.${name}` : local;
    };
    const use = (argument) => {
      const visible = declarations.filter((each) => each.prefix || each.stem === stem);
      const used = chance(0.15) ? declarations[0] : pick(visible);
      if (used.kind === "value") return reach(used);
      return `${used.kind === "class" ? `${syntax.construct(reach(used))}.${used.method}` : reach(used)}(${argument})`;
    };
    const statements = Array.from({ length: stem === "main" ? 8 : 4 }, () => {
      if (stem === "main" || chance(0.1)) return syntax.print(use(below(9)));
      const kind = pick(["value", "function", "function", "counter", "class"]);
      const name = `${kind === "class" ? "Kind" : "item"}${declarations.length}`;
      const [parameter, method] = [pick(NAME_POOL), pick(["apply", "measure"])];
      const declaration = { kind, name, stem, parameter, method, prefix: chance(0.75) ? "export " : "" };
      const argument = ["function", "class"].includes(kind) ? parameter : below(9);
      const text = syntax[kind](declaration, chance(0.25) ? `${argument} + 1` : `${use(argument)} + ${argument}`);
      declarations.push(declaration);
      return text;
    });
    files[syntax.file(stem)] = `${[...imports, "", ...statements].join("\n")}\n`;
  }
  return {
    files,
    modules: STEMS.slice(0, -1).map(syntax.file),
    declarations: declarations.map((each) => ({ ...each, path: syntax.file(each.stem) })),
  };
}
