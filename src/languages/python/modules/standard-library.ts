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
  return [...modules].some((module) => memberPattern(name).test(stubOf(module)));
}

/** Whether a class of the library, such as `threading.Thread`, declares or inherits a member of that name. */
export function hasStandardClassMember(qualified: string, name: string, seen = new Set<string>()): boolean {
  if (seen.has(qualified)) return false;
  seen.add(qualified);
  const dot = qualified.lastIndexOf(".");
  const [module, className] = [qualified.slice(0, dot), qualified.slice(dot + 1)];
  const stub = stubOf(module.replace(/^collections\.abc$/, "typing"));
  const [, bases = "", body] =
    new RegExp(`^class ${className}\\b(.*)\\n((?:(?!class |def |@|if ).*\\n)*)`, "m").exec(stub) ?? [];
  if (body === undefined) {
    const home = new RegExp(`^from ([\\w.]+) import (\\([^)]*|.*)\\b${className}\\b`, "m").exec(stub)?.[1];
    return (
      home !== undefined && hasStandardClassMember(`${home.replace(/^\./, `${module}.`)}.${className}`, name, seen)
    );
  }
  const inherits = (base: string): boolean =>
    hasStandardClassMember(base.includes(".") ? base : `${module}.${base}`, name, seen);
  return memberPattern(name).test(body) || (bases.replace(/\[.*?\]/g, "").match(/[\w.]+/g) ?? []).some(inherits);
}

function memberPattern(name: string): RegExp {
  return new RegExp(`^ +((async )?def ${name}\\b|${name}( =|:.*[^,\\n]$))`, "m");
}

function stubOf(module: string): string {
  const stem = path.join(STUBS, ...module.split("."));
  const text =
    stubs.get(module) ??
    [`${stem}.pyi`, path.join(stem, "__init__.pyi")]
      .filter((file) => fs.existsSync(file))
      .map((file) => fs.readFileSync(file, "utf8").replaceAll("\r", ""))
      .join("");
  stubs.set(module, text);
  return text;
}
