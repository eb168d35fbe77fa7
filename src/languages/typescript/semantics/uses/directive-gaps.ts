// Code that changes sides, where a bundler splits a program at "use client" and "use server".

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { parseFile } from "../../compiler/parse.js";
import { directiveOf, mayHaveDirective } from "../../modules/bundler-directives.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { loadedFilesIn } from "../../modules/loaded-files.js";
import { Modules } from "../../modules/modules.js";
import { nodeAt } from "../../syntax/nodes.js";
import { resultOf } from "./exposed.js";
import { importersOf } from "./importers.js";
import { isInType } from "./loaded-exports.js";

const NEEDS_CLIENT = /\buse(?!Id\b|Memo\b|Callback\b)[A-Z]\w*\s*[(<]|\bcreateContext\b|\son[A-Z]\w*=\{/;
const SERVER_ONLY = /\b(import|from)\s*["'](server-only|next\/headers)["']/;
const ELSEWHERE = "Move it to a new file, or to one with the same directive.";

export function ofDirectives(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile): void {
  const { change, destination } = subject;
  if ((change !== "moved" && change !== "inlined") || isInType(search, subject)) return;
  if (change === "inlined") ofInlined(search, subject, sourceFile);
  else if (destination !== undefined && resultOf(search).snapshot.tryDocument(destination))
    ofMoved(search, subject, sourceFile, destination);
}

function ofMoved(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile, destination: string): void {
  const { name, site } = subject;
  const result = resultOf(search);
  const [was, is] = [directiveOf(sourceFile), directiveIn(result, destination)];
  const refuse = (message: string, remedy = ELSEWHERE): void =>
    search.refuse(subject, { code: "loaded_by_convention", message, remedy, path: site.path }, site.start);
  const doubt = (message: string): void => {
    const remedy = "Choose another destination, or build the project to check.";
    search.gap(subject, { code: "loaded_by_convention", message, remedy, path: site.path });
  };
  const actions = was === "use server" ? exportEntriesOf(sourceFile).map(({ local }) => local) : [];
  const isAction = actions.includes(name);

  if (was === "use server" || is === "use server") {
    const exposed = [site.path, destination].flatMap((file) => newEndpointsIn(search, file, actions));
    const problem = `A "use server" file may export only async functions, and each becomes an endpoint.`;
    if (isAction && is !== was) refuse(`${name} is a server action, and ${destination} has no "use server".`);
    else if (exposed[0] !== undefined)
      refuse(`${problem} ${exposed[0]} would be one.`, "Move it to a file without that directive, with what it needs.");
    else if (is === "use client") refuse(`${name} runs on the server, and ${destination} has "use client".`);
    else if (isAction && reexports(result, site.path, name))
      doubt(`${site.path} has "use server", where a bundler may reject a re-export.`);
  } else if (was !== is && (was ?? "use client") === "use client" && (is ?? "use client") === "use client") {
    const user = usersOf(result, destination, name).find((file) => !isClientOnly(result, file));
    const code = statementAt(sourceFile, site.start).getText();
    if (user !== undefined && is) refuse(`${name} would come under "use client", but ${user} may run on the server.`);
    else if (user !== undefined && NEEDS_CLIENT.test(code))
      refuse(`${name} would leave "use client", which it needs, but ${user} may run on the server.`);
    else if (user !== undefined) doubt(`${name} would leave "use client", and run on the server for ${user}.`);
    else if (!is && NEEDS_CLIENT.test(code) && !isClientOnly(result, destination))
      refuse(`${name} needs "use client", and the server may load ${destination}.`);
  } else if (was !== is) {
    doubt(`${name} would ${is ? `come under "${is}"` : `leave "${was}"`}, which a bundler acts on.`);
  }

  if (is !== "use server" && SERVER_ONLY.test(result.snapshot.text(destination))) {
    const client = clientThatLoads(result, destination);
    const wasServerOnly = SERVER_ONLY.test(search.snapshot.tryDocument(destination)?.text ?? "");
    if (client !== undefined && !(wasServerOnly && clientThatLoads(search, destination) !== undefined))
      refuse(`${destination} is for the server alone, and ${client} would load it.`, "Choose another destination.");
  }
}

/** An action's body must not be copied to the client, nor a client's to the server. */
function ofInlined(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile): void {
  const { name, site } = subject;
  const was = directiveOf(sourceFile);
  const isAction =
    was === "use server" || /\{\s*["']use server["']/.test(statementAt(sourceFile, site.start).getText());
  if (was === undefined && !isAction) return;
  for (const path of search.changes.editedFiles()) {
    if (path === site.path || (was !== undefined && directiveIn(search, path) === was)) continue;
    if (was === "use client" && isClientOnly(search, path)) continue;
    const message = `${name} runs under "${isAction ? "use server" : was}", and its copy in ${path} would not.`;
    const gap = { code: "loaded_by_convention", message, remedy: "Leave it as a function.", path: site.path } as const;
    if (isAction && clientThatLoads(search, path) !== undefined) search.refuse(subject, gap, site.start);
    else search.gap(subject, gap);
  }
}

/** The values that a "use server" file comes to export, but for those that are actions already. */
function newEndpointsIn(search: GapSearch, file: string, actions: readonly (string | undefined)[]): string[] {
  const result = resultOf(search);
  if (directiveIn(result, file) !== "use server") return [];
  const [before, after] = [new Modules(search), new Modules(result)];
  const module = after.find(file);
  return (module?.exports ?? [])
    .filter(({ exported, local }) => !actions.includes(local) && !before.originOf(before.find(file), exported))
    .filter(({ exported }) => !after.originOf(module, exported)?.isTypeOnly)
    .map(({ exported }) => exported);
}

function reexports(context: Context, file: string, name: string): boolean {
  return (
    context.snapshot.isFile(file) && exportEntriesOf(parseFile(context, file)).some(({ imported }) => imported === name)
  );
}

function statementAt(sourceFile: ts.SourceFile, offset: number): ts.Node {
  return ts.findAncestor(nodeAt(sourceFile, offset), ({ parent }) => parent === sourceFile) ?? sourceFile;
}

function directiveIn(context: Context, file: string): string | undefined {
  return mayHaveDirective(context.snapshot.tryDocument(file)?.text ?? "")
    ? directiveOf(parseFile(context, file))
    : undefined;
}

function programImportersOf(context: Context, file: string): string[] {
  return importersOf(context, file).filter((importer) => importer !== file && !isTestPath(importer));
}

/** Those that take a name from a file. A default export is taken under any name. */
function usersOf(context: Context, file: string, name: string): string[] {
  const isDefault = exportEntriesOf(parseFile(context, file)).some(
    ({ exported, local }) => exported === "default" && local === name,
  );
  return programImportersOf(context, file).filter((importer) => {
    const text = context.snapshot.text(importer);
    return isDefault || /\bexport\s*\*/.test(text) || findWord(text, name).length > 0;
  });
}

/** Whether every chain of imports that leads to a file passes through "use client". */
function isClientOnly(context: Context, file: string): boolean {
  const reached = new Set([file]);
  for (const each of reached) {
    const directive = directiveIn(context, each);
    if (directive === "use client") continue;
    const importers = programImportersOf(context, each);
    if (directive || importers.length === 0 || loadedFilesIn(context).needed(each).length > 0) return false;
    for (const importer of importers) reached.add(importer);
  }
  return true;
}

function clientThatLoads(context: Context, file: string): string | undefined {
  const modules = new Modules(context);
  const reached = new Set(context.snapshot.isFile(file) ? [file] : []);
  for (const each of reached) {
    const directive = directiveIn(context, each);
    if (directive === "use client") return each;
    for (const importer of directive === "use server" ? [] : programImportersOf(context, each))
      if (modules.dependenciesOf(importer).includes(each)) reached.add(importer);
  }
  return undefined;
}
