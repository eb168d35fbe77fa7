import type { TreeNode } from "../../../shared/tree/tree.js";
import { hasStandardClassMember } from "../../modules/standard-library.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { Project } from "../../projects/project.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { ancestryOf, areRelated, type ClassSite, libraryBasesOf } from "../../semantics/scopes/classes.js";
import { membersNamed } from "../../semantics/scopes/members.js";
import { constructorsOf } from "../../semantics/uses/callees.js";
import { Family, siteOf } from "../../semantics/uses/family.js";
import { classesReaching } from "../../semantics/uses/inference.js";
import { originOf } from "../../semantics/uses/libraries.js";
import { isMangled } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, decoratorsOf } from "../../syntax/nodes.js";
import { parametersOf } from "../../syntax/signature.js";
import { KeywordRenamer, keywordsIn } from "./keywords.js";
import type { Renaming } from "./renaming.js";
import { renameSpellings } from "./spelled-members.js";

/** Methods that a library's base class finds by the form of their names. */
const FOUND_BY_NAME = /^(visit|do|help|complete)_/;

/** Renames an attribute or method in every class that must agree on it, and at every access that may mean it. */
export async function renameMember(renaming: Renaming, project: Project, declaration: TreeNode): Promise<void> {
  const { context, name } = renaming;
  const family = await Family.of(context, project, declaration);
  const classes = new Map(
    [...family.members].flatMap((member) => siteOf(member) ?? []).map((site) => [site.node, site]),
  );
  for (const member of family.members) {
    const variable = member.file.names.at(member.name)?.variable;
    if (variable) renaming.renameVariable(member.file, variable);
    else renaming.rename(member.file, member.name);
  }
  for (const { file, name: node, owner } of family.lookalikes) {
    const message = `${owner?.field("name")?.text}.${name} is renamed too, since some code uses both alike.`;
    context.draft.warn("related_member", message, { path: file.path, offset: node.start });
  }
  const sites = [...classes.values()];
  for (const site of sites) objectToLibraryNames(renaming, site);
  renameAccesses(renaming, family);
  await renameSpellings(renaming, project, family, sites);
  await renameFieldArguments(renaming, project, family, sites);
  objectToRivals(renaming, sites);
}

export function objectToRivals({ context, newName }: Renaming, classes: readonly ClassSite[]): void {
  const rivals = classes.flatMap((site) =>
    membersNamed(site.file.project, newName).filter(
      ({ file, owner }) =>
        owner && (isMangled(newName) ? owner === site.node : areRelated(site, { file, node: owner })),
    ),
  );
  if (rivals.length === 0) return;
  context.draft.object({
    name: "E_NAME_CONFLICT",
    problem: `The class, or one that it is related to, already has ${newName}.`,
    remedy: "Choose another name, or first rename the other member.",
    places: rivals.map((rival) => rival.file.cite(rival.name, `${newName} is declared here`)),
  });
}

function renameAccesses(renaming: Renaming, family: Family): void {
  const { context, name, newName } = renaming;
  for (const access of family.accesses) {
    const { file, name: node } = access;
    const verdict = family.judge(access);
    if (verdict === "unknown" || verdict === "other") continue;
    renaming.rename(file, node);
    if (verdict === "mixed")
      objectAsUnsafe(
        context,
        `Some code reads ${name} both from this class and from an object of a library.`,
        "Keep the name, or separate the two uses first.",
        file.cite(node, "this may be either"),
      );
    if (verdict === "assumed")
      context.draft.warn(
        "assumed_use",
        `The type here is unknown. It is renamed, since no other class in sight has ${name}.`,
        { path: file.path, offset: node.start },
      );
    const isHome = [...family.members].every(({ owner }) => owner === node.closest("class_definition"));
    if (isMangled(newName) && (!isHome || !node.is("identifier")))
      objectAsUnsafe(
        context,
        `Python mangles ${newName}, so only its own class could use it.`,
        "Choose a name with one leading underscore.",
        file.cite(node, "it is used here"),
      );
  }
}

/** A field is a keyword of a generated constructor, of one that stores all its keywords, and of `replace`. */
async function renameFieldArguments(
  renaming: Renaming,
  project: Project,
  family: Family,
  classes: readonly ClassSite[],
): Promise<void> {
  const isField = [...family.members].some(
    ({ file, name }) =>
      name.fills("assignment", "left") &&
      (name.parent?.field("type") ||
        /^attrs?\.(ib|attr|attrib|field)$/.test(libraryNameOf(file, assignedValueOf(name)?.parts[0]) ?? "")),
  );
  if (isField) objectToStrippedNames(renaming, classes);
  const storing = classes
    .flatMap(constructorsOf)
    .filter(({ node }) => node.is("function_definition") && /__dict__\.update\(|setattr\(self, \w/.test(node.text))
    .filter(({ node }) => parametersOf(node).every(({ name }) => name !== renaming.name));
  const receivers = [...(isField ? classes : []), ...storing];
  if (receivers.length > 0) await new KeywordRenamer(renaming, project, receivers).renameAll();

  const isOurs = (site: ClassSite | "library"): boolean =>
    site !== "library" && ancestryOf(site).some(({ node }) => classes.some((each) => each.node === node));
  const isOnlyOwner = membersNamed(project, renaming.name).every((member) => family.members.has(member));
  for (const file of isField ? project.mentioning(renaming.name) : []) {
    for (const keyword of keywordsIn(file, renaming.name)) {
      const [callee, list] = keyword.closest("call")?.parts ?? [];
      const called = calledNameOf(callee);
      const copied = called === "_replace" ? callee?.parts[0] : /^(replace|evolve)$/.test(called) && list?.parts[0];
      if (!copied || copied.is("keyword_argument")) continue;
      const reaching = classesReaching(file, copied);
      if (reaching.some(isOurs) || (reaching.length === 0 && isOnlyOwner)) renaming.rename(file, keyword);
    }
  }
}

/** attrs makes the keyword `size` of a field `_size`. */
function objectToStrippedNames({ context, name, newName }: Renaming, classes: readonly ClassSite[]): void {
  const site = classes.find(({ file, node }) =>
    decoratorsOf(node).some((each) => /^attrs?\./.test(originOf(file, each) ?? "")),
  );
  const keyword = name.replace(/^_+/, "");
  if (!site || (keyword === name && !newName.startsWith("_"))) return;
  const places = site.file.project
    .mentioning(keyword)
    .flatMap((file) => keywordsIn(file, keyword).map((node) => file.cite(node, "this may pass it")));
  if (places.length > 0)
    objectAsUnsafe(
      context,
      "attrs names a keyword after the field, without its leading underscores.",
      "Pass it by position first.",
      ...places,
    );
}

function objectToLibraryNames({ context, name, newName }: Renaming, site: ClassSite): void {
  for (const { file, node, name: library } of libraryBasesOf(site)) {
    const isFoundByName =
      FOUND_BY_NAME.test(name) && !FOUND_BY_NAME.test(newName) && /Visitor|Transformer|Cmd|Handler/.test(library);
    const taken = isFoundByName ? name : [name, newName].find((each) => hasStandardClassMember(library, each));
    if (!taken) continue;
    context.draft.object({
      name: taken === newName ? "E_NAME_CONFLICT" : "E_UNSAFE_REFACTORING",
      problem: `${library} uses ${taken} by that name, so the rename would change what the class does.`,
      remedy: taken === newName ? "Choose another name." : "Keep the name, and have it call a new method.",
      places: [file.cite(node, "the base class")],
    });
  }
}
