import type { FileSymbol } from "../../model/file-symbols.js";
import type { Place } from "../../plan/change-set.js";
import { findMentions } from "../../workspace/mentions.js";
import { baseName, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Context } from "../api/language.js";
import { symbolsOf } from "../api/symbols.js";
import { goFilesOf, goTreeOf, packageNameIn } from "./packages.js";

const PLATFORM_SUFFIX =
  /(?:_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?(?:_(386|amd64|arm|arm64|loong64|mips\w*|ppc64|ppc64le|riscv64|s390x|wasm))?(?:_test)?\.go$/;

export function isTestFile(path: string): boolean {
  return path.endsWith("_test.go");
}

/** The system and the processor that the end of a file's name confines it to. */
export function platformOf(path: string): string[] {
  return PLATFORM_SUFFIX.exec(baseName(path))?.slice(1).filter(Boolean) ?? [];
}

/** The terms that must all hold for a file to be built, from its `//go:build` line and its name. */
export function conditionsOf(snapshot: Snapshot, path: string): string[] {
  const root = snapshot.isFile(path) ? goTreeOf(snapshot, path) : undefined;
  const line = /^\/\/go:build (.*\S)/m.exec(root?.source.slice(0, root.child("package_clause")?.start) ?? "")?.[1];
  const terms = line?.includes("||") ? [line] : (line?.split(/\s*&&\s*/) ?? []);
  return [...new Set([...terms, ...platformOf(path)])];
}

export function spellConditions(terms: readonly string[]): string {
  return terms.map((term) => (term.includes("||") && terms.length > 1 ? `(${term})` : term)).join(" && ");
}

/** Where the same package declares the same thing again, for other builds. */
export async function variantsOf(
  context: Context,
  { path, name, qualifiedName, isLocal }: FileSymbol,
): Promise<Place[]> {
  const { snapshot } = context;
  if (isLocal || name === "init" || conditionsOf(snapshot, path).length === 0) return [];
  const packageOf = (file: string): string | undefined => packageNameIn(goTreeOf(snapshot, file))?.text;
  const siblings = goFilesOf(snapshot).filter((file) => file !== path && parentOf(file) === parentOf(path));
  const places: Place[] = [];
  for (const file of findMentions(snapshot, siblings, name).keys()) {
    if (packageOf(file) !== packageOf(path) || conditionsOf(snapshot, file).join() === "ignore") continue;
    for (const { nameSpan } of (await symbolsOf(context, file)).withQualifiedName(qualifiedName))
      places.push({ path: file, offset: nameSpan.start });
  }
  return places;
}
