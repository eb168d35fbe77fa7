// What is left in doubt of the places that name a declaration, and of the names that outlive the program.

import { findMentions } from "../../../../workspace/mentions.js";
import { ancestorsOf } from "../../../../workspace/paths.js";
import { fileKindOf } from "../../../shared/text/file-kinds.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { isAmong } from "../../frameworks/framework.js";
import { isTestFile, stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, callGiven, decoratorsOf } from "../../syntax/nodes.js";
import { ancestryOf, type ClassSite, heirsOf } from "../scopes/classes.js";
import { type Member, membersNamed } from "../scopes/members.js";
import { isMigration, isSent, keywordOf, ruleOfDecorator, storageOf, storedFieldOf } from "./conventions.js";
import { type Declared, holdersOf, isField } from "./declared.js";
import type { Doubt, Inquiry } from "./inquiry.js";
import { mayLoadByName } from "./look-ups.js";
import { escapesOfStem } from "./module-escapes.js";
import { inDoctests } from "./named/doctests.js";
import { dottedPathsWith } from "./named/dotted-paths.js";
import { isQuoted } from "./named/in-templates.js";
import { inStrings, inTemplates, templatesOf } from "./named/named-use.js";
import { namedUsesOf } from "./named/named-uses.js";
import { type Route, routesOf } from "./named/routes.js";
import { isFrameworkSetting, mayLibraryRead } from "./named/settings.js";
import { registrarsOf } from "./outside-gaps.js";
import { allUsesOf, type Use } from "./users.js";

/** Each place gets its fate here, so that no vaguer doubt falls on it. */
export const namedUses: Doubt = async (inquiry) => {
  const { search, subject, isGone } = inquiry;
  if (subject.change === "moved") return settlePathsThroughImporters(inquiry);
  // What finds a method by its name goes on to call it.
  if (!isGone && !(subject.breaksCalls && inquiry.member)) return;
  for (const use of await namedUsesOf(search, inquiry)) {
    // A query lists what is certain among the uses.
    const isListed = use.verdict === "ours" && subject.change === "searched";
    if (use.verdict !== "other" && !isListed) search.mention(subject, use, use.where, use.code);
    search.settle(subject, use);
  }
};

/** `shop.Till` holds after a move, since the package's own import of the name follows it. */
function settlePathsThroughImporters({ search, subject, file, name, exposure }: Inquiry): void {
  for (const { path, start, spelled, module, rest } of exposure === "export"
    ? dottedPathsWith(file.project, name)
    : []) {
    const at = start + spelled.length + 1;
    if (rest[0] === name && module.file !== file.path && module.file !== subject.destination)
      search.settle(subject, { path, start: at, end: at + name.length });
  }
}

/** In a template, `url_for("auth.login")` names a route and `"login.html"` a file, whatever else is called `login`. */
export const labelsInTemplates: Doubt = ({
  search,
  subject,
  file: { project },
  name,
  exposure,
  definition,
  isGone,
}) => {
  const mayNameRoute = isGone && subject.change !== "moved" && exposure !== "member" && definition !== undefined;
  for (const { path, start, before, after } of inTemplates(project, name)) {
    const [, lead = "", prefix] = /^(.*)["']([\w./:-]*)$/s.exec(before) ?? [];
    if (prefix === undefined || !isQuoted(before)) continue;
    const isFile = /^[\w./-]*\.(html|txt|xml|js|css|png|jpg|svg|ico)["']/.test(after);
    const isBlueprint = (quote: string): boolean =>
      prefix.endsWith(".") && project.holding(`Blueprint(${quote}${prefix.slice(0, -1)}${quote}`).length > 0;
    const isRoute = /(\burl_for\(|\{%-?\s*url)\s*$/.test(lead) || ["'", '"'].some(isBlueprint);
    if (isFile || (isRoute && !mayNameRoute)) search.settle(subject, { path, start, end: start + name.length });
  }
};

/** A template's variables have the names that its context gives them. Only what is handed on may go by its own. */
export const variablesInTemplates: Doubt = ({ search, subject, file, name, exposure, definition, variable }) => {
  if (exposure !== "export" || !variable) return;
  const all = inTemplates(file.project, name).filter(({ before }) => !isQuoted(before));
  const isOutOfSight = all.length > 0 && definition !== undefined && !mayModuleReachTemplate(file, variable);
  const places = all.filter(({ before }) => isOutOfSight || !before.endsWith("."));
  const registrars = definition && places.length > 0 ? registrarsOf(file, definition) : [];
  if (places.length === 0 || registrars.some(({ rule, code }) => !rule && (!code || /__name__|filter|tag/.test(code))))
    return;
  const isHandedOn = ({ node }: Use): boolean => node.parent?.is("argument_list", "list", "tuple", "set") === true;
  if (definition && allUsesOf(file, variable).uses.some(isHandedOn)) return;
  for (const { path, start } of places) search.settle(subject, { path, start, end: start + name.length });
};

/** `forms.edit` is a function's only if a module that has it, or a package around one, is used as a value. */
function mayModuleReachTemplate(file: SourceFile, variable: Variable): boolean {
  const { project } = file;
  const stems = [file, ...allUsesOf(file, variable).imports.map((each) => each.file)].map(({ path }) => stemOf(path));
  const around = stems.flatMap((stem) => [stem, ...ancestorsOf(stem)]).filter(Boolean);
  return (
    around.some((stem) => escapesOfStem(project, stem).length > 0) ||
    project.sources.some((path) => !isTestFile(path) && mayLoadByName(project.file(path)))
  );
}

/** The router names the route of an action `best_sellers` of some view set `book-best-sellers`. */
export const routesOfActions: Doubt = ({ search, subject, file, name, member, definition, isGone }) => {
  if (!member || !definition || !isGone) return;
  const isNamedAfterIt = (decorator: TreeNode): boolean => {
    const keyword = ruleOfDecorator(file, decorator)?.routeName;
    return keyword !== undefined && !keywordOf(decorator.child("call"), keyword);
  };
  if (!decoratorsOf(definition).some(isNamedAfterIt)) return;
  const ending = new RegExp(`(?<=[\\w}]-)${name.replaceAll("_", "-")}(?=["'])`, "g");
  for (const path of [...file.project.sources, ...templatesOf(file.project)])
    for (const { index: start } of search.snapshot.tryDocument(path)?.text.matchAll(ending) ?? [])
      search.mention(subject, { path, start, end: start + name.length }, "the name of a route", "name_in_string");
};

/** FastAPI calls the route of `show` `show_items__id__get` in its OpenAPI document, and generated clients repeat that. */
export const operationIds: Doubt = ({ search, subject, file, name, definition, exposure }) => {
  if (subject.change !== "renamed" || exposure === "parameter" || !definition?.is("function_definition")) return;
  const isNamedAfterIt = ({ readsRequest, isNamedAfterView, call }: Route): boolean =>
    readsRequest && isNamedAfterView && !keywordOf(call, "operation_id");
  if (!routesOf(file, definition).some(isNamedAfterIt)) return;
  const id = new RegExp(`(?<=["']|operationId: )${name}_\\w*_(get|post|put|patch|delete)\\b`, "g");
  for (const path of search.snapshot.files().filter((each) => /\.(py|json|ya?ml|[jt]s)$/.test(each)))
    for (const { index: start } of search.snapshot.tryDocument(path)?.text.matchAll(id) ?? [])
      search.mention(subject, { path, start, end: start + name.length }, "the ID of an operation", "name_in_string");
};

/** No edit follows a new signature into the examples of a text file. Those in docstrings are found as strings. */
export const callsInDoctests: Doubt = async (inquiry) => {
  const { search, subject } = inquiry;
  if (subject.change !== "signature") return;
  for (const use of await inDoctests(search, inquiry)) {
    const isCall = search.snapshot.text(use.path).charAt(use.end) === "(";
    if (isCall && use.verdict !== "other" && fileKindOf(use.path) === "prose")
      search.mention(subject, use, use.where, use.code);
  }
};

/** Whether a new name for it is a new name for a column or a table. */
export function namesPartOfDatabase({ file, member, definition, exposure }: Declared): boolean {
  const field = storedFieldOf(member);
  if (field && member) {
    const isColumn = !/^relationship$/i.test(calledNameOf(assignedValueOf(member.name)));
    return field.rule.stores === "database" && isColumn && !field.isPinned;
  }
  const rule =
    exposure === "export" && definition?.is("class_definition") && storageOf({ file, node: definition })?.rule;
  if (!rule || !definition || rule.stores !== "database" || /\b(abstract|__abstract__) = True/.test(definition.text))
    return false;
  const isTable =
    /Column\(|mapped_column\(|Mapped\[/.test(definition.text) || (rule.derives ?? rule.option) !== undefined;
  return (
    isTable && !definition.descendants("assignment").some((each) => isAmong(rule.tableAs, each.parts[0]?.text ?? ""))
  );
}

function hasMigrations({ project }: SourceFile): boolean {
  return project.sources.some((path) => isMigration(project, path));
}

export const storedNames: Doubt = (inquiry) => {
  const { file, name, subject, member, definition, exposure, reportHere } = inquiry;
  const model =
    exposure === "export" && definition?.is("class_definition") ? storageOf({ file, node: definition }) : undefined;
  if (subject.change !== "renamed") return;
  if (namesPartOfDatabase(inquiry) && hasMigrations(file))
    reportHere(
      "needs_migration",
      `The migrations still make a ${member ? "column" : "table"} that is named after ${name}.`,
    );
  else if (model?.rule.derives && !/\babstract = True/.test(definition?.text ?? ""))
    reportHere("registered", `${model.framework.name} names ${model.rule.derives} after ${name}.`);
  if (namesPartOfDatabase(inquiry)) reportSql(inquiry);
  if (storedFieldOf(member)?.rule.readsEnvironment) reportVariables(inquiry);
  if (storedFieldOf(member) && holdersOf(inquiry).some(({ node }) => node.text.includes("alias_generator")))
    reportAliases(inquiry);
};

/** A schema's field `caption` is filled from the `caption` of whatever object it is given. */
export const matchedFields: Doubt = ({ file, name, subject, member, isGone, report }) => {
  if (!member?.owner || !(isGone || subject.breaksCalls) || subject.change === "searched") return;
  for (const other of membersNamed(file.project, name))
    if (isFilledFrom(other, member) || (subject.change === "renamed" && isFilledFrom(member, other)))
      report(
        "untyped_use",
        other.file,
        other.name,
        `A form or schema may be matched with another class's ${name}, by name.`,
      );
};

/** Whether the field of a schema or a form may be read from, or written to, a member of another class. */
function isFilledFrom(member: Member, other: Member): boolean {
  const [field, source] = [storedFieldOf(member), storedFieldOf(other)];
  const { file, owner } = member;
  if (!field || !isSent(field) || field.rule.readsEnvironment || !owner || !other.owner) return false;
  if (field.rule.isSchema) return other.owner !== owner && other.role !== "method";
  if (source?.rule.stores === "wire") return false;
  // A serializer calls a method that it finds in place of a field.
  if (isAmong(field.rule.names, "Serializer")) return other.role !== "method" || other.owner !== owner;
  if (other.role === "method") return false;
  const { project } = file;
  const heirs = heirsOf({ file, node: owner });
  if (field.framework.name === "pydantic") {
    const isResponse = ({ node }: ClassSite): boolean =>
      project
        .holding("response_model")
        .some(({ root }) =>
          root.source.match(/response_model=.*/g)?.some((line) => line.includes(node.field("name")?.text ?? "")),
        );
    const readsObjects = ({ node }: ClassSite): boolean => /from_attributes|orm_mode/.test(node.text);
    return source !== undefined || heirs.some(isResponse) || heirs.flatMap(ancestryOf).some(readsObjects);
  }
  return source !== undefined && project.mentioning("populate_obj").length + project.holding("(obj=").length > 0;
}

/** `PORT=81` in a script, a config or a test, for the setting `port`. */
function reportVariables({ search, subject, file, name, member }: Inquiry): void {
  const texts = member?.owner ? ancestryOf({ file, node: member.owner }).map(({ node }) => node.text) : [];
  const prefix = /env_prefix\s*=\s*["'](\w+)/.exec(texts.join("\n"))?.[1] ?? "";
  const variable = (prefix + name).toUpperCase();
  const paths = search.snapshot.files().filter((path) => ["code", "config", "script"].includes(fileKindOf(path)));
  for (const [path, offsets] of findMentions(search.snapshot, paths, variable)) {
    for (const start of offsets) {
      const node = path.endsWith(".py") ? file.project.file(path).root.at(start) : undefined;
      if (node && !(node.is("string_content") && node.text === variable)) continue;
      search.mention(
        subject,
        { path, start, end: start + variable.length },
        "the name of a variable",
        "name_in_config",
      );
    }
  }
}

/** `"firstName"`, which a generator of aliases makes of `first_name`. */
function reportAliases({ search, subject, file: { project }, name }: Inquiry): void {
  const alias = new RegExp(`(?<=["'])${name.replaceAll("_", "[-_]?")}(?=["'])`, "gi");
  for (const path of project.sources)
    for (const { index: start, 0: text } of project.snapshot.tryDocument(path)?.text.matchAll(alias) ?? [])
      if (text !== name)
        search.mention(subject, { path, start, end: start + text.length }, "the alias of a field", "name_in_string");
}

/** SQL and foreign keys spell a column, or the table that is named after a class. */
function reportSql({ file, name, member, report }: Inquiry): void {
  const stored = member ? name : name.replace(/(?<=[a-z\d])[A-Z]/g, "_$&").toLowerCase();
  for (const { file: user, content, start } of inStrings(file.project, stored)) {
    const isSql = /\b(select\s.*\sfrom|update\s.*\sset|insert\s+into|delete\s+from|alter\s+table)\s/is.test(
      content.text,
    );
    const isKey =
      /^(ForeignKey\w*|CheckConstraint|text|RawSQL|extra)$/.test(calledNameOf(callGiven(content))) ||
      content.parent?.parent?.field("name")?.text === "foreign_key";
    if ((isSql || isKey) && !isMigration(file.project, user.path))
      report("name_in_string", user, { start, end: start + stored.length }, `This may name ${stored} in the database.`);
  }
}

/** Whether it is a field of a plain class that a route takes or gives, or that a schema holds. */
export function isSentWithClass(declared: Declared): boolean {
  const { file, member, node } = declared;
  if (!member?.owner || !isField(declared) || storageOf({ file, node: member.owner })) return false;
  const isAnnotated = node.parent?.field("type") !== undefined;
  const variable = file.names.at(member.owner.field("name"))?.variable;
  return (variable ? allUsesOf(file, variable).uses : []).some(({ file: user, node: use }) => {
    const view = use.fills("call", "function") && use.closest("return_statement")?.closest("function_definition");
    // FastAPI sends the attributes of any object, and Flask those of a dataclass.
    if (view && routesOf(user, view).some(({ readsRequest }) => readsRequest || isAnnotated) && isAnswer(use))
      return true;
    if (!isAnnotated) return false;
    if (use.closest("keyword_argument")?.field("name")?.text === "response_model") return true;
    if (/^(TypeAdapter|parse_obj_as)$/.test(calledNameOf(use.closest("call")))) return true;
    const holder = use.closest("type")?.closest("function_definition", "class_definition");
    if (!holder || /Depends/.test(use.closest("typed_default_parameter", "typed_parameter")?.text ?? "")) return false;
    if (holder.is("class_definition")) return storageOf({ file: user, node: holder })?.rule.stores === "wire";
    return !use.closest("assignment") && routesOf(user, holder).some(({ readsRequest }) => readsRequest);
  });
}

/** Whether what a call makes is returned as it is, or in a container. */
function isAnswer(callee: TreeNode): boolean {
  const around = callee.parent?.parent?.closest("call", "attribute", "return_statement");
  return around?.is("return_statement") === true || calledNameOf(around) === "jsonify";
}

/** Clients, and the tests that play them, know such a field as a key. */
export const sentFields: Doubt = (inquiry) => {
  const { search, subject, file, name, isGone, reportHere } = inquiry;
  if (!isGone || !isSentWithClass(inquiry)) return;
  if (subject.change !== "renamed") return reportHere("enumerated", `${name} is sent with the rest of its object.`);
  for (const { file: user, content } of inStrings(file.project, name)) {
    const isKey = content.parent?.fills("pair", "key") || content.parent?.fills("subscript", "subscript");
    if (content.text === name && (isKey || calledNameOf(callGiven(content)) === "get"))
      search.mention(subject, user.span(content), "a key of what is sent", "name_in_string");
  }
};

/** A setting is the application's own if its code reads it, and no library can. */
export const settingsOfLibraries: Doubt = async (inquiry) => {
  const { search, file, name, isGone, subject, reportHere } = inquiry;
  if (!isGone || subject.change === "moved" || !isFrameworkSetting(inquiry)) return;
  const isRead = (await namedUsesOf(search, inquiry)).some(({ verdict }) => verdict === "ours");
  if (!isRead || mayLibraryRead(file.project, name))
    reportHere("loaded_by_convention", `A framework or one of its extensions may read the setting ${name}.`);
};
