// Members that Django's and Jinja's templates read, and the filters and tags that they call.

import type { Context } from "../../../../api/language.js";
import type { TreeNode } from "../../../../shared/tree/tree.js";
import { hasStandardMember } from "../../../modules/standard-library.js";
import { identifiersIn } from "../../scopes/members.js";
import { frameworksOf, labelsOf } from "../conventions.js";
import type { Declared } from "../declared.js";
import { Family } from "../family.js";
import { libraryHas } from "../library-calls.js";
import { inherits, modelsOfClass } from "../models.js";
import { inStrings, inTemplates, type NameFinder, namedUse } from "./named-use.js";
import { classesBefore } from "./template-values.js";

/** Whether nothing else in sight has a member of this name: no other class, no built-in type and no framework. */
export async function isOnlyOwner(context: Context, { file, node, name }: Declared): Promise<boolean> {
  const family = await Family.of(context, file.project, node);
  if (family.hasRivals || hasStandardMember(["builtins", "typing", "datetime"], name)) return false;
  for (const { packages } of frameworksOf(file.project))
    for (const library of packages.split(" ")) if (libraryHas(file, library, name)) return false;
  return true;
}

/** `{{ loan.is_overdue }}` */
export const membersInTemplates: NameFinder = async (context, declared) => {
  const { file, name, member } = declared;
  const { project } = file;
  const all = member ? inTemplates(project, name) : [];
  const read = all.filter(({ before }) => /[\w)\]]\.$/.test(before) && !isQuoted(before));
  if (read.length === 0) return [];
  // A dot reads the key of a dictionary too, and what a query has annotated.
  const mayBeKey =
    inStrings(project, name).some(({ content }) => content.text === name && isKey(content.parent)) ||
    all.some(({ before, after }) => /^["']\s*:|^\s*=[^=]/.test(after) && !before.endsWith(".")) ||
    project
      .mentioning(name)
      .flatMap((user) => identifiersIn(user, name))
      .some((each) => /^(dict|annotate|aggregate|values|\w*Namespace)\(/.test(keywordCallOf(each)));
  const { members } = await Family.of(context, project, declared.node);
  const isSole = !mayBeKey && (await isOnlyOwner(context, declared));
  return read.map((place) => {
    const classes = isSole ? [] : classesBefore(project, place);
    const ours = classes.filter((site) => [...members].some(({ owner }) => inherits(site, owner)));
    const isOurs = isSole || (ours.length > 0 && ours.length === classes.length);
    // A form that is made from a model has the model's fields.
    const isOther =
      classes.length > 0 && ours.length === 0 && classes.every((site) => modelsOfClass(site).length === 0);
    return namedUse(declared, place, isOurs ? "ours" : isOther ? "other" : "unknown", "a template");
  });
};

function isKey(string: TreeNode | undefined): boolean {
  return string?.fills("pair", "key") === true || string?.parent?.fills("assignment", "left") === true;
}

function keywordCallOf(node: TreeNode): string {
  const call = node.fills("keyword_argument", "name") ? node.closest("call") : undefined;
  return call ? `${call.parts[0]?.text.replace(/.*\./s, "")}(` : "";
}

export function isQuoted(before: string): boolean {
  return /["']/.test(before.replace(/"[^"]*"|'[^']*'/g, ""));
}

/** `{{ name|shout }}` and `{% shout %}`, for a function that a decorator registers under its own name. */
export const filtersInTemplates: NameFinder = (_, declared) => {
  const { file, name, definition, exposure } = declared;
  const labels = definition && exposure !== "parameter" ? labelsOf(file, definition) : [];
  const label = labels.find(({ kind }) => kind === "template");
  if (!label) return [];
  const hasTwin = file.project
    .mentioning(name)
    .flatMap((other) => identifiersIn(other, name).map((node) => ({ other, node })))
    .some(({ other, node }) => node !== declared.node && node.parent && labelsOf(other, node.parent).length > 0);
  const isFilter = label.decorator.text.includes("filter");
  const isGlobal = label.decorator.text.includes("global");
  const called = isFilter
    ? /(\|\s*|\bfilter\s+)$/
    : isGlobal
      ? /(?<![.|]\s*)$/
      : /(\{%-?\s*(load\s.*)?|\bis\s+(not\s+)?)$/;
  const uses = inTemplates(file.project, name).flatMap((place) => {
    if (label.given) return namedUse(declared, place, "other", "a template");
    const isTaken = /\{%-?\s*load\s/.test(place.before);
    if (isTaken && !/\bfrom\b/.test(place.after)) return namedUse(declared, place, "other", "a template");
    const isUse = (isTaken || called.test(place.before)) && !isQuoted(place.before);
    const isCertain = !hasTwin && (!isGlobal || place.after.startsWith("("));
    return isUse ? namedUse(declared, place, isCertain ? "ours" : "unknown", "a template") : [];
  });
  const inline = label.given ? [] : inStrings(file.project, name).filter(({ before }) => /\{[{%][^}]*$/.test(before));
  return [...uses, ...inline.map((place) => namedUse(declared, place, "unknown", "a template", "name_in_template"))];
};
