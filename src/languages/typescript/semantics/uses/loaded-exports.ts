// Exports and methods that a known tool reads by name. Whatever the refactoring, the exports of each loaded file are
// compared before and after it, so a name that is lost through a re-export shows too.

import * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { parseFile } from "../../compiler/parse.js";
import { isListed } from "../../frameworks/framework.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { type Module, Modules } from "../../modules/modules.js";
import { isHelper } from "../../modules/route-urls.js";
import type { Loading } from "../../modules/tool-in-use.js";
import { isSourceFile } from "../../syntax/file-types.js";
import { nodeAt } from "../../syntax/nodes.js";
import { classRuleOf } from "../class-rules.js";
import { doubtAsLoaded, type Exposed, resultOf, withBarrels } from "./exposed.js";
import { decoratorsOf } from "./outside-callers.js";

const KEEP_NAME = "Leave the export as it is. To change only its name inside the file, rename with keep_exported_name.";

/** Compares what the loaded files export, before and after a step. */
export function ofLoadedExports(search: GapSearch, subjects: readonly SymbolSubject[]): void {
  const loaded = loadedFilesIn(search);
  const [first] = subjects;
  if (!first || loaded.tools.length === 0) return;
  settleOtherHandlers(search, subjects);
  const edited = search.changes.editedFiles().filter(isSourceFile);
  const isRead = (name = ""): boolean =>
    loaded.tools.some(({ framework }) =>
      framework.loads.some(({ exports, named }) => named?.isHandler || isListed(name, exports)),
    );
  // An `export *` passes a change on without an edit.
  const passedOn = subjects.filter(({ name, newName }) => isRead(name) || isRead(newName));
  const files = new Set([...edited, ...passedOn.flatMap(({ site }) => [...withBarrels(search, site.path)])]);
  let modules: [Modules, Modules] | undefined;
  for (const file of edited.length > 0 ? files : []) {
    if (loaded.of(file).length === 0 || search.changes.pathAfter(file) !== file || !isSourceFile(file)) continue;
    modules ??= [new Modules(search), new Modules(resultOf(search))];
    const [before, after] = modules.map((each) => valuesOf(each, each.find(file))) as [Values, Values];
    const now = loadedFilesIn(resultOf(search)).of(file);
    for (const [index, loading] of loaded.of(file).entries()) {
      const subjectFor = (name: string): SymbolSubject =>
        subjects.find((each) => each.name === name || each.newName === name) ?? first;
      compare({ search, file, loading, subjectFor }, before, after, (now[index] ?? loading).exports);
    }
  }
}

/** Many functions call their handler by one name, and a config says whose it means. */
function settleOtherHandlers(search: GapSearch, subjects: readonly SymbolSubject[]): void {
  for (const [file, loadings] of loadedFilesIn(search).tools.flatMap((tool) => [...tool.namedFiles()])) {
    for (const { naming } of loadings) {
      if (!naming?.isLiteral) continue;
      for (const subject of subjects.filter(({ name }) => name === naming.handler))
        if (!withBarrels(search, subject.site.path).has(file))
          search.settle(subject, { ...naming, start: naming.end + 1 });
    }
  }
}

/** The values that a module exports, each with its place and whether the statement that exports it declares it. */
type Values = Map<string, { offset: number; isOwn: boolean }>;

function valuesOf(modules: Modules, module: Module | undefined): Values {
  const names = [...(module?.exports.map(({ exported }) => exported) ?? []), ...(modules.starredNames(module) ?? [])];
  const values: Values = new Map();
  for (const name of names.filter((each) => each !== "*")) {
    const origin = modules.originOf(module, name);
    const entry = module?.exports.find(({ exported }) => exported === name);
    const isOwn = origin?.module === module && entry?.node === entry?.statement;
    if (!origin?.isTypeOnly)
      values.set(name === "=" ? "default" : name, { offset: entry?.node.getStart() ?? 0, isOwn });
  }
  return values;
}

interface Comparison {
  search: GapSearch;
  file: string;
  loading: Loading;
  subjectFor: (name: string) => SymbolSubject;
}

/** `readAfter` differs from what is read now where the step edits the tool's config. */
function compare(comparison: Comparison, before: Values, after: Values, readAfter: Loading["exports"]): void {
  const { search, file, loading, subjectFor } = comparison;
  const { rule, exports } = loading;
  if (rule.isUsual) return;
  const lead = describeLoading(file, loading);
  const refuse = (name: string, problem: string, remedy: string): void => {
    const gap = { code: "loaded_by_convention", message: `${lead}, ${problem}.`, remedy, path: file } as const;
    search.refuse(subjectFor(name), gap, before.get(name)?.offset ?? 0);
  };
  for (const [name, { isOwn }] of before) {
    const now = after.get(name);
    const { naming } = loading;
    if (now) {
      // The config's mention of a handler holds as long as the file exports it.
      if (naming?.handler === name) search.settle(subjectFor(name), { ...naming, start: naming.end + 1 });
      if (isOwn && !now.isOwn && isListed(name, rule.inPlace))
        refuse(name, `and reads ${name} from its text, so a re-export would not do`, "Leave it as it is.");
    } else if (isListed(name, readAfter ?? rule.knownExports)) {
      const isRenamed = subjectFor(name).change === "renamed";
      refuse(name, `and uses its export ${name}`, isRenamed ? KEEP_NAME : "Leave it, or pass force if it should go.");
    } else if (!exports && !rule.isCollected) {
      const message = `${lead}, and may use its export ${name}.`;
      search.gap(subjectFor(name), { code: "loaded_by_convention", message, path: file });
    }
  }
  for (const name of [...after.keys()].filter((each) => !before.has(each))) {
    const { change } = subjectFor(name);
    if ((change !== "renamed" && change !== "moved") || loading.naming?.handler) continue;
    const remedy = "Choose another name or destination.";
    const isRespelled = change === "renamed" && before.has(subjectFor(name).name);
    if (isListed(name, exports)) refuse(name, `and would begin to use ${name}`, remedy);
    else if (rule.forbidsOthers && !isRespelled && !isListed(name, rule.allows))
      refuse(name, `which may not export ${name}`, remedy);
    else if (!exports && change === "moved" && (rule.isCollected ? rule.inPlace : true))
      search.gap(subjectFor(name), {
        code: "loaded_by_convention",
        message: `${lead}, and may begin to use ${name}.`,
        remedy,
        path: file,
      });
  }
}

/** What comparing exports does not show: a tool is a user that a query should list, and a caller that no edit reaches. */
export function ofLoadedExport(search: GapSearch, exposed: Exposed): void {
  const { subject, path, isInner } = exposed;
  const exported = exposed.exported === "=" ? "default" : exposed.exported;
  const { change, name } = subject;
  const isUnedited = change === "searched" || search.changes.editedFiles().length === 0;
  if (!isInner && !isUnedited && change !== "signature") return;
  const loaded = loadedFilesIn(search);
  const mayBePassedOn = loaded.tools.some(({ framework }) =>
    framework.loads.some((rule) => isListed(exported, rule.exports) || (isInner && isListed(name, rule.methods))),
  );
  for (const file of mayBePassedOn ? withBarrels(search, path) : [path]) {
    if (file !== path && !passesOn(search, file, exported, path)) continue;
    // Nothing depends on the name of a story, but the keys in it are the tool's.
    const stories = isInner ? loaded.of(file).filter(({ rule }) => rule.isCollected && rule.inPlace) : [];
    for (const loading of [...loaded.needed(file), ...stories]) {
      const isRead = loading.exports
        ? isListed(exported, loading.exports)
        : !isInner || exported === "default" || loading.rule.isCollected || isListed(name, loading.rule.methods);
      if (isInner && isListed(exported, loading.rule.handsOn)) continue;
      if (!isRead || isInType(search, subject) || isHelper(loading, file, search.snapshot.text(file))) continue;
      const message = `${describeLoading(file, loading)}, and ${isInner || !loading.exports ? "may use" : "uses"} ${name}.`;
      doubtAsLoaded(search, subject, message);
      return;
    }
  }
}

function passesOn(context: Context, barrel: string, name: string, home: string): boolean {
  if (loadedFilesIn(context).needed(barrel).length === 0) return false;
  const modules = new Modules(context);
  return modules.originOf(modules.find(barrel), name)?.module.path === home;
}

export function isInType(context: Context, { site }: SymbolSubject): boolean {
  const node = nodeAt(parseFile(context, site.path), site.start);
  return !!ts.findAncestor(node, (each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each));
}

/** A method that a framework calls on every class that it is given, as Angular does with `ngOnInit`. */
export function ofHooks(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile): void {
  const { site, name, newName = "", change } = subject;
  const member = nodeAt(sourceFile, site.start).parent;
  if (!member || !ts.isClassElement(member) || !ts.isClassLikeDeclaration(member.parent)) return;
  const callers = [
    ...decoratorsOf(member.parent).flatMap((decorator) => {
      const found = classRuleOf(decorator);
      return found ? [{ tool: found.name, hooks: found.hooks }] : [];
    }),
    ...loadedFilesIn(search)
      .of(site.path)
      .map(({ tool, rule }) => ({ tool: tool.framework.name, hooks: rule.methods })),
  ];
  const caller = callers.find(({ hooks }) => isListed(name, hooks) || isListed(newName, hooks));
  if (!caller) return;
  const message = `${caller.tool} calls ${isListed(name, caller.hooks) ? name : `a method named ${newName}`} by its name.`;
  const gap = { code: "library_member", message, path: site.path } as const;
  if (change === "searched") search.gap(subject, { ...gap, span: site });
  else if (change === "signature") search.gap(subject, gap);
  else search.refuse(subject, { ...gap, remedy: "Leave it as it is, or pass force if that is meant." }, site.start);
}
