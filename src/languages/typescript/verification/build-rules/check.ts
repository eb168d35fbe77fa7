import type { Problem } from "../../../api/verifier.js";
import type { CompilerView } from "../../compiler/view.js";
import { isDeclarationFile } from "../../syntax/file-types.js";
import { spanOf } from "../../syntax/nodes.js";
import { angularRules } from "./angular.js";
import { hoistedMockRules } from "./hoisted-mocks.js";
import { hookRules } from "./hooks.js";
import { nextRules } from "./next.js";

const RULES = [angularRules, nextRules, hoistedMockRules, hookRules];

/** What a framework's build would reject in a source, though the type checker does not. */
export function brokenRulesIn(view: CompilerView, path: string): Problem[] {
  const { layout, snapshot } = view;
  const rules = isDeclarationFile(path) ? [] : RULES.filter(({ sign }) => sign.test(snapshot.text(path)));
  if (rules.length === 0) return [];
  const packages = [layout.packageOf(path), layout.packageOf("package.json")];
  const dependencies = new Set(packages.flatMap((each) => [...(each?.dependencies.keys() ?? [])]));
  return rules
    .flatMap((rule) => rule.check(view.open(path).sourceFile, dependencies))
    .map(([node, message]) => ({ check: "syntax", code: "framework", path, ...spanOf(node), message, isRule: true }));
}
