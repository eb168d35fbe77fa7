import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

// What Python's own library holds, read from the stubs that come with the bundled server.

const STUBS = path.join(
  path.dirname(createRequire(import.meta.url).resolve("basedpyright/package.json")),
  "dist/typeshed-fallback/stdlib",
);

let topLevelNames: ReadonlySet<string> | undefined;
const stubs = new Map<string, string>();

export function isStandardModule(dotted: string): boolean {
  topLevelNames ??= new Set(fs.readdirSync(STUBS).map((entry) => entry.replace(/\.pyi$/, "")));
  return topLevelNames.has(dotted.split(".")[0] ?? "");
}

/** Whether a class in one of these modules of the library has a member of that name. */
export function hasStandardMember(modules: Iterable<string>, name: string): boolean {
  const member = new RegExp(`^ +((async )?def ${name}\\b|${name}( =|:.*[^,\\n]$))`, "m");
  return [...modules].some((module) => member.test(stubOf(module)));
}

function stubOf(module: string): string {
  const stem = path.join(STUBS, ...module.split("."));
  const text =
    stubs.get(module) ??
    [`${stem}.pyi`, path.join(stem, "__init__.pyi")]
      .filter(fs.existsSync)
      .map((file) => fs.readFileSync(file, "utf8"))
      .join("");
  stubs.set(module, text);
  return text;
}
