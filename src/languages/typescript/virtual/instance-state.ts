// A component's script runs once for each instance, and a module only once. So what an instance makes for itself
// cannot move to a module, and neither can code that uses it.

import * as ts from "typescript/ast";
import type { Citation } from "../../../plan/draft.js";
import type { DraftContext } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import type { VirtualCode } from "../components/virtual-code.js";
import { declaredIn, usesIn, type Variable } from "../scopes/variables.js";
import { spanOf, unwrap } from "../syntax/nodes.js";
import { copiesOutOfComponents } from "./limits.js";
import { contains } from "./positions.js";
import type { Projection } from "./projection.js";

/** `context` is virtual. */
export function objectToSharedState(context: DraftContext, projection: Projection): void {
  const copies = copiesOutOfComponents(context.draft.changes);
  const places = [...new Set(copies.map(({ path }) => path))].flatMap((path): Citation[] => {
    const code = projection.codeOf(path);
    const isCopied = (node: ts.Node): boolean =>
      !!code &&
      !code.isGenerated(node.getStart()) &&
      copies.some((copy) => copy.path === path && contains(copy, spanOf(node)));
    return (code ? instanceStateIn(code, parseFile(context, path)) : []).flatMap(({ name, declarations, uses }) => {
      const node = [...declarations, ...uses.map((use) => use.node)].find(isCopied);
      return node ? { path, offset: node.getStart(), reason: `each instance makes its own ${name}` } : [];
    });
  });
  if (places.length === 0) return;
  context.draft.objections.unshift({
    name: "E_UNSAFE_REFACTORING",
    problem: "The code depends on an instance of the component, and a module is shared by all instances.",
    remedy: "Pass those values to it as arguments, or extract a function that makes them and move that.",
    places,
  });
}

/** The variables of an instance whose value can change, or is worked out when the script runs. */
function instanceStateIn(code: VirtualCode, { statements }: ts.SourceFile): Variable[] {
  const { instanceScript } = code;
  // The variable that a framework supplies, such as Svelte's `$count`, has a value. A macro or a rune has none.
  const isOfInstance = (declaration: ts.VariableDeclaration): boolean =>
    code.isGenerated(declaration.getStart())
      ? declaration.initializer !== undefined || declaration.name.getText().startsWith("$$")
      : instanceScript !== undefined && contains(instanceScript, spanOf(declaration.name));
  return statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList: { declarations, flags } }) =>
      declarations.filter((each) => isOfInstance(each) && !(flags & ts.NodeFlags.Const && isFixed(each.initializer))),
    )
    .flatMap(({ name }) => declaredIn(name));
}

function isFixed(initializer: ts.Node | undefined): boolean {
  if (!initializer) return false;
  const value = unwrap(initializer);
  if (ts.isFunctionLike(value) || ts.isLiteralExpression(value) || /^(true|false|-\d+)$/.test(value.getText()))
    return true;
  return initializer.getText().endsWith("as const") && usesIn(initializer).every(({ node }) => node.text === "const");
}
