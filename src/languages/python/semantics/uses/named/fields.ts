// The members of models, forms and schemas, where a query, a list of options or a validator names them.

import type { TreeNode } from "../../../../shared/tree/tree.js";
import { isAmong } from "../../../frameworks/framework.js";
import { frameworkOf } from "../../../frameworks/frameworks.js";
import type { SourceFile } from "../../../projects/project.js";
import {
  assignedValueOf,
  calledNameOf,
  callGiven,
  classOf,
  contentOf,
  decoratorsOf,
  statementOf,
} from "../../../syntax/nodes.js";
import { argumentsOf, parametersOf } from "../../../syntax/signature.js";
import { type ClassSite, classesNamedBy } from "../../scopes/classes.js";
import { membersNamed } from "../../scopes/members.js";
import { constructorsOf } from "../callees.js";
import { hasRole, isSent, ruleOfDecorator, storageOf, storedFieldOf } from "../conventions.js";
import { type Declared, holdersOf } from "../declared.js";
import { classesReaching } from "../inference.js";
import { mayCallThirdParty, originOf, thirdPartyBasesOf } from "../libraries.js";
import {
  inherits,
  isCodeOfRelation,
  isModel,
  modelsLabelled,
  modelsOfClass,
  modelsOfQuery,
  relatedModels,
  targetsOfRelation,
} from "../models.js";
import { type NamedUse, type NameFinder, namedUse, type Verdict } from "./named-use.js";

/** In these a keyword names something new, or is an option. */
const KEYWORDS_ARE_NO_FIELDS = /^(annotate|aggregate|alias|save|refresh_from_db|values\w*|in_bulk|bulk_update)$/;
const SETS_PROPERTIES = /^(a?create|create_(super)?user|filter_by)$/;
const LISTS_FIELDS = /^(fields|update_fields|include|defaults|create_defaults|field_name)$/;
const TAKES_DATA = /^(cleaned_data|fields|errors|initial|data|validated_data|model_dump\(\)|dict\(\))$/;

export const fieldsByName: NameFinder = (_, declared) => {
  const { file, name, member } = declared;
  if (
    !member?.owner ||
    !holdersOf(declared)
      .flatMap(thirdPartyBasesOf)
      .some((base) => frameworkOf(base.name))
  )
    return [];
  const spelling = new RegExp(`(?<=\\b|__)${name}(?=\\b|__)`, "g");
  return file.project.holding(name).flatMap((user) =>
    [...user.root.source.matchAll(spelling)].flatMap(({ index: start }): NamedUse[] => {
      const node = user.root.at(start);
      if (node.is("string_content") && isCodeOfRelation(user, node)) {
        const holder = /(\w+)\.$/.exec(user.root.source.slice(node.start, start))?.[1];
        const verdict = judgePath(declared, holder ? modelsLabelled(user, holder) : [], []);
        return [namedUse(declared, { path: user.path, start }, verdict, "the code of a relation")];
      }
      const isKeyword = node.fills("keyword_argument", "name");
      if (!isKeyword && !(node.is("string_content") && /^[-+=^@$]?[\w.]+$/.test(node.text))) return [];
      const steps = user.root.source.slice(node.start, start).replace(/^\W/, "").split("__").slice(0, -1);
      const verdict = isKeyword ? judgeKeyword(declared, user, node, steps) : judgeString(declared, user, node, steps);
      const place = { path: user.path, start };
      if (!verdict) return [];
      return [namedUse(declared, place, verdict, "the name of a field", isKeyword ? "untyped_use" : "name_in_string")];
    }),
  );
};

/** For the name after some steps along relations, as in `author__name`. */
function judgePath(declared: Declared, from: readonly ClassSite[], steps: readonly string[]): Verdict {
  const { file, member } = declared;
  const classes = steps.reduce((models, step) => relatedModels(file.project, models, step), from);
  const ours = classes.filter((site) => inherits(site, member?.owner));
  return classes.length === 0 || (ours.length > 0 && ours.length < classes.length)
    ? "unknown"
    : ours.length > 0
      ? "ours"
      : "other";
}

/** A property of a model that a keyword can set or ask about, as it can a field. */
function isSettable(declared: Declared): boolean {
  const { file, name, member } = declared;
  if (member?.role !== "property" || !holdersOf(declared).some(isModel)) return false;
  return membersNamed(file.project, name).some(
    ({ owner, name: { parent } }) =>
      owner === member.owner &&
      parent &&
      decoratorsOf(parent).some((each) => /setter|(cached|hybrid)_property/.test(calledNameOf(each))),
  );
}

function judgeKeyword(declared: Declared, file: SourceFile, keyword: TreeNode, steps: string[]): Verdict | undefined {
  const call = keyword.closest("call");
  if (!call || !(storedFieldOf(declared.member) || isSettable(declared))) return undefined;
  const owner = call.closest("class_definition");
  const made = call.parts[0]?.text === "cls" && owner ? [{ file, node: owner }] : classesNamedBy(file, call.parts[0]);
  if (made.length > 0 && keyword.text === declared.name) {
    const isOwnParameter = made
      .flatMap(constructorsOf)
      .some(({ node }) => parametersOf(node).some(({ name }) => name === declared.name));
    if (isOwnParameter) return undefined;
    if (made.some(isModel)) return judgePath(declared, made, []);
    // WTForms fills a field from the keyword of its name.
    return made.some((site) => inherits(site, declared.member?.owner)) ? "unknown" : undefined;
  }
  const called = calledNameOf(call);
  if (isSettable(declared) && !SETS_PROPERTIES.test(called)) {
    // `annotate` sets the property too, and then a filter may name what it made.
    const mayKnow =
      hasRole(file.project, "queries", called) || (mayCallThirdParty(file, call) && !isFrameworkValue(file, call));
    return mayKnow && keyword.text === declared.name ? "unknown" : undefined;
  }
  if (KEYWORDS_ARE_NO_FIELDS.test(called) || !(hasRole(file.project, "queries", called) || /^(Q|When)$/.test(called)))
    return isFrameworkValue(file, call) && keyword.text === declared.name ? "other" : undefined;
  return judgeInQuery(declared, file, call, steps);
}

/** Such as `CharField(…)` or `Index(…)`, whose keywords are its own options. */
function isFrameworkValue(file: SourceFile, call: TreeNode): boolean {
  const name = calledNameOf(call);
  return name !== "Q" && isAmong(frameworkOf(originOf(file, call))?.values, name);
}

/** `call` is a query, or an expression such as `F("price")` in a query or in a class's options. */
function judgeInQuery(declared: Declared, file: SourceFile, call: TreeNode, steps: string[]): Verdict | undefined {
  const isQuery = (node: TreeNode): boolean => node.is("call") && hasRole(file.project, "queries", calledNameOf(node));
  const query = call.lineage().find(isQuery);
  if (!query) return judgeInList(declared, file, call, steps) ?? "unknown";
  const callee = query.parts[0];
  const head = callee?.is("attribute") ? callee.parts[0] : argumentsOf(query)[0];
  const holder = head?.text.endsWith("._meta") ? head.parts[0] : head;
  const queried = modelsOfQuery(file, holder);
  const reaching = queried.length > 0 || !holder ? [] : classesReaching(file, holder);
  const models = [...queried, ...reaching.filter((site) => site !== "library").filter(isModel)];
  // Dictionaries have `get` and `update` too.
  if (models.length === 0 && steps.length === 0 && /^(get|update|values|save)$/.test(calledNameOf(query)))
    return undefined;
  return judgePath(declared, models, steps);
}

function judgeString(declared: Declared, file: SourceFile, content: TreeNode, steps: string[]): Verdict | undefined {
  const { name, member } = declared;
  const string = content.parent ?? content;
  const field = storedFieldOf(member);
  if (/^(__tablename__|db_table|verbose_name\w*)\b/.test(statementOf(content).text)) return "other";
  if (content.text.includes(".")) return judgeQualified(declared, file, content);
  const call = callGiven(content);
  const keyword = string.closest("keyword_argument", "call")?.field("name")?.text;
  const decorator = call?.parent?.is("decorator") ? call.parent : undefined;
  const around = content.closest("class_definition");
  if (decorator && around && !keyword && ruleOfDecorator(file, decorator)?.namesFields)
    return judgeForClass(declared, { file, node: around });
  if (around && calledNameOf(call) === "SerializerMethodField" && (keyword ?? "method_name") === "method_name")
    return judgeForClass(declared, { file, node: around });
  const isOrdering =
    (decorator && keyword === "ordering") || /^\w+\.admin_order_field\b/.test(statementOf(content).text);
  if (isOrdering && around && field) {
    const site = { file, node: around };
    return judgePath(declared, isModel(site) ? [site] : modelsOfClass(site), steps);
  }
  if (keyword === "back_populates") return judgePath(declared, targetsOfRelation(file, call), []);
  const isValue = string.fills("pair", "value") || (keyword !== undefined && !LISTS_FIELDS.test(keyword));
  const called = calledNameOf(call);
  const isExpression =
    call &&
    called !== "Value" &&
    /^django\.(db\.models|contrib\.postgres)/.test(originOf(file, call) ?? "") &&
    /^[A-Z]/.test(called);
  // The first string of a field is what it is called on a page.
  if (call && isFrameworkValue(file, call) && /Field$/.test(called)) return keyword === "source" ? "unknown" : "other";
  const isInQuery = call && !isValue && field && (isExpression || hasRole(file.project, "queries", called));
  const verdict = isInQuery
    ? judgeInQuery(declared, file, call, steps)
    : call || isValue
      ? undefined
      : judgeInList(declared, file, string, steps);
  if (!verdict && content.text === name && string.fills("pair", "key") && (field || isSettable(declared))) {
    const isSet = hasRole(file.project, "updates", called) && holdersOf(declared).some(isModel);
    if (isSet || isSpreadIntoModel(declared) || !field) return "unknown";
  }
  if (verdict || !field) return verdict;
  if (content.text !== name) return content.text.includes("__") ? "unknown" : undefined;
  return isSent(field) || field.framework.memberLists ? judgeKey(declared, file, string, field.isPinned) : undefined;
}

/** `Book(**row)`, or `Book.objects.create(**row)`, which takes the keys of some dictionary for its fields. */
function isSpreadIntoModel(declared: Declared): boolean {
  const { file: home, member } = declared;
  const isOurs = (site: ClassSite): boolean => isModel(site) && inherits(site, member?.owner);
  const names = holdersOf(declared)
    .filter(isOurs)
    .flatMap(({ node }) => node.field("name")?.text ?? []);
  return home.remember(`spread into ${member?.owner?.start}`, () =>
    home.project.mentioning(...names).some((file) =>
      (file.text.includes("**") ? file.root.descendants("dictionary_splat") : []).some(({ parent }) => {
        const callee = parent?.parent?.field("function");
        const owner = callee?.text === "cls" ? callee.closest("class_definition") : undefined;
        const made = owner ? [{ file, node: owner }] : modelsOfQuery(file, callee?.field("object"));
        return [...made, ...classesNamedBy(file, callee)].some(isOurs);
      }),
    ),
  );
}

/** A validator may stand in a base of the class that has the field. */
function judgeForClass(declared: Declared, site: ClassSite): Verdict {
  if (inherits(site, declared.member?.owner)) return "ours";
  return holdersOf(declared).some(({ node }) => node === site.node) ? "unknown" : "other";
}

/** `order_by="Book.title"` and `ForeignKey("books.id")` */
function judgeQualified(
  { file: home, name, member }: Declared,
  file: SourceFile,
  content: TreeNode,
): Verdict | undefined {
  const [holder, last, ...others] = content.text.split(".");
  const called = calledNameOf(callGiven(content));
  const field = storedFieldOf(member);
  // That is the name of a table.
  if (called === "ForeignKey" && last !== name) return "other";
  if (last !== name || others.length > 0 || !field || !member?.owner) return undefined;
  if (hasRole(file.project, "relations", called) && holder === member.owner.field("name")?.text) return "ours";
  const tables = holdersOf({ file: home, member }).flatMap(({ file: each, node }) =>
    membersNamed(each.project, "__tablename__").filter(({ owner }) => owner === node),
  );
  if (called !== "ForeignKey" || tables.length === 0) return undefined;
  return !field.isPinned && tables.some((each) => contentOf(assignedValueOf(each.name))?.text === holder)
    ? "ours"
    : "other";
}

/** `list_display = ["title"]`, and `ordering` in a `Meta`. */
function judgeInList(declared: Declared, file: SourceFile, node: TreeNode, steps: string[]): Verdict | undefined {
  const option = node.closest("assignment")?.field("left");
  const lister = option && classOf(option);
  if (!lister || !hasRole(file.project, "memberLists", option.text)) return undefined;
  const site = { file, node: (lister.field("name")?.text === "Meta" && classOf(lister)) || lister };
  if (!thirdPartyBasesOf(site).some((base) => frameworkOf(base.name)?.memberLists)) return undefined;
  if (isModel(site)) return judgePath(declared, [site], steps);
  const inModel = judgePath(declared, modelsOfClass(site), steps);
  // A serializer sends a model's property under its name, so an edit here would change what clients get.
  if (
    inModel === "ours" &&
    storageOf(site)?.rule.stores === "wire" &&
    storedFieldOf(declared.member)?.isPinned !== false
  )
    return "unknown";
  const own =
    steps.length > 0 ? [] : membersNamed(file.project, declared.name).filter(({ owner }) => inherits(site, owner));
  // A form's own field may stand in for its model's, and then the two must agree.
  if (own.some(({ owner }) => owner === declared.member?.owner)) {
    const others = membersNamed(file.project, declared.name);
    return modelsOfClass(site).some((model) => others.some(({ owner }) => inherits(model, owner))) ? "unknown" : "ours";
  }
  return own.length > 0 && inModel === "ours" ? "unknown" : inModel;
}

/** `form.cleaned_data["town"]` and `Signup({"town": …})`. Any other key may be data that is sent or received. */
function judgeKey(declared: Declared, file: SourceFile, string: TreeNode, isPinned: boolean): Verdict | undefined {
  const call = callGiven(string.parts[1] ?? string);
  const isAsked = /^(get|pop|add_error|has_error)$/.test(calledNameOf(call)) && call?.parts[1]?.parts[0] === string;
  const table = string.parent?.is("subscript")
    ? string.parent.parts[0]
    : isAsked
      ? call?.parts[0]?.parts[0]
      : undefined;
  if (!table && !string.fills("pair", "key") && !string.parent?.is("set", "comparison_operator")) return undefined;
  const last = table?.text.replace(/.*\./s, "") ?? "";
  const holder = !table
    ? undefined
    : TAKES_DATA.test(last)
      ? (table.is("call") ? table.parts[0] : table)?.parts[0]
      : table;
  const around = string.closest("class_definition");
  const isOwnData = around && /^(self\.)?cleaned_data$/.test(table?.text ?? "");
  const isGiven = string.fills("pair", "key") && call && string.parent?.parent?.closest("pair", "call") === call;
  const reaching = isOwnData
    ? [{ file, node: around }]
    : holder
      ? classesReaching(file, holder)
      : isGiven
        ? classesNamedBy(file, call.parts[0])
        : [];
  const classes = reaching.filter((site) => site !== "library");
  if (isPinned && storedFieldOf(declared.member)?.rule.stores === "wire")
    return last.endsWith(")") ? "unknown" : undefined;
  const verdict = judgePath(declared, classes, []);
  if (verdict !== "other") return verdict;
  const hasOwn = classes.every((site) =>
    membersNamed(file.project, declared.name).some(({ owner }) => inherits(site, owner)),
  );
  return hasOwn ? "other" : judgePath(declared, classes.flatMap(modelsOfClass), []);
}
