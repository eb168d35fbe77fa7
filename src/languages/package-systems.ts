import { baseName } from "../workspace/paths.js";
import type { DraftContext } from "./language.js";
import type { PackageSystem } from "./package-system.js";

export const PACKAGE_SYSTEMS: readonly PackageSystem[] = [
  {
    language: "typescript",
    manifest: /^(package\.json|pnpm-workspace\.yaml)$/,
    mendWorkspace: async () => (await import("./typescript/packages/workspaces.js")).mendWorkspaces,
    extractor: async () => (await import("./typescript/packages/extract.js")).npmExtractor,
    managers: async () => (await import("./typescript/packages/managers.js")).nodeManagers,
  },
  {
    language: "rust",
    manifest: /^Cargo\.toml$/,
    mendWorkspace: async () => (await import("./rust/packages/workspaces.js")).mendWorkspaces,
    consolidate: async () => (await import("./rust/packages/consolidate.js")).consolidate,
    extractor: async () => (await import("./rust/packages/extract.js")).cargoExtractor,
    managers: async () => [(await import("./rust/packages/manager.js")).cargo],
  },
  {
    language: "go",
    manifest: /^go\.(mod|work)$/,
    mendWorkspace: async () => (await import("./go/workspaces.js")).mendWorkspaces,
    managers: async () => [(await import("./go/manager.js")).goModules],
  },
  {
    language: "python",
    manifest: /^(pyproject\.toml|requirements.*\.txt)$/,
    managers: async () => [(await import("./python/packages/manager.js")).pip],
  },
  {
    language: "java",
    manifest: /^pom\.xml$/,
    mendWorkspace: async () => (await import("./java/packages/modules.js")).mendModules,
    managers: async () => [(await import("./java/packages/manager.js")).maven],
  },
  {
    language: "csharp",
    manifest: /\.(cs|fs|vb)proj$|^Directory\.Packages\.props$/,
    managers: async () => [(await import("./csharp/manager.js")).nuget],
  },
  {
    language: "swift",
    manifest: /^Package\.swift$/,
    managers: async () => [(await import("./swift/manager.js")).swiftpm],
  },
];

/** After the moves of a draft, every package is still a member of its workspace, and found by those who depend on it. */
export async function mendWorkspaces(context: DraftContext): Promise<void> {
  const names = [...new Set(context.snapshot.files().map(baseName))];
  for (const { manifest, mendWorkspace } of PACKAGE_SYSTEMS) {
    if (mendWorkspace && names.some((name) => manifest.test(name))) (await mendWorkspace())(context);
  }
}
