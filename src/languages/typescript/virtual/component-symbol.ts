import type { Declaration } from "../../../model/declaration.js";
import type { Target } from "../../../model/target.js";
import { baseName } from "../../../workspace/paths.js";
import { pascalCase } from "../components/spellings.js";
import { isComponentFile } from "../components/virtual-files.js";

export function stemOf(path: string): string {
  return baseName(path).replace(/\..*/, "");
}

/** It counts as local, so that it is found by its name only where nothing else has that. */
export function declarationOfComponent(path: string): Declaration[] {
  const stem = stemOf(path);
  const span = { start: 0, end: 0 };
  if (!/^[a-z][\w-]*$/i.test(stem) || stem === "index") return [];
  return [
    { name: pascalCase(stem), kind: "Class", noun: "component", span, nameSpan: span, children: [], isLocal: true },
  ];
}

export function isComponentItself({ site }: Target): boolean {
  return isComponentFile(site.path) && site.start === 0 && site.end === 0;
}
