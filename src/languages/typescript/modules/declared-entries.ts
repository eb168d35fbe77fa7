import { joinPaths } from "../../../workspace/paths.js";
import type { ProjectLayout } from "../projects/layout.js";
import { stringsIn } from "../projects/tsconfig.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { translate } from "./routes.js";

const ENTRY_FIELDS = ["main", "module", "types", "typings", "source", "browser", "react-native", "bin", "exports"];

/** Each file or pattern that a package.json offers to its users, with the sources behind it. */
export function declaredEntriesOf(
  layout: ProjectLayout,
  { manifest, directory }: WorkspacePackage,
): { written: string; sources: string[] }[] {
  const entries = [...new Set(ENTRY_FIELDS.flatMap((field) => leavesOf(manifest[field])))];
  return entries
    .filter((written) => !/\.(json|css|wasm|md)$/.test(written))
    .map((written) => {
      const entry = joinPaths(directory, written);
      if (!entry.includes("*")) {
        const source = layout.tracer.traceFile(directory, entry);
        return { written, sources: [...new Set([entry, ...stringsIn(source)])].filter((file) => layout.ownerOf(file)) };
      }
      const stem = layout.tracer.tracePattern(directory, entry) ?? entry;
      const fits = (file: string): boolean =>
        [file, file.replace(/\.\w+$/, "")].some((spelling) => translate(spelling, stem, "*") !== undefined);
      return { written, sources: layout.sources.filter(fits) };
    });
}
