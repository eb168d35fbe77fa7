// What an expression stands for while a module loads, followed through imports and into installed packages.

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { isStandardModule } from "../../modules/standard-library.js";
import type { ReadableModule } from "../../projects/installed.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, ownDescendants, withoutBrackets } from "../../syntax/nodes.js";
import { hasReceiver, parametersOf } from "../../syntax/signature.js";

/** A class, or an instance of it. One that the running statement has just made is `isNew`: nothing else holds it. */
export interface ClassObject {
  kind: "class" | "instance";
  module: ReadableModule;
  node: TreeNode;
  isNew: boolean;
}

/** Where code runs. */
export interface Frame {
  module: ReadableModule;
  /** What `self` or `cls` is. */
  receiver?: ClassObject | undefined;
}

export type FunctionObject = Frame & { kind: "function"; node: TreeNode };

export type PyObject =
  | ClassObject
  | FunctionObject
  /** `importer` names it as `spelled`, by which its submodules are found. */
  | { kind: "module"; importer: ReadableModule; spelled: string }
  /** Of Python's own library, such as `os.environ`, or `builtins.` for a literal. */
  | { kind: "standard"; name: string }
  | { kind: "unknown" };

const UNKNOWN: PyObject = { kind: "unknown" };
const DEEPEST = 14;
const MOST_ALTERNATIVES = 4;

export function objectsOf(frame: Frame, expression: TreeNode | undefined, depth = 0): PyObject[] {
  if (!expression || depth > DEEPEST) return [UNKNOWN];
  const node = withoutBrackets(expression);
  const inner = (part: TreeNode | undefined): PyObject[] =>
    objectsOf(frame, part, depth + 1).slice(0, MOST_ALTERNATIVES);
  switch (node.kind) {
    case "identifier": {
      const variable = frame.module.names.at(node)?.variable;
      return variable ? heldBy(frame, variable, depth + 1) : [UNKNOWN];
    }
    case "attribute":
      return inner(node.parts[0]).flatMap((owner) => membersOf(owner, calledNameOf(node), depth + 1));
    case "lambda":
      return [{ ...frame, kind: "function", node }];
    case "subscript":
      return inner(node.parts[0]).map((each) => (each.kind === "class" || each.kind === "standard" ? each : UNKNOWN));
    case "boolean_operator":
      return node.parts.flatMap(inner);
    case "conditional_expression":
      return [node.parts[0], node.parts[2]].flatMap(inner);
    case "call": {
      const [first, second] = node.parts[1]?.parts ?? [];
      if (calledNameOf(node) === "cast") return inner(second);
      if (calledNameOf(node) === "partial") return inner(first);
      return inner(node.parts[0]).flatMap((callee) => resultsOf(callee, depth + 1));
    }
    default:
      return [{ kind: "standard", name: "builtins." }];
  }
}

function resultsOf(callee: PyObject, depth: number): PyObject[] {
  if (callee.kind === "class") return [{ ...callee, kind: "instance", isNew: true }];
  if (callee.kind === "standard") return [{ kind: "standard", name: `${callee.name}()` }];
  const body = callee.kind === "function" ? callee.node.field("body") : undefined;
  if (callee.kind !== "function" || !body) return [UNKNOWN];
  const results = callee.node.is("lambda")
    ? [body]
    : ownDescendants(body, "return_statement").flatMap(({ parts }) => parts.slice(0, 1));
  // `@hook(tag=1)` gets the decorator that is made where no function is given, and not that function.
  const optional = callee.node.is("lambda") ? undefined : parametersOf(callee.node)[0]?.name;
  const made = results.filter(({ text }) => text !== optional);
  const isOptional =
    made.length > 0 &&
    body.text.includes(`if ${optional} is None:`) &&
    made.every((each) => /^(\w+\.)?partial\(/.test(each.text));
  return (isOptional ? made : results).slice(-MOST_ALTERNATIVES).flatMap((each) => objectsOf(callee, each, depth + 2));
}

export function isReceiver({ name, scope }: Variable): boolean {
  return scope.node.is("function_definition") && hasReceiver(scope.node) && parametersOf(scope.node)[0]?.name === name;
}

function heldBy(frame: Frame, variable: Variable, depth: number): PyObject[] {
  const { module } = frame;
  if (depth > DEEPEST) return [UNKNOWN];
  if (isReceiver(variable)) return [frame.receiver ?? UNKNOWN];
  if (variable.writes.length === 0) {
    const stars = module.imports.filter(({ imported }) => imported === "*");
    const home = stars.map((each) => module.resolve(each.module)).find((each) => each?.names.global(variable.name));
    const starred = home?.names.global(variable.name);
    if (home && starred) return heldBy({ module: home }, starred, depth + 1);
    // Built-ins that are worth calling have lower-case names, but for the exceptions.
    const isBuiltIn = stars.length === 0 || /^[a-z]+$|(Error|Exception|Warning)$/.test(variable.name);
    return [isBuiltIn ? { kind: "standard", name: `builtins.${variable.name}` } : UNKNOWN];
  }
  return variable.writes.slice(-MOST_ALTERNATIVES).flatMap(({ node }): PyObject[] => {
    if (node.parent && node.fills("function_definition", "name"))
      return [{ ...frame, kind: "function", node: node.parent }];
    if (node.parent && node.fills("class_definition", "name"))
      return [{ kind: "class", module, node: node.parent, isNew: false }];
    const entry = module.imports.find(({ binding }) => binding === node);
    if (entry) return importedBy(module, entry, depth);
    const objects = objectsOf(frame, assignedValueOf(node), depth + 1);
    const isKept = variable.scope.kind !== "function";
    return objects.map((each) => (isKept && each.kind === "instance" ? { ...each, isNew: false } : each));
  });
}

function importedBy(importer: ReadableModule, entry: PythonImport, depth: number): PyObject[] {
  const spelled = entry.from ?? (entry.alias ? entry.imported : (entry.name ?? ""));
  const isStandard = spelled === "typing_extensions" || (isStandardModule(spelled) && !importer.resolve(spelled));
  const module: PyObject = isStandard ? { kind: "standard", name: spelled } : { kind: "module", importer, spelled };
  return entry.from === undefined ? [module] : membersOf(module, entry.imported, depth + 1, entry);
}

export function membersOf(owner: PyObject, name: string, depth = 0, via?: PythonImport): PyObject[] {
  if (owner.kind === "standard") return [{ kind: "standard", name: `${owner.name}.${name}` }];
  if (owner.kind === "function" && /^([gs]etter|deleter)$/.test(name))
    return [{ kind: "standard", name: "builtins.property" }];
  if (owner.kind === "module") {
    const { importer, spelled } = owner;
    const below = `${spelled.endsWith(".") ? spelled : `${spelled}.`}${name}`;
    const module = importer.resolve(spelled);
    const variable = module?.names.resolve(module.names.module, name);
    const isOwn = variable?.writes.some(({ node }) => node !== via?.binding);
    if (!isOwn && importer.resolve(below)) return [{ kind: "module", importer, spelled: below }];
    const found = module && variable ? heldBy({ module }, variable, depth + 1) : [UNKNOWN];
    return found.map((each) => (each.kind === "standard" && each.name === `builtins.${name}` ? UNKNOWN : each));
  }
  if (owner.kind !== "class" && owner.kind !== "instance") return [UNKNOWN];
  return definitionsOf(owner, name, depth)[0] ?? [UNKNOWN];
}

/** What each class that an object inherits from gives a name, nearest first. */
export function definitionsOf(receiver: ClassObject, name: string, depth = 0): PyObject[][] {
  return lineageOf(receiver, depth).flatMap((each) => {
    if (each.kind !== "class") return [];
    const variable = each.module.names.scopeAt(each.node.field("body") ?? each.node).variables.get(name);
    return variable?.writes.length ? [heldBy({ module: each.module, receiver }, variable, depth + 1)] : [];
  });
}

/** A class and all that it inherits from. */
export function lineageOf(start: ClassObject, depth = 0): PyObject[] {
  const found: PyObject[] = [{ ...start, kind: "class" }];
  for (const each of found) {
    if (each.kind !== "class") continue;
    const bases = each.node.field("superclasses")?.parts.filter((base) => !base.is("keyword_argument")) ?? [];
    for (const base of bases.flatMap((node) => objectsOf({ module: each.module }, node, depth + 1)))
      if (base.kind !== "class" || !found.some((other) => other.kind === "class" && other.node === base.node))
        found.push(base);
  }
  return found;
}
