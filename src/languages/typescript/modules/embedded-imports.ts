import type { Place } from "../../../plan/change-set.js";
import { withinAny } from "../../../workspace/mentions.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { embedsScripts } from "../../shared/text/file-kinds.js";
import { isComponentFile } from "../components/virtual-files.js";
import { layoutOf } from "../projects/layouts.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";
import { resolveSpecifiers } from "./resolution.js";

export interface EmbeddedImport extends Place {
  target: string;
}

/** The imports in the scripts of components and pages, which no compiler here reads. */
export function embeddedImports(context: Context): EmbeddedImport[] {
  const { snapshot } = context;
  const isOutput = withinAny(layoutOf(context).outputDirectories);
  const uses = snapshot
    .files()
    .filter((path) => embedsScripts(path) && !isComponentFile(path) && !isOutput(path))
    .flatMap((path) =>
      roughSpecifiers(snapshot.tryDocument(path)).map((specifier) => ({ path, specifier, kind: "import" as const })),
    );
  const targets = resolveSpecifiers(context, uses);
  return uses.flatMap(({ path, specifier }, index) =>
    (targets[index] ?? []).map((target) => ({
      path,
      offset: Math.max(0, snapshot.text(path).indexOf(specifier)),
      target,
    })),
  );
}

/** A name that the inline module of an HTML page imports. */
export interface PageImport {
  key: FileSpan;
  hasAlias: boolean;
  targets: string[];
  script: Span;
}

const INLINE_MODULE = /<script\b[^>]*\btype=["']?module\b[^>]*>([\s\S]*?)<\/script/dgi;
const NAMED_IMPORTS = /\bimport\s*(?:[\w$]+\s*,\s*)?\{([^}]*)\}\s*from\s*["']([^"'\r\n]+)["']/dg;
const IMPORTED_NAME = /(?<=(?:^|,)\s*)([\w$]+)(\s+as\b)?/g;

export function findPageImports(context: Context, name: string): PageImport[] {
  const { snapshot } = context;
  const found: PageImport[] = [];
  for (const path of snapshot.files().filter((file) => /\.html?$/i.test(file))) {
    const text = snapshot.tryDocument(path)?.text ?? "";
    for (const { 1: code = "", indices } of text.includes(name) ? text.matchAll(INLINE_MODULE) : []) {
      const [from = 0, to = 0] = indices?.[1] ?? [];
      for (const { 1: clause = "", 2: specifier = "", indices: parts } of code.matchAll(NAMED_IMPORTS)) {
        for (const { 1: imported, 2: alias, index } of clause.matchAll(IMPORTED_NAME)) {
          if (imported !== name) continue;
          const start = from + (parts?.[1]?.[0] ?? 0) + index;
          const [targets = []] = resolveSpecifiers(context, [
            { path, specifier: specifier.replace(/^\//, "./"), kind: "import" },
          ]);
          found.push({
            key: { path, start, end: start + name.length },
            hasAlias: alias !== undefined,
            targets,
            script: { start: from, end: to },
          });
        }
      }
    }
  }
  return found;
}
