// The aliases that a bundler, a test runner or Deno declares, in the form of tsconfig's `paths`.

import { isBuiltin } from "node:module";
import { groupBy } from "../../../workspace/group-by.js";
import { ancestorsOf, baseName, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import { subpathsOf } from "./conditions.js";
import { ConfigSyntax, type Entry, placeOf, propertyOf, type Text, type Value } from "./config-syntax.js";
import { packageNameIn } from "./dependencies.js";
import type { ObservedFiles } from "./observed-files.js";
import { stringsIn } from "./tsconfig.js";
import type { WorkspacePackage } from "./workspace-packages.js";

interface Tool {
  config: RegExp;
  /** A word that its config holds where it declares any alias. */
  needs?: string;
  /** The setting that maps specifiers to paths, and what a key of it that is a string matches. */
  maps: Record<string, "prefix" | "regex" | "import map">;
  /** The settings that list folders in which a bare specifier is looked up. */
  roots?: string[];
  /** The setting that moves the folder from which its paths start. */
  base?: string;
  /** Where a relative target starts. Vite and webpack take it from each importer, so it names no one file. */
  relativeTo?: "config" | "package";
  /** Whether a target needs no "./" to be a path. */
  takesBarePaths?: boolean;
}

const JEST: Omit<Tool, "config"> = {
  maps: { moduleNameMapper: "regex" },
  roots: ["modulePaths", "moduleDirectories"],
  base: "rootDir",
  relativeTo: "config",
};

const IMPORT_MAP: Omit<Tool, "config"> = { maps: { imports: "import map" }, relativeTo: "config" };

const TOOLS: readonly Tool[] = [
  // https://vite.dev/config/shared-options#resolve-alias
  {
    config: /^(vite|vitest|astro|rollup|rolldown|electron\.vite)\b.*\.[cm]?[jt]s$/,
    maps: { alias: "prefix" },
    base: "root",
  },
  // https://webpack.js.org/configuration/resolve/#resolvealias
  {
    config: /^((webpack|rspack)\b.*|(vue|craco|next|rsbuild)\.config)\.[cm]?[jt]s$/,
    maps: { alias: "prefix" },
    roots: ["modules"],
  },
  // https://svelte.dev/docs/kit/configuration#alias and https://nuxt.com/docs/api/nuxt-config#alias
  {
    config: /^(svelte|nuxt)\.config\.[cm]?[jt]s$/,
    maps: { alias: "prefix" },
    relativeTo: "config",
    takesBarePaths: true,
  },
  // https://jestjs.io/docs/configuration#modulenamemapper-objectstring-string--arraystring
  { config: /^(jest\b.*\.([cm]?[jt]s|json)|package\.json)$/, ...JEST },
  // https://github.com/tleunen/babel-plugin-module-resolver/blob/master/DOCS.md
  {
    config: /^(\.babelrc|babel\.config)(\.([cm]?[jt]s|json))?$|^package\.json$/,
    needs: "module-resolver",
    maps: { alias: "prefix" },
    roots: ["root"],
    relativeTo: "package",
  },
  // https://docs.deno.com/runtime/fundamentals/configuration/#dependencies
  { config: /^(deno\.jsonc?|import[_-]?map\.json)$/, ...IMPORT_MAP },
];
const ANY_CONFIG = new RegExp(TOOLS.map(({ config }) => config.source).join("|"));
const TEST_RUNNER = /^(jest|vitest|package)\b/;

export interface ToolAlias extends FileSpan {
  /** The folder whose files can use it. */
  scope: string;
  /** It may hold one `*`, as may its targets. It is `*` where the config computes its keys. */
  key: string;
  /** From the root. Undefined where it is computed. */
  targets: AliasTarget[] | undefined;
  /** It puts a stub or shim in the place of a package, whose types still hold. */
  replacesPackage: boolean;
  /** A config moves this standard alias of a framework. Which of its configs counts depends on its version. */
  isMoved?: boolean;
}

export interface AliasTarget {
  place: string;
  /** The string that spells the end of it. */
  literal: Span | undefined;
}

export function readToolAliases(observed: ObservedFiles, packages: readonly WorkspacePackage[]): ToolAlias[] {
  const homes = new Set(packages.map(({ directory }) => directory));
  const isDependency = (name: string): boolean =>
    packages.some(({ dependencies }) => dependencies.has(name)) && !packages.some((each) => each.name === name);
  const read = (tool: Omit<Tool, "config">, path: string, home: string): ToolAlias[] => {
    const text = observed.text(path) ?? "";
    const words = tool.needs ? [tool.needs] : [...Object.keys(tool.maps), ...(tool.roots ?? [])];
    if (!words.some((word) => text.includes(word))) return [];
    return aliasesIn(tool, path, new ConfigSyntax(path, text, home), home).map((alias) => {
      const named = packageNameIn(alias.key);
      const isStubbed = TEST_RUNNER.test(baseName(path)) && isBuiltin(named);
      return { ...alias, replacesPackage: isDependency(named) || isStubbed };
    });
  };
  return observed.snapshot.files().flatMap((path) => {
    const name = baseName(path);
    if (!ANY_CONFIG.test(name)) return [];
    const nearest = [...ancestorsOf(path)].find((each) => homes.has(each)) ?? "";
    const own = TOOLS.filter(({ config }) => config.test(name)).flatMap((tool) =>
      read(tool, path, tool.maps.imports ? parentOf(path) : nearest),
    );
    if (!name.startsWith("deno.")) return own;
    const config = observed.json(path) ?? {};
    const maps = stringsIn(config.importMap).map((written) => joinPaths(parentOf(path), written));
    return [...own, ...maps.flatMap((map) => read(IMPORT_MAP, map, parentOf(path))), ...denoMember(path, config)];
  });
}

/** The members of a Deno workspace import one another by name. */
function denoMember(path: string, { name, exports }: Record<string, unknown>): ToolAlias[] {
  if (typeof name !== "string") return [];
  return subpathsOf(exports).flatMap(([subpath, value]) =>
    stringsIn(value).map((written) => {
      const targets = [{ place: joinPaths(parentOf(path), written), literal: undefined }];
      return { path, start: 0, end: 0, scope: "", key: name + subpath.slice(1), targets, replacesPackage: false };
    }),
  );
}

/** What the files of a folder can use. The nearest config decides, and a key that two disagree on is left out. */
export function aliasesFor(aliases: readonly ToolAlias[], directory: string): Record<string, string[]> {
  const usable = aliases.filter(({ scope, replacesPackage }) => !replacesPackage && isWithin(directory, scope));
  const found = [...groupBy(usable, ({ key }) => key)].flatMap(([key, group]) => {
    const depth = Math.max(...group.map(({ scope }) => scope.length));
    const lists = group
      .filter(({ scope }) => scope.length === depth)
      .map(({ targets }) => targets?.map(({ place }) => place));
    const places = [...new Set(lists.flatMap((list) => list ?? []))];
    const isAgreed = key === "*" ? places.length > 0 : lists.every((list) => list?.length === places.length);
    return isAgreed ? [[key, places] as const] : [];
  });
  return Object.fromEntries(found);
}

type Alias = Omit<ToolAlias, "replacesPackage">;

function aliasesIn(tool: Omit<Tool, "config">, path: string, syntax: ConfigSyntax, scope: string): Alias[] {
  const start = tool.relativeTo === "package" ? scope : parentOf(path);
  const [moved] = textsIn(tool.base === undefined ? undefined : syntax.settings(tool.base)[0]);
  const base = moved ? (placeOf(moved.text) ?? joinPaths(start, moved.text)) : start;
  const placeFor = (written: string, isFolder = false): string | undefined => {
    if (written.startsWith("<rootDir>")) return joinPaths(base, `.${written.slice(9).replace(/^\/?/, "/")}`);
    if (written.startsWith("/")) return placeOf(written) ?? joinPaths(base, `.${written}`);
    const isPath = written.startsWith(".") || isFolder || (tool.takesBarePaths && written.startsWith("src"));
    return isPath && (tool.relativeTo || isFolder) ? joinPaths(isFolder ? base : start, written) : undefined;
  };

  const mapped = Object.entries(tool.maps).flatMap(([setting, match]) =>
    syntax
      .settings(setting)
      .flatMap(entriesIn)
      .flatMap(({ key, value, span }) =>
        formsOf(key, match).flatMap(([pattern, tail, choice]): Alias[] => {
          const written = key ? textsIn(value).map((each) => withChoice(each, choice)) : [];
          const targets = written.flatMap(({ text, literal }) => {
            const place = placeFor(text.replace(/\$1|\\1/, "*").replace(/\/\*$/, tail === "" ? "/*" : ""));
            if (place === undefined || /^\.\.(\/|$)|node_modules/.test(place)) return [];
            const whole = tail === "" ? place : joinPaths(place, tail);
            return whole.includes("*") && !pattern.includes("*") ? [] : [{ place: whole, literal }];
          });
          // It leads to another package.
          if (written.length > 0 && targets.length === 0) return [];
          return [{ path, ...span, scope, key: pattern, targets: written.length > 0 ? targets : undefined }];
        }),
      ),
  );
  const roots = (tool.roots ?? [])
    .flatMap((setting) => syntax.settings(setting))
    .flatMap((value) => (value?.kind === "list" || tool.relativeTo ? textsIn(value) : []))
    .flatMap(({ text, literal }): Alias[] => {
      const place = placeFor(text, true);
      if (place === undefined || !literal || /^\.\.(\/|$)|node_modules|\*/.test(place)) return [];
      return [{ path, ...literal, scope, key: "*", targets: [{ place: joinPaths(place, "*"), literal }] }];
    });
  return [...mapped, ...roots];
}

/** An object's entries, or those of a list of `{ find, replacement }`. */
function entriesIn(value: Value): Entry[] {
  if (value?.kind === "object") return value.entries;
  const unread = { key: undefined, value: undefined, span: { start: 0, end: 0 } };
  if (value?.kind !== "list") return value ? [] : [unread];
  return value.items.flatMap((item) => {
    const span = item?.kind === "object" ? item.entries[0]?.span : undefined;
    return span
      ? [{ key: propertyOf(item, "find"), value: propertyOf(item, "replacement"), span }]
      : item
        ? []
        : [unread];
  });
}

/** The target `src/$1/$2`, for one choice of `^@(a|b)/(.*)$`. Its text is no longer that of its literal. */
function withChoice(target: Text, choice: string | undefined): Text {
  if (choice === undefined) return target;
  return { kind: "text", text: target.text.replace("$1", choice).replace("$2", "$$1") };
}

function textsIn(value: Value): Extract<Value, { kind: "text" }>[] {
  return (value?.kind === "list" ? value.items : [value]).filter((each) => each?.kind === "text");
}

/** A key of `paths`, what is added to its target, and what the first group of a pattern stands for in it. */
type Form = [pattern: string, tail: "" | "*", choice?: string];

/** The keys of `paths` that mean the same as a key. A computed one may be any. */
function formsOf(key: Value, match: Tool["maps"][string]): Form[] {
  if (key === undefined) return [["*", ""]];
  if (key?.kind === "regex") return formsOfRegex(key.source);
  if (key?.kind !== "text") return [];
  const { text } = key;
  if (match === "regex" || text.startsWith("^")) return formsOfRegex(text);
  if (/^[./]|^$/.test(text)) return [];
  if (/\/\*?$/.test(text)) return [[text.replace(/\*?$/, "*"), "*"]];
  if (match === "import map" || /.\$$/.test(text)) return [[text.replace(/\$$/, ""), ""]];
  return [
    [text, ""],
    [`${text}/*`, "*"],
  ];
}

/** Only a fixed text with a choice of words and a group that takes anything, as `^@/(.*)$`. No pattern is ever run. */
function formsOfRegex(source: string): Form[] {
  const [, before, choices, after] = /^([^(]*)\(([\w|-]+)\)([^|]*)$/.exec(source) ?? [];
  if (choices !== undefined)
    return choices
      .split("|")
      .flatMap((choice) => formsOfRegex(before + choice + after).map(([key, tail]): Form => [key, tail, choice]));
  const [, head, group, rest = "", end] =
    /^\^?((?:[\w@~#/-]|\\\W)+)(\(\.[*+]\??\))?((?:[\w/-]|\\\W)*)(\$)?$/.exec(source.slice(0, 200)) ?? [];
  if (head === undefined || /^\\?\./.test(head)) return [];
  const [start, ending] = [head, rest].map((each) => each.replaceAll("\\", ""));
  if (group) return [[`${start}*${ending}`, ""]];
  return !end && start?.endsWith("/") ? [[`${start}*`, "*"]] : [[start ?? "", ""]];
}
