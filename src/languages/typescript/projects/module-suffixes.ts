import { PLATFORM_SUFFIXES } from "../frameworks/expo.js";
import type { ProjectSpec } from "./layout.js";
import { stringsIn } from "./tsconfig.js";

const SUFFIX = /(\.\w+)\.[jt]sx?$/;
const known = new WeakMap<ProjectSpec, string[]>();

/** The config's `moduleSuffixes`. Without them "./a" still means a.ios.js to a bundler, where there is no a.js. */
export function moduleSuffixesOf(project: ProjectSpec | undefined): string[] {
  if (!project) return [];
  const written = stringsIn(project.config?.options.moduleSuffixes);
  const suffixes = known.get(project) ?? (written.length > 0 ? written : impliedBy(project.roots));
  known.set(project, suffixes);
  return suffixes;
}

function impliedBy(files: readonly string[]): string[] {
  const present = new Set(files.map((file) => SUFFIX.exec(file)?.[1]));
  const suffixes = PLATFORM_SUFFIXES.filter((suffix) => present.has(suffix));
  return suffixes.length > 0 ? ["", ...suffixes] : [];
}
