// The compiler narrows a variable only in the module that declares it:
//
//   const root = find();
//   if (!root) throw new Error();
//   export const show = () => root.id;      once `root` is an import, it may be null here

import { type Checker, TypeFlags } from "typescript/sync";
import { listSome } from "../../../../../workspace/wording.js";
import { viewOf } from "../../../compiler/compiler.js";
import type { Use } from "../../../scopes/variables.js";
import { nodeAt } from "../../../syntax/nodes.js";
import { Trials } from "../../../verification/trials.js";
import { type Job, placeOf } from "./job.js";

/** Objects where code would no longer compile for that reason. Call it when the edits are written. */
export async function checkNarrowings({ source, moving, path, context }: Job, checker: Checker): Promise<void> {
  const narrowed = moving.crossingUses.flatMap((use) => {
    const type = narrowedTypeAt(use, checker);
    return type === undefined ? [] : [{ name: use.node.text, place: placeOf(source, use.node), type }];
  });
  if (narrowed.length === 0) return;
  const { changes } = context.draft;
  const { after, errors } = await new Trials(context).run(changes, [source.path, path]);
  const lost = narrowed.filter(({ place, type }) =>
    changes.placesAfter(place).some(({ path: file, offset }) => {
      if (!errors.some((error) => error.path === file)) return false;
      const { sourceFile, project } = viewOf(after).open(file);
      return project.checker.typeToString(project.checker.getTypeAtLocation(nodeAt(sourceFile, offset))) !== type;
    }),
  );
  if (lost.length === 0) return;
  context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `${listSome([...new Set(lost.map(({ name }) => name))])} would become an import, and lose the narrower type that a check or its initializer gives it.`,
    remedy: "First declare it with that type, for instance through a function that checks the value and returns it.",
    places: lost.map(({ place, type }) => ({ ...place, reason: `relies on the type ${type}` })),
  });
}

function narrowedTypeAt({ node, variable, inType }: Use, checker: Checker): string | undefined {
  const [name] = variable?.declarations ?? [];
  if (!name || inType || !/^(const|let|var)$/.test(variable?.kind ?? "")) return undefined;
  const [declared, here] = checker.getTypeAtLocation([name, node]);
  return !here || here === declared || here.flags & TypeFlags.Any ? undefined : checker.typeToString(here);
}
