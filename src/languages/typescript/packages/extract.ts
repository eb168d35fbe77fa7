// Extracting packages/app/src/money.ts as @shop/money:
//
//   import { round } from "./money.js";     →   import { round } from "@shop/money";
//
// The module becomes packages/money/src/index.ts, and its users gain the dependency and the project reference.

import type { Citation } from "../../../plan/draft.js";
import { refusal } from "../../../plan/refusal.js";
import { MortiseError } from "../../../workspace/errors.js";
import { baseName, extensionOf, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import type { ExtractPackageRequest, PackageExtractor } from "../../api/package-system.js";
import { freePath, placeOfPackage } from "../../shared/manifests/new-package.js";
import { isRelative } from "../../shared/text/relative-paths.js";
import { viewOf } from "../compiler/compiler.js";
import { mainTarget, type ResolvedReference, resolvedReferencesOf } from "../modules/resolution.js";
import { packageNameIn, packagesNeededBy } from "../projects/dependencies.js";
import { layoutOf } from "../projects/layouts.js";
import type { WorkspacePackage } from "../projects/workspace-packages.js";
import { isDeclarationFile } from "../syntax/file-types.js";
import { nodeManagerNameFor } from "./managers.js";
import { declarePackage, type Extraction } from "./new-package.js";
import { installRootOf } from "./workspaces.js";

const PACKAGE_NAME = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][a-z0-9_.-]*$/;

export const npmExtractor: PackageExtractor = {
  locate(context, source, target) {
    const { snapshot } = context;
    const origin = originOf(context, source);
    const found = placeOfPackage(
      snapshot,
      target,
      origin.directory,
      installRootOf(snapshot, origin.directory),
      "packages",
    );
    const scope = found.name === target ? "" : (/^@[^/]+\//.exec(origin.name ?? "")?.[0] ?? "");
    const name = scope + found.name;
    if (!PACKAGE_NAME.test(name)) {
      const message = `${JSON.stringify(name)} cannot name an npm package. Use lower-case letters, digits and hyphens.`;
      throw new MortiseError("E_INVALID_NAME", message, { name });
    }
    if (layoutOf(context).packages.some((each) => each.name === name || each.dependencies.has(name)))
      throw new MortiseError("E_ALREADY_EXISTS", `A package named ${name} is already in use. Choose another name.`);
    return { ...found, name };
  },
  gatheringFile: (snapshot, source) =>
    freePath(snapshot, joinPaths(parentOf(source), "extracted-items"), extensionOf(source)),
  stages(request) {
    let destination = "";
    return [
      async (context) => {
        const extraction = analyse(context, request);
        destination = extraction.placeOf(request.path);
        declarePackage(context, extraction);
      },
      (context) => request.move(context, [{ from: request.path, to: destination }]),
    ];
  },
  installCommand: (snapshot, source) => `${nodeManagerNameFor(snapshot, parentOf(source))} install`,
};

function originOf(context: DraftContext, path: string): WorkspacePackage {
  const origin = layoutOf(context).packageOf(path);
  if (origin) return origin;
  throw new MortiseError("E_UNSAFE_REFACTORING", `${path} is in no package. Add a package.json above it first.`, {
    path,
  });
}

function analyse(context: DraftContext, { path, name, folder }: ExtractPackageRequest): Extraction {
  const { snapshot } = context;
  const layout = layoutOf(context);
  const origin = originOf(context, path);
  const files = layout.sources.filter((file) => isWithin(file, path));
  const isInside = (file: string | undefined): boolean => file !== undefined && isWithin(file, path);
  const entry = [...origin.entries].find(([key, sources]) => !key.includes("*") && sources.some(isInside))?.[0];
  if (
    entry !== undefined ||
    files.length === 0 ||
    files.every(isDeclarationFile) ||
    files.some((file) => layout.packageOf(file) !== origin)
  ) {
    const reason = entry === undefined ? "is not the source code of one package" : `is what ${entry} exports`;
    throw new MortiseError("E_UNSAFE_REFACTORING", `${path} ${reason}. Give a module below it, or name symbols.`, {
      path,
    });
  }

  const outgoing = resolvedReferencesOf(context, files).filter(({ targets }) => !targets.some(isInside));
  const importers = [...viewOf(context).graph.dependentsOf(files)].filter((file) => !isInside(file));
  const incoming = resolvedReferencesOf(context, importers).filter(({ targets }) => targets.some(isInside));
  const users = [...new Set(incoming.flatMap((reference) => layout.packageOf(reference.path) ?? []))];
  assertNoCycle(context, outgoing, new Set([origin, ...users]));

  const sources = joinPaths(folder, "src");
  const placeOf = (file: string): string =>
    snapshot.isFile(path) ? joinPaths(sources, `index${extensionOf(file)}`) : rebase(file, path, sources);
  const isIndex = (file: string): boolean =>
    parentOf(placeOf(file)) === sources && /^index\.\w+$/.test(baseName(placeOf(file)));
  const entries = new Set([...files.filter(isIndex), ...incoming.flatMap(({ targets }) => mainTarget(targets) ?? [])]);
  const imported = outgoing
    .filter(({ specifier }) => !isRelative(specifier))
    .map(({ specifier }) => packageNameIn(specifier));
  return {
    name,
    folder,
    origin,
    project: layout.ownerOf(files[0] ?? path),
    placeOf,
    entries: [...entries].map(placeOf).sort(),
    imported: [...new Set(imported)].sort(),
    importers: [...new Set(incoming.map((reference) => reference.path))],
  };
}

/** The new package may not need, however indirectly, one that will need it. */
function assertNoCycle(
  context: DraftContext,
  outgoing: ResolvedReference[],
  users: ReadonlySet<WorkspacePackage>,
): void {
  const layout = layoutOf(context);
  const reachesUser = (start: WorkspacePackage): boolean =>
    [...packagesNeededBy(layout, start)].some((each) => users.has(each));
  const places = outgoing.flatMap(({ path, start, targets }): Citation[] => {
    const target = mainTarget(targets);
    const owner = target === undefined ? undefined : layout.packageOf(target);
    return owner && reachesUser(owner) ? [{ path, offset: start, reason: `imports ${target}` }] : [];
  });
  if (places.length === 0) return;
  throw refusal(context.snapshot, {
    name: "E_UNSAFE_REFACTORING",
    problem: "The code imports from a package that would depend on it, which would make a dependency cycle.",
    remedy: "Move it and what it imports into one folder and extract that, or extract what it imports first.",
    places,
  });
}
