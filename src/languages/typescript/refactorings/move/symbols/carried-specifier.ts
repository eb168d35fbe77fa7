import { parentOf } from "../../../../../workspace/paths.js";
import { isRelative, relativePath } from "../../../../shared/text/relative-paths.js";
import {
  closingSlashOf,
  isPathKind,
  mainTarget,
  type ResolvedReference,
  spelledPath,
  splitQuery,
} from "../../../modules/resolution.js";
import { specifierCandidates, specifierFor, styleOfSpecifier } from "../../../modules/specifiers.js";
import type { Job } from "./job.js";

/** A specifier of the source, as the destination must write it. */
export function carriedSpecifier(
  { destination, path, source, context, modules }: Job,
  reference: ResolvedReference,
): string {
  const { layout } = modules;
  const [written, query] = splitQuery(reference.specifier);
  const target = mainTarget(reference.targets);
  const isPath = isPathKind(reference.kind);
  const existing = destination?.references.find(
    (each) => target !== undefined && each.kind === reference.kind && mainTarget(each.targets) === target,
  );
  if (existing && query === "" && !isPath) return existing.specifier;
  const spelled = spelledPath(reference);
  const staysHome = layout.packageOf(path) === layout.packageOf(source.path);
  if (spelled !== undefined && (staysHome || isPath || target === undefined))
    return parentOf(path) === parentOf(source.path)
      ? reference.specifier
      : relativePath(parentOf(path), spelled) + closingSlashOf(reference) + query;
  if (target === undefined || staysHome) return reference.specifier;
  if (!isRelative(written) && layout.packageOf(target) === layout.packageOf(path))
    return specifierFor(context, path, target) + query;
  return specifierCandidates(layout, path, target, styleOfSpecifier(layout, reference, target))[0] + query;
}
