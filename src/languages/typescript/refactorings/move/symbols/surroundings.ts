// What changes for code that stays the same, because of the file that it comes to stand in.

import * as ts from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import { listSome } from "../../../../../workspace/wording.js";
import { isNamespace } from "../../../modules/member-uses.js";
import { isPureType } from "../../../modules/modules.js";
import { isStrict, modeSensitivePartOf } from "../../../rewrite/directives.js";
import { isInside } from "../../../scopes/nesting.js";
import { variableOf } from "../../../scopes/variables.js";
import { isEnumerated } from "../../../syntax/enumeration.js";
import { walk } from "../../../syntax/nodes.js";
import { doubt, type Job, placeOf } from "./job.js";
import type { Usage } from "./users.js";

/** One CommonJS file may say "use strict" and the other not. A new file takes the directives of the source. */
export function checkStrictness(job: Job): void {
  const {
    source,
    destination,
    moving,
    context: { draft },
  } = job;
  if (!source.isCommonJs || !destination || isStrict(source.sourceFile) === isStrict(destination.sourceFile)) return;
  const affected = moving.moved.filter(({ node }) => !ts.isClassDeclaration(node));
  const places: Citation[] = [];
  for (const { node: root, uses } of affected) {
    for (const { node } of uses.filter(({ variable, writes }) => writes && !variable))
      places.push({ ...placeOf(source, node), reason: "assigns a name that is not declared" });
    // A constructor gets its `this` from `new`, in either mode.
    if (!ts.isFunctionDeclaration(root) || /^[A-Z]/.test(root.name?.text ?? "")) continue;
    walk(root, (node) => {
      if (node.kind === ts.SyntaxKind.ThisKeyword)
        places.push({ ...placeOf(source, node), reason: "in a plain call, this is undefined only in strict mode" });
      return node === root || ts.isArrowFunction(node) || !(ts.isFunctionLike(node) || ts.isClassLikeDeclaration(node));
    });
  }
  const problem = `The code would ${isStrict(source.sourceFile) ? "no longer" : "now"} run in strict mode.`;
  const remedy = 'Give both files "use strict" first, or move it to a new file.';
  const part = affected.map(({ node }) => modeSensitivePartOf(node)).find(Boolean);
  if (places.length > 0) draft.object({ name: "E_UNSAFE_REFACTORING", problem, remedy, places });
  else if (part) doubt(job, "strict_mode_changed", part, problem);
}

/** Code that goes through all the exports of the destination, such as a table of commands, would find more. */
export function checkEnumerations(job: Job, usagesOfDestination: readonly Usage[]): void {
  const { source, destination, modules, offered, path } = job;
  const gained = [...offered].filter(
    (name) => !modules.originOf(destination, name) && !isPureType(source.variable(name)),
  );
  const places = usagesOfDestination.flatMap(({ user, reference }) =>
    user.bindings
      .filter((binding) => isNamespace(binding) && isInside(reference.node, binding.statement))
      .flatMap(({ name }) => variableOf(name)?.uses.map(({ node }): ts.Node => node) ?? [])
      .concat(reference.node)
      .filter((node) => !ts.isSourceFile(node) && isEnumerated(node))
      .map((node) => ({ ...placeOf(user, node), reason: `lists all the exports of ${path}` })),
  );
  if (gained.length === 0 || places.length === 0) return;
  job.context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `The exports of ${path} are enumerated, and would now include ${listSome(gained)}.`,
    remedy: "Choose another destination, or use force if that is what you want.",
    places,
  });
}
