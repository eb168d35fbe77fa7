import type { Citation } from "../../../../plan/draft.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Context } from "../../../api/language.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, classOf } from "../../syntax/nodes.js";
import { hasReceiver, isDecoratedWith, parametersOf } from "../../syntax/signature.js";
import { classesNamedBy } from "../scopes/classes.js";
import { constructionsOf } from "./constructions.js";
import { declaredAt } from "./declared.js";
import { findUses } from "./search.js";
import type { Use } from "./users.js";

const TAKES_CLASS = /^__(new|init_subclass|class_getitem)__$/;

export interface FunctionSite {
  file: SourceFile;
  node: TreeNode;
}

export interface Call extends FunctionSite {
  /** Its first argument is `self`, as in `Till.total(till)`. */
  passesReceiver: boolean;
}

/** What reaches a function. */
export interface Callers {
  calls: Call[];
  /** The uses that cannot be followed to a call. */
  obstacles: Citation[];
}

export interface Callable extends Callers {
  /** With its overloads, overrides and stubs. The one that was asked for comes first. */
  definitions: FunctionSite[];
  /** Calls of a method of that name on objects of unknown type. */
  untyped: FunctionSite[];
}

/** The function that a name declares. A class stands for its `__init__`. */
export function requireFunction(file: SourceFile, name: TreeNode): TreeNode {
  const declared = name.parent;
  const body = name.fills("class_definition", "name") ? declared?.field("body") : undefined;
  const definition = body ? file.names.scopeAt(body).variables.get("__init__")?.writes.at(-1)?.node.parent : declared;
  if (definition?.is("function_definition")) return definition;
  throw new MortiseError(
    "E_NOT_CALLABLE",
    `${name.text} is ${body ? "a class without an __init__ of its own" : "not declared with def"}. Name a function or a method.`,
  );
}

/** With `byName`, the constructions that pass no argument by position count too. */
export async function callableOf(
  context: Context,
  file: SourceFile,
  definition: TreeNode,
  { byName = false } = {},
): Promise<Callable> {
  const name = definition.field("name") ?? definition;
  const owner = classOf(definition);
  const callable: Callable = { definitions: [{ file, node: definition }], calls: [], obstacles: [], untyped: [] };
  const declare = ({ file: home, node }: Use): void => {
    if (!node.fills("function_definition", "name"))
      callable.obstacles.push(home.cite(node, `${name.text} is given another value here`));
    else if (node.parent && !callable.definitions.some((each) => each.node === node.parent))
      callable.definitions.push({ file: home, node: node.parent });
  };
  const declared = declaredAt(context.snapshot, file.span(name));
  const { variable } = declared;
  if (owner && name.text === "__init__") {
    for (const { node } of variable?.writes ?? []) declare({ file, node });
    return { ...callable, ...constructionsOf({ file, node: owner }, byName) };
  }

  const { declarations, uses } = await findUses(context, declared);
  for (const each of declarations) declare(each);
  const stub = context.snapshot.isFile(`${file.path}i`) ? file.project.file(`${file.path}i`) : undefined;
  if (stub && declared.exposure === "export")
    for (const { node } of stub.names.global(name.text)?.writes ?? []) declare({ file: stub, node });

  const takesInstance = hasReceiver(definition) && !isDecoratedWith(definition, "classmethod");
  for (const { file: user, node, verdict } of uses) {
    const passesReceiver = node.is("identifier")
      ? hasReceiver(definition)
      : takesInstance && isClass(user, node.parts[0]);
    if (verdict === "mixed") callable.obstacles.push(user.cite(node, "this may also be an object of a library"));
    else if (verdict !== "unknown") follow(callable, { file: user, node }, passesReceiver);
    else if (node.parent && node.fills("call", "function")) callable.untyped.push({ file: user, node: node.parent });
  }
  return callable;
}

function follow({ calls, obstacles }: Callers, { file, node }: Use, passesReceiver: boolean): void {
  if (node.parent && node.fills("call", "function")) calls.push({ file, node: node.parent, passesReceiver });
  else if (!isOnlyNamed(node)) obstacles.push(file.cite(node, "it is used as a value here"));
}

/** Listed in `__all__`, or asked for something other than a call. */
function isOnlyNamed(node: TreeNode): boolean {
  if (node.is("string_content")) return /^(__all__\b|hasattr\()/.test(node.closest("call", "assignment")?.text ?? "");
  const asked = node.fills("attribute", "object") ? node.parent?.field("attribute") : undefined;
  return /^(__(name|qualname|doc|module)__|cache_(clear|info))$/.test(asked?.text ?? "");
}

/** Whether an expression is a class, and not one of its objects. */
export function isClass(file: SourceFile, node: TreeNode | undefined): boolean {
  if (!node) return false;
  const variable = file.names.at(file.root.at(node.start))?.variable;
  const method = node.is("identifier") && variable?.scope.kind === "function" ? variable.scope.node : undefined;
  // What a method's first parameter is does not depend on whether it is called `self` or `cls`.
  if (method?.is("function_definition") && hasReceiver(method) && parametersOf(method)[0]?.name === node.text)
    return isDecoratedWith(method, "classmethod") || TAKES_CLASS.test(method.field("name")?.text ?? "");
  if (/^(cls|type\(\w+\)|\w+\.__class__)$/.test(node.text)) return true;
  const writes = variable?.writes ?? [];
  const value = node.is("identifier") && writes.length === 1 && writes[0] ? assignedValueOf(writes[0].node) : undefined;
  if (value) return value.end < node.start && isClass(file, value);
  const isDeclared = writes.every(
    (write) => write.node.parent?.is("class_definition") || file.importBinding(write.node),
  );
  return isDeclared && /^[\p{ID_Continue}.]+$/u.test(node.text) && classesNamedBy(file, node).length > 0;
}
