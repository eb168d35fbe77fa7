import { findWord } from "../../../../workspace/mentions.js";
import type { Context } from "../../../api/language.js";
import type { Location } from "../../../api/navigation.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { isAmong } from "../../frameworks/framework.js";
import { frameworkOf } from "../../frameworks/frameworks.js";
import { hasStandardMember } from "../../modules/standard-library.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf, classOf, contentOf } from "../../syntax/nodes.js";
import { ancestryOf, areRelated, type ClassSite, classesNamedBy, heirsOf, libraryBasesOf } from "../scopes/classes.js";
import { identifiersIn, type Member, membersNamed } from "../scopes/members.js";
import { isMigration } from "./conventions.js";
import { definitionsAt } from "./definitions.js";
import { classesReaching } from "./inference.js";
import { isThirdParty, originOf } from "./libraries.js";
import { libraryHas } from "./library-calls.js";
import { isQuery, mayManage, targetsOfField } from "./models.js";
import { TAKES_ATTRIBUTE_NAME } from "./spelled-uses.js";

const ALWAYS_AT_HAND = ["builtins", "typing", "_io"];

/** `object.name`, or `getattr(object, "name")`. */
export interface Access {
  file: SourceFile;
  name: TreeNode;
  /** What it may mean. Empty where neither the server nor the flow of values tells. */
  meanings: (Member | "other")[];
  /** No installed library that its file imports has such a member. */
  isForeignToLibraries?: boolean;
}

/** The declarations that must keep one name, and the accesses that mean them. */
export class Family {
  readonly members: Set<Member>;
  readonly accesses: readonly Access[];
  /** The members that belong only because some code uses them and others alike. */
  readonly lookalikes: Member[] = [];
  readonly #all: readonly Member[];
  readonly #name: string;

  static async of(context: Context, project: Project, declaration: TreeNode): Promise<Family> {
    const name = declaration.text;
    const all = membersNamed(project, name);
    const accesses = await project.remember(`accesses ${name}`, async () => {
      const found: Access[] = [];
      for (const file of project.mentioning(name)) {
        for (const [node, receiver] of accessesIn(file, name)) {
          const meanings = await meaningsOf(context, all, file, node, receiver);
          const isForeignToLibraries = meanings.length === 0 && isForeign(file, name);
          found.push({ file, name: node, meanings, isForeignToLibraries });
        }
      }
      return found;
    });
    return new Family(
      name,
      all,
      accesses,
      all.filter((member) => member.name === declaration),
    );
  }

  private constructor(name: string, all: readonly Member[], accesses: readonly Access[], first: readonly Member[]) {
    this.#name = name;
    this.#all = all;
    this.accesses = accesses;
    this.members = new Set(first);
    const owners = new Set<TreeNode | undefined>();
    for (const member of this.members) {
      const site = siteOf(member);
      for (const other of site && !owners.has(site.node) ? all : []) {
        const otherSite = this.members.has(other) ? undefined : siteOf(other);
        if (site && otherSite && mustAgree(site, otherSite)) this.members.add(other);
      }
      owners.add(site?.node);
      for (const other of accesses.flatMap(({ meanings }) => (meanings.includes(member) ? meanings : []))) {
        if (other === "other" || this.members.has(other)) continue;
        if (other.owner && site && !areRelated(site, { file: other.file, node: other.owner }))
          this.lookalikes.push(other);
        this.members.add(other);
      }
    }
  }

  /** Whether some other class has a member of this name. */
  get hasRivals(): boolean {
    return this.#all.some((member) => member.owner && !this.members.has(member));
  }

  /** `assumed` is an access of unknown type that nothing else in sight could answer. */
  judge({ file, meanings, isForeignToLibraries }: Access): "ours" | "mixed" | "other" | "assumed" | "unknown" {
    const ours = meanings.filter((each) => each !== "other" && this.members.has(each));
    if (meanings.length > 0) return ours.length === 0 ? "other" : ours.length === meanings.length ? "ours" : "mixed";
    const libraries = file.imports.filter((entry) => !file.moduleOf(entry)).map(({ module }) => module);
    const isOnlyOurs =
      !this.hasRivals &&
      (this.#name.startsWith("_") || isForeignToLibraries || thirdPartyImportsOf(file).length === 0) &&
      !hasStandardMember([...ALWAYS_AT_HAND, ...libraries], this.#name);
    return isOnlyOurs ? "assumed" : "unknown";
  }
}

function thirdPartyImportsOf(file: SourceFile): string[] {
  const modules = file.imports.filter((entry) => !file.moduleOf(entry)).map(({ module }) => module);
  return modules.filter((module) => isThirdParty(module) && module !== "pytest" && module !== "__future__");
}

function isForeign(file: SourceFile, name: string): boolean {
  return thirdPartyImportsOf(file).every((library) => libraryHas(file, library, name) === false);
}

export function siteOf({ file, owner }: Member): ClassSite | undefined {
  return owner && { file, node: owner };
}

function accessesIn(file: SourceFile, name: string): [TreeNode, TreeNode | undefined][] {
  const direct = identifiersIn(file, name).flatMap((node): [TreeNode, TreeNode | undefined][] => {
    if (node.parent?.is("keyword_pattern") && node.parent.parts[0] === node)
      return [[node, node.closest("class_pattern")?.parts[0]?.parts[0]]];
    return node.fills("attribute", "attribute") ? [[node, node.parent?.parts[0]]] : [];
  });
  const spelled = findWord(file.root.source, name).flatMap((offset): [TreeNode, TreeNode | undefined][] => {
    const content = contentOf(file.root.at(offset).parent);
    const [receiver, second] = content?.parent?.parent?.parts ?? [];
    const isReflective =
      content?.text === name &&
      second === content.parent &&
      TAKES_ATTRIBUTE_NAME.test(calledNameOf(second?.parent?.parent));
    const isEnumLookUp =
      content?.text === name &&
      content.parent?.parent?.is("subscript") &&
      classesNamedBy(file, receiver).some((site) => libraryBasesOf(site).some((base) => base.name.startsWith("enum.")));
    return isReflective || isEnumLookUp ? [[content, receiver]] : [];
  });
  return [...direct, ...spelled];
}

async function meaningsOf(
  context: Context,
  all: readonly Member[],
  file: SourceFile,
  name: TreeNode,
  receiver: TreeNode | undefined,
): Promise<Access["meanings"]> {
  // The checker takes `book.author` for the field that declares it, and not for the row that it gives.
  const isRow =
    receiver?.is("attribute") &&
    membersNamed(file.project, calledNameOf(receiver)).some((each) => targetsOfField(each).length > 0);
  const definitions = name.is("identifier") && !isRow ? await definitionsAt(context, file, name) : [];
  // For a member that it does not know, the server answers with the call around it. It also counts `__slots__`.
  const isOfThisName = ({ document: { text }, start, end }: Location): boolean =>
    start === 0 || (text.slice(start, end) === name.text && !/["']/.test(text.charAt(start - 1)));
  const found = definitions
    .filter(isOfThisName)
    .map(
      ({ path, start }) =>
        all.find((member) => member.file.path === path && member.name.start === start) ?? ("other" as const),
    );
  const imported = file.names.at(receiver)?.variable;
  if (found.length === 0 && imported && file.importsOf(imported).some((entry) => file.boundModuleOf(entry)))
    return ["other"];
  if (found.length > 0 || !receiver) return found;
  // The models of a migration are those of its time.
  if (isMigration(file.project, file.path)) return ["other"];
  if (
    isQuery(file, receiver) &&
    !all.some((member) => member.owner && mayManage({ file: member.file, node: member.owner }))
  )
    return ["other"];
  if (receiver.text === "self" && isOutOfReach(all, file, receiver)) return ["other"];
  const named = receiver.is("identifier", "attribute") ? classesNamedBy(file, receiver) : [];
  const classes = named.length > 0 ? named : classesReaching(file, receiver);
  const declared = classes.flatMap((site) =>
    site === "library" ? [] : all.filter(({ owner }) => ancestryOf(site).some(({ node }) => node === owner)),
  );
  // A library's object that reaches here without having the member is only an imprecision of the flow.
  const mayBeLibrary =
    classes.includes("library") && (declared.length === 0 || hasStandardMember(ALWAYS_AT_HAND, name.text));
  if (declared.length === 0 && mayBeLibrary && mayStandForOurs(file, receiver, name.text)) return [];
  return mayBeLibrary ? [...declared, "other"] : declared;
}

/** A library may hand out the workspace's objects, as `current_user` does, and then lacks the member itself. */
function mayStandForOurs(file: SourceFile, receiver: TreeNode, name: string): boolean {
  const origin = originOf(file, receiver);
  if (!isThirdParty(origin)) return false;
  const isProxy = origin.split(".").some((part) => isAmong(frameworkOf(origin)?.proxies, part));
  return isProxy || libraryHas(file, origin, name) === false;
}

/** Whether `self` can have none of these members, by any heir or base of its class, nor by passing the name on. */
function isOutOfReach(all: readonly Member[], file: SourceFile, self: TreeNode): boolean {
  const method = file.names.at(self)?.variable.scope.node;
  const owner = method && classOf(method);
  if (!owner) return false;
  const related = heirsOf({ file, node: owner }).flatMap(ancestryOf);
  const providers = [...all, ...membersNamed(file.project, "__getattr__")];
  return providers.every((member) => member.owner && !related.some(({ node }) => node === member.owner));
}

function mustAgree(a: ClassSite, b: ClassSite): boolean {
  const describes = (stub: ClassSite, { file, node }: ClassSite): boolean =>
    stub.file.path === `${file.path}i` && stub.node.field("name")?.text === node.field("name")?.text;
  return areRelated(a, b) || fulfils(a, b) || fulfils(b, a) || describes(a, b) || describes(b, a);
}

/** Whether a class has every member of a Protocol, and so may stand for it without inheriting from it. */
function fulfils(site: ClassSite, protocol: ClassSite): boolean {
  if (!protocol.node.field("superclasses")?.parts.some((base) => calledNameOf(base) === "Protocol")) return false;
  const body = protocol.node.field("body");
  const required = body ? [...protocol.file.names.scopeAt(body).variables.keys()] : [];
  const ancestry = ancestryOf(site).map(({ node }) => node);
  return required.every((name) =>
    membersNamed(site.file.project, name).some(({ owner }) => owner && ancestry.includes(owner)),
  );
}
