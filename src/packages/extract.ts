import type { DraftContext } from "../languages/api/language.js";
import { capabilityFor, languageOf } from "../languages/api/lookup.js";
import type { Stage } from "../languages/api/package-system.js";
import { symbolsOf } from "../languages/api/symbols.js";
import { PACKAGE_SYSTEMS } from "../languages/registry.js";
import { draftMoves } from "../refactor/move-paths.js";
import { resolveTarget } from "../refactor/resolve-target.js";
import { MortiseError } from "../workspace/errors.js";
import { listSome } from "../workspace/wording.js";

export interface PackageExtraction {
  source_module: string;
  target_package: string;
  symbols?: string[] | undefined;
}

/** What the plan's metadata says of the new package. */
export interface ExtractedPackage {
  package_name: string;
  package_path: string;
  symbols_moved: string[];
  install_command?: string;
}

/** Drafts a new package of a module. Named symbols first move to a module of their own. Returns the stages that follow. */
export async function draftPackageExtraction(context: DraftContext, request: PackageExtraction): Promise<Stage[]> {
  const { workspace, snapshot, draft } = context;
  const symbols = [...new Set(request.symbols)];
  const source =
    symbols.length > 0 ? snapshot.resolveFile(request.source_module) : snapshot.resolveExisting(request.source_module);
  const languageAt = (file: string): string | undefined => languageOf(workspace, file)?.id;
  const files = snapshot.filesIn(source);
  const system = PACKAGE_SYSTEMS.find(
    ({ language, extractor }) => extractor && files.some((file) => languageAt(file) === language),
  );
  if (!system?.extractor) {
    const message = `${source} holds no Rust, TypeScript or JavaScript, which are what can be extracted to a package.`;
    throw new MortiseError("E_NOT_SUPPORTED", message, { path: source });
  }
  const extractor = await system.extractor();
  const { name, folder } = extractor.locate(context, source, request.target_package);
  const path = symbols.length > 0 ? extractor.gatheringFile(snapshot, source) : source;
  if (symbols.length > 0) {
    const targets = [];
    for (const symbol of symbols) targets.push(await resolveTarget(context, { path: source, symbol }));
    await (await capabilityFor(workspace, source, "moveSymbols"))(context, {
      targets,
      destination: path,
      standsAlone: true,
    });
  }

  const install_command = extractor.installCommand?.(snapshot, source);
  const extracted: ExtractedPackage = {
    package_name: name,
    package_path: folder,
    symbols_moved:
      symbols.length > 0
        ? symbols
        : await namesIn(
            context,
            files.filter((file) => languageAt(file) === system.language),
          ),
    ...(install_command && { install_command }),
  };
  draft.action = `Extracts ${symbols.length > 0 ? `${listSome(symbols)} from ` : ""}${source} to the package ${name}`;
  Object.assign(draft.metadata, { kind: "package", language: system.language, extracted });
  return extractor.stages({ name, folder, path, move: draftMoves });
}

async function namesIn(context: DraftContext, files: readonly string[]): Promise<string[]> {
  const names = new Set<string>();
  for (const file of files)
    for (const { name, isImport, owner } of (await symbolsOf(context, file)).roots)
      if (!isImport && owner === undefined) names.add(name);
  return [...names];
}
