// Objects to deleting files that code or a manifest still leads to.

import * as ts from "typescript/ast";
import type { Citation } from "../../../../plan/draft.js";
import { baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import { count, listSome } from "../../../../workspace/wording.js";
import type { DraftContext } from "../../../api/language.js";
import type { DeletePathsRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import { collectedSuffixOf } from "../../modules/conventions.js";
import { declaredEntriesOf } from "../../modules/declared-entries.js";
import { embeddedImports } from "../../modules/embedded-imports.js";
import { isAugmentation, isScript } from "../../modules/globals.js";
import { linkFiles } from "../../modules/resolution.js";
import { twinsIn } from "../../modules/twins.js";
import { guardMentions, guardProjectsOf } from "../../projects/guards.js";
import { declaredIn } from "../../scopes/variables.js";
import { findOccurrences } from "../../semantics/bindings/occurrences.js";
import { childrenOf } from "../../syntax/nodes.js";

const BRINGS_TYPES = /^(\/\/\/\s*<reference\b|declare module\b)/m;

export async function deletePaths(context: DraftContext, { files }: DeletePathsRequest): Promise<void> {
  const { draft } = context;
  const deleted = new Set(files);
  await context.task.checkpoint("Finding what uses the files");
  const places = [
    ...usesInCode(context, deleted),
    ...usesOfGlobals(context, deleted),
    ...usesInManifests(context, deleted),
  ].filter(({ path }) => !deleted.has(path));
  if (places.length > 0) {
    draft.object({
      name: "E_STILL_REFERENCED",
      problem: `${files.length === 1 ? files[0] : "The directory"} is still used in ${count(places.length, "place")}.`,
      remedy: "Remove those uses first: text_edit_plan and base_plan_id can do it in the same plan.",
      places,
    });
  }
  // Jest fails a run that finds a snapshot without its test.
  const twins = files.flatMap((file) => (collectedSuffixOf(file) === "test" ? twinsIn(context).of(file) : []));
  for (const { path, kind } of twins)
    if (kind === "snapshot" && !deleted.has(path) && draft.changes.pathAfter(path) !== undefined)
      draft.changes.delete(path);
  const ambient = files.filter(
    (file) => viewOf(context).layout.ownerOf(file) && BRINGS_TYPES.test(context.snapshot.text(file)),
  );
  if (ambient.length > 0)
    draft.foreseen = {
      advice: `Other files may rely on the types that come with ${listSome(ambient)}. Move those to another declaration file first.`,
      explains: () => true,
    };
  guardProjectsOf(context, files);
  guardMentions(context, namesOf(files));
}

/** The words that a specifier must hold to lead to one of the files. Any path into a folder has the folder's name. */
function namesOf(files: readonly string[]): Set<string> {
  const names = files.flatMap((file) => {
    const stem = baseName(file).replace(/(?<=.)\..*/, "");
    return stem === "index" || files.length > 1 ? [baseName(parentOf(file)) || stem] : [stem];
  });
  return new Set(names);
}

function usesInCode(context: DraftContext, deleted: ReadonlySet<string>): Citation[] {
  const { layout, graph, snapshot } = viewOf(context);
  const stems = [...new Set([...deleted].map((file) => baseName(file).replace(/(?<=.)\..*/, "")))];
  const mayUse = (text: string): boolean =>
    /\b(import|require)\s*[(.]|\bURL\b|\.mock\b/.test(text) || stems.some((stem) => text.includes(stem));
  const candidates = new Set([
    ...[...deleted].flatMap((file) => graph.importersOf(file)),
    ...layout.sources.filter((file) => !deleted.has(file) && mayUse(snapshot.tryDocument(file)?.text ?? "")),
  ]);
  const places: Citation[] = [];
  for (const file of linkFiles(context, candidates)) {
    const { path } = file;
    for (const { start, targets } of file.references) {
      const target = targets.find((each) => deleted.has(each));
      if (target !== undefined) places.push({ path, offset: start, reason: `refers to ${target}` });
    }
  }
  for (const { target, ...place } of embeddedImports(context))
    if (deleted.has(target)) places.push({ ...place, reason: `refers to ${target}` });
  return places;
}

/** A script, or a `declare global`, is used without being imported. */
function usesOfGlobals(context: DraftContext, deleted: ReadonlySet<string>): Citation[] {
  const view = viewOf(context);
  const { layout } = view;
  const sources = [...deleted].filter((file) => layout.ownerOf(file));
  const names = linkFiles(context, sources).flatMap(({ path, sourceFile }) => {
    const blocks = sourceFile.statements
      .filter(isAugmentation)
      .flatMap((each) => childrenOf(each).filter(ts.isModuleBlock));
    const scopes = isScript(layout, path, sourceFile) ? [sourceFile] : blocks;
    return scopes
      .flatMap((scope) => declaredIn(scope).filter((variable) => variable.scope === scope))
      .map(({ name }) => name);
  });
  const remaining = layout.sources.filter((file) => !deleted.has(file));
  return [...new Set(names)]
    .flatMap((name) => findOccurrences(view, name, remaining))
    .filter(({ local }) => local.length > 0 && local.every(({ path }) => path !== undefined && deleted.has(path)))
    .map(({ path, start, node }) => ({ path, offset: start, reason: `uses the global ${node.text}` }));
}

function usesInManifests(context: DraftContext, deleted: ReadonlySet<string>): Citation[] {
  const { layout, snapshot } = viewOf(context);
  const cite = (path: string, written: string, reason: string): Citation => {
    return { path, offset: Math.max(0, snapshot.tryDocument(path)?.text.indexOf(written) ?? 0), reason };
  };
  const entries = layout.packages.flatMap((each) =>
    declaredEntriesOf(layout, each)
      .filter(({ written, sources }) => !written.includes("*") && sources.some((source) => deleted.has(source)))
      .map(({ written }) => cite(joinPaths(each.directory, "package.json"), written, `has the entry point ${written}`)),
  );
  const configs = layout.configs.flatMap(({ path, files = [], sources, references }) =>
    [...files, ...sources, ...references]
      .filter((file) => deleted.has(file))
      .map((file) => cite(path, baseName(file), `names ${file}`)),
  );
  return [...entries, ...configs];
}
