// Reads the sources of installed libraries: which classes a class inherits from, and which names a package uses.

import fs from "node:fs";
import path from "node:path";
import type { Context } from "../../../api/language.js";
import { type TreeNode, treeOfText } from "../../../shared/tree/tree.js";
import { readImports } from "../../modules/read-imports.js";
import { isStandardModule } from "../../modules/standard-library.js";
import type { Project } from "../../projects/project.js";
import { definitionsAt } from "./definitions.js";
import type { KeyPattern } from "./look-ups.js";

/** The names that some code uses. */
export interface Vocabulary {
  /** Those that it declares, reads from an object, or spells in a string. */
  members: Set<string>;
  /** Those that it asks an object for, with `getattr` or `hasattr`. */
  asked: Set<string>;
  /** Those that it puts together, as `clean_*`. */
  built: Set<KeyPattern>;
}

export interface LibraryClass {
  /** With its module. */
  name: string;
  text: string;
  declares: Set<string>;
  bases: string[];
  metaclass: string | undefined;
}

export interface LibraryAncestry {
  classes: LibraryClass[];
  metaclasses: LibraryClass[];
  /** The bases from Python's own library. */
  standard: string[];
  /** Every base was found. */
  isComplete: boolean;
}

interface LibraryModule {
  classes: Map<string, LibraryClass>;
  /** The absolute name that each import or alias stands for. */
  names: Map<string, string>;
  starred: string[];
  text: string;
}

const MOST_FILES = 4000;
const cache = new Map<string, { stamp: number; value: unknown }>();

/** Installing a package anew changes the time of its folder and files. */
function cached<Value>(file: string, kind: string, read: () => Value): Value | undefined {
  try {
    const stamp = fs.statSync(file).mtimeMs;
    if (cache.get(kind + file)?.stamp !== stamp) cache.set(kind + file, { stamp, value: read() });
    return cache.get(kind + file)?.value as Value;
  } catch {
    return undefined;
  }
}

/** The folder in which the checker finds the source of a package that the workspace imports. */
export function installRootOf(context: Context, project: Project, dotted: string): Promise<string | undefined> {
  const top = dotted.replace(/\..*/, "");
  return project.remember(`install root of ${top}`, async () => {
    for (const file of project.mentioning(top)) {
      const entry = file.imports.find(({ module }) => module.split(".")[0] === top);
      if (!entry || file.moduleOf(entry)) continue;
      const found = await definitionsAt(context, file, entry.statement.field("module_name") ?? entry.node);
      // A stub has no bodies, so it does not show what the library calls.
      return found
        .map((each) => path.resolve(context.workspace.root, each.path).replace(/[\\/]__init__\.pyi?$/, ""))
        .map((each) => path.dirname(each))
        .find((root) => fileOf(root, top) !== undefined);
    }
    return undefined;
  });
}

function fileOf(root: string, module: string): string | undefined {
  const stem = path.join(root, ...module.split("."));
  return [path.join(stem, "__init__.py"), `${stem}.py`].find((file) => fs.existsSync(file));
}

/** Of the package that a dotted name starts with. Undefined where it is missing, or too large to read. */
export function packageVocabularyOf(root: string, dotted: string): Vocabulary | undefined {
  const first = fileOf(root, dotted.replace(/\..*/, ""));
  if (!first?.endsWith("__init__.py")) return first ? cached(first, "words", () => readAll([first])) : undefined;
  const folder = path.dirname(first);
  return cached(folder, "words", () => {
    const files = fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((each) => /\.pyi?$/.test(each) && !/(^|[\\/])tests[\\/]/.test(each));
    return files.length > MOST_FILES ? undefined : readAll(files.map((each) => path.join(folder, each)));
  });
}

function readAll(files: readonly string[]): Vocabulary {
  return vocabularyOf(files.map((file) => fs.readFileSync(file, "utf8")));
}

export function vocabularyOf(texts: readonly string[]): Vocabulary {
  const words: Vocabulary = { members: new Set(), asked: new Set(), built: new Set() };
  for (const text of texts) {
    for (const [, name, field] of text.matchAll(/(?:def |[.'"])([A-Za-z_]\w*)|^ +(\w+) ?[:=]/gm))
      words.members.add(name ?? field ?? "");
    for (const [, name = ""] of text.matchAll(/(?:get|has)attr\([^,\n]+,\s*["'](\w+)["']/g)) words.asked.add(name);
    for (const [, start, end = ""] of text.matchAll(/["'](_*[A-Za-z]\w*_)(?:(?:%s|\{[^}\n]*\})(\w*)["']|["']\s*\+)/g))
      words.built.add(`${start}*${end}`);
  }
  return words;
}

/** A library's class and all that it inherits from, in whichever packages. */
export function libraryAncestryIn(root: string, qualified: string): LibraryAncestry {
  const found: LibraryAncestry = { classes: [], metaclasses: [], standard: [], isComplete: true };
  const waiting = new Set([qualified]);
  for (const name of waiting) {
    const target = isStandardModule(name) ? name : declarationOf(root, name);
    if (typeof target === "object") {
      found.classes.push(target.declared ?? { name, text: "", declares: new Set(), bases: [], metaclass: undefined });
      for (const base of target.declared?.bases ?? []) waiting.add(base);
      const metaclass = target.declared?.metaclass && declarationOf(root, target.declared.metaclass);
      if (typeof metaclass === "object" && metaclass.declared) found.metaclasses.push(metaclass.declared);
      found.isComplete &&= target.declared !== undefined;
    } else if (target === undefined) found.isComplete = false;
    else found.standard.push(target);
  }
  return found;
}

/** Follows a name through imports. A string is the name that it has in Python's own library. */
function declarationOf(
  root: string,
  qualified: string,
  seen = new Set<string>(),
): { module: LibraryModule; declared: LibraryClass | undefined } | string | undefined {
  if (isStandardModule(qualified)) return qualified;
  const [, home = "", name = ""] = /^(.*)\.(\w+)$/.exec(qualified) ?? [];
  const file = home === "" || seen.has(qualified) ? undefined : fileOf(root, home);
  const module = file && cached(file, "module", () => readModule(file, home));
  if (!module) return undefined;
  seen.add(qualified);
  const declared = module.classes.get(name);
  if (declared || new RegExp(`^(async )?def ${name}\\b`, "m").test(module.text)) return { module, declared };
  const imported = module.names.get(name);
  if (imported) return declarationOf(root, imported, seen);
  for (const other of module.starred.filter((each) => !isStandardModule(each))) {
    const found = declarationOf(root, `${other}.${name}`, seen);
    if (found) return found;
  }
  return undefined;
}

function readModule(file: string, name: string): LibraryModule {
  const text = fs.readFileSync(file, "utf8");
  const root = treeOfText("python", text);
  const module: LibraryModule = { classes: new Map(), names: new Map(), starred: [], text };
  const absolute = (spelled: string): string => {
    const dots = /^\.*/.exec(spelled)?.[0].length ?? 0;
    const above = name.split(".").slice(0, name.split(".").length - dots + Number(file.endsWith("__init__.py")));
    return dots === 0 ? spelled : [...above, spelled.slice(dots)].filter(Boolean).join(".");
  };
  for (const { from, imported, alias, name: bound = "" } of readImports(root)) {
    if (imported === "*") module.starred.push(absolute(from ?? ""));
    else if (!module.names.has(bound))
      module.names.set(bound, from === undefined ? (alias ? imported : bound) : `${absolute(from)}.${imported}`);
  }
  const classes = root.descendants("class_definition").filter((node) => !node.parent?.closest("class_definition"));
  const qualify = (spelled: string, own?: string): string =>
    spelled.replace(/\[.*/s, "").replace(/^\w+/, (head) => {
      const isOwn = head !== own && new RegExp(`^\\s*class ${head}\\b|^${head} = `, "m").test(text);
      const isBuiltIn = module.starred.length === 0 || /^(object|type|dict|list|str|int|Exception)$/.test(head);
      return isOwn ? `${name}.${head}` : (module.names.get(head) ?? `${isBuiltIn ? "builtins" : name}.${head}`);
    });
  for (const [, alias = "", value = ""] of text.matchAll(/^(\w+) = ([\w.]+)\r?$/gm))
    module.names.set(alias, qualify(value, alias));
  for (const node of classes) {
    const own = node.field("name")?.text ?? "";
    const bases = node.field("superclasses")?.parts ?? [];
    const metaclass = bases.find((each) => each.field("name")?.text === "metaclass")?.field("value");
    module.classes.set(own, {
      name: `${name}.${own}`,
      text: node.text,
      declares: declaredIn(node),
      bases: bases.filter((each) => !each.is("keyword_argument")).map((each) => qualify(each.text, own)),
      metaclass: metaclass && qualify(metaclass.text),
    });
  }
  return module;
}

function declaredIn(owner: TreeNode): Set<string> {
  const statements = owner.field("body")?.parts ?? [];
  const names = statements.map(
    (each) => (each.field("definition") ?? each).field("name")?.text ?? each.parts[0]?.field("left")?.text,
  );
  const stored = [...owner.text.matchAll(/\bself\.(\w+)(?:: [^=\n]+)? = /g)].map(([, name]) => name);
  return new Set([...names, ...stored].filter((name) => name !== undefined));
}
