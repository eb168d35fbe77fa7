import type { Place } from "../../../plan/change-set.js";
import { withinAny } from "../../../workspace/mentions.js";
import type { Context } from "../../api/language.js";
import { embedsScripts } from "../../shared/text/file-kinds.js";
import { roughSpecifiers } from "../compiler/module-graph.js";
import { isComponentFile } from "../components/virtual-files.js";
import { layoutOf } from "../projects/layouts.js";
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
