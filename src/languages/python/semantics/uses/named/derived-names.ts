// Names that are built from another: `clean_town` from a field, `paint_Circle` from a class, and a model's label.

import type { TreeNode } from "../../../../shared/tree/tree.js";
import { isAmong } from "../../../frameworks/framework.js";
import type { Project, SourceFile } from "../../../projects/project.js";
import { assignedValueOf, calledNameOf, callGiven, classOf, statementOf } from "../../../syntax/nodes.js";
import { identifiersIn, membersNamed } from "../../scopes/members.js";
import { frameworksOf, hasRole, storageOf, storedFieldOf } from "../conventions.js";
import type { Declared } from "../declared.js";
import { lookUpsIn } from "../look-ups.js";
import { inherits, isCodeOfRelation, isModel, modelsLabelled, modelsOfClass, targetsOfField } from "../models.js";
import { inStrings, inTemplates, type NamedUse, type NameFinder, namedUse, type Verdict } from "./named-use.js";

/** Each place that spells the name which `pattern` makes of the declared one. */
function usesOfDerived(
  declared: Declared,
  pattern: string,
  judge: (file?: SourceFile, node?: TreeNode) => Verdict | undefined,
): NamedUse[] {
  const { project } = declared.file;
  const word = pattern.replace("*", declared.name);
  const use = ({ path, start }: { path: string; start: number }, verdict: Verdict | undefined): NamedUse[] =>
    verdict
      ? [namedUse(declared, { path, start: start + pattern.indexOf("*") }, verdict, `the name ${word}`, "computed_key")]
      : [];
  const isMember = (node: TreeNode): boolean =>
    node.fills("attribute", "attribute") ||
    node.fills("keyword_argument", "name") ||
    classOf(node.parent ?? node) !== undefined;
  return [
    ...project.mentioning(word).flatMap((file) =>
      identifiersIn(file, word)
        .filter(isMember)
        .flatMap((node) => use(file.span(node), judge(file, node))),
    ),
    ...inTemplates(project, word).flatMap((place) => (place.before.endsWith(".") ? use(place, judge()) : [])),
    ...inStrings(project, word).flatMap((place) =>
      place.content.text === word && judge() ? use(place, "unknown") : [],
    ),
  ];
}

/** `clean_town`, `get_status_display` and `author_id` */
export const fieldHooks: NameFinder = (_, declared) => {
  const { file, name, member } = declared;
  const field = storedFieldOf(member);
  if (!field || !member) return [];
  const isOnlyField = membersNamed(file.project, name).every(
    (each) => each.owner === member.owner || !storedFieldOf(each),
  );
  // A form or serializer that is made from a model has hooks for the model's fields.
  const rules = field.rule.stores === "database" ? (field.framework.bases ?? []) : [field.rule];
  return [...new Set(rules.flatMap(({ fieldHooks: hooks }) => hooks?.split(" ") ?? []))].flatMap((hook) => {
    const word = hook.replace("*", name);
    const judgeOwner = (home: SourceFile, owner: TreeNode): Verdict => {
      const site = { file: home, node: owner };
      if (
        !isAmong(
          storageOf(site)
            ?.rule.fieldHooks?.split(" ")
            .find((each) => each === hook),
          word,
        )
      )
        return "other";
      return [site, ...modelsOfClass(site)].some((each) => inherits(each, member.owner)) ? "ours" : "other";
    };
    const declarations = membersNamed(file.project, word).flatMap((each) =>
      each.owner && each.role !== "store" ? judgeOwner(each.file, each.owner) : [],
    );
    const isGenerated = field.rule.stores === "database" && field.rule.fieldHooks?.split(" ").includes(hook);
    if (
      isGenerated
        ? hook === "*_id" && targetsOfField(member).length === 0 && !/Key|OneToOne/.test(member.name.parent?.text ?? "")
        : !declarations.includes("ours")
    )
      return [];
    const isCertain = !declarations.includes("other") && (isOnlyField || !isGenerated);
    return usesOfDerived(declared, hook, (home, node) => {
      const owner = node?.fills("function_definition", "name") && node.parent && classOf(node.parent);
      if (home && owner) return judgeOwner(home, owner);
      // `author_id` is a common name for a parameter, and for an attribute of anything.
      return isCertain && hook !== "*_id" ? "ours" : "unknown";
    });
  });
};

/** The patterns such as `paint_*` that some look-up fills with a class's name. */
function dispatchPatternsOf(project: Project): string[] {
  return lookUpsIn(project, ({ text }) => (text.includes(".__name__") ? "all" : "none")).flatMap(
    ({ file, node, keys = [] }) => {
      const values = file.names
        .within(node)
        .flatMap(({ variable }) => variable.writes.map((each) => assignedValueOf(each.node)?.text));
      const usesName =
        /\.__name__(?!\s*\.)/.test([node.text, ...values].join("\n")) &&
        !/lower|snake|sub\(/.test(values.join() + node.text);
      return usesName ? keys.filter((key) => /^\w*\*\w*$/.test(key) && key !== "*") : [];
    },
  );
}

/** `paint_Circle`, where a look-up builds `paint_{type(shape).__name__}`. */
export const dispatchedMethods: NameFinder = (_, declared) => {
  const { file, name, definition, exposure } = declared;
  if (!definition?.is("class_definition") || exposure === "parameter") return [];
  const { project } = file;
  const hasTwin = project
    .mentioning(name)
    .some((other) =>
      identifiersIn(other, name).some((node) => node !== declared.node && node.fills("class_definition", "name")),
    );
  return [...new Set(dispatchPatternsOf(project))].flatMap((pattern) => {
    // A visitor of a library's tree has a method for that library's class of the same name.
    const mayBeLibrary = membersNamed(project, pattern.replace("*", name)).some(({ owner }) =>
      /\b(ast|Node(Visitor|Transformer))\b/.test(owner?.field("superclasses")?.text ?? ""),
    );
    return usesOfDerived(declared, pattern, () => (hasTwin || mayBeLibrary ? "unknown" : "ours"));
  });
};

/** `ForeignKey("Author")` and `AUTH_USER_MODEL = "accounts.User"` */
export const modelLabels: NameFinder = (_, declared) => {
  const { file: home, name, definition, exposure } = declared;
  if (!definition?.is("class_definition") || exposure !== "export" || frameworksOf(home.project).length === 0)
    return [];
  if (!isModel({ file: home, node: definition })) return [];
  return inStrings(home.project, name).flatMap((place) => {
    const { file, content, before, after } = place;
    const called = calledNameOf(callGiven(content));
    const keyword = content.closest("keyword_argument", "call")?.field("name")?.text;
    const isRelation = hasRole(file.project, "relations", called) && /^(to|through)?$/.test(keyword ?? "");
    const isCode = isCodeOfRelation(file, content);
    const isLabel = isRelation || called === "get_model" || /^\w+_MODEL\b/.test(statementOf(content).text);
    const isWhole = isLabel && /^(\w+\.)?$/.test(before) && /^(\.\w+)?$/.test(after);
    if (!(isWhole || isCode) || file.names.at({ ...place, end: place.start + name.length })) return [];
    const models = modelsLabelled(file, isWhole ? before + name : name);
    const isOurs = models.some(({ node }) => node === definition);
    return namedUse(
      declared,
      place,
      models.length === 1 ? (isOurs ? "ours" : "other") : "unknown",
      "the label of a model",
    );
  });
};
