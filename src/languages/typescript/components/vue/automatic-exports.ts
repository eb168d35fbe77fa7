// The names that Nuxt or a plugin imports by itself: https://nuxt.com/docs/4.x/guide/concepts/auto-imports

import picomatch from "picomatch";
import * as ts from "typescript/ast";
import { baseName, isWithin, joinPaths, parentOf } from "../../../../workspace/paths.js";
import { hasModifier } from "../../syntax/nodes.js";
import type { Host, Table } from "../framework.js";
import { pascalCase } from "../spellings.js";
import { bindingsOf } from "./script.js";
import { type Scans, scansOfPlugins } from "./unplugins.js";

export interface App {
  root: string;
  /** Its components are named as Nuxt does by default, or by their files alone. Otherwise they are left to its typings. */
  naming: "path" | "file" | undefined;
  /** Only where plugins import, and not Nuxt. */
  scans?: Scans;
}

export interface AutomaticExport {
  target: string;
  exported: string;
  isType: boolean;
}

/** Code on the server and in the application get different names. */
export type Side = "app" | "server" | "components";

const CONFIG = /^nuxt\.config\.[cm]?[jt]s$/;
const IN_LAYER = "(?:layers/[^/]+/)?";
const SCRIPT = "(?<!\\.d)\\.[cm]?[jt]s$";
const SHARED = "shared/(?:utils|types)";

export const SCANNED: Record<Side, RegExp> = {
  app: new RegExp(`^${IN_LAYER}(?:(?:app/|src/)?(?:composables|utils|stores)|${SHARED})/[^/]+${SCRIPT}`),
  server: new RegExp(`^${IN_LAYER}(?:server/utils/.+|${SHARED}/[^/]+)${SCRIPT}`),
  components: new RegExp(`^${IN_LAYER}(?:app/|src/)?components/(.+?)(?:\\.(?:client|server|global))*\\.vue$`),
};

export function keyOf(root: string, side: Side, name: string): string {
  return `${root}\n${side}\n${name}`;
}

export function pathIn(root: string, path: string): string {
  return root === "" ? path : path.slice(root.length + 1);
}

/** By folder. */
export const apps: Table<App> = (files, host) =>
  new Map([
    ...[...scansOfPlugins(files, host)].map(
      ([root, scans]) => [root, { root, naming: scans.unread ? undefined : "file", scans }] as const,
    ),
    ...nuxtApps(files, host),
  ]);

const nuxtApps: Table<App> = (files, host) =>
  new Map(
    files
      .filter((file) => CONFIG.test(baseName(file)) && !/(^|\/)layers\/[^/]+$/.test(parentOf(file)))
      .map((file) => {
        const setting = /^ {0,4}\t?components\s*:\s*(\[[^\]]*\]|\S+)/m.exec(host.read(file) ?? "")?.[1] ?? "true";
        const isFlat =
          /^\[\s*\{[^{}]*\/components\/?["'][^{}]*\}[\s,]*\]$/.test(setting) && /pathPrefix\s*:\s*false/.test(setting);
        return [
          parentOf(file),
          { root: parentOf(file), naming: setting.startsWith("true") ? "path" : isFlat ? "file" : undefined },
        ];
      }),
  );

/** By `keyOf` a name, and under the empty name all of a side's names. */
export const automaticExports: Table<Record<string, AutomaticExport>> = (files, host) => {
  const table = new Map<string, Record<string, AutomaticExport>>();
  const roots = new Set(
    files.filter((file) => CONFIG.test(baseName(file)) || baseName(file) === "package.json").map(parentOf),
  );
  for (const app of [...roots].flatMap((root) => host.lookUp(apps, root) ?? [])) {
    const { root } = app;
    const hasStores = /@pinia\/nuxt/.test(host.read(joinPaths(root, "package.json")) ?? "");
    for (const side of ["app", "server", "components"] as const) {
      const all: Record<string, AutomaticExport> = {};
      const isScanned = scannerOf(app, side);
      for (const target of files.filter((file) => isWithin(file, root) && isScanned(pathIn(root, file)))) {
        if (baseName(parentOf(target)) === "stores" && side === "app" && !hasStores && !app.scans) continue;
        for (const [name, exported, isType] of side === "components"
          ? componentNames(app, target)
          : exportsOf(target, host, new Set())) {
          all[name] = { target, exported, isType };
          table.set(keyOf(root, side, name), { [name]: { target, exported, isType } });
        }
      }
      table.set(keyOf(root, side, ""), all);
    }
  }
  return table;
};

function scannerOf({ scans }: App, side: Side): (path: string) => boolean {
  if (!scans) return (path) => SCANNED[side].test(path);
  if (side === "components") return picomatch(scans.components);
  const matches = picomatch(side === "app" ? scans.modules : []);
  return (path) => matches(path) && new RegExp(SCRIPT).test(path);
}

type Export = [name: string, exported: string, isType: boolean];

/** components/base/foo/FooButton.vue is BaseFooButton, since the words that its folders end with are not repeated. */
export function componentNameOf(app: App, target: string): string | undefined {
  const { root, naming, scans } = app;
  if (!naming || !scannerOf(app, "components")(pathIn(root, target))) return undefined;
  if (scans) return pascalCase(baseName(target.replace(/(\/index)?\.vue$/i, "")));
  const wordsOf = (text: string): string[] =>
    text
      .split(/[-_./ ]|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
      .filter(Boolean)
      .map((word) => word.replace(/^./, (letter) => letter.toUpperCase()));
  const parts = (SCANNED.components.exec(pathIn(root, target))?.[1] ?? "")
    .replace(/^(global|islands)\//, "")
    .split("/")
    .filter((part) => !/^\(.*\)$/.test(part));
  if (parts.length > 1 && /^index$/i.test(parts.at(-1) ?? "") && naming === "file") parts.pop();
  const own = wordsOf((parts.pop() ?? "").replace(/^index$/i, ""));
  const prefix = naming === "path" ? wordsOf(parts.join("/")) : [];
  const lower = (words: string[]): string => `${words.join("/").toLowerCase()}/`;
  const repeated = prefix.findIndex((_, index) => lower(own).startsWith(lower(prefix.slice(index))));
  const name = [...prefix.slice(0, repeated === -1 ? undefined : repeated), ...own].join("");
  return /^[A-Z][\w$]*$/.test(name) ? name : undefined;
}

function componentNames(app: App, target: string): Export[] {
  const name = componentNameOf(app, target);
  return name === undefined
    ? []
    : [name, ...(app.scans ? [] : [`Lazy${name}`])].map((each) => [each, "default", false]);
}

function exportsOf(path: string, host: Host, seen: Set<string>): Export[] {
  const text = seen.has(path) ? undefined : host.read(path);
  seen.add(path);
  if (text === undefined) return [];
  const own = baseName(path)
    .replace(/\..*/, "")
    .replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());
  return [...host.parse(text).statements].flatMap((statement): Export[] => {
    if (ts.isExportAssignment(statement) || hasModifier(statement, ts.SyntaxKind.DefaultKeyword))
      return seen.size === 1 && /^[a-z_$][\w$]*$/i.test(own) ? [[own, "default", false]] : [];
    if (ts.isExportDeclaration(statement)) {
      const { exportClause, moduleSpecifier, isTypeOnly } = statement;
      if (exportClause) {
        const names = ts.isNamedExports(exportClause)
          ? [...exportClause.elements]
          : [{ name: exportClause.name, isTypeOnly }];
        return names
          .filter(({ name }) => name.text !== "default")
          .map((each) => [each.name.text, each.name.text, isTypeOnly || each.isTypeOnly]);
      }
      const stem = joinPaths(parentOf(path), moduleSpecifier?.getText().slice(1, -1) ?? "").replace(/\.[jt]s$/, "");
      return [".ts", ".js", "/index.ts", "/index.js"].flatMap((ending) => exportsOf(stem + ending, host, seen));
    }
    const isType = ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement);
    return hasModifier(statement, ts.SyntaxKind.ExportKeyword)
      ? bindingsOf(statement).map(([name]) => [name, name, isType])
      : [];
  });
}
