// Imports that name built output by its path, as a script does with "../dist/tools/x.js".

import { baseName, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { ProjectLayout } from "./layout.js";
import { stringsIn } from "./tsconfig.js";

/** A folder of sources, and the folder that the compiler writes the same tree to. */
export interface Mirror {
  sources: string;
  output: string;
}

/** The source behind a relative specifier that leads into a folder of build output. */
export function sourceOfOutput(layout: ProjectLayout, from: string, specifier: string): string | undefined {
  if (!specifier.startsWith(".")) return undefined;
  const place = joinPaths(parentOf(from), specifier);
  const output = layout.outputDirectories.find((folder) => isWithin(place, folder));
  if (output === undefined || isWithin(from, output)) return undefined;
  const home = layout.packageOf(place)?.directory ?? "";
  return layout.tracer.traceFile(home, place) ?? layout.tracer.traceFile(home, `${place}/index`);
}

/** How `source` becomes `built`. Undefined where no config says so, since a bundler names its output as it likes. */
export function mirrorOf(layout: ProjectLayout, built: string, source: string): Mirror | undefined {
  const outputs = layout.configs.flatMap(({ options }) =>
    options.noEmit === true ? [] : stringsIn([options.outDir, options.declarationDir]),
  );
  const isFolder = baseName(source).startsWith("index.") && !/^index(\.|$)/.test(baseName(built));
  let [output, sources] = [isFolder ? built : parentOf(built), parentOf(source)];
  while (!outputs.includes(output)) {
    if (sources === "" || baseName(output) !== baseName(sources)) return undefined;
    [output, sources] = [parentOf(output), parentOf(sources)];
  }
  return { sources, output };
}
