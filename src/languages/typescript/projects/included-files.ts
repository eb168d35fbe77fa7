import { joinPaths, parentOf } from "../../../workspace/paths.js";
import { withPrefix } from "../../../workspace/sorted.js";
import { isComponentFile } from "../components/virtual-files.js";
import { isJavaScript } from "../syntax/file-types.js";
import { stringsIn, type TsConfig } from "./tsconfig.js";

/** The files among `sources`, which is sorted, that a config names as its roots. */
export function includedFiles(config: TsConfig, sources: readonly string[]): string[] {
  const { options, files, exclude } = config;
  const include = config.include ?? (files ? [] : [joinPaths(parentOf(config.path), "**/*")]);
  const excluded = (exclude ?? stringsIn([options.outDir, options.declarationDir])).map((spec) =>
    toRegExp(spec, "exclude"),
  );
  const takesJavaScript = options.allowJs ?? options.checkJs;

  const found = new Set((files ?? []).filter((file) => withPrefix(sources, file)[0] === file));
  for (const spec of include) {
    // A last part with no dot and no wildcard names a folder.
    const glob = /(^|\/)([^./*?]*|\*\*)$/.test(spec) ? joinPaths(spec, "**/*") : spec;
    const pattern = toRegExp(glob, "include");
    for (const file of withPrefix(sources, glob.replace(/[*?].*/s, ""))) {
      // A component belongs with the TypeScript beside it.
      const isNamed = pattern.test(file) || (isComponentFile(file) && pattern.test(`${file}.ts`));
      if (!isNamed || excluded.some((each) => each.test(file))) continue;
      if (takesJavaScript || !isJavaScript(file)) found.add(file);
    }
  }
  return [...found].sort();
}

/** A tsconfig glob knows only `*`, `?` and `**`, so brackets in a route folder's name are literal. */
function toRegExp(spec: string, usage: "include" | "exclude"): RegExp {
  const visible = usage === "include" ? "(?!\\.)" : "";
  const parts = spec.split("/").map((part) => {
    if (part === "**") return `(?:/${visible}[^/]+)*`;
    const body = part
      .replace(/[.+^${}()|[\]\\]/g, "\\$&")
      .replaceAll("*", "[^/]*")
      .replaceAll("?", "[^/]");
    return `/${/^[*?]/.test(part) ? visible : ""}${body}`;
  });
  // Each part brings its own slash, and the path has none in front.
  const source = parts
    .join("")
    .replace(/^\//, "")
    .replace(/^\(\?:\/(.*?)\)\*\//, "(?:$1/)*");
  return new RegExp(`^${source}${usage === "include" ? "$" : "(?:/|$)"}`);
}
