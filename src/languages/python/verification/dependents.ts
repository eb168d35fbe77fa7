// Which files a change can break. Python files meet only through top-level names, so it starts from the names whose
// declarations differ, and follows each declaration that mentions one. A body behind a written return type is no part
// of its declaration: to edit one concerns no other file.

import { isManifest } from "../../../lsp/project-state.js";
import { findWord } from "../../../workspace/mentions.js";
import { baseName } from "../../../workspace/paths.js";
import type { Comparison } from "../../api/verifier.js";
import { isPackageFile, stemOf } from "../modules/modules.js";
import { type Project, projectOf, type SourceFile } from "../projects/project.js";
import { basedpyright } from "../projects/server.js";
import { outsideUsesOf } from "../semantics/uses/users.js";
import { type Declaration, declarationsOf } from "./declarations.js";

export async function dependentsOf({ before, after }: Comparison, touched: readonly string[]): Promise<string[]> {
  const [old, fresh] = [projectOf(before.snapshot), projectOf(after.snapshot)];
  // `from . import x` leans on a package without naming it.
  const isPackageComingOrGoing = (path: string): boolean =>
    isPackageFile(path) && before.snapshot.isFile(path) !== after.snapshot.isFile(path);
  if (touched.some((path) => isManifest(basedpyright, path) || isPackageComingOrGoing(path))) return [...fresh.sources];
  const changed = new Set(touched.flatMap((path) => namesChangedIn(path, old, fresh)));
  const dependents = new Map<SourceFile, readonly Declaration[]>();
  for (const name of changed) {
    await after.task.checkpoint();
    for (const file of fresh.mentioning(name)) {
      const declarations = dependents.get(file) ?? declarationsOf(file);
      dependents.set(file, declarations);
      for (const each of namesMentioning(declarations, name)) changed.add(each);
      // What `import *` passes on cannot be told by name.
      if (file.imports.some(({ imported, module }) => imported === "*" && findWord(module, name).length > 0))
        for (const each of [baseName(stemOf(file.path)), ...declarations.flatMap(({ names }) => names)])
          changed.add(each);
    }
  }
  return [...dependents.keys()].map(({ path }) => path);
}

function namesChangedIn(path: string, ...projects: [Project, Project]): string[] {
  const files = projects.flatMap((project) => (project.snapshot.tryDocument(path) ? project.file(path) : []));
  const [old = [], fresh = []] = files.map(declarationsOf);
  const all = new Set([...old, ...fresh].flatMap(({ names }) => names));
  const textsOf = (declarations: readonly Declaration[], name: string | undefined): string =>
    declarations
      .flatMap(({ names, text }) => ((name === undefined ? names.length === 0 : names.includes(name)) ? text : []))
      .join("\n");
  const differs = (name: string | undefined): boolean => textsOf(old, name) !== textsOf(fresh, name);
  // A statement that binds nothing, as `import *` or `sys.exit()`, may bear on any name, and so may these two.
  if (files.length < 2 || files.some(({ isBroken }) => isBroken) || [undefined, "__all__", "__getattr__"].some(differs))
    return [...all, baseName(stemOf(path))];

  const changed = new Set([...all].filter(differs));
  for (const name of changed) for (const each of namesMentioning(fresh, name)) changed.add(each);
  return [...changed].filter((name) => !files.every((file) => isOwnImport(file, name)));
}

function namesMentioning(declarations: readonly Declaration[], word: string): string[] {
  return declarations.flatMap(({ names, text }) => (findWord(text, word).length > 0 ? names : []));
}

/** Most files that mention `os` have their own. */
function isOwnImport(file: SourceFile, name: string): boolean {
  const variable = file.names.global(name);
  const isDefined = variable !== undefined && file.importsOf(variable).length < variable.writes.length;
  return !isDefined && outsideUsesOf(file, name).length === 0;
}
