import * as ts from "typescript/ast";
import { memberReadFrom } from "../../modules/member-uses.js";
import type { Module, Modules } from "../../modules/modules.js";
import { withWrappers } from "../../scopes/access.js";
import type { Variable } from "../../scopes/variables.js";
import { nameChildOf } from "../../syntax/nodes.js";
import { QUIET_GLOBAL } from "./built-ins.js";
import { type Reference, traceReferences } from "./load-trace.js";

export interface EagerUse extends Reference {
  /** What can change behind the name: a variable, or else the name of a global or of a dependency's export. */
  state: Variable | string | undefined;
}

const GLOBAL_OBJECT = /^(globalThis|global|window|self)$/;

/** The names that are read or written while a top-level statement runs, in the functions that it calls too. */
export function eagerUsesOf(modules: Modules, module: Module, code: ts.Node): EagerUse[] {
  return traceReferences(modules, module, code).map((reference) => ({ ...reference, state: stateBehind(reference) }));
}

export function prints(uses: readonly EagerUse[]): boolean {
  return uses.some(
    ({ use: { node, variable } }) => !variable && /^(console\.|process\.std(out|err))/.test(node.parent.getText()),
  );
}

/** Whether one of the two changes what the other uses, or both print. */
export function interfere(a: readonly EagerUse[], b: readonly EagerUse[]): boolean {
  const disturbs = (writer: readonly EagerUse[], other: readonly EagerUse[]): boolean =>
    writer.some(({ changes, state }) => changes && state !== undefined && other.some((each) => each.state === state));
  return (prints(a) && prints(b)) || disturbs(a, b) || disturbs(b, a);
}

function stateBehind({ use: { node, variable }, declared, changes }: Reference): EagerUse["state"] {
  const member = memberReadFrom(withWrappers(node))?.name;
  if (declared) {
    const isStatic = declared.variable.kind === "class" && member !== undefined;
    return changes || isStatic || holdsState(declared.variable) ? declared.variable : undefined;
  }
  if (variable) return node.text;
  if (GLOBAL_OBJECT.test(node.text)) return nameChildOf(withWrappers(node).parent)?.getText() ?? node.text;
  // Assigning to `exports` is how CommonJS declares.
  return QUIET_GLOBAL.test(node.text) && (!changes || /^(module|exports)$/.test(node.text)) ? undefined : node.text;
}

/** A constant that holds a literal or a function has nothing that could change. */
function holdsState({ kind, declarations: [name] }: Variable): boolean {
  const value = name && ts.isVariableDeclaration(name.parent) ? name.parent.initializer : undefined;
  const isFixed =
    value !== undefined && (ts.isNumericOrStringLikeLiteral(value) || ts.isFunctionLikeDeclaration(value));
  return kind === "let" || kind === "var" || (kind === "const" && !isFixed);
}
