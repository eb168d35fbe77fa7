// A file that a tool's config names by its path, such as a reporter, a transformer or a plugin.

import { isOwnDocument } from "../../../../plan/own-documents.js";
import { baseName } from "../../../../workspace/paths.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { isAdvisory } from "../../../shared/gaps/names-in-configs.js";
import { isCheckedConfig } from "../../../shared/gaps/old-paths.js";
import { fileKindOf } from "../../../shared/text/file-kinds.js";
import { isScriptConfig } from "../../modules/conventions.js";
import { allSettingsIn } from "../../modules/tool-settings.js";
import { meaningOfPath } from "../../modules/written-paths.js";

/** Under these keys a file is built, run or picked, and none of its exports is called. */
const CALLS_NOTHING =
  /\b(entry\w*|entries|input|main|module|source|browser|bin|exports|imports|types|files|include|exclude|ignore\w*|sideEffects|lib|paths|alias)["']?\s*:\s*(\[[^\]]*|\{[^}]*|[^,\n]*)$/;

/** The first place where a config gives a file to its tool, which may then read any export. */
export function findLoadingConfig(context: Context, file: string): FileSpan | undefined {
  const { snapshot } = context;
  const stem = baseName(file).replace(/(?<=.)\..*/, "");
  for (const path of configsIn(snapshot).filter((each) => each !== file)) {
    const text = snapshot.tryDocument(path)?.text ?? "";
    const found = (text.includes(stem) ? allSettingsIn(path, text) : []).find(({ value, start }) => {
      const before = text.slice(Math.max(0, start - 1000), start);
      if (!value.includes(stem) || !/[./]/.test(value) || CALLS_NOTHING.test(before)) return false;
      return meaningOfPath(context, path, value.replace("<rootDir>", "."))?.target === file;
    });
    if (found) return { path, start: found.start, end: found.end };
  }
  return undefined;
}

const known = new WeakMap<Context["snapshot"], string[]>();

function configsIn(snapshot: Context["snapshot"]): string[] {
  const isData = (path: string): boolean =>
    fileKindOf(path) === "config" &&
    !isOwnDocument(snapshot, path) &&
    !isAdvisory(path) &&
    !isCheckedConfig(path) &&
    !path.startsWith(".github/");
  const configs = known.get(snapshot) ?? snapshot.files().filter((path) => isData(path) || isScriptConfig(path));
  known.set(snapshot, configs);
  return configs;
}
