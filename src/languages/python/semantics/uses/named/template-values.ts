// The classes of what a template reads, as far as the code that renders it shows them.

import { baseName } from "../../../../../workspace/paths.js";
import type { Project } from "../../../projects/project.js";
import { calledNameOf, callGiven, contentOf } from "../../../syntax/nodes.js";
import { argumentsOf } from "../../../syntax/signature.js";
import type { ClassSite } from "../../scopes/classes.js";
import { membersNamed } from "../../scopes/members.js";
import { classesReaching } from "../inference.js";
import { modelsNamed, modelsOfClass, relatedModels, targetsOfField } from "../models.js";
import { inStrings, type Spelled } from "./named-use.js";

const DEEPEST_LOOP = 4;

/** For the object before the dot that a name follows. Empty if unknown. */
export function classesBefore(project: Project, { path, start, before }: Spelled): ClassSite[] {
  const chain = /(?<![\w.)\]])([\w.]+)\.$/.exec(before)?.[1];
  return chain === undefined ? [] : classesOf(project, path, project.snapshot.text(path).slice(0, start), chain, 0);
}

/** `lead` is the template up to the use. Inside a loop, `chain` is the list whose items are asked for. */
function classesOf(project: Project, path: string, lead: string, chain: string, loops: number): ClassSite[] {
  const [head = "", ...steps] = chain.replace(/\.all$/, "").split(".");
  const last = steps.at(-1);
  if (last !== undefined) {
    const fields = membersNamed(project, last);
    const isRelation =
      fields.length > 0 ? fields.every((each) => targetsOfField(each).length > 0) : last.endsWith("_set");
    const from = isRelation ? [] : classesOf(project, path, lead, [head, ...steps.slice(0, -1)].join("."), 0);
    return isRelation || from.length > 0 ? relatedModels(project, from, last) : [];
  }
  const binding = [...lead.matchAll(/\{%-?\s*(for|with|set|macro)\b([^%]*)|\bas (\w+)/g)].findLast(
    ({ 2: tag, 3: alias }) =>
      alias === head || new RegExp(`\\b${head}\\b(?!\\.)`).test(tag?.replace(/\sin\s.*/s, "") ?? ""),
  );
  if (binding) {
    const list = binding[1] === "for" ? /^\s*\w+\s+in\s+([\w.]+)\s*-?$/.exec(binding[2] ?? "")?.[1] : undefined;
    return list && loops < DEEPEST_LOOP ? classesOf(project, path, lead.slice(0, binding.index), list, loops + 1) : [];
  }
  return givenTo(project, path, head, loops > 0);
}

/** What the calls that render a template, or Django's generic views, give it under a name. */
function givenTo(project: Project, path: string, name: string, isList: boolean): ClassSite[] {
  const renderers = inStrings(project, baseName(path)).filter(({ content }) => `/${path}`.endsWith(`/${content.text}`));
  const generic = (models: ClassSite[]): ClassSite[] =>
    models.filter(({ node }) =>
      ["object", node.field("name")?.text.toLowerCase()].some((each) => `${each}${isList ? "_list" : ""}` === name),
    );
  const given = renderers.map(({ file, content }) => {
    const inner = callGiven(content);
    const owner = content.closest("class_definition");
    if (!inner && owner && name === "view") return [{ file, node: owner }];
    if (!inner) return owner ? generic(modelsOfClass({ file, node: owner })) : [];
    const call = calledNameOf(inner) === "get_template" ? (inner.parent?.parent ?? inner) : inner;
    const value = argumentsOf(call)
      .flatMap((each) => (each.field("name")?.text === "context" ? (each.field("value") ?? []) : each))
      .flatMap((each) => (each.is("dictionary") ? each.parts : each))
      .find(({ parts: [key, held] }) => held && (contentOf(key) ?? key)?.text === name)?.parts[1];
    const classes = value ? classesReaching(file, value, Number(isList)) : [];
    return classes.every((site) => site !== "library") ? classes : [];
  });
  if (given.length > 0) return given.every((classes) => classes.length > 0) ? given.flat() : [];
  // A generic view finds `book_detail.html` by its model's name.
  return generic(
    modelsNamed(project, /^(\w+)_(detail|list|form|confirm_delete)\.html$/.exec(baseName(path))?.[1] ?? ""),
  );
}
