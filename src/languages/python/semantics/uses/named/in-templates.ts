// Members that Django's and Jinja's templates read, and the filters and tags that they call.

import { findWord } from "../../../../../workspace/mentions.js";
import type { Context } from "../../../../api/language.js";
import type { TreeNode } from "../../../../shared/tree/tree.js";
import { hasStandardMember } from "../../../modules/standard-library.js";
import { callTaking, classOf, contentOf } from "../../../syntax/nodes.js";
import { argumentsOf } from "../../../syntax/signature.js";
import { identifiersIn } from "../../scopes/members.js";
import { frameworksOf, labelsOf } from "../conventions.js";
import type { Declared } from "../declared.js";
import { Family } from "../family.js";
import { libraryHas } from "../library-calls.js";
import { inherits, modelsOfClass } from "../models.js";
import { allUsesOf } from "../users.js";
import { inStrings, inTemplates, type NamedUse, type NameFinder, namedUse, type Spelled } from "./named-use.js";
import { classesBefore } from "./template-values.js";

/** The tags and filters that read an attribute of each item: `{% regroup books by band %}`, `books|dictsort:"band"`. */
const TAKES_ATTRIBUTE =
  /(\bregroup\s+\S+\s+by\s+|(\|\s*(dictsort\w*:|(selectattr|rejectattr|groupby)\(\s*)|\|\s*\w+\([^()]*\battribute\s*=\s*)["'](\w+\.)*)$/;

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
  const read = all.filter(
    ({ before }) => (/[\w)\]]\.$/.test(before) && !isQuoted(before)) || TAKES_ATTRIBUTE.test(before),
  );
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
  const judge = (place: Spelled): NamedUse | [] => {
    if (label.given) return namedUse(declared, place, "other", "a template");
    const isTaken = /\{%-?\s*load\s/.test(place.before);
    if (isTaken && !/\bfrom\b/.test(place.after)) return namedUse(declared, place, "other", "a template");
    const isUse = (isTaken || called.test(place.before)) && !isQuoted(place.before);
    const isCertain = !hasTwin && (!isGlobal || place.after.startsWith("("));
    return isUse ? namedUse(declared, place, isCertain ? "ours" : "unknown", "a template", "name_in_template") : [];
  };
  const spelled = (word: string): Spelled[] => [
    ...inTemplates(file.project, word),
    ...inStrings(file.project, word).flatMap((place) => {
      const before = /\{[{%][^}]*$/.exec(place.before)?.[0];
      return before === undefined ? [] : { ...place, before, after: place.after.replace(/(\}\}|%\}).*/s, "") };
    }),
  ];
  // Django names the end of a block after its tag.
  const isBlock = /simple_block_tag/.test(label.decorator.text) && !label.decorator.text.includes("end_name");
  const ends = isBlock ? spelled(`end${name}`).map((place) => ({ ...place, start: place.start + "end".length })) : [];
  return [...spelled(name), ...ends].flatMap(judge);
};

/** `{% badge size=2 %}`, for the parameter `size` of the tag's function. */
export const tagKeywords: NameFinder = (_, declared) => {
  const { file, name, definition, exposure } = declared;
  const labels = definition && exposure === "parameter" ? labelsOf(file, definition) : [];
  const label = labels.find(({ kind }) => kind === "template");
  if (!label) return keywordsUnderOtherNames(declared);
  const tag = (label.given ? contentOf(label.given) : definition?.field("name"))?.text;
  return inTemplates(file.project, name)
    .filter(({ before, after }) => /^\s*=[^=]/.test(after) && !isQuoted(before))
    .filter(({ before }) => tag === undefined || findWord(before, tag).length > 0)
    .map((place) => {
      const isOurs = tag !== undefined && /^\{%-?\s*(\w+)/.exec(place.before)?.[1] === tag;
      return namedUse(declared, place, isOurs ? "ours" : "unknown", "a template");
    });
};

/** `{{ slug(title, lower=False) }}`, after `globals.update(slug=slugify)` has given the function that name. */
function keywordsUnderOtherNames(declared: Declared): NamedUse[] {
  const { file, name, definition, exposure } = declared;
  if (!definition || exposure !== "parameter") return [];
  const places = inTemplates(file.project, name).filter(({ after }) => /^\s*=[^=]/.test(after));
  const callee = definition.field("name")?.text === "__init__" ? classOf(definition) : definition;
  const variable = places.length > 0 ? file.names.at(callee?.field("name"))?.variable : undefined;
  const labels = (variable ? allUsesOf(file, variable).uses : []).flatMap(({ node }) => {
    if (node.fills("call", "function")) return [];
    const call = callTaking(node);
    const beside = node.parent?.is("pair", "keyword_argument", "assignment") ? node.parent.parts[0] : undefined;
    const strings = (call ? argumentsOf(call) : []).flatMap((each) => contentOf(each.field("value") ?? each) ?? []);
    return [beside, ...strings].flatMap((each) => each?.text.match(/(\w+)\W*$/)?.[1] ?? []);
  });
  // An object that can be called, such as a widget, may be behind any name.
  const mayCall = (before: string): boolean =>
    definition.field("name")?.text === "__call__" || labels.some((label) => findWord(before, label).length > 0);
  return places
    .filter(({ before }) => !isQuoted(before) && mayCall(before))
    .map((place) => namedUse(declared, place, "unknown", "a template"));
}
