import { count } from "../../../../workspace/wording.js";
import type { TreeNode } from "../../../tree-sitter/tree.js";
import { ancestryOf, areRelated, type ClassSite, classesNamedBy, libraryBasesOf } from "../../behaviour/classes.js";
import { Family, siteOf } from "../../behaviour/family.js";
import { classesReaching } from "../../behaviour/inference.js";
import { identifiersIn, membersNamed } from "../../behaviour/members.js";
import { hasStandardClassMember } from "../../modules/standard-library.js";
import type { Project } from "../../project.js";
import { assignedValueOf, calledNameOf, contentOf } from "../../syntax/nodes.js";
import { objectAsUnsafe } from "../objections.js";
import type { Renaming } from "./renaming.js";

/** Methods that a library's base class finds by the form of their names. */
const FOUND_BY_NAME = /^(visit|do|help|complete)_/;

/** Renames an attribute or method in every class that must agree on it, and at every access that may mean it. */
export async function renameMember(renaming: Renaming, project: Project, declaration: TreeNode): Promise<void> {
  const { context, name, newName } = renaming;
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
  for (const site of classes.values()) {
    renameListings(renaming, site);
    objectToLibraryNames(renaming, site);
  }
  renameAccesses(renaming, family);
  if ([...family.members].some(({ name: node }) => node.parent?.field("type") && node.fills("assignment", "left")))
    renameFieldArguments(renaming, project, [...classes.values()]);

  const rivals = membersNamed(project, newName).filter((rival) =>
    [...classes.values()].some((site) => rival.owner && areRelated(site, { file: rival.file, node: rival.owner })),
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
  let unknown = 0;
  for (const access of family.accesses) {
    const { file, name: node } = access;
    const verdict = family.judge(access);
    if (verdict === "unknown" && !renaming.isRenamed(file, node)) unknown++;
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
    if (/^__(?!.*__$)/.test(newName) && (!isHome || !node.is("identifier")))
      objectAsUnsafe(
        context,
        `Python mangles ${newName}, so only its own class could use it.`,
        "Choose a name with one leading underscore.",
        file.cite(node, "it is used here"),
      );
  }
  if (unknown > 0)
    context.draft.unchecked.push(
      `${count(unknown, "use")} of .${name} on objects of unknown type kept the old name. Check them, or annotate those objects.`,
    );
}

/** `__slots__` and `__match_args__` name attributes in strings. */
function renameListings(renaming: Renaming, { file, node }: ClassSite): void {
  for (const statement of node.field("body")?.parts.filter(({ text }) => /^__(slots|match_args)__\b/.test(text)) ??
    []) {
    const value = assignedValueOf(statement.parts[0]?.parts[0] ?? statement);
    for (const content of value?.descendants("string").map(contentOf) ?? [])
      if (content?.text === renaming.name) renaming.rename(file, content);
  }
}

/** The fields of a dataclass are keywords of its constructor and of `replace`. */
function renameFieldArguments(renaming: Renaming, project: Project, classes: readonly ClassSite[]): void {
  const isOurs = (site: ClassSite | "library"): boolean =>
    site !== "library" && ancestryOf(site).some(({ node }) => classes.some((each) => each.node === node));
  const isGenerated = (site: ClassSite): boolean =>
    !membersNamed(project, "__init__").some(({ owner }) => ancestryOf(site).some(({ node }) => node === owner));
  for (const file of project.mentioning(renaming.name)) {
    for (const keyword of identifiersIn(file, renaming.name).filter((each) => each.fills("keyword_argument", "name"))) {
      const [callee, list] = keyword.parent?.parent?.parent?.parts ?? [];
      const copied =
        calledNameOf(callee) === "_replace"
          ? callee?.parts[0]
          : /^(replace|evolve)$/.test(calledNameOf(callee))
            ? list?.parts[0]
            : undefined;
      const reaching = copied ? classesReaching(file, copied) : classesNamedBy(file, callee).filter(isGenerated);
      const isOnlyOwner =
        copied &&
        reaching.length === 0 &&
        membersNamed(project, renaming.name).every((member) => renaming.isRenamed(member.file, member.name));
      if (reaching.some(isOurs) || (isOnlyOwner && !copied.is("keyword_argument"))) renaming.rename(file, keyword);
    }
  }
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
