// The folders from which unplugin-auto-import and unplugin-vue-components import by themselves, as Nuxt does.
//
//   AutoImport({ dirs: ["src/composables"] })          Components()

import * as ts from "typescript/ast";
import { ancestorsOf, baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import { isQuoted, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import type { Host } from "../framework.js";

const PLUGIN = /\bunplugin-(?:auto-import|vue-components)\b/;
const IMPORT = /([\w$]+)\s*(?:from|=\s*require\()\s*["']unplugin-(auto-import|vue-components)\/(?!resolvers|types)/g;

/** They change which files are components, or what those are called. */
const NAMING_OPTIONS = ["globs", "globsExclude", "excludeNames", "directoryAsNamespace", "prefix"];

/** Globs from the root of a package. */
export interface Scans {
  modules: string[];
  components: string[];
  /** The file with options that name components in a way that is not known. */
  unread?: string;
}

/** By the folder of each package that uses either plugin. */
export function scansOfPlugins(files: readonly string[], host: Host): Map<string, Scans> {
  const manifests = files.filter((file) => baseName(file) === "package.json");
  const found = new Map<string, Scans>();
  if (!manifests.some((file) => PLUGIN.test(host.read(file) ?? ""))) return found;
  const packages = new Set(manifests.map(parentOf));
  for (const path of files.filter((file) => /\.[cm]?[jt]s$/.test(file))) {
    const text = host.read(path) ?? "";
    const plugins = new Map([...text.matchAll(IMPORT)].map(([, local, plugin]) => [local, plugin]));
    if (plugins.size === 0) continue;
    const root = [...ancestorsOf(path)].find((folder) => packages.has(folder)) ?? "";
    const scans = found.get(root) ?? { modules: [], components: [] };
    found.set(root, scans);
    walk(host.parse(text), (node) => {
      const plugin = ts.isCallExpression(node) && plugins.get(node.expression.getText());
      if (plugin) addScans(scans, plugin, node.arguments[0], path);
    });
  }
  return found;
}

function addScans(scans: Scans, plugin: string, argument: ts.Node | undefined, config: string): void {
  const literal = argument && unwrap(argument);
  const properties = literal && ts.isObjectLiteralExpression(literal) ? [...literal.properties] : [];
  const option = (key: string): ts.Node | undefined => properties.find((each) => nameChildOf(each)?.getText() === key);
  const isOn = (key: string): boolean => !/^$|:\s*false$/.test(option(key)?.getText() ?? "");
  const dirs = option("dirs");
  const folders = dirs ? pathsIn(dirs) : plugin === "auto-import" ? [] : ["src/components"];
  if (plugin === "auto-import") {
    scans.modules.push(...folders.map((each) => (/\.[\w{},]+$/.test(each) ? each : `${each}/*`)));
    return;
  }
  const isHidden =
    (literal && !ts.isObjectLiteralExpression(literal)) ||
    properties.some(ts.isSpreadAssignment) ||
    (dirs && folders.length === 0 && !/:\s*\[\s*\]$/.test(dirs.getText()));
  if (isHidden || NAMING_OPTIONS.some(isOn)) scans.unread = config;
  const isDeep = !option("deep") || isOn("deep");
  scans.components.push(...folders.map((each) => `${each}/${isDeep ? "**/" : ""}*.vue`));
}

function pathsIn(option: ts.Node): string[] {
  const paths: string[] = [];
  walk(option, (node) => {
    if (isQuoted(node) && nameChildOf(node.parent) !== node) paths.push(joinPaths(".", node.text.replace(/^\//, "")));
  });
  return paths;
}
