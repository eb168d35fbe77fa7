// Whether the base classes from a library call a member by its name.

import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { isAmong } from "../../frameworks/framework.js";
import { hasStandardClassMember } from "../../modules/standard-library.js";
import { readableOf } from "../../projects/installed.js";
import type { SourceFile } from "../../projects/project.js";
import { classOf } from "../../syntax/nodes.js";
import { type ClassObject, lineageOf, objectsOf } from "../effects/objects.js";
import { ancestryOf, type ClassSite } from "../scopes/classes.js";
import { ruleOfBase } from "./conventions.js";
import { fits } from "./key-patterns.js";
import { isThirdParty, type ThirdPartyBase, thirdPartyBasesOf } from "./libraries.js";
import { packageVocabularyOf, vocabularyOf } from "./vocabulary.js";

/** A library's class and all that it inherits from, in whichever packages. */
export interface LibraryAncestry {
  classes: ClassObject[];
  metaclasses: ClassObject[];
  /** The bases from Python's own library. */
  standard: string[];
  /** Every base was found. */
  isComplete: boolean;
}

export function ancestryOfBase({ file, node }: ThirdPartyBase): LibraryAncestry {
  return file.remember(`library ancestry ${node.start}`, () => {
    const named = objectsOf({ module: readableOf(file) }, node.is("keyword_argument") ? node.field("value") : node);
    const all = named.flatMap((each) => (each.kind === "class" ? lineageOf(each) : each));
    const classes = all.filter((each): each is ClassObject => each.kind === "class");
    const standard = all.flatMap((each) => (each.kind === "standard" ? each.name : []));
    const metaclasses = classes
      .flatMap(({ module, node: each }) => objectsOf({ module }, metaclassOf(each)))
      .filter((each): each is ClassObject => each.kind === "class");
    return {
      classes,
      metaclasses,
      standard,
      isComplete: all.length > 0 && classes.length + standard.length === all.length,
    };
  });
}

export function metaclassOf(definition: TreeNode): TreeNode | undefined {
  return definition
    .field("superclasses")
    ?.parts.find((each) => each.field("name")?.text === "metaclass")
    ?.field("value");
}

function declares({ module, node }: ClassObject, member: string): boolean {
  return (
    module.names.scopeAt(node.field("body") ?? node).variables.has(member) ||
    // The examples in a docstring assign too.
    [...node.text.matchAll(new RegExp(`\\bself\\.${member}(: [^=\\n]+)? = `, "g"))].some(({ index }) =>
      node.at(node.start + index).is("identifier"),
    )
  );
}

/** The base that is known to declare a member of these classes, or to look for it. */
export function libraryBaseCalling(classes: readonly ClassSite[], member: string): ThirdPartyBase | undefined {
  for (const site of classes) {
    for (const base of thirdPartyBasesOf(site)) {
      const rule = ruleOfBase(base);
      if (isAmong(rule?.hooks, member) || rule?.fieldHooks?.split(" ").some((hook) => checksField(site, hook, member)))
        return base;
      const ancestry = ancestryOfBase(base);
      const standard = ancestry.standard.find((each) => hasStandardClassMember(each, member));
      if (standard || ancestry.classes.some((each) => declares(each, member)))
        return { ...base, name: standard ?? base.name };
    }
    // The options of a library's class often stand in a class inside it, such as `Meta`.
    const outer = member.startsWith("_") ? undefined : classOf(site.node);
    const holder = (outer ? thirdPartyBasesOf({ file: site.file, node: outer }) : []).find((base) =>
      isAmong(ruleOfBase(base)?.hooks, site.node.field("name")?.text ?? ""),
    );
    if (holder) return holder;
  }
  return undefined;
}

/** `clean_town`, in a class that declares or lists `town`, or that takes its fields from a model. */
function checksField(site: ClassSite, hook: string, member: string): boolean {
  const field = new RegExp(`^${hook.replace("*", "(\\w+)")}$`).exec(member)?.[1];
  const lists = new RegExp(`^\\s+${field} = |["'](${field}|__all__)["']|^\\s+exclude = `, "m");
  return field !== undefined && ancestryOf(site).some(({ node }) => lists.test(node.text));
}

/**
 * Whether a base's library may use a name that it does not declare. Undefined where its source cannot be read. Of a
 * framework whose hooks are listed, only the base classes count, and what it asks any object for.
 */
export function mayUseName(base: ThirdPartyBase, name: string): boolean | undefined {
  const { project } = base.file;
  const ancestry = ancestryOfBase(base);
  const classes = [...ancestry.classes, ...ancestry.metaclasses];
  const isKnown = ruleOfBase(base) !== undefined;
  // A base from a second library is among the imports of the first one's module.
  const inherited = classes.flatMap(({ module, node }) =>
    module.imports.filter(({ name: bound = "" }) => findWord(node.field("superclasses")?.text ?? "", bound).length > 0),
  );
  const packages = [base.name, ...inherited.map(({ module }) => module)].filter(
    (each) => /^\w/.test(each) && isThirdParty(each),
  );
  const wide = packages.flatMap((each) => packageVocabularyOf(project, each) ?? []);
  if (wide.length < packages.length) return undefined;
  const near = isKnown
    ? [project.remember(`words of ${base.name}`, () => vocabularyOf(classes.map(({ node }) => node.text)))]
    : wide;
  return (
    wide.some(({ asked }) => asked.has(name)) ||
    near.some(({ members, built }) => members.has(name) || [...built].some((key) => fits(key, name)))
  );
}

/** Whether an object of a library may have a member of this name. Undefined where its source cannot be read. */
export function libraryHas({ project }: SourceFile, library: string, name: string): boolean | undefined {
  return packageVocabularyOf(project, library)?.members.has(name);
}
