// Code that spells the name where no type says what it means.

import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName, isWithin, parentOf } from "../../../../workspace/paths.js";
import type { Context } from "../../../api/language.js";
import { fileKindOf } from "../../../shared/text/file-kinds.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { frameworkOf } from "../../frameworks/frameworks.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { hasStandardClassMember, isStandardModule } from "../../modules/standard-library.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, classOf } from "../../syntax/nodes.js";
import { argumentsOf, isByName } from "../../syntax/signature.js";
import { ancestryOf, type ClassSite, classesNamedBy, heirsOf, libraryBaseWith } from "../scopes/classes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";
import { callableOf } from "./callable.js";
import { Callees, mayHoldAnyFunction } from "./callees.js";
import { holdersOf, isField } from "./declared.js";
import { definitionsAt, isLibraryMethod } from "./definitions.js";
import { Family } from "./family.js";
import type { Doubt } from "./inquiry.js";
import { mayCallThirdParty, originOf, thirdPartyBasesOf } from "./libraries.js";
import { ancestryOfBase } from "./library-calls.js";
import { moduleAt } from "./look-ups.js";
import { escapesOf } from "./module-escapes.js";
import { type InString, inStrings } from "./named/named-use.js";
import { findUses, nameIn } from "./search.js";
import { allUsesOf } from "./users.js";

const MAKES_STAND_IN = /Mock$|^(patch|create_autospec|configure_mock|multiple|SimpleNamespace)$/;
const STUBS = /^(return_value|side_effect|called|call_(count|args\w*)|assert_(called|not_|any_|has_|await)\w*)$/;

/** `till.total()`, where `till` may be of this class or of another. */
export const untypedReceivers: Doubt = async (inquiry) => {
  const { search, subject, name, member, isGone } = inquiry;
  if (!member || (!isGone && subject.change !== "signature")) return;
  for (const use of (await findUses(search, inquiry)).uses) {
    const call = use.node.fills("call", "function") ? use.node.parent : undefined;
    const isDoubtful = use.verdict === "unknown" || (use.verdict === "assumed" && subject.change === "removed");
    if (isDoubtful && (isGone || !call || isAffected(subject, call)))
      inquiry.report("untyped_use", use.file, nameIn(use), `${name} is used on an object of unknown type.`);
  }
};

/** Whether a new signature would change what a call does. */
function isAffected({ affectedCalls }: SymbolSubject, call: TreeNode): boolean {
  const { leastAffected = 1, keywords = [] } = affectedCalls ?? {};
  const given = argumentsOf(call);
  const isLost = (each: TreeNode): boolean =>
    each.is("dictionary_splat") ? keywords.length > 0 : keywords.includes(each.field("name")?.text ?? "");
  const positional = given.filter((each) => !isByName(each));
  return (
    positional.length >= leastAffected ||
    positional.some((each) => each.is("list_splat")) ||
    given.filter(isByName).some(isLost)
  );
}

/** `till.total(count=2)`, for the parameter `count`. */
export const untypedKeywords: Doubt = async ({ search, file, name, exposure, definition, isGone, report }) => {
  const owner = exposure === "parameter" && definition?.is("function_definition") && classOf(definition);
  if (!definition || !owner) return;
  const isLeft = (user: SourceFile, node: TreeNode): boolean =>
    node.fills("keyword_argument", "name") &&
    calledNameOf(node.closest("call")) === definition.field("name")?.text &&
    !search.isEdited(user.span(node));
  const left = file.project
    .mentioning(name)
    .flatMap((user) => identifiersIn(user, name).flatMap((node) => (isLeft(user, node) ? { file: user, node } : [])));
  if (left.length === 0) return;
  for (const call of (await callableOf(search, file, definition)).untyped)
    for (const { node } of left.filter((each) => each.node.closest("call") === call.node))
      report("untyped_use", call.file, node, `${name} is passed to a method of an object of unknown type.`);
  for (const { file: user, node } of isGone ? left : [])
    if (await mayRunOverride(search, { file, node: owner }, user, node.closest("call")?.parts[0]))
      report("library_member", user, node, `${name} is passed to a library's method, which this one overrides.`);
};

/** Whether a call that the checker binds to a library's class may have an object of `site` as its receiver. */
async function mayRunOverride(
  context: Context,
  site: ClassSite,
  file: SourceFile,
  callee?: TreeNode,
): Promise<boolean> {
  const [receiver, method] = callee?.is("attribute") ? callee.parts : [];
  if (!receiver || !method || libraryNameOf(file, callee)) return false;
  const heirs = heirsOf(site);
  if (calledNameOf(receiver) === "super") {
    // Only a class with several bases can put ours between the caller and the library.
    const caller = receiver.closest("class_definition");
    const isAround = (heir: ClassSite): boolean => ancestryOf(heir).some(({ node }) => node === caller);
    if (ancestryOf(site).some(({ node }) => node === caller) || !heirs.some(isAround)) return false;
  }
  const ancestries = heirs.flatMap(thirdPartyBasesOf).map(ancestryOfBase);
  const names = ancestries.flatMap(({ classes }) => classes.map(({ node }) => node.field("name")?.text));
  const isStandard =
    heirs.some((heir) => libraryBaseWith(heir, method.text)) ||
    ancestries.some(({ standard }) => standard.some((each) => hasStandardClassMember(each, method.text)));
  return (await definitionsAt(context, file, method)).some((location) => {
    if (!isLibraryMethod(file, location, method.text)) return false;
    if (/[\\/]stdlib[\\/]/.test(location.path)) return isStandard;
    const holder = [...location.document.text.slice(0, location.start).matchAll(/^class (\w+)/gm)].at(-1)?.[1];
    return names.includes(holder) || ancestries.some(({ isComplete }) => !isComplete);
  });
}

/** `handlers[kind](**token["attrs"])`, for a function that is called only in such ways, and a key of its parameter's name. */
export const dispatchedKeywords: Doubt = async (inquiry) => {
  const { search, file, name, exposure, definition, isGone, report } = inquiry;
  if (exposure !== "parameter" || !isGone || !definition?.is("function_definition")) return;
  const isLeft = ({ file: user, content }: InString): boolean =>
    content.text === name && content.parent?.fills("pair", "key") === true && !search.isEdited(user.span(content));
  if (/^__/.test(definition.field("name")?.text ?? "") || !inStrings(file.project, name).some(isLeft)) return;
  const { calls, obstacles } = await callableOf(search, file, definition);
  const owner = classOf(definition);
  const classes = owner && calls.length === 0 ? ancestryOf({ file, node: owner }) : [];
  const places = [
    ...classes,
    ...obstacles.map(({ path }) => file.project.file(path)).map((user) => ({ file: user, node: user.root })),
  ];
  const callees = new Callees(search);
  for (const { file: user, node } of places) {
    for (const spread of node.descendants("dictionary_splat")) {
      const callee = spread.parent?.parent?.field("function");
      const isOwn = user.names.at(spread.parts[0])?.variable.writes[0]?.node.closest("parameters");
      if (!callee || isOwn || callee.is("attribute") || !mayHoldAnyFunction(user, callee)) continue;
      if ((await callees.of(user, callee)).length === 0)
        report("computed_key", user, spread, `This may pass ${name} to a function that is chosen at run time.`);
    }
  }
};

/** `fake.total.return_value = 7` and `Mock(total=…)`: a mock takes any name, and so hides that the real one changed. */
export const stubsOnMocks: Doubt = ({ file, name, exposure, isGone, subject, report }) => {
  if (!isGone || subject.change === "moved" || (exposure !== "member" && exposure !== "export")) return;
  const home = stemOf(file.path).replace(/.*\//, "");
  for (const user of file.project.mentioning(name)) {
    if (!/mock|SimpleNamespace/i.test(user.root.source)) continue;
    // A stand-in for a module is put in its place by the module's name.
    if (exposure === "export" && !new RegExp(`[."']${home}["']`).test(user.root.source)) continue;
    for (const node of identifiersIn(user, name))
      if (isStub(user, node)) report("untyped_use", user, node, `${name} is stubbed on a mock, which takes any name.`);
  }
};

function isStub(file: SourceFile, node: TreeNode): boolean {
  if (node.fills("keyword_argument", "name")) return MAKES_STAND_IN.test(calledNameOf(node.closest("call")));
  const access = node.fills("attribute", "attribute") ? node.parent : undefined;
  if (!access) return false;
  if (access.fills("attribute", "object") && STUBS.test(calledNameOf(access.parent))) return true;
  const values = file.names.at(file.root.at(access.start))?.variable.writes.map((write) => assignedValueOf(write.node));
  return values?.some((value) => value?.is("call") && MAKES_STAND_IN.test(calledNameOf(value))) === true;
}

/** In `Entry | Folder` the checker takes `.append` for Folder's, though a subclass of Entry has its own. */
export const unionReceivers: Doubt = async ({ search, subject, file, node, name, member, report }) => {
  const ownName = member?.owner?.field("name")?.text;
  if (!ownName || subject.change === "removed" || subject.change === "searched") return;
  const { members } = await Family.of(search, file.project, node);
  const all = membersNamed(file.project, name);
  for (const user of file.project.mentioning(ownName)) {
    for (const use of user.names.named(ownName)) {
      const type = use.node.closest("type");
      for (const other of type && /\||Union/.test(type.text) ? user.names.within(type) : []) {
        const named = other.isQuoted ? other.variable.writes[0]?.node : other.node;
        const hidesRival = classesNamedBy(user, named).some(
          (site) =>
            !ancestryOf(site).some((base) => all.some(({ owner }) => owner === base.node)) &&
            heirsOf(site)
              .slice(1)
              .some(
                (heir) =>
                  libraryBaseWith(heir, name) || all.some((each) => each.owner === heir.node && !members.has(each)),
              ),
        );
        const message = `A subclass of ${other.name} has its own ${name}, so a use on this type may mean either.`;
        if (hidesRival) report("untyped_use", user, other, message);
      }
    }
  }
};

/** `import_module("shop.till").total`, and `plugin.total` where the module is handed around. */
export const looseModules: Doubt = async ({ search, subject, file, name, exposure, variable, isGone, report }) => {
  if (exposure !== "export" || !variable || (!isGone && subject.change !== "signature")) return;
  const known = new Set(allUsesOf(file, variable).uses.map(({ node }) => node));
  for (const user of file.project.mentioning(name)) {
    for (const node of identifiersIn(user, name)) {
      const access = node.fills("attribute", "attribute") ? node.parent : undefined;
      if (!access || known.has(access) || search.isEdited(user.span(node))) continue;
      const module = moduleAt(user, access.parts[0]);
      const mayBeOurs = module
        ? module === "any" || module.file === file.path
        : escapesOf(file).length > 0 &&
          (await definitionsAt(search, user, node)).every(
            ({ path, document, start, end }) => path === file.path || document.text.slice(start, end) !== name,
          ) &&
          access.parts[0]?.text !== "self";
      if (mayBeOurs) report("untyped_use", user, node, `${name} is taken from what may be its module.`);
    }
  }
};

/** `Book.objects.filter(title__startswith="A")`: a library may take a keyword for a field's name. */
export const libraryKeywords: Doubt = (inquiry) => {
  const { file, name, isGone, report } = inquiry;
  if (!isGone || !isField(inquiry) || holdersOf(inquiry).flatMap(thirdPartyBasesOf).length === 0) return;
  const own = holdersOf(inquiry)
    .flatMap(thirdPartyBasesOf)
    .map((base) => frameworkOf(base.name));
  // Celery knows nothing of SQLAlchemy's fields.
  const mayKnowField = (user: SourceFile, call: TreeNode): boolean => {
    const framework = frameworkOf(originOf(user, call));
    return mayCallThirdParty(user, call) && (!framework || own.includes(framework) || own.includes(undefined));
  };
  const keyword = new RegExp(`(?<=\\b|__)${name}(?=(__\\w+)?\\s*=[^=])`, "g");
  for (const user of file.project.holding(name)) {
    for (const { index } of user.root.source.matchAll(keyword)) {
      const node = user.root.at(index);
      const call = node.fills("keyword_argument", "name") ? node.closest("call") : undefined;
      if (call && (node.text !== name || mayKnowField(user, call)))
        report(
          "untyped_use",
          user,
          { start: index, end: index + name.length },
          `A library may take the keyword ${node.text} for the field ${name}.`,
        );
    }
  }
};

/** `from till import total`, where something puts the module's folder on the path at run time. */
export const unresolvedImports: Doubt = (inquiry) => {
  const { search, file, name, exposure, isGone, subject, report } = inquiry;
  if (!isGone && subject.change !== "signature") return;
  const homes = [file, ...holdersOf(inquiry).map((site) => site.file)];
  for (const user of file.project.mentioning(name)) {
    // Whatever such an import gives may lead to a member or a parameter.
    const isLeft =
      exposure !== "export" &&
      identifiersIn(user, name).some(
        (node) =>
          ((exposure === "member" && node.fills("attribute", "attribute")) || node.fills("keyword_argument", "name")) &&
          !search.isEdited(user.span(node)),
      );
    for (const entry of user.imports) {
      const isTaken = findWord(user.root.source, `${entry.alias ?? entry.imported}.${name}`).length > 0;
      const isUsed = exposure === "export" ? [name, "*"].includes(entry.imported) || isTaken : isLeft;
      if (isUsed && homes.some(({ path }) => mayLeadTo(user, entry, path)))
        report(
          "unresolved_import",
          user,
          entry.node,
          `${entry.module} did not resolve, and may be what holds ${name}.`,
        );
    }
  }
};

/** Whether an import that leads nowhere spells the end of a module's path, or of its package's. */
export function mayLeadTo(file: SourceFile, entry: PythonImport, path: string): boolean {
  if (file.moduleOf(entry) || isStandardModule(entry.module)) return false;
  const spelled = `/${entry.module.replaceAll(".", "/")}`;
  const takesItsName = (): boolean =>
    [...file.project.file(path).names.module.variables.values()].some(
      ({ name, writes }) =>
        writes.length > 0 &&
        (entry.imported === name || findWord(file.text, `${entry.alias ?? entry.imported}.${name}`).length > 0),
    );
  return [stemOf(path), parentOf(path)].some(
    (stem) =>
      `/${stem}`.endsWith(spelled) &&
      (takesItsName() || entry.imported === "*" || mayBeRoot(file, stem.slice(0, -spelled.length))),
  );
}

/** A package is on the path only for a script inside it, or where something puts it there. */
function mayBeRoot({ project, path }: SourceFile, folder: string): boolean {
  const { snapshot } = project;
  if (folder === "" || !snapshot.isFile(`${folder}/__init__.py`) || isWithin(path, folder)) return true;
  const name = baseName(folder).replace(/\W/g, "\\$&");
  const named = new RegExp(`["'/]${name}["'/]|${name}\\.__(path|file)__|PYTHONPATH.*\\b${name}\\b`, "i");
  const changers = project.remember("changers of the path", () =>
    snapshot
      .files()
      .filter((each) => ["code", "config", "script"].includes(fileKindOf(each)))
      .filter((each) => /sys\.path|syspath|addsitedir|pythonpath/i.test(snapshot.tryDocument(each)?.text ?? "")),
  );
  return changers.some((each) => isWithin(each, folder) || named.test(snapshot.text(each)));
}

/** The scopes of a statement that does not parse cannot be told. */
export const unparsedCode: Doubt = ({ file, name, exposure, report }) => {
  for (const user of exposure === "export" || exposure === "member" ? file.project.mentioning(name) : [])
    for (const node of identifiersIn(user, name).filter((each) => each.closest("ERROR")))
      report("not_checked", user, node, `${name} is named in code that does not parse.`);
};
