import * as ts from "typescript/ast";
import type { DraftContext } from "../../../../api/language.js";
import { viewOf } from "../../../compiler/compiler.js";
import { modulesNaming } from "../../../modules/importers.js";
import { Modules } from "../../../modules/modules.js";
import { gapAt } from "../../../semantics/objections.js";
import { moduleUsesOf } from "../../../semantics/uses/whole-modules.js";

/** Other files come to import `name` from these, and a mock that gives a module's exports anew lacks it. */
export function reportMockFactories(context: DraftContext, paths: readonly string[], name: string): void {
  const modules = new Modules(context);
  for (const mocked of new Set(paths)) {
    for (const { path, kind, node, targets, start, end } of modulesNaming(context, modules, mocked).flatMap(
      (each) => each.references,
    )) {
      if (kind !== "mock" || !targets.includes(mocked) || !ts.isCallExpression(node) || node.arguments.length < 2)
        continue;
      const message = `This mock of ${mocked} does not give ${name}, which is now imported from there.`;
      context.draft.gaps.push({
        code: "twin_file",
        message,
        remedy: "Change the mock in the same way.",
        path,
        span: { start, end },
      });
    }
  }
}

/** Code that takes a module as one object would find a new key. */
export function reportWholeUses(context: DraftContext, path: string, name: string): void {
  for (const use of moduleUsesOf(viewOf(context), path).whole)
    gapAt(context, "enumerated", [use, `${path} is used as a whole here, and now also exports ${name}.`]);
}
