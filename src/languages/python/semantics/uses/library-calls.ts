// Whether the base classes from a library call a member by its name.

import type { Context } from "../../../api/language.js";
import { isAmong } from "../../frameworks/framework.js";
import { hasStandardClassMember } from "../../modules/standard-library.js";
import type { SourceFile } from "../../projects/project.js";
import { classOf } from "../../syntax/nodes.js";
import { ancestryOf, type ClassSite } from "../scopes/classes.js";
import { ruleOfBase } from "./conventions.js";
import {
  installRootOf,
  type LibraryAncestry,
  libraryAncestryIn,
  packageVocabularyOf,
  vocabularyOf,
} from "./installed.js";
import { type ThirdPartyBase, thirdPartyBasesOf } from "./libraries.js";
import { fits } from "./look-ups.js";

/** Undefined where the library is not installed with its source. */
export async function ancestryOfBase(context: Context, base: ThirdPartyBase): Promise<LibraryAncestry | undefined> {
  const { project } = base.file;
  const root = await installRootOf(context, project, base.name);
  return root === undefined
    ? root
    : project.remember(`ancestry ${base.name}`, () => libraryAncestryIn(root, base.name));
}

/** The base that is known to declare a member of these classes, or to look for it. `name` says which class does. */
export async function libraryBaseCalling(
  context: Context,
  classes: readonly ClassSite[],
  member: string,
): Promise<ThirdPartyBase | undefined> {
  for (const site of classes) {
    for (const base of thirdPartyBasesOf(site)) {
      const rule = ruleOfBase(base);
      if (isAmong(rule?.hooks, member) || rule?.fieldHooks?.split(" ").some((hook) => checksField(site, hook, member)))
        return base;
      const ancestry = await ancestryOfBase(context, base);
      const name =
        ancestry?.classes.find(({ declares }) => declares.has(member))?.name ??
        ancestry?.standard.find((each) => hasStandardClassMember(each, member));
      if (name) return { ...base, name };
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
  const declares = new RegExp(`^\\s+${field} = |["'](${field}|__all__)["']|^\\s+exclude = `, "m");
  return field !== undefined && ancestryOf(site).some(({ node }) => declares.test(node.text));
}

/**
 * Whether a base's library may use a name that it does not declare. Undefined where its source cannot be read. Of a
 * framework whose hooks are listed, only the base classes count, and what it asks any object for.
 */
export async function mayUseName(context: Context, base: ThirdPartyBase, name: string): Promise<boolean | undefined> {
  const root = await installRootOf(context, base.file.project, base.name);
  const ancestry = await ancestryOfBase(context, base);
  if (root === undefined || !ancestry) return undefined;
  const classes = [...ancestry.classes, ...ancestry.metaclasses];
  const packages = new Set([base, ...classes].map((each) => each.name.replace(/\..*/, "")));
  const wide = [...packages].flatMap((each) => packageVocabularyOf(root, each) ?? []);
  if (wide.length < packages.size) return undefined;
  const isKnown = ruleOfBase(base) !== undefined;
  const near = isKnown
    ? [base.file.project.remember(`words of ${base.name}`, () => vocabularyOf(classes.map(({ text }) => text)))]
    : wide;
  return (
    wide.some(({ asked }) => asked.has(name)) ||
    near.some(({ members, built }) => members.has(name) || [...built].some((key) => fits(key, name)))
  );
}

/** Whether an object of a library may have a member of this name. Undefined where its source cannot be read. */
export async function libraryHas(
  context: Context,
  { project }: SourceFile,
  library: string,
  name: string,
): Promise<boolean | undefined> {
  const root = await installRootOf(context, project, library);
  return root === undefined ? root : packageVocabularyOf(root, library)?.members.has(name);
}
