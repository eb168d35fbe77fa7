// Which of the workspace's directives and pipes a component's template can use. Names are resolved without a
// program, since programs are built from the result.

import { CssSelector, SelectorMatcher } from "@angular/compiler";
import { joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { Host } from "../framework.js";
import type { AngularClass, ClassSource, Port, Reference } from "./classes.js";
import { readClasses } from "./metadata.js";

const DECORATOR = /@(?:\w+\.)?(?:\w*Component|\w*Directive|\w*Pipe|NgModule)\s*\(/;
const MAX_REMEMBERED_FILES = 20_000;

/** Each state of the workspace asks again, and nearly all files are as they were. */
const remembered = new Map<string, { text: string; classes: ClassSource[] }>();

export function classesIn(path: string, text: string, host: Host): ClassSource[] {
  if (!text.includes("@angular/core") || !DECORATOR.test(text)) return [];
  let known = remembered.get(path);
  if (known?.text !== text) {
    if (remembered.size >= MAX_REMEMBERED_FILES) remembered.clear();
    known = { text, classes: readClasses(path, host.parse(text)) };
    remembered.set(path, known);
  }
  return known.classes;
}

function classTable(files: readonly string[], host: Host): Map<string, AngularClass[]> {
  const table = new Map<string, AngularClass[]>();
  for (const path of files.filter((file) => /(?<!\.d)\.[cm]?ts$/.test(file))) {
    for (const { summary, isTopLevel } of classesIn(path, host.read(path) ?? "", host)) {
      for (const key of isTopLevel ? new Set(keysOf(summary)) : [])
        if (!table.get(key)?.push(summary)) table.set(key, [summary]);
    }
  }
  return table;
}

function keysOf({
  name,
  isDefaultExport,
  selector,
  pipeName,
  lists,
  contentQueries,
  inputs,
  outputs,
}: AngularClass): string[] {
  return [
    `class ${name}`,
    ...(isDefaultExport ? ["class default"] : []),
    ...selectorsOf(selector).map((each) => `selects ${partsOf(each)[0] ?? "*"}`),
    ...(pipeName === undefined ? [] : [`pipe ${pipeName}`]),
    ...lists.declarations.map((each) => `declares ${each?.name}`),
    ...[...inputs, ...outputs].filter(({ isAliased }) => !isAliased).map(({ field }) => `port ${field}`),
    ...contentQueries.map((each) => `queries ${each}`),
  ];
}

/** Those that declare an input or output of that name, with no alias. */
export function classesWithPort(host: Host, name: string): AngularClass[] {
  return host.lookUp(classTable, `port ${name}`) ?? [];
}

export function selectorsOf(selector: string | undefined): CssSelector[] {
  try {
    return selector === undefined ? [] : CssSelector.parse(selector);
  } catch {
    // Angular rejects it, so it matches nothing.
    return [];
  }
}

function partsOf({ element, attrs, classNames }: CssSelector): string[] {
  return [...attrs.filter((_, at) => at % 2 === 0), ...(element ? [element] : []), ...classNames];
}

export class TemplateScope {
  readonly owner: AngularClass;
  readonly #host: Host;
  readonly #members = new Set<string>();
  /** It may hold more than was found, as through `imports: [...SHARED]` or a test's module. */
  #isOpen: boolean;

  constructor(host: Host, owner: AngularClass) {
    this.#host = host;
    this.owner = owner;
    const modules = this.#lookUp(`declares ${owner.name}`).filter((module) =>
      module.lists.declarations.some((each) => this.resolve(each, module)?.path === owner.path),
    );
    this.#members.add(idOf(owner));
    this.#isOpen = modules.length === 0 && owner.lists.imports.length === 0;
    for (const each of [owner, ...modules]) this.#add(each, [...each.lists.imports, ...each.lists.declarations]);
  }

  /** The class of that name whose path fits the specifier best, and then the nearest. */
  resolve(reference: Reference | undefined, user = this.owner): AngularClass | undefined {
    if (!reference || isAngulars(reference)) return undefined;
    const { name, specifier } = reference;
    const named = this.#lookUp(`class ${name}`);
    if (specifier === undefined) return named.find(({ path }) => path === user.path);
    const others = named.filter(({ path }) => path !== user.path);
    const stem = specifier.startsWith(".")
      ? joinPaths(parentOf(user.path), specifier)
      : specifier.replace(/^[@~#][^/]*\//, "");
    const under = (end: string): AngularClass[] =>
      others.filter(({ path }) => `/${path}`.includes(`/${stem.replace(/\.js$/, "")}${end}`));
    const fitting = [under(".ts"), under("/"), name === "default" ? [] : others].find(({ length }) => length > 0);
    const folders = user.path.split("/");
    const shared = ({ path }: AngularClass): number => path.split("/").findIndex((part, at) => part !== folders[at]);
    return fitting?.toSorted((a, b) => shared(b) - shared(a))[0];
  }

  /** Inherited ones included. */
  portsOf(directive: AngularClass, side: "inputs" | "outputs"): Port[] {
    return this.lineageOf(directive).flatMap((each) => each[side]);
  }

  /** A class and its bases. */
  lineageOf(directive: AngularClass): AngularClass[] {
    const lineage = new Map([[idOf(directive), directive]]);
    for (const heir of lineage.values()) {
      const base = this.resolve(heir.base, heir);
      if (base) lineage.set(idOf(base), base);
    }
    return [...lineage.values()];
  }

  /** The directives on an element. Several with one selector are rivals, of which the scope does not say which. */
  directivesOn(element: CssSelector): AngularClass[][] {
    const candidates = ["*", ...partsOf(element)].flatMap((part) => this.#lookUp(`selects ${part}`));
    const matching = [...new Map(candidates.map((each) => [idOf(each), each])).values()].filter(({ selector }) => {
      const matcher = new SelectorMatcher();
      matcher.addSelectables(selectorsOf(selector));
      return matcher.match(element, null);
    });
    const selectors = [...new Set(matching.map(({ selector }) => selector))];
    return selectors.flatMap((text) => this.#choose(matching.filter(({ selector }) => selector === text)));
  }

  /** One pipe, or its rivals. */
  pipesCalled(name: string): AngularClass[] {
    return this.#choose(this.#lookUp(`pipe ${name}`))[0] ?? [];
  }

  isQueriedAsContent(reference: string): boolean {
    return this.#lookUp(`queries ${reference}`).length > 0;
  }

  #choose(candidates: AngularClass[]): AngularClass[][] {
    const listed = candidates.filter((each) => this.#members.has(idOf(each)));
    return listed.length > 0 || !this.#isOpen ? listed.map((each) => [each]) : [candidates];
  }

  #add(user: AngularClass, references: readonly (Reference | undefined)[]): void {
    for (const reference of references) {
      const found = this.resolve(reference, user);
      if (!found) this.#isOpen ||= !reference || !isAngulars(reference);
      if (!found || this.#members.has(idOf(found))) continue;
      this.#members.add(idOf(found));
      this.#add(found, found.lists.exports);
    }
  }

  #lookUp(key: string): AngularClass[] {
    return this.#host.lookUp(classTable, key) ?? [];
  }
}

function idOf({ path, name }: AngularClass): string {
  return `${path}#${name}`;
}

function isAngulars(reference: Reference): boolean {
  return reference.specifier?.startsWith("@angular/") ?? false;
}
