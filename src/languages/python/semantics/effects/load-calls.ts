// Tells code that only builds something while its module loads from code that acts, by reading what it calls.
//
//   @login_required      gives a new function, and keeps nothing            builds
//   @app.route("/")      adds the function to a table that outlives it      acts
//
// Unlike `effectsOf`, it looks for a sign of an effect and not for proof of none, which no real decorator would give.

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { ReadableModule } from "../../projects/installed.js";
import { assignedValueOf, calledNameOf, ownDescendants } from "../../syntax/nodes.js";
import { isTarget } from "../scopes/members.js";
import { ACTING_LIBRARY, CONTAINER_MUTATORS, FACTORY_METHODS, VALUE_METHODS } from "./built-ins.js";
import {
  type ClassObject,
  definitionsOf,
  type Frame,
  isReceiver,
  lineageOf,
  membersOf,
  objectsOf,
  type PyObject,
} from "./objects.js";

const DEEPEST_CALL = 5;
const MOST_FUNCTIONS = 120;
const CONSTRUCTORS = ["__new__", "__init__", "__post_init__"];
const REGISTERS = /regist|connect|subscribe|listen/i;
/** Their results are dropped, but they change only the object that they are given, or nothing. */
const ADJUSTS = /^(super|setattr|delattr|update_wrapper|warn|__\w+__)$/;

/** The nodes that a function runs and that may matter, found once for each function. */
const steps = new WeakMap<TreeNode, TreeNode[]>();

export class CallReader {
  /** Something outlives the code: it registers, prints or changes shared state. */
  acts = false;
  /** It calls something whose source was not found. */
  isUnread = false;
  /** It asks for the `__module__` of something, which a move changes. */
  readsModuleName = false;
  readonly #read = new Set<TreeNode>();

  /** Reads one call, decorator, class definition or store, without its parts. */
  readStep(frame: Frame, node: TreeNode, depth = 0): void {
    if (node.is("call")) this.#readCall(frame, node, depth);
    else if (node.is("decorator")) this.#runAll(objectsOf(frame, node.parts[0]), depth);
    else if (node.is("class_definition")) this.#readSubclassing(frame.module, node, depth);
    else if (node.is("global_statement", "print_statement")) this.acts = true;
    else if (isTarget(node)) this.acts ||= isShared(frame, node.parts[0], node.is("attribute"));
  }

  #readCall(frame: Frame, call: TreeNode, depth: number): void {
    const [callee] = call.parts;
    const name = calledNameOf(call);
    const receiver = callee?.field("object");
    const isSuper = calledNameOf(receiver) === "super" && frame.receiver !== undefined;
    const objects = isSuper && frame.receiver ? definitionsOf(frame.receiver, name).flat() : objectsOf(frame, callee);
    const isOpaque = objects.some(({ kind }) => kind === "unknown" || kind === "standard");
    const isDropped = call.parent?.is("expression_statement") === true && !ADJUSTS.test(name);
    if (isOpaque && (isDropped || CONTAINER_MUTATORS.has(name)))
      this.acts ||=
        REGISTERS.test(name) ||
        (receiver
          ? isShared(frame, receiver, false) && !isLibraryInUse(frame, objects, name)
          : !frame.module.isInstalled);
    if (name === "setattr") this.acts ||= isShared(frame, call.parts[1]?.parts[0], true);
    const onlyComputes = receiver && (VALUE_METHODS.has(name) || FACTORY_METHODS.has(name));
    this.#runAll(onlyComputes ? objects.filter(({ kind }) => kind !== "unknown") : objects, depth);
  }

  /** Defining a class runs its metaclass, and the `__init_subclass__` of its bases. */
  #readSubclassing(module: ReadableModule, node: TreeNode, depth: number): void {
    const made: ClassObject = { kind: "class", module, node, isNew: true };
    for (const each of lineageOf(made)) {
      this.isUnread ||= depth === 0 && each.kind !== "class" && each.kind !== "standard";
      if (each.kind !== "class") continue;
      const keyword = each.node.field("superclasses")?.parts.find((part) => part.field("name")?.text === "metaclass");
      for (const maker of keyword ? objectsOf(each, keyword.field("value")) : []) {
        if (maker.kind !== "class") this.#runAll([maker], depth);
        else this.#construct({ ...maker, isNew: true }, depth);
      }
    }
    const hooks = definitionsOf(made, "__init_subclass__").flat();
    this.#runAll(
      hooks.filter((hook) => hook.kind === "function" && !hook.node.lineage().includes(node)),
      depth,
    );
  }

  #construct(made: ClassObject, depth: number): void {
    for (const name of CONSTRUCTORS) this.#runAll(definitionsOf(made, name)[0] ?? [], depth);
  }

  #runAll(callees: readonly PyObject[], depth: number): void {
    for (const callee of callees) {
      if (callee.kind === "standard") this.acts ||= ACTING_LIBRARY.test(callee.name);
      else if (callee.kind === "class") this.#construct({ ...callee, kind: "instance", isNew: true }, depth);
      else if (callee.kind === "function") this.#readBody(callee, callee.node, depth);
      else if (callee.kind !== "instance") this.isUnread ||= depth === 0;
      else
        this.#runAll(
          membersOf(callee, "__call__").filter(({ kind }) => kind !== "instance"),
          depth,
        );
    }
  }

  #readBody(frame: Frame, definition: TreeNode, depth: number): void {
    const body = definition.field("body");
    if (!body || this.#read.has(body)) return;
    if (depth >= DEEPEST_CALL || this.#read.size >= MOST_FUNCTIONS) {
      this.isUnread ||= !frame.module.isInstalled;
      return;
    }
    this.#read.add(body);
    this.readsModuleName ||= body.text.includes("__module__") && asksForModuleName(body);
    for (const node of stepsIn(body)) this.readStep(frame, node, depth + 1);
  }
}

/** What `readStep` takes, among the code that a node runs. What leads to an exception is left out. */
export function stepsIn(code: TreeNode): TreeNode[] {
  const kinds = ["call", "decorator", "class_definition", "global_statement", "print_statement"];
  const found =
    steps.get(code) ??
    ownDescendants(code, ...kinds, "attribute", "subscript").filter(
      (node) => (node.is(...kinds) || isTarget(node)) && !node.closest("raise_statement", "type"),
    );
  steps.set(code, found);
  return found;
}

function asksForModuleName(body: TreeNode): boolean {
  return ownDescendants(body, "identifier", "string_content").some(
    (node) =>
      node.text === "__module__" &&
      !node.closest("raise_statement") &&
      !node.closest("assignment")?.field("left")?.text.includes("__module__"),
  );
}

/** A package's own use of Python's library, such as its logging, counts only where the table says that it acts. */
function isLibraryInUse({ module }: Frame, callees: readonly PyObject[], name: string): boolean {
  return module.isInstalled && !CONTAINER_MUTATORS.has(name) && callees.every(({ kind }) => kind === "standard");
}

/** Whether changing an object outlives the running statement. `marks`: only an attribute of it is set. */
function isShared(frame: Frame, object: TreeNode | undefined, marks: boolean, aliases = 0): boolean {
  let root = object;
  while (root?.is("attribute", "subscript", "call", "parenthesized_expression")) root = root.parts[0];
  const variable = frame.module.names.at(root)?.variable;
  if (!variable || !root) return false;
  if (variable.scope.kind === "module") return variable.writes.length > 0 || /^(globals|type)$/.test(variable.name);
  const isItself = root === object;
  if (isReceiver(variable)) {
    // A new class inherits its containers, so `cls.known.append(cls)` reaches its base's.
    const { isNew = false, kind } = frame.receiver ?? {};
    return !isNew || (kind === "class" && !isItself);
  }
  const isParameter = variable.writes.some(({ node }) => node.closest("parameters", "lambda_parameters"));
  if (isParameter) {
    const isOwn = frame.receiver?.isNew || variable.writes[0]?.node.previous?.is("*", "**");
    return !(frame.module.isInstalled || (isItself && (marks || isOwn)));
  }
  return variable.writes.some(({ node }) => {
    const value = assignedValueOf(node);
    const isAlias = value?.is("identifier", "attribute", "subscript") || calledNameOf(value) === "setdefault";
    return isAlias && aliases < 3 && isShared(frame, value, marks && isItself, aliases + 1);
  });
}
