import type { Config } from "../workspace/config.js";
import { Workspace, type WorkspaceOptions } from "../workspace/workspace.js";
import type { Language } from "./api/language.js";
import { LanguageTable } from "./api/lookup.js";
import type { PackageSystem } from "./api/package-system.js";
import { cpp } from "./cpp/language.js";
import { csharp } from "./csharp/language.js";
import { dart } from "./dart/language.js";
import { go } from "./go/language.js";
import { java } from "./java/language.js";
import { markdown } from "./markdown/language.js";
import { python } from "./python/language.js";
import { rust } from "./rust/language.js";
import { configuredLanguage } from "./shared/server/configured.js";
import { swift } from "./swift/language.js";
import { typescript } from "./typescript/language.js";
import { withComponents } from "./typescript/virtual/capabilities.js";

const BUILT_IN: readonly Language[] = [
  withComponents(typescript),
  python,
  go,
  rust,
  java,
  csharp,
  swift,
  cpp,
  dart,
  markdown,
];

export const PACKAGE_SYSTEMS: readonly PackageSystem[] = [
  {
    language: "typescript",
    manifest: /^(package\.json|pnpm-workspace\.yaml)$/,
    mendWorkspace: async () => (await import("./typescript/packages/workspaces.js")).mendWorkspaces,
    extractor: async () =>
      (await import("./typescript/virtual/refactorings.js")).extractorOnVirtualCode(
        (await import("./typescript/packages/extract.js")).npmExtractor,
      ),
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

/** A workspace that knows every language. */
export function createWorkspace(root: string, options?: WorkspaceOptions): Workspace {
  const workspace = new Workspace(root, options);
  // On first use, so that a faulty entry in the config does not stop an undo.
  workspace.resource(LanguageTable).load = () => languagesFor(workspace.config);
  return workspace;
}

/** A language that the config adds can take an extension over from a built-in one. */
function languagesFor({ servers }: Config): Language[] {
  const added = Object.entries(servers).filter(([id]) => !BUILT_IN.some((language) => language.id === id));
  const configured = added.map(([id, server]) => configuredLanguage(id, server));
  const taken = configured.flatMap(({ extensions }) => extensions);
  const withoutTaken = (language: Language): Language =>
    language.extensions.some((extension) => taken.includes(extension))
      ? { ...language, extensions: language.extensions.filter((extension) => !taken.includes(extension)) }
      : language;
  return [...BUILT_IN.map(withoutTaken), ...configured];
}
