import type { Config } from "../workspace/config.js";
import { Workspace, type WorkspaceOptions } from "../workspace/workspace.js";
import { cpp } from "./cpp/language.js";
import { csharp } from "./csharp/language.js";
import { dart } from "./dart/language.js";
import { go } from "./go/language.js";
import { java } from "./java/language.js";
import type { Language } from "./language.js";
import { LanguageTable } from "./lookup.js";
import { configuredLanguage } from "./lsp-backed/configured.js";
import { markdown } from "./markdown/language.js";
import { python } from "./python/language.js";
import { rust } from "./rust/language.js";
import { swift } from "./swift/language.js";
import { typescript } from "./typescript/language.js";

const BUILT_IN: readonly Language[] = [typescript, python, go, rust, java, csharp, swift, cpp, dart, markdown];

/** A workspace that knows every language. */
export function createWorkspace(root: string, options?: WorkspaceOptions): Workspace {
  const workspace = new Workspace(root, options);
  workspace.resource(LanguageTable).all = languagesFor(workspace.config);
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
