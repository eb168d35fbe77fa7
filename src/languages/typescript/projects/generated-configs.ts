// Frameworks that generate their tsconfig, which a fresh clone lacks.

import { joinPaths } from "../../../workspace/paths.js";
import { withPrefix } from "../../../workspace/sorted.js";
import type { Framework, Generated } from "../frameworks/framework.js";
import { frameworksOf } from "../frameworks/known.js";
import { ConfigSyntax, placeOf, propertyOf, type Value } from "./config-syntax.js";
import type { ProjectLayout } from "./layout.js";
import type { ObservedFiles } from "./observed-files.js";
import type { ToolAlias } from "./tool-aliases.js";
import type { WorkspacePackage } from "./workspace-packages.js";

const CONFIG = /^(svelte|nuxt|vite)\.config\.[cm]?[jt]s$/;

/** What a framework generates for the package that holds a file. Its `folder` is from the root. */
export function generatedFor(layout: ProjectLayout, file: string): (Generated & { framework: Framework }) | undefined {
  const home = layout.packageOf(file);
  const framework = home && frameworksOf(home.dependencies.keys()).find(({ generated }) => generated);
  if (!home || !framework?.generated) return undefined;
  return { ...framework.generated, folder: joinPaths(home.directory, framework.generated.folder), framework };
}

/** The standard aliases of each package's framework, but for those that a config declares itself. */
export function frameworkAliases(
  observed: ObservedFiles,
  packages: readonly WorkspacePackage[],
  declared: readonly ToolAlias[],
): ToolAlias[] {
  return packages.flatMap((home) => {
    const scope = home.directory;
    const standard = frameworksOf(home.dependencies.keys()).flatMap(({ aliases = {} }) => Object.entries(aliases));
    const moved = standard.length > 0 ? movedSourceFolder(observed, scope) : undefined;
    // Nuxt 3 keeps two files in app/, which do not make it the folder of the sources.
    const holdsSources = (target: string): boolean =>
      withPrefix(observed.snapshot.files(), joinPaths(scope, target).replace("*", "")).some(
        (file) => !/\/(router\.options|spa-loading-template)\./.test(file),
      );
    return standard.flatMap(([key, targets]) => {
      if (declared.some((alias) => alias.scope === scope && alias.key === key)) return [];
      const usual = joinPaths(scope, targets.slice(0, -1).find(holdsSources) ?? targets.at(-1) ?? "");
      const folder = /^(\$lib|[~@]\/)/.test(key) ? moved : undefined;
      const place = folder ? joinPaths(folder.place ?? "", key.includes("*") ? "*" : "") : usual;
      const known = folder && folder.place === undefined ? undefined : [{ place, literal: undefined }];
      const path = joinPaths(scope, "package.json");
      return {
        path,
        start: 0,
        end: 0,
        scope,
        key,
        targets: known,
        replacesPackage: false,
        isMoved: folder !== undefined,
      };
    });
  });
}

/** Nuxt's `srcDir` or SvelteKit's `files.lib`, where one is set. It has no place if it is computed. */
function movedSourceFolder(observed: ObservedFiles, scope: string): { place: string | undefined } | undefined {
  const prefix = scope === "" ? "" : `${scope}/`;
  const configs = withPrefix(observed.snapshot.files(), prefix).filter((file) =>
    CONFIG.test(file.slice(prefix.length)),
  );
  // What vite.config gives to SvelteKit's plugin goes before svelte.config.
  const values = configs.toReversed().flatMap((path) => {
    const text = observed.text(path) ?? "";
    if (!/\b(srcDir|lib|files)\s*[:,}]/.test(text)) return [];
    const syntax = new ConfigSyntax(path, text, scope);
    return [
      ...(path.startsWith(`${prefix}vite.`) ? [] : syntax.settings("srcDir")),
      ...syntax.settings("files").flatMap((each) => propertyOf(each, "lib") ?? libIn(propertyOf(each, "src"))),
    ];
  });
  const [value] = values;
  if (values.length === 0) return undefined;
  return { place: value?.kind === "text" ? (placeOf(value.text) ?? joinPaths(scope, value.text)) : undefined };
}

function libIn(source: Value): Value[] {
  return source?.kind === "text" ? [{ kind: "text", text: `${source.text}/lib` }] : [];
}
