// Automatic imports are written out after a file's own text, where the rest of Mortise sees plain imports.

import * as ts from "typescript/ast";
import { ancestorsOf, baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { Span } from "../../../../workspace/text-file.js";
import { relativePath } from "../../../shared/text/relative-paths.js";
import { nameChildOf, spanOf, walk } from "../../syntax/nodes.js";
import type { Host } from "../framework.js";
import { pascalCase } from "../spellings.js";
import { VirtualCode } from "../virtual-code.js";
import {
  type App,
  type AutomaticExport,
  apps,
  automaticExports,
  componentNameOf,
  keyOf,
  pathIn,
  SCANNED,
  type Side,
} from "./automatic-exports.js";
import { bindingsOf, type Name } from "./script.js";

/** Nuxt's own configs and modules run before there is anything to import. */
const NOT_TRANSFORMED = /^(modules\/|[^/]*(?<!app)\.config\.\w+$)/;

function appOf(path: string, host: Host): App | undefined {
  for (const folder of ancestorsOf(path)) {
    const app = host.lookUp(apps, folder);
    if (app) return app;
  }
  return undefined;
}

function exportsIn(host: Host, app: App, side: Side, name = ""): Map<string, AutomaticExport> {
  return new Map(Object.entries(host.lookUp(automaticExports, keyOf(app.root, side, name)) ?? {}));
}

function sideOf({ root, scans }: App, path: string): Side {
  return !scans && /^(layers\/[^/]+\/)?server\//.test(pathIn(root, path)) ? "server" : "app";
}

function nameOfFile(path: string): string {
  return pascalCase(baseName(path).replace(/\..*/, ""));
}

function specifierOf(from: string, target: string): string {
  return JSON.stringify(relativePath(parentOf(from), target).replace(/\.[jt]s$/, ""));
}

/** Collects the names that one file gets without an import. */
export class AutomaticNames {
  readonly #code: VirtualCode;
  readonly #host: Host;
  readonly #app: App | undefined;
  readonly #used = new Map<string, { use: Span; side: Side; found: AutomaticExport }>();

  #itself: Name | undefined;

  constructor(code: VirtualCode, host: Host) {
    this.#code = code;
    this.#host = host;
    const app = appOf(code.path, host);
    this.#app = app && !NOT_TRANSFORMED.test(pathIn(app.root, code.path)) ? app : undefined;
  }

  /** A prop of the same name comes first in a template. */
  useValue(name: Name, isInTemplate = false): boolean {
    if (!this.#app) return false;
    const isProp = (): boolean =>
      new RegExp(`(defineProps|Props\\b|props:)[^]*[\\s{,;]${name.text.replaceAll("$", "\\$")}\\??:`).test(
        this.#code.text.slice(0, this.#code.source.length),
      );
    const side = sideOf(this.#app, this.#code.path);
    if (isInTemplate && exportsIn(this.#host, this.#app, side, name.text).size > 0 && isProp()) return false;
    return this.#use(name, side);
  }

  hasComponent(name: string): boolean {
    return this.#app !== undefined && exportsIn(this.#host, this.#app, "components", name).has(name);
  }

  useComponent(name: Name): boolean {
    return this.#use(name, "components") || this.#useItself(name);
  }

  /** Without Nuxt too, a component can name itself as its file is named. */
  #useItself(name: Name): boolean {
    if (nameOfFile(this.#code.path) !== name.text) return false;
    this.#itself ??= name;
    return true;
  }

  useFreeNames(tree: ts.SourceFile, declared: { has(name: string): boolean }): void {
    if (!this.#app) return;
    const seen = new Set<string>();
    walk(tree, (node) => {
      if (!ts.isIdentifier(node) || declared.has(node.text) || seen.has(node.text) || !isFree(node))
        return !ts.isImportDeclaration(node);
      seen.add(node.text);
      this.useValue({ text: node.text, ...spanOf(node) });
      return true;
    });
  }

  writeImports(): void {
    const code = this.#code;
    code.automaticName = this.#app && componentNameOf(this.#app, code.path);
    code.namingConfig = code.path.endsWith(".vue") ? this.#app?.scans?.unread : undefined;
    if (this.#itself) {
      const { text: name } = this.#itself;
      code.derived(`import ${name} from ${specifierOf(code.path, code.path)};\n`, this.#itself);
      code.automaticImports.push({ name, clause: name, target: code.path, nameIn: (_, path) => nameOfFile(path) });
    }
    for (const [name, { use, side, found }] of this.#used) {
      const { target, exported, isType } = found;
      const clause = `${isType ? "type " : ""}${exported === "default" ? name : `{ ${name} }`}`;
      // An import that a refactoring adds is modelled on this one, so it has the style of the scripts.
      const script = code.text.slice(0, code.source.length);
      const specifier = specifierOf(code.path, target);
      const isDouble = script.split('"').length > script.split("'").length || specifier.includes("'");
      const ending = /\S;\r?$/m.test(script) ? ";" : "";
      code.derived(`import ${clause} from ${isDouble ? specifier : `'${specifier.slice(1, -1)}'`}${ending}\n`, use);
      const nameIn = (host: Host, user: string, now: string): string | undefined => {
        const app = appOf(user, host);
        const all = app ? [...exportsIn(host, app, side === "components" ? side : sideOf(app, user))] : [];
        const names = all.filter(([, each]) => each.target === now && each.exported === exported).map(([each]) => each);
        return side === "components" ? names.at(name.startsWith("Lazy") ? -1 : 0) : names.find((each) => each === name);
      };
      code.automaticImports.push({ name, clause, target, nameIn });
    }
  }

  #use(name: Name, side: Side): boolean {
    const found = this.#app && exportsIn(this.#host, this.#app, side, name.text).get(name.text);
    if (found && !this.#used.has(name.text)) this.#used.set(name.text, { use: name, side, found });
    return found !== undefined;
  }
}

/** Whether it refers to something, and no scope around it declares that. */
function isFree(node: ts.Identifier): boolean {
  const { parent } = node;
  if (
    ts.isQualifiedName(parent)
      ? parent.right === node
      : nameChildOf(parent) === node && !ts.isShorthandPropertyAssignment(parent)
  )
    return false;
  if (ts.isBindingElement(parent) && parent.propertyName === node) return false;
  return !ts.findAncestor(parent, (scope) => {
    if (ts.isBlock(scope))
      return scope.statements.some((each) => bindingsOf(each).some(([name]) => name === node.text));
    return ts.isFunctionLikeDeclaration(scope) && scope.parameters.some(({ name }) => name.getText() === node.text);
  });
}

export function withAutomaticImports(path: string, text: string, host: Host): VirtualCode | undefined {
  const app = appOf(path, host);
  if (!app || app.scans?.modules.length === 0) return undefined;
  const code = new VirtualCode(path, text);
  if (pathIn(app.root, path).startsWith(".nuxt/")) return withoutOwnNames(code, app, host);
  const tree = host.parse(text, path.endsWith("x"));
  const names = new AutomaticNames(code, host);
  names.useFreeNames(tree, new Set(tree.statements.flatMap((each) => bindingsOf(each).map(([name]) => name))));
  names.writeImports();
  return code.automaticImports.length > 0 ? code : undefined;
}

/** Nuxt writes its typings anew at each start, so what they say of the application's files must not outlive a change. */
function withoutOwnNames(code: VirtualCode, app: App, host: Host): VirtualCode {
  const { path, source } = code;
  for (const { 0: line, 1: specifier = "", index } of source.matchAll(
    /^.*?(?:import\(|from )["'](\.\.\/[^"']+)["'].*/gm,
  )) {
    const target = pathIn(app.root, joinPaths(parentOf(path), specifier));
    const isScanned = [SCANNED.app, SCANNED.server].some(
      (scanned) => scanned.test(`${target.replace(/\.[jt]s$/, "")}.ts`) || scanned.test(`${target}/index.ts`),
    );
    if (isScanned || (app.naming && SCANNED.components.test(target))) code.patch(index, " ".repeat(line.length));
  }
  const side = { "imports.d.ts": "app", "components.d.ts": "components" }[
    pathIn(app.root, path).slice(".nuxt/".length)
  ] as Side | undefined;
  for (const [name, { target, exported }] of side ? exportsIn(host, app, side) : [])
    code.derived(
      `export { ${exported === name ? name : `${exported} as ${name}`} } from ${specifierOf(path, target)};\n`,
      { start: 0, end: 0 },
    );
  return code;
}
