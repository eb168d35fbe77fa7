// Which model a query, a relation, a form or an admin page is about.

import type { TreeNode } from "../../../shared/tree/tree.js";
import { django } from "../../frameworks/django.js";
import { isAmong } from "../../frameworks/framework.js";
import type { Project, SourceFile } from "../../projects/project.js";
import {
  assignedValueOf,
  calledNameOf,
  classOf,
  contentOf,
  decoratorsOf,
  withoutBrackets,
} from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { ancestryOf, type ClassSite, classesNamedBy, heirsOf, libraryBasesOf } from "../scopes/classes.js";
import { identifiersIn, type Member, membersNamed } from "../scopes/members.js";
import { frameworksOf, hasRole, isMigration, keywordOf, makesManager, ruleOfBase, storageOf } from "./conventions.js";
import { thirdPartyBasesOf } from "./libraries.js";

const DEEPEST = 12;

export function isModel(site: ClassSite): boolean {
  return storageOf(site)?.rule.stores === "database";
}

/** Whether instances of a class have the members that `owner` declares. */
export function inherits(site: ClassSite, owner: TreeNode | undefined): boolean {
  return ancestryOf(site).some(({ node }) => node === owner);
}

/** The models whose class has this name, in any case. */
export function modelsNamed(project: Project, name: string): ClassSite[] {
  return project.remember(`models named ${name}`, () => {
    if (!/^\w+$/.test(name)) return [];
    const declaration = new RegExp(`\\bclass ${name}\\b`, "i");
    return project.sources
      .filter((path) => declaration.test(project.snapshot.tryDocument(path)?.text ?? "") && !isMigration(project, path))
      .map((path) => project.file(path))
      .flatMap((file) => file.root.descendants("class_definition").map((node) => ({ file, node })))
      .filter((site) => site.node.field("name")?.text.toLowerCase() === name.toLowerCase() && isModel(site));
  });
}

/** The models that a label such as `"Author"` or `"catalog.Author"` may mean in a file. */
export function modelsLabelled(file: SourceFile, label: string): ClassSite[] {
  const [name = "", app] = label.split(".").reverse();
  const all = modelsNamed(file.project, name);
  if (app !== undefined) return all.filter((site) => site.file.path.replace(/\.py$/, "").split("/").includes(app));
  const near = all.filter((site) => site.file === file);
  return near.length > 0 ? near : all;
}

/** The model that a call such as `ForeignKey("Author")` refers to. */
export function targetsOfRelation(file: SourceFile, call: TreeNode | undefined): ClassSite[] {
  if (!call?.is("call") || !hasRole(file.project, "relations", calledNameOf(call))) return [];
  const given = keywordOf(call, "to") ?? argumentsOf(call)[0];
  const label = contentOf(given)?.text;
  const owner = classOf(call);
  if (label === "self") return owner ? [{ file, node: owner }] : [];
  if (label !== undefined) return modelsLabelled(file, label);
  if (given && !given.is("keyword_argument")) return classesNamedBy(file, given).filter(isModel);
  const written = call.parent?.field("type")?.text.match(/\w+/g) ?? [];
  return written.flatMap((name) => modelsLabelled(file, name));
}

export function targetsOfField({ file, name }: Member): ClassSite[] {
  return targetsOfRelation(file, assignedValueOf(name));
}

/** Where the step `name` leads from some models, or from any where they are unknown: by a field, or back along one. */
export function relatedModels(project: Project, from: readonly ClassSite[], name: string): ClassSite[] {
  const fields = membersNamed(project, name).filter(
    ({ owner }) => owner && (from.length === 0 || from.some((site) => inherits(site, owner))),
  );
  if (fields.length > 0) return fields.flatMap(targetsOfField);
  const backwards = project.mentioning(name).flatMap((file) =>
    identifiersIn(file, "related_name").flatMap(({ parent }) => {
      const owner = parent && contentOf(parent.field("value"))?.text === name && classOf(parent);
      return owner && !isMigration(project, file.path) ? { file, node: owner } : [];
    }),
  );
  return backwards.length > 0 ? backwards : modelsNamed(project, name.replace(/_set$/, ""));
}

/** The model whose rows an expression such as `Book.objects.filter(…)` or `select(Book)` is about. Empty if unknown. */
export function modelsOfQuery(file: SourceFile, expression: TreeNode | undefined, depth = 0): ClassSite[] {
  if (!expression || depth > DEEPEST) return [];
  const node = withoutBrackets(expression);
  const [first] = node.parts;
  const deeper = (inner: TreeNode | undefined): ClassSite[] => modelsOfQuery(file, inner, depth + 1);
  const around = node.closest("class_definition");
  if (around && /^(self\.model|cls|(self|super\(\))\.get_queryset\(\w*\))$/.test(node.text)) {
    const site = { file, node: around };
    return isModel(site) ? [site] : [...modelsOfClass(site), ...modelsManagedBy(site)];
  }
  if (around && node.text === "self") return modelsManagedBy({ file, node: around });
  if (node.is("await", "subscript")) return deeper(first);
  if (node.is("call")) {
    const name = calledNameOf(node);
    if (!fetchOf(file.project, name)) return [];
    const given = deeper(argumentsOf(node)[0]);
    const own = first?.is("attribute") ? deeper(first.parts[0]) : [];
    return own.length > 0 || /^(filter|where|join|order_by)/.test(name) ? own : given;
  }
  if (!node.is("identifier", "attribute")) return [];
  const named = /^[A-Z]/.test(calledNameOf(node)) ? classesNamedBy(file, node).filter(isModel) : [];
  if (named.length > 0) return named;
  if (node.is("identifier")) {
    // `books = books.filter(…)` says nothing new.
    const given = file.names.at(node)?.variable.writes[0]?.node;
    if (given?.text === "queryset" && given.closest("parameters") && around)
      return modelsOfClass({ file, node: around });
    const values = file.names.at(node)?.variable.writes.map((write) => assignedValueOf(write.node)) ?? [];
    return values.filter((value) => value && value.end <= node.start).flatMap(deeper);
  }
  const related = relatedModels(file.project, [], calledNameOf(node));
  const own = membersNamed(file.project, calledNameOf(node));
  const isManager =
    /^(objects|query|_\w+_manager)$/.test(calledNameOf(node)) ||
    (own.length > 0 && own.every(({ name }) => makesManager(assignedValueOf(name))));
  return isManager ? deeper(first) : related;
}

/** Whether an expression is one of Django's managers, or a query that is made from one. */
export function isQuery(file: SourceFile, expression: TreeNode | undefined, depth = 0): boolean {
  if (!expression || depth > DEEPEST || !frameworksOf(file.project).includes(django)) return false;
  const node = withoutBrackets(expression);
  const name = calledNameOf(node);
  if (node.is("call"))
    return fetchOf(file.project, name) === "many" && isQuery(file, node.parts[0]?.field("object"), depth + 1);
  if (!node.is("attribute") || !/^(objects|_\w+_manager)$/.test(name)) return false;
  return membersNamed(file.project, name).every((each) => each.owner && isModel({ file: each.file, node: each.owner }));
}

/** Whether a class may give its members to a manager or a query. */
export function mayManage(site: ClassSite): boolean {
  const saysSo = ({ node }: ClassSite): boolean =>
    /Manager|QuerySet/i.test(node.text.slice(0, (node.field("body") ?? node).start - node.start));
  const heirs = heirsOf(site);
  return heirs.flatMap(ancestryOf).some(saysSo) || heirs.flatMap(thirdPartyBasesOf).some((base) => !ruleOfBase(base));
}

/** Whether a call of this name on a query gives one row or several. */
export function fetchOf(project: Project, name: string): "one" | "many" | undefined {
  const fetches = frameworksOf(project).flatMap((framework) => framework.fetches ?? []);
  return (["one", "many"] as const).find((count) => fetches.some((each) => isAmong(each[count], name)));
}

/** The model of a form, view, serializer or admin page. */
export function modelsOfClass(site: ClassSite): ClassSite[] {
  for (const { file, node } of ancestryOf(site)) {
    const own = ["model", "queryset"]
      .flatMap((name) => identifiersIn(file, name))
      .filter((name) => [classOf(name), classOf(classOf(name) ?? name)].includes(node))
      .flatMap((name) => modelsOfQuery(file, assignedValueOf(name), DEEPEST / 2));
    if (own.length > 0) return own;
  }
  const name = site.node.field("name")?.text ?? "";
  return site.file.project.mentioning(name).flatMap((file) =>
    identifiersIn(file, "register").flatMap((word) => {
      const call = word.closest("call");
      const given = call ? argumentsOf(call) : [];
      const isOurs =
        call?.closest("decorator")?.parent === site.node.parent || given.some((each) => calledNameOf(each) === name);
      return isOurs ? given.flatMap((each) => classesNamedBy(file, each)).filter(isModel) : [];
    }),
  );
}

/** The models that take a manager, or a class of queries, for theirs. */
function modelsManagedBy(site: ClassSite): ClassSite[] {
  if (!libraryBasesOf(site).some(({ name }) => /^django\..*(Manager|QuerySet)$/.test(name))) return [];
  return heirsOf(site).flatMap(({ file: { project }, node }) => {
    const name = node.field("name")?.text ?? "";
    return project.mentioning(name).flatMap((file) =>
      identifiersIn(file, name).flatMap((use) => {
        const owner = use.closest("assignment") && classOf(use);
        return owner && isModel({ file, node: owner }) ? { file, node: owner } : [];
      }),
    );
  });
}

/** The rows that Django passes: `obj` to a method of an admin page or a serializer, and `instance` to a receiver. */
export function modelsPassedTo(file: SourceFile, definition: TreeNode, parameter: string): ClassSite[] {
  const owner = classOf(definition);
  if (owner) {
    const site = { file, node: owner };
    const takesRows = libraryBasesOf(site).some(({ name }) => /(Admin|Inline|ModelSerializer)$/.test(name));
    return takesRows && /^(obj|instance)$/.test(parameter) ? modelsOfClass(site) : [];
  }
  const receivers = decoratorsOf(definition).filter((each) => calledNameOf(each) === "receiver");
  return (parameter === "instance" ? receivers : []).flatMap((each) =>
    classesNamedBy(file, keywordOf(each.child("call"), "sender")).filter(isModel),
  );
}

/** `primaryjoin="Owner.id == Pet.owner_id"`, which SQLAlchemy evaluates. */
export function isCodeOfRelation({ project }: SourceFile, content: TreeNode): boolean {
  const keyword = content.closest("keyword_argument");
  return (
    /^(\w+join|order_by|foreign_keys|remote_side)$/.test(keyword?.field("name")?.text ?? "") &&
    /^(backref|relationship)$/.test(calledNameOf(keyword?.closest("call"))) &&
    hasRole(project, "relations", "relationship")
  );
}
