import * as ts from "typescript/ast";
import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { implicitUsesIn, jsxFactoriesOf } from "../../modules/implicit-uses.js";
import { isCommonJs } from "../../modules/module-format.js";
import { isInside } from "../../scopes/nesting.js";
import { usesIn, type Variable, variableOf } from "../../scopes/variables.js";
import { occurrencesOf, type References } from "../../semantics/bindings/references.js";

/** The variables that CommonJS gives each file, and that no declaration stands for. */
const COMMON_JS = new Set(["module", "exports", "require", "__dirname", "__filename"]);

/** Objects where a variable would capture, or lose, a name that code uses without a declaration to show for it. */
export function objectToImplicitNames(context: DraftContext, references: References, newName: string): void {
  const { layout } = viewOf(context);
  const isAtStake = (name: string): boolean => name === newName || name === references.name;
  const variables = new Map<Variable, string>();
  for (const { node, path, local } of occurrencesOf(references)) {
    if (!COMMON_JS.has(newName) && !jsxFactoriesOf(layout, path, context.snapshot.text(path)).some(isAtStake)) continue;
    const variable = ts.isIdentifier(node) && references.family.includes(local) ? variableOf(node) : undefined;
    if (variable && variable.kind !== "type" && variable.kind !== "type-parameter") variables.set(variable, path);
  }
  const places = [...variables].flatMap(([{ scope, kind, declarations }, path]): Citation[] => {
    const sourceFile = scope.getSourceFile();
    const isTopLevel = ts.isSourceFile(scope);
    if (COMMON_JS.has(newName)) {
      const captured = usesIn(scope).find(({ node, variable }) => node.text === newName && !variable)?.node;
      const place = captured ?? (isTopLevel && isCommonJs(layout, path, sourceFile) ? declarations[0] : undefined);
      return place ? [{ path, offset: place.getStart(), reason: `CommonJS provides ${newName} here` }] : [];
    }
    const names = isTopLevel && (kind === "import" || kind === "function") ? [newName, references.name] : [newName];
    const use = implicitUsesIn(layout, path, sourceFile).find(
      (each) => each.kind === "jsx" && names.includes(each.name) && isInside(each.node, scope),
    );
    return use ? [{ path, offset: use.node.getStart(), reason: `this JSX calls ${use.name}` }] : [];
  });
  if (places.length === 0) return;
  context.draft.object({
    name: "E_NAME_CONFLICT",
    problem: "Code that uses a name without spelling or declaring it would get another variable.",
    remedy: "Choose another name.",
    places,
  });
}
