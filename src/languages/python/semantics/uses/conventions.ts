// Which entries of frameworks/ apply to a definition, a class or a module of the workspace.

import { baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import {
  type BaseRule,
  type DecoratorRule,
  type Framework,
  isAmong,
  type LabelKind,
  type ModuleRule,
} from "../../frameworks/framework.js";
import { baseRuleOf, decoratorRuleOf, FRAMEWORKS, frameworkOf } from "../../frameworks/frameworks.js";
import { stemOf } from "../../modules/modules.js";
import type { Project, SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, callTaking, contentOf, decoratorsOf } from "../../syntax/nodes.js";
import { argumentsOf, isByName } from "../../syntax/signature.js";
import { type ClassSite, heirsOf } from "../scopes/classes.js";
import type { Member } from "../scopes/members.js";
import { originOf, type ThirdPartyBase, thirdPartyBasesOf } from "./libraries.js";
import { packageVocabularyOf } from "./vocabulary.js";

const LISTS_DEPENDENCIES = /^(requirements[\w.-]*\.txt|pyproject\.toml|setup\.(cfg|py)|Pipfile)$/;

/** The frameworks that the workspace imports or depends on. */
export function frameworksOf(project: Project): Framework[] {
  const { snapshot, sources } = project;
  return project.remember("frameworks", () => {
    const named = new Set<string>();
    for (const path of sources)
      for (const [, top = ""] of snapshot.tryDocument(path)?.text.matchAll(/^[ \t]*(?:from|import) (\w+)/gm) ?? [])
        named.add(top);
    for (const path of snapshot.files().filter((each) => LISTS_DEPENDENCIES.test(baseName(each))))
      for (const [, name = ""] of snapshot.tryDocument(path)?.text.matchAll(/(?:^\s*|["'])([\w-]+)/gm) ?? [])
        named.add(name.toLowerCase());
    return FRAMEWORKS.filter(({ packages }) => packages.split(" ").some((each) => named.has(each)));
  });
}

type CallRole = "importers" | "forwarders" | "routes" | "links" | "queries" | "updates" | "relations" | "memberLists";

/** Whether a framework of the workspace gives a name this role. */
export function hasRole(project: Project, role: CallRole, name: string): boolean {
  return frameworksOf(project).some((framework) => isAmong(framework[role], name));
}

export function ruleOfDecorator(file: SourceFile, decorator: TreeNode): DecoratorRule | undefined {
  const origin = originOf(file, decorator);
  const isBare = (decorator.child("call")?.parts[0] ?? decorator.parts[0])?.is("identifier");
  return decoratorRuleOf(origin, isBare ? lastOf(origin) : calledNameOf(decorator));
}

export function ruleOfBase({ name, node, options }: ThirdPartyBase): BaseRule | undefined {
  return baseRuleOf(name, lastOf(name), options) ?? baseRuleOf(name, calledNameOf(node), options);
}

function lastOf(dotted: string | undefined): string {
  return dotted?.replace(/.*\./, "") ?? "";
}

export interface Storage {
  rule: BaseRule;
  framework: Framework;
}

/** The base that makes a model, form or schema of a class. */
export function storageOf(site: ClassSite): Storage | undefined {
  return thirdPartyBasesOf(site).flatMap((base) => {
    const [rule, framework] = [ruleOfBase(base), frameworkOf(base.name)];
    return rule?.stores && framework ? { rule, framework } : [];
  })[0];
}

/** For a member that is a field of a model, form or schema. `isPinned`: it gives its stored name itself. */
export function storedFieldOf(member: Member | undefined): (Storage & { isPinned: boolean }) | undefined {
  if (!member?.owner || !member.name.fills("assignment", "left") || /^_/.test(member.name.text)) return undefined;
  const site = { file: member.file, node: member.owner };
  const own = storageOf(site);
  // The field of a schema is a column of each table that inherits it.
  const tables = own?.rule.isSchema ? heirsOf(site).map(storageOf) : [];
  const storage = tables.find((each) => each?.rule.stores === "database") ?? own;
  const value = assignedValueOf(member.name);
  const type = member.name.parent?.field("type")?.text;
  if (!storage || (type === undefined ? !value?.is("call") : type.includes("ClassVar"))) return undefined;
  if (makesManager(value)) return undefined;
  const { storedAs } = storage.rule;
  const keywords = member.name.parent?.descendants("keyword_argument") ?? [];
  // SQLAlchemy also takes a column's name as the first argument.
  const isPinned =
    keywords.some((each) => isAmong(storedAs, each.parts[0]?.text ?? "")) ||
    (storedAs === "name" && value !== undefined && argumentsOf(value)[0]?.is("string") === true);
  return { ...storage, isPinned };
}

/** Whether the names of its fields are the keys of what is sent and received. */
export function isSent({ rule }: Storage): boolean {
  return rule.stores === "wire" || rule.isSchema === true;
}

/** `models.Manager()`, `Books.as_manager()` and `Manager.from_queryset(Books)()` */
export function makesManager(value: TreeNode | undefined): boolean {
  return value?.is("call") === true && /Manager$|^(as_manager|from_queryset)$/.test(calledNameOf(value));
}

export interface Label {
  kind: LabelKind;
  decorator: TreeNode;
  /** What the decorator is given as the label. Without it, the label is the function's name. */
  given: TreeNode | undefined;
}

export function labelsOf(file: SourceFile, definition: TreeNode): Label[] {
  return decoratorsOf(definition).flatMap((decorator) => {
    const label = ruleOfDecorator(file, decorator)?.label;
    if (!label) return [];
    const call = decorator.child("call");
    const first = label.isPositional && call ? argumentsOf(call).find((each) => !isByName(each)) : undefined;
    return { kind: label.kind, decorator, given: keywordOf(call, label.keyword) ?? first };
  });
}

/** The name under which workers know a function, where that is made of its module's name and its own. */
export function taskNameOf(file: SourceFile, definition: TreeNode): string | undefined {
  if (!labelsOf(file, definition).some(({ kind, given }) => kind === "task" && !given)) return undefined;
  return `${file.project.modules.nameOf(stemOf(file.path))}.${definition.field("name")?.text}`;
}

export function keywordOf(call: TreeNode | undefined, name: string): TreeNode | undefined {
  const given = call ? argumentsOf(call) : [];
  return given.find((each) => each.is("keyword_argument") && each.parts[0]?.text === name)?.field("value");
}

/** The rule by which a framework finds a module at this path. */
export function ruleOfModule(project: Project, path: string): (ModuleRule & { framework: string }) | undefined {
  const { snapshot } = project;
  const folder = parentOf(stemOf(path));
  const exists = (name: string): boolean =>
    snapshot.isFile(joinPaths(folder, name)) || snapshot.isDirectory(joinPaths(folder, name));
  for (const framework of FRAMEWORKS) {
    const rule = framework.modules?.find(
      (each) => each.path.test(path) && (each.beside?.split(" ").some(exists) ?? true),
    );
    if (rule && frameworksOf(project).includes(framework)) return { ...rule, framework: framework.name };
  }
  return undefined;
}

export function isMigration(project: Project, path: string): boolean {
  return ruleOfModule(project, path)?.isMigration === true;
}

/** Tools read the top-level names of these. */
export const SETTINGS_FILE =
  /(^|\/)(setup|conf|settings\w*|urls|[wa]sgi|noxfile|\w+\.conf)\.py$|(^|\/)(migrations|settings)\//;

/** The framework that is known to read a top-level name of a module. */
export function readerOfGlobal({ project, path }: SourceFile, name: string): string | undefined {
  const rule = ruleOfModule(project, path);
  if (rule && isAmong(rule.reads, name)) return rule.framework;
  return frameworksOf(project).find(
    ({ globals, readsSettings, packages }) =>
      (isAmong(globals, name) && project.snapshot.text(path).includes(globals?.replace(/ .*/, "") ?? "")) ||
      (readsSettings &&
        isSetting(path, name) &&
        packageVocabularyOf(project, packages.replace(/ .*/, ""))?.members.has(name)),
  )?.name;
}

export function isSetting(path: string, name: string): boolean {
  return /(^|\/)\w*settings\w*(\.py$|\/)/.test(path) && /^[A-Z][A-Z_\d]*$/.test(name);
}

/** Whether Flask is given a module or class of this name to take its settings from. */
export function isLoadedAsConfig(project: Project, name: string): boolean {
  const loaded = project.remember("loaded configs", () =>
    project
      .mentioning("from_object", "from_pyfile")
      .flatMap(({ text }) => [...text.matchAll(/\.from_(?:object|pyfile)\(\s*["']?([\w.:/]+)/g)])
      .map(([, given = ""]) => given.replace(/\.py$/, "").replace(/.*\W/, "")),
  );
  return loaded.includes(name);
}

/** Whether a framework may take a top-level name from this very module, so that a move must leave an import there. */
export function isReadInPlace(file: SourceFile, { name, writes }: Variable): boolean {
  const { project, path } = file;
  if (readerOfGlobal(file, name)) return true;
  if (/^[A-Z][A-Z_\d]*$/.test(name) && isLoadedAsConfig(project, baseName(stemOf(path)))) return true;
  if (isSetting(path, name)) return frameworksOf(project).some(({ readsSettings }) => readsSettings);
  const wanted = ruleOfModule(project, path)?.findsHeirsOf;
  return writes.some(
    ({ node: { parent: node } }) =>
      wanted && node && thirdPartyBasesOf({ file, node }).some((base) => isAmong(wanted, lastOf(base.name))),
  );
}

/** For `__name__` in `Flask(__name__)`, the files and folders beside the module that are found from it. */
export function foldersFoundFrom(file: SourceFile, use: TreeNode): string[] | undefined {
  const call = callTaking(use);
  const usual = call && frameworkOf(originOf(file, call))?.folders?.[calledNameOf(call)];
  if (!call || usual === undefined) return undefined;
  const given = argumentsOf(call).filter((each) => each.field("name")?.text.endsWith("_folder"));
  const folder = parentOf(file.path);
  return [
    ...given.map((each) => contentOf(each.field("value"))?.text ?? "."),
    ...usual.split(" ").filter((name) => name !== "" && file.project.snapshot.isDirectory(joinPaths(folder, name))),
  ];
}
