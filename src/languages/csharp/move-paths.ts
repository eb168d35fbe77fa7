import type { DraftContext } from "../api/language.js";
import { mendManifestPaths } from "../shared/manifests/paths.js";
import { mendNamespaces } from "./namespaces.js";

const IN_PROJECT = /(?<=\b(?:Include|Update|Remove|Exclude|Project|Path)\s*=\s*"(?:[^"]*;)?)([^";]+)/dg;
const IN_SOLUTION = /"([^"]+\.\w+proj)"/dg;

export async function movePaths(context: DraftContext): Promise<void> {
  mendProjectFiles(context);
  await mendNamespaces(context);
}

export function mendProjectFiles(context: DraftContext): void {
  for (const file of context.snapshot.files()) {
    if (/\.(csproj|props|targets|slnx)$/.test(file)) mendManifestPaths(context, file, IN_PROJECT);
    else if (file.endsWith(".sln")) mendManifestPaths(context, file, IN_SOLUTION);
  }
}
