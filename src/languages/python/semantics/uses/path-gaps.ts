// What Python sources may depend on when files move or go, besides the imports that resolve.

import type { PathSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../../../workspace/paths.js";
import { COMMENT, type GapSearch } from "../../../api/gaps.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { frameworkOf } from "../../frameworks/frameworks.js";
import { stemOf } from "../../modules/modules.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { Project, SourceFile } from "../../projects/project.js";
import {
  assignedValueOf,
  calledNameOf,
  callGiven,
  callTaking,
  contentOf,
  isBareString,
  statementOf,
} from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { identifiersIn } from "../scopes/members.js";
import { folderNamedAt, folderOf } from "../scopes/own-folder.js";
import { foldersFoundFrom, hasRole, ruleOfDecorator, SETTINGS_FILE } from "./conventions.js";
import { fits, isOpen, keysOf } from "./key-patterns.js";
import { mayCallThirdParty, originOf } from "./libraries.js";
import { loadersIn, pathLoadersIn } from "./look-ups.js";
import { doctestsWith, isExpectedOutput } from "./named/doctests.js";
import { isGivenLabel } from "./named/dotted-paths.js";
import { mayLeadTo } from "./untyped-gaps.js";

/** One kind of doubt about a Python file that moves or goes. */
export type ModuleDoubt = (search: GapSearch, subject: PathSubject, file: SourceFile) => void;

/** As in `<shop.till.Till object at …>` and `<class 'shop.till.Till'>`. */
const OPENS_PRINTED_NAME = /<(\w+ \\?['"])?$/;
const READS_RESOURCE = /^(files|get_data|resource_\w+|(read|open)_(text|binary)|PackageLoader)$/;
const TAKES_PATH = /^(join|joinpath|\w*Path|open|listdir|scandir|walk|r?glob|chdir|insert|append|files)$/;

export function namesOf({ modules }: Project, { path, destination }: PathSubject): [string, string | undefined] {
  return [modules.nameOf(stemOf(path)), destination === undefined ? undefined : modules.nameOf(stemOf(destination))];
}

/** `MIDDLEWARE = ["shop.timing.Timer"]`, `"shop.cli:main"`, `>>> import shop.till` */
export const dottedNames: ModuleDoubt = (search, subject, { project }) => {
  const [dotted, dottedAfter] = namesOf(project, subject);
  if (dotted === dottedAfter || dotted === "") return;
  // A pattern escapes the dots.
  const spelling = new RegExp(
    `(?<![\\w./-])${dotted.replace(/[^\w.]/g, "\\$&").replaceAll(".", "\\\\*\\.")}\\b(?![/-])`,
    "g",
  );
  for (const file of project.mentioning(baseName(stemOf(subject.path)))) {
    const { source } = file.root;
    for (const { index: start, 0: text } of source.matchAll(spelling)) {
      const node = file.root.at(start);
      if (!node.isComment && !node.is("string_content")) continue;
      if (/^[\w.]+$/.test(node.text) && isGivenLabel(project, node.text)) continue;
      const end = start + text.length;
      const before = source.slice(Math.max(node.start, source.lastIndexOf("\n", start) + 1), start);
      const after = source.slice(end, node.end);
      const next = /^\\*[.:](\w+)/.exec(after)?.[1];
      const stem = stemOf(subject.path);
      // A longer name is reported for the module that it leads to.
      if (next !== undefined && project.modules.at(`${stem}/${next}`)?.file) continue;
      const isQualified =
        dotted.includes(".") || (next !== undefined && project.file(subject.path).names.global(next) !== undefined);
      const isWhole = /^(\w+:\/\/|\w+ ?= ?)?$/.test(before) && /^([.:][\w.:]+)?(\(\))?$/.test(after);
      const isDocstring = isBareString(statementOf(node));
      // Of a docstring's examples, only a doctest is run.
      const opensImport = isDocstring ? /(>>>|\.\.\.) +(import|from) $/ : /(^\s*|>>> |; ?)(import|from) $|-m $/;
      const isImport = opensImport.test(before) && !/^ (?!import|as|-)\w/.test(after);
      const isCompared = !isDocstring || isExpectedOutput(source.slice(node.start, start));
      const isLookedUp =
        !node.isComment &&
        !(next !== undefined && isWhole && isOnlyLabel(project.file(subject.path), next, node)) &&
        (isImport ||
          (isQualified &&
            ((isWhole && !isDocstring) ||
              (isCompared && OPENS_PRINTED_NAME.test(before)) ||
              /^\s*>>> /.test(before))) ||
          (node.text === dotted && mayBeLoadedFrom(file, node)));
      if (isLookedUp || isQualified)
        search.mention(
          subject,
          file.span({ start, end }),
          node.isComment ? COMMENT : "a string",
          isLookedUp ? "name_in_string" : undefined,
        );
    }
  }
};

/** `statsd.incr("shop.till.opened")` can load nothing, if the module has no `opened`. Loggers do inherit by name. */
function isOnlyLabel({ names, imports }: SourceFile, next: string, content: TreeNode): boolean {
  const call = callGiven(content);
  const mayHave = names.global(next) ?? names.global("__getattr__") ?? imports.find(({ imported }) => imported === "*");
  return !mayHave && call !== undefined && !/log|level|config|task|patch|import/i.test(call.parts[0]?.text ?? "");
}

/** A single word is a module's name only where something may import it. */
function mayBeLoadedFrom(file: SourceFile, content: TreeNode): boolean {
  const call = callGiven(content);
  if (call && /^(import_module|__import__|run_module|importorskip)$/.test(calledNameOf(call))) return true;
  if (call && mayCallThirdParty(file, call)) return !content.parent?.fills("keyword_argument", "value");
  const isListed = content.parent?.parent?.is("list", "tuple") === true;
  if (isListed && (SETTINGS_FILE.test(file.path) || statementOf(content).text.startsWith("pytest_plugins")))
    return true;
  return loadersIn(file.project).some((loader) => loader.keys.some(isOpen) && (isListed || loader.file === file));
}

/** `import_module(f"shop.plugins.{name}")`, `pkgutil.iter_modules(__path__)` */
export const computedImports: ModuleDoubt = (search, subject, { project }) => {
  const [dotted, dottedAfter] = namesOf(project, subject);
  if (dotted === dottedAfter) return;
  // `config.*Config` may lead into the module `config`.
  const inside = pathLoadersIn(project).map((each) => ({
    ...each,
    keys: each.keys.flatMap((key) => [key, key.replace(/\.[^.]*$/, "")]),
  }));
  for (const { file, node, keys } of [...loadersIn(project), ...inside]) {
    const names = [dotted, dottedAfter ?? dotted];
    if (file.path === subject.path || search.changes.pathAfter(file.path) === undefined) continue;
    if (!keys.some((key) => !isOpen(key) && names.some((name) => fits(key, name)))) continue;
    const message = `${dotted} may be imported by a name that is computed here.`;
    search.gap(subject, {
      code: "computed_path",
      message,
      path: file.path,
      span: { start: node.start, end: node.end },
    });
  }
};

/** `>>> import shop.till` in a text file, for a module that goes. */
export const importsInDoctests: ModuleDoubt = (search, subject, { project }) => {
  const name = baseName(stemOf(subject.path));
  for (const doctest of subject.destination === undefined ? doctestsWith(project, name) : []) {
    const { path, file, imports } = doctest;
    for (const { module, imported, statement } of file ? [] : imports) {
      if (![module, `${module}.${imported}`].some((each) => project.modules.resolve(path, each)?.file === subject.path))
        continue;
      const start = doctest.offsetInFile(statement.start);
      search.mention(subject, { path, start, end: doctest.offsetInFile(statement.end) }, "a doctest", "name_in_string");
    }
  }
};

export const strayImports: ModuleDoubt = (search, subject, { project }) => {
  const name = baseName(stemOf(subject.path));
  for (const file of project.mentioning(name)) {
    for (const entry of file.imports) {
      const isNamed = entry.module.replace(/.*\./, "") === name || entry.imported === name;
      if (!isNamed || !mayLeadTo(file, entry, subject.path) || search.isEdited(file.span(entry.node))) continue;
      const message = `${entry.module} did not resolve, and may lead to ${subject.path}.`;
      const { start, end } = entry.statement;
      search.gap(subject, { code: "unresolved_import", message, path: file.path, span: { start, end } });
    }
  }
};

/** `Path(__file__).parent / "data"` leads elsewhere once the file has left its surroundings. */
export const ownPaths: ModuleDoubt = (search, subject, file) => {
  const { path, destination } = subject;
  if (destination === undefined || parentOf(path) === parentOf(destination)) return;
  const [folder, newFolder] = [parentOf(path), parentOf(destination)];
  const takesFolderAlong = search.changes.pathAfter(folder) === newFolder;
  for (const node of ["__name__", "__package__"].flatMap((name) => identifiersIn(file, name))) {
    const isFinding = foldersFoundFrom(file, node)?.length || READS_RESOURCE.test(calledNameOf(callTaking(node)));
    if (takesFolderAlong || !isFinding) continue;
    const message = `This file finds the files beside it from its own ${node.text}, and leaves them behind.`;
    search.gap(subject, { code: "computed_path", message, path, span: { start: node.start, end: node.end } });
  }
  for (const node of identifiersIn(file, "__file__").filter((each) => !each.fills("attribute", "attribute"))) {
    if (search.isEdited(file.span(node))) continue;
    if (takesFolderAlong && climbsAlike(search, file, node)) continue;
    const climbs = /\.\.|parents|parent\.parent|dirname\(.*dirname\(|pardir/s.test(statementOf(node).text);
    const isKept = assignedValueOf(statementOf(node).parts[0]?.parts[0] ?? node) !== undefined;
    if (takesFolderAlong && (parentOf(newFolder) === parentOf(folder) || !(climbs || isKept))) continue;
    const message = "This file finds other files from its own __file__, which will change.";
    search.gap(subject, { code: "computed_path", message, path, span: { start: node.start, end: node.end } });
  }
};

/** Whether a path from `__file__` climbs to a folder that the file stays as deep in, and is then joined downwards. */
function climbsAlike({ changes }: GapSearch, file: SourceFile, use: TreeNode): boolean {
  const found = folderNamedAt(file, use);
  const folderAfter = found && changes.pathAfter(found.folder);
  if (!found || folderAfter === undefined || folderAfter === found.folder) return false;
  // A variable that keeps it may climb further anywhere.
  const isJoined = found.node.parent?.child("/") !== undefined || TAKES_PATH.test(calledNameOf(callTaking(found.node)));
  const keepsDepth = changes.pathAfter(file.path) === folderAfter + file.path.slice(found.folder.length);
  const rest = statementOf(use).text.replace(found.node.text, "");
  const isKept = assignedValueOf(statementOf(use).parts[0]?.parts[0] ?? use) !== undefined;
  return (
    keepsDepth &&
    (parentOf(folderAfter) === parentOf(found.folder) ||
      (isJoined && !isKept && !/\.\.|parent|dirname|pardir/.test(rest)))
  );
}

/** The path that a string completes, as in `join(ROOT, "data", "rates")`, where its start is known. */
function joinedPathOf(file: SourceFile, content: TreeNode, end: number): string | undefined {
  const string = content.parent;
  const parts: TreeNode[] = [];
  if (string?.parent?.is("argument_list") && libraryNameOf(file, string.parent.previous) === "os.path.join")
    parts.push(...string.parent.parts.filter((each) => each.end <= string.start));
  else if (string?.fills("binary_operator", "right") && string.parent?.child("/")) {
    let left = string.parent.parts[0];
    for (; left?.is("binary_operator") && left.child("/"); left = left.parts[0]) parts.unshift(...left.parts.slice(1));
    if (left) parts.unshift(left);
  }
  const [start, ...between] = parts;
  const steps = [...between.map((each) => contentOf(each)?.text), content.source.slice(content.start, end)];
  const folder = folderOf(file, start);
  if (
    folder === undefined ||
    !contentOf(string) ||
    !steps.every((step) => step !== undefined && /^[\w.][\w./-]*$/.test(step))
  )
    return undefined;
  return joinPaths(folder, steps.join("/"));
}

/** A route's pattern names no file, and `"/api/"` no package. It may name a file that is served. */
function isUrl(file: SourceFile, content: TreeNode, isInnerPackage: () => boolean): boolean {
  const string = content.parent;
  const call = callGiven(content);
  const isAppended = string?.fills("binary_operator", "right") || TAKES_PATH.test(calledNameOf(call));
  if (content.previous?.is("string_start") && /^[/^]/.test(content.text) && !isAppended && isInnerPackage())
    return true;
  if (!call || argumentsOf(call)[0] !== string) return false;
  const isDecorator = call.parent?.is("decorator") && ruleOfDecorator(file, call.parent)?.parameters !== undefined;
  return (
    isDecorator ||
    (hasRole(file.project, "routes", calledNameOf(call)) && frameworkOf(originOf(file, call)) !== undefined)
  );
}

/** `open("data/rates.csv")`, `HERE / "templates"`, `glob("*.sql")`: for files and folders of any kind. */
export function spelledPaths(search: GapSearch, subject: PathSubject, project: Project): void {
  const { path, destination, kind } = subject;
  const name = baseName(path);
  // What a folder takes along keeps its place in it, so only the folder's own name is in doubt.
  const folderAfter = search.changes.pathAfter(parentOf(path));
  if (destination !== undefined && parentOf(path) !== folderAfter && `${folderAfter}/${name}` === destination) return;
  const isInnerPackage = (): boolean =>
    name !== path && kind !== "file" && project.snapshot.filesIn(path).every((each) => /\.pyi?$/.test(each));
  for (const file of project.mentioning(name)) {
    for (const start of findWord(file.root.source, name)) {
      const node = file.root.at(start);
      const span = file.span({ start, end: start + name.length });
      if (!node.is("string_content")) continue;
      const [before, after] = [node.source.slice(node.start, start), node.source.slice(span.end, node.end)];
      const spelled = (/[\w./-]*$/.exec(before)?.[0] ?? "").replace(/^(\.*\/)+/, "") + name;
      if (!`/${path}`.endsWith(`/${spelled}`) || /^[.-]\w/.test(after) || before.includes("://")) continue;
      if (
        isUrl(file, node, () => spelled === name && isInnerPackage()) ||
        (joinedPathOf(file, node, span.end) ?? path) !== path
      )
        continue;
      const isJoined = node.parent?.parent?.child("/") !== undefined || TAKES_PATH.test(calledNameOf(callGiven(node)));
      const looksLikePath = (kind === "file" && name.includes(".")) || spelled !== name || after.startsWith("/");
      if (!looksLikePath && !isJoined) continue;
      const isCommand = /^(run|call|Popen|system|check_\w+)$/.test(calledNameOf(callGiven(node)));
      search.mention(subject, span, "a string", isCommand || !/\s/.test(node.text) ? "path_in_text" : undefined);
    }
  }
  for (const file of kind === "file" ? project.mentioning("glob", "rglob") : []) {
    for (const callee of [...identifiersIn(file, "glob"), ...identifiersIn(file, "rglob")]) {
      const call = callee.parent?.closest("call");
      if (!call || calledNameOf(call) !== callee.text) continue;
      const patterns = keysOf(file, argumentsOf(call)[0]).filter((key) => /\w/.test(baseName(key)));
      const isNear =
        findWord(file.root.source, baseName(parentOf(path))).length > 0 || parentOf(path) === parentOf(file.path);
      // The folders that the call itself spells must lie on the way to the file.
      const spelled = call.parts[0]
        ?.descendants("string_content")
        .flatMap(({ text }) => text.match(/\w[\w.-]*/g) ?? []);
      if (spelled?.some((folder) => !path.split("/").includes(folder))) continue;
      const isInReach = (to: string): boolean =>
        callee.text === "rglob" ? isWithin(to, parentOf(path)) : parentOf(to) === parentOf(path);
      const staysIn = (key: string): boolean =>
        destination !== undefined && isInReach(destination) && fits(key, baseName(destination));
      if (!isNear || !patterns.map(baseName).some((key) => fits(key, name) && !staysIn(key))) continue;
      const message = `${path} may be one of the files that this pattern finds.`;
      search.gap(subject, { code: "glob_match", message, path: file.path, span: { start: call.start, end: call.end } });
    }
  }
}
