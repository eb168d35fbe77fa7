// The places where code finds an attribute or a module by a name that it computes, or lists all the names.

import { parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { type Module, stemOf } from "../../modules/modules.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, callTaking, contentOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { identifiersIn } from "../scopes/members.js";
import { DEEPEST_KEY, isOpen, type KeyPattern, keysOf } from "./key-patterns.js";

export interface LookUp {
  file: SourceFile;
  node: TreeNode;
  /** Undefined for the globals of `file`. */
  receiver: TreeNode | undefined;
  /** Undefined where all the names are listed. */
  keys: KeyPattern[] | undefined;
  /** It sees what an object stores, and none of its methods. */
  seesOnlyFields: boolean;
}

const BY_KEY = ["getattr", "hasattr", "setattr", "delattr", "getattr_static", "__getattribute__"];
const LISTS_FIELDS = ["vars", "asdict", "_asdict", "__dict__"];
const LISTS_ALL = ["dir", "getmembers", "globals", "locals", "eval", "exec"];
const IMPORTERS = ["import_module", "__import__", "run_module"];
const LOADERS = [...IMPORTERS, "importorskip", "module_from_spec"];
const FOLDER_LOADERS = ["iter_modules", "walk_packages"];
const PATH_LOADERS = ["import_string", "from_object", "config_from_object", "locate", "resolve_name"];
const CALLS = new RegExp(
  `\\b(?:__dict__|(?:${[...BY_KEY, ...LISTS_FIELDS, ...LISTS_ALL, ...IMPORTERS, ...FOLDER_LOADERS, ...PATH_LOADERS].join("|")})(?=\\s*\\())`,
  "g",
);

/** Which look-ups of a file may matter: all, those among its own globals, or none. */
export type Interest = (file: SourceFile) => "all" | "globals" | "none";

/** `interestIn` spares parsing the files that a caller can rule out by their text. */
export function lookUpsIn(project: Project, interestIn: Interest = () => "all"): LookUp[] {
  const words = [...BY_KEY, ...LISTS_FIELDS, ...LISTS_ALL];
  const wordsFor = {
    all: words,
    globals: words.filter((word) => !BY_KEY.includes(word) && word !== "__dict__"),
    none: [],
  };
  return findAt(project, words, lookUpAt, (file) => wordsFor[interestIn(file)]);
}

/** Whether a file has a string, or a part of one between placeholders, from which a key could build the name. */
export function mayBuild({ text }: SourceFile, name: string): boolean {
  const pieces = text.matchAll(/(?<=["'}*]|[%)]\w)\p{ID_Continue}+(?=["'{%*])/gu);
  for (const [piece] of pieces) if (name.includes(piece)) return true;
  return false;
}

/** Whether a file may get a module by a string, as `moduleAt` knows. */
export function mayLoadByName({ text }: SourceFile): boolean {
  return LOADERS.some((word) => text.includes(word)) || /\bmodules(\s*\[|\s+as\b)/.test(text);
}

function findAt<Found>(
  project: Project,
  words: readonly string[],
  read: (file: SourceFile, name: TreeNode) => Found | undefined,
  wordsIn: (file: SourceFile) => readonly string[] = () => words,
): Found[] {
  const callers = project.scan(calledWordsIn).map(({ file, found }) => {
    const wanted = found.some((word) => words.includes(word)) ? wordsIn(file) : [];
    return { file, found: found.filter((word) => wanted.includes(word)) };
  });
  return words.flatMap((word) =>
    callers
      .filter(({ found }) => found.includes(word))
      .flatMap(({ file }) =>
        file.remember(`found at ${word}`, () => identifiersIn(file, word).flatMap((name) => read(file, name) ?? [])),
      ),
  );
}

/** Most mentions of these words are no calls, and their files need not be parsed. */
function calledWordsIn(text: string): string[] {
  return [...new Set(text.match(CALLS))];
}

function lookUpAt(file: SourceFile, name: TreeNode): LookUp | undefined {
  const word = name.text;
  const callee = name.fills("attribute", "attribute") ? (name.parent ?? name) : name;
  const node = word === "__dict__" ? callee : callee.fills("call", "function") ? callee.parent : undefined;
  if (!node) return undefined;
  const [first, second] = node.is("call") ? argumentsOf(node) : [];
  const found = { file, node, receiver: first, seesOnlyFields: LISTS_FIELDS.includes(word) };
  if (word === "__getattribute__") {
    // `object.__getattribute__(self, key)` and `self.__getattribute__(key)`
    const [receiver, key] = second ? [first, second] : [callee.parts[0], first];
    return { ...found, receiver, keys: keysOf(file, key) };
  }
  if (word.startsWith("_")) return { ...found, receiver: callee.parts[0] ?? callee, keys: keysTakenFrom(file, node) };
  // Most keys are spelled out, and to tell that needs no scopes.
  if (BY_KEY.includes(word) && (!second || contentOf(second))) return undefined;
  if (!libraryNameOf(file, callee) && (callee !== name || file.names.at(name)?.variable.writes.length))
    return undefined;
  if (BY_KEY.includes(word)) return { ...found, keys: keysOf(file, second), seesOnlyFields: namesField(file, second) };
  if (word === "eval" || word === "exec")
    return first && !second && !contentOf(first) ? { ...found, receiver: undefined, keys: ["*"] } : undefined;
  // `__import__` reads only the name of the package from them.
  if (calledNameOf(callTaking(node)) === "__import__") return undefined;
  if (!first && word !== "globals" && node.closest("function_definition", "class_definition")) return undefined;
  return { ...found, keys: keysTakenFrom(file, node) };
}

/** `field.name`, for one of the `fields(self)` of a dataclass. */
function namesField(file: SourceFile, key: TreeNode | undefined): boolean {
  return key?.is("attribute") === true && calledNameOf(key) === "name" && holdsFields(file, key.parts[0], 0);
}

/** Whether an expression is such a field, or a list of them. */
function holdsFields(file: SourceFile, node: TreeNode | undefined, depth: number): boolean {
  if (!node || depth > 2 * DEEPEST_KEY) return false;
  if (node.is("call")) return /^(dataclasses|attrs?)\.fields$/.test(libraryNameOf(file, node.parts[0]) ?? "");
  if (node.is("subscript", "list_comprehension")) return holdsFields(file, node.parts[0], depth + 1);
  const values = (file.names.at(node)?.variable.writes ?? []).map(({ node: target }) =>
    target.parent?.field("left") === target ? target.parent.field("right") : undefined,
  );
  return values.length > 0 && values.every((value) => holdsFields(file, value, depth + 1));
}

/** Of `table[key]`, `table.get(key)` and `key in table`. */
function keysTakenFrom(file: SourceFile, table: TreeNode): KeyPattern[] | undefined {
  const { parent } = table;
  if (table.fills("subscript", "value")) return keysOf(file, parent?.parts[1]);
  if (parent?.is("comparison_operator") && table.previous?.is("in", "not in")) return keysOf(file, parent.parts[0]);
  const isAsked = table.fills("attribute", "object") && /^(get|pop|setdefault)$/.test(calledNameOf(parent));
  return isAsked ? keysOf(file, parent?.next?.parts[0]) : undefined;
}

/** The module that an expression is. "any" is one that is loaded by a computed name. */
export function moduleAt(file: SourceFile, node: TreeNode | undefined, depth = 0): Module | "any" | undefined {
  if (!node || depth > DEEPEST_KEY) return undefined;
  if (node.is("attribute")) {
    const parent = moduleAt(file, node.parts[0], depth);
    return parent && parent !== "any" ? file.memberModule(parent, calledNameOf(node)) : undefined;
  }
  const isLoaded = node.is("call") && LOADERS.includes(calledNameOf(node));
  if (isLoaded || (node.is("subscript") && libraryNameOf(file, node.parts[0]) === "sys.modules")) {
    const name = isLoaded ? argumentsOf(node)[0] : node.parts[1];
    if (name?.text === "__name__") return { stem: stemOf(file.path), file: file.path };
    const spelled = contentOf(name)?.text;
    if (spelled === undefined) return "any";
    if (isLoaded && spelled.startsWith(".") && !/__(name|package)__/.test(node.text)) {
      const anchor = node.descendants("string_content")[1]?.text;
      return (anchor && file.project.modules.resolve(file.path, anchor + spelled)) || "any";
    }
    // Without a list of names to take, `__import__("a.b")` gives `a`.
    const givesTop = calledNameOf(node) === "__import__" && argumentsOf(node).length === 1;
    return file.project.modules.resolve(file.path, givesTop ? spelled.replace(/\..*/, "") : spelled);
  }
  const modules = file.names.at(node)?.variable.writes.map((write) => {
    const entry = file.importBinding(write.node);
    return entry ? file.boundModuleOf(entry) : moduleAt(file, assignedValueOf(write.node), depth + 1);
  });
  return modules?.find(Boolean);
}

export interface Loader {
  file: SourceFile;
  node: TreeNode;
  /** The dotted names that it may load. */
  keys: KeyPattern[];
  /** It finds whatever modules a package has. */
  listsPackage: boolean;
}

/** The calls that import modules which they do not spell out. */
export function loadersIn(project: Project): Loader[] {
  return project.remember("loaders", () => findAt(project, [...IMPORTERS, ...FOLDER_LOADERS], loaderAt));
}

/** The calls of a framework that load whatever a dotted path names, where only a part of that path is spelled. */
export function pathLoadersIn(project: Project): Loader[] {
  return project.remember("path loaders", () =>
    findAt(project, PATH_LOADERS, (file, name) => {
      const node = name.closest("call");
      const given = node && calledNameOf(node) === name.text ? keysOf(file, argumentsOf(node)[0]) : [];
      const keys = given.filter((key) => key.includes("*") && !isOpen(key)).map((key) => key.replace(":", "."));
      return node && keys.length > 0 ? { file, node, keys, listsPackage: false } : undefined;
    }),
  );
}

function loaderAt(file: SourceFile, name: TreeNode): Loader | undefined {
  const callee = name.fills("attribute", "attribute") ? name.parent : name;
  const node = callee?.fills("call", "function") ? callee.parent : undefined;
  const [first, second] = (node ? argumentsOf(node) : []).map((each) =>
    each.is("keyword_argument") ? each.field("value") : each,
  );
  if (!node || !first) return undefined;
  const isOwnPackage = /__(name|package)__/.test(node.text);
  // A name that is spelled out is followed as a string, unless it starts from another package.
  const spelled = contentOf(first)?.text;
  if (spelled !== undefined && (isOwnPackage || !spelled.startsWith("."))) return undefined;
  const { modules } = file.project;
  const own = modules.nameOf(parentOf(file.path));
  if (FOLDER_LOADERS.includes(name.text))
    return { file, node, keys: packagesListedBy(file, first, own).map((each) => `${each}.*`), listsPackage: true };
  const absolute = (key: KeyPattern): KeyPattern[] => {
    if (key.startsWith("..")) return [key.replace(/^\.+/, "*.")];
    if (isOwnPackage) return [key.replace(/^\*?\./, `${own}.`)];
    return key.startsWith(".") ? keysOf(file, second).map((anchor) => anchor + key) : [key];
  };
  return { file, node, keys: keysOf(file, first).flatMap(absolute), listsPackage: false };
}

/** For the path that `iter_modules` is given. A helper lists the packages that its callers name. */
function packagesListedBy(file: SourceFile, path: TreeNode, own: string): string[] {
  const { project } = file;
  const nameOf = (user: SourceFile, node: TreeNode | undefined): string | undefined => {
    const spelled = contentOf(node)?.text;
    const module = spelled ? project.modules.resolve(user.path, spelled) : moduleAt(user, node);
    return module && module !== "any" ? project.modules.nameOf(module.stem) : undefined;
  };
  const listed = nameOf(file, path.is("attribute") ? path.parts[0] : undefined);
  if (listed !== undefined) return [listed];
  const helper = path.closest("function_definition");
  const name = helper?.field("name")?.text;
  if (!helper || !name || /(?<![.\w"'])__(file|path|name|package)__/.test(helper.text)) return [own];
  return project.mentioning(name).flatMap((user) =>
    identifiersIn(user, name).flatMap((each) => {
      const callee = each.fills("attribute", "attribute") ? each.parent : each;
      const call = callee?.fills("call", "function") && !each.lineage().includes(helper) ? callee.parent : undefined;
      if (!call) return [];
      const named = argumentsOf(call).flatMap((given) => nameOf(user, given.field("value") ?? given) ?? []);
      return named.length > 0 ? named : [own, project.modules.nameOf(parentOf(user.path))];
    }),
  );
}
