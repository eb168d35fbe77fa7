// Renames a symbol and all that must share its name.
//
//   export function bake() {}            export function roast() {}
//   export { bake } from "./oven.js";    export { roast } from "./oven.js";
//   log({ bake });                       log({ bake: roast });

import * as ts from "typescript/ast";
import { refusal } from "../../../../plan/refusal.js";
import { MortiseError } from "../../../../workspace/errors.js";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../api/language.js";
import type { RenameRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { guardMentions, guardProjectsOf } from "../../projects/guards.js";
import type { ProjectSpec } from "../../projects/layout.js";
import { memberBehindCast } from "../../semantics/bindings/casts.js";
import { asKey, type Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrenceAt, occurrencesOf, type References } from "../../semantics/bindings/references.js";
import { searchForRename, type Uses } from "../../semantics/uses/search.js";
import { assertValidName, type NameRole } from "../../syntax/names.js";
import { isQuoted } from "../../syntax/nodes.js";
import { objectToAmbientNames } from "./ambient.js";
import { renameAssignedMember, renameTraced } from "./assigned-members.js";
import { followDerivedKeys, foreseeSpelledKeys } from "./derived-keys.js";
import { keepExportedName } from "./exported-name.js";
import { objectToImplicitNames } from "./implicit-names.js";
import { renameToPrivateName } from "./private-name.js";
import { objectToProtocolNames } from "./protocols.js";
import { respell, respellKey } from "./respell.js";
import { objectToHiddenExports } from "./star-exports.js";
import { renameInTwins } from "./twins.js";

export async function rename(
  context: DraftContext,
  { target, newName: given, keepExportedName: keeps }: RenameRequest,
): Promise<void> {
  const { draft, task } = context;
  await task.checkpoint("Loading the project");
  const view = viewOf(context);
  const pointed =
    view.layout.ownerOf(target.site.path) && occurrenceAt(view, { path: target.site.path, offset: target.site.start });
  if (!pointed) throw cannotRename(view, target.name, target.site.path);
  // In `return { moor }` the caller may mean the member, and not the variable.
  const origin = target.atDeclaration && target.kind === "Property" ? asKey(pointed) : pointed;
  const newName = ts.isPrivateIdentifier(origin.node) && !given.startsWith("#") ? `#${given}` : given;
  // A key that is quoted wherever it stands, as the name of a slot is, may have hyphens.
  const mayBeQuoted = isQuoted(origin.node) && /^[a-z]\w*(?:-\w+)+$/i.test(newName) && newName !== origin.node.text;
  if (!mayBeQuoted) checkNewName(origin, newName);

  await task.checkpoint(`Finding the uses of ${target.name}`);
  const uses = searchForRename(view, origin, { newName, keepsExportedName: keeps ?? false });
  const { references, assigned, shapes } = uses;
  if (mayBeQuoted && ![...occurrencesOf(references), ...uses.traced].every(({ node }) => isQuoted(node)))
    checkNewName(origin, newName);
  if (newName.startsWith("#") && !ts.isPrivateIdentifier(origin.node)) {
    objectToProtocolNames(context, references, newName);
    foreseeSpelledKeys(context, references, newName);
    return renameToPrivateName(context, uses, newName);
  }
  if (!assigned || references.family.members.length > 0) assertOwnDeclarations(context, view, references);
  objectToNewMeetings(context, uses, newName);
  if (!assigned) objectToAmbientNames(context, references);
  if (origin.isMember) objectToProtocolNames(context, references, newName);
  objectToImplicitNames(context, references, newName);

  const occurrences = keeps ? keepExportedName(context, references, newName) : occurrencesOf(references);
  for (const occurrence of occurrences) respell(draft.changes, occurrence, references.family, newName);
  if (assigned) {
    renameAssignedMember(context, assigned, references.name, newName);
  } else if (uses.actsAsMember) {
    // The type behind a cast confirms a use as well as any other type.
    const behindCasts = uses.traced.filter((each) => memberBehindCast(view, each).length > 0);
    for (const each of behindCasts) respellKey(draft.changes, each, newName);
    const unconfirmed = uses.traced.filter((each) => !behindCasts.includes(each));
    renameTraced(context, unconfirmed, references.name, newName);
    await followDerivedKeys(context, uses, newName);
    foreseeSpelledKeys(context, references, newName);
  }

  const searched = new Set([
    ...references.candidates.map(({ path }) => path),
    ...filesWithNewName(view, references, newName),
  ]);
  if (!origin.isMember && !references.isFileLocal) objectToHiddenExports(context, references, newName);
  draft.boundNames.add(references.name).add(newName);
  draft.boundFiles = searched;
  draft.affected = new Set([...searched, ...shapes.files, ...shapes.skipped]);
  renameInTwins(context, uses, newName);
  guardProjectsOf(
    context,
    occurrences.map(({ path }) => path),
  );
  if (!references.isFileLocal) guardMentions(context, [references.name, newName]);
}

/** Types are compared by shape, so a member may come to fill another merely by sharing its name. */
function objectToNewMeetings({ draft }: DraftContext, { name, references, shapes }: Uses, newName: string): void {
  const places = shapes.meetings
    .filter(({ source, target }) =>
      [[source, target] as const, [target, source] as const].some(
        ([ours, theirs]) => references.family.includes(ours.get(name) ?? []) && theirs.has(newName),
      ),
    )
    .map(({ place }) => ({ ...place, reason: `a type with ${name} meets one that has ${newName}` }));
  if (places.length === 0) return;
  draft.object({
    name: "E_NAME_CONFLICT",
    problem: `Renamed to ${newName}, the member would receive or fill another of that name.`,
    remedy: "Choose another name.",
    places,
  });
}

/** Those that could be captured by the new name: its mentions in the projects that hold the old one. */
function filesWithNewName(
  view: CompilerView,
  { origin, candidates, isFileLocal }: References,
  newName: string,
): string[] {
  if (isFileLocal) return [origin.path];
  const { layout, snapshot, graph } = view;
  const mentions = [...findMentions(snapshot, layout.sources, newName).keys()];
  const projects = new Set<ProjectSpec | undefined>(candidates.map(({ project }) => project.spec));
  const isNear = (path: string): boolean => projects.has(layout.ownerOf(path));
  const dependents = mentions.every(isNear) ? undefined : graph.dependentsOf(candidates.map(({ path }) => path));
  return mentions.filter((path) => isNear(path) || dependents?.has(path));
}

function checkNewName(origin: Occurrence, newName: string): void {
  assertValidName(newName, origin.isMember && newName.startsWith("#") ? "member" : roleOf(origin));
  if (newName === origin.node.text) {
    throw new MortiseError("E_INVALID_NAME", `The symbol is already called ${newName}. Choose another name.`, {
      name: newName,
    });
  }
}

function roleOf({ isMember, meanings }: Occurrence): NameRole {
  const kinds = (meanings[0] ?? []).map(({ handle }) => handle.kind);
  const { Parameter, ClassDeclaration, InterfaceDeclaration, TypeAliasDeclaration, EnumDeclaration, TypeParameter } =
    ts.SyntaxKind;
  // A parameter property is a variable too.
  if (isMember && !kinds.includes(Parameter)) return "member";
  return [ClassDeclaration, InterfaceDeclaration, TypeAliasDeclaration, EnumDeclaration, TypeParameter].some((kind) =>
    kinds.includes(kind),
  )
    ? "type"
    : "variable";
}

function cannotRename(view: CompilerView, name: string, path: string): MortiseError {
  const message = view.layout.ownerOf(path)
    ? `${name} is a keyword or a computed name, so it cannot be renamed. Name the class, function or constant instead.`
    : `${name} is declared in ${path}, which is a dependency, build output or ignored. Rename it in the source that it comes from.`;
  return new MortiseError("E_RENAME_REJECTED", message, { path });
}

/** Every declaration of the family has to be ours to edit. */
function assertOwnDeclarations({ snapshot }: DraftContext, view: CompilerView, references: References): void {
  const { name, origin, family } = references;
  const foreign = family.members.filter(({ path }) => path === undefined);
  const unresolved = occurrencesOf(references).filter(
    ({ tie, local, outer }) => (tie === "import" && outer.length === 0) || (tie === "export" && local.length === 0),
  );
  if (family.members.length > 0 && foreign.length === 0 && unresolved.length === 0) return;

  const homes = [...new Set(foreign.map(({ handle }) => view.pathOf(handle.path) ?? handle.path.replace(/.*\//, "")))];
  const meeting = references.candidates.filter(
    ({ local, outer }) =>
      family.includes([...local, ...outer]) && [...local, ...outer].some((ref) => ref.path === undefined),
  );
  const cited = [...meeting, ...unresolved];
  const isKnown = homes.length > 0;
  throw refusal(snapshot, {
    name: "E_RENAME_REJECTED",
    problem: isKnown
      ? `${name} takes its name from ${homes.slice(0, 3).join(", ")}, which is not a source of this workspace.`
      : `The compiler cannot tell where ${name} is declared, so its uses cannot be found.`,
    remedy: isKnown
      ? `Rename it there, or give it a local name with "import { ${name} as … }".`
      : "Install the project's dependencies or add types, or edit it with text_edit_plan.",
    places: (cited.length > 0 ? cited : [origin]).map(({ path, start }) => ({
      path,
      offset: start,
      reason: `${name} is ${isKnown ? "tied to it" : "unresolved"} here`,
    })),
  });
}
