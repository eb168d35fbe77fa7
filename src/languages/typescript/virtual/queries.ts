import type { Declaration } from "../../../model/declaration.js";
import type { Place } from "../../../plan/change-set.js";
import { FileContent } from "../../../workspace/file-content.js";
import { SnapshotEditor } from "../../../workspace/snapshot-editor.js";
import type { FactReader, UnusedCodeFinder } from "../../api/analysis.js";
import type { Capabilities, Context } from "../../api/language.js";
import {
  type Answer,
  type Diagnostic,
  inPlaceOrder,
  type Location,
  type Navigator,
  type Reference,
} from "../../api/navigation.js";
import { VirtualCode } from "../components/virtual-code.js";
import { isComponentFile } from "../components/virtual-files.js";
import { isSourceFile } from "../syntax/file-types.js";
import { errorsInSource, inVirtual, withOwners } from "./checks.js";
import { declarationOfComponent } from "./component-symbol.js";
import { labelAt, placesOfLabel } from "./labels.js";
import { contains, mappingAt, nearestSource, toSource, toVirtual } from "./positions.js";
import { loadedProjectionOf, type Projection, projectionOf } from "./projection.js";

type Outline = Capabilities["outline"];

/** The declarations of the scripts, and those that only generated code makes of them, such as an event's name. */
export function outlineOnVirtualCode(outline: Outline): Outline {
  return async (context, path) => {
    // A template beside its class declares nothing that other code can name.
    if (!isComponentFile(path) && !isSourceFile(path)) return [];
    const projection = await projectionOf(context);
    const code = projection?.codeOf(path);
    if (!isComponentFile(path)) return [...(await outline(context, path)), ...(code?.declarations ?? [])];
    const declarations = await outline(inVirtual(context, projection), path);
    if (!projection || !code) return declarations;
    const named = new Set<number>();
    const keep = (declaration: Declaration): Declaration[] => {
      const nameSpan = toSource(projection, { path, ...declaration.nameSpan });
      if (!nameSpan)
        return declaration.children
          .flatMap(keep)
          .map((child) => ({ ...child, isLocal: child.isLocal && child.kind !== "Property" }));
      if (!code.isGenerated(declaration.nameSpan.start)) {
        // It only names another, as the key of a watcher does.
        if (code.followed.some((span) => contains(span, nameSpan))) return declaration.children.flatMap(keep);
        named.add(nameSpan.start);
        return [{ ...declaration, children: declaration.children.flatMap(keep) }];
      }
      const isName = mappingAt(code, declaration.nameSpan.start)?.kind === "name";
      if (!isName || named.has(nameSpan.start) || !code.scripts.some((script) => contains(script, nameSpan))) return [];
      named.add(nameSpan.start);
      const span = { start: nameSpan.start, end: nameSpan.end };
      return [{ name: declaration.name, kind: declaration.kind, span, nameSpan: span, children: [] }];
    };
    const kept = [...declarations.flatMap(keep), ...code.declarations].sort((a, b) => a.span.start - b.span.start);
    return [...declarationOfComponent(path).filter(({ name }) => !kept.some((each) => each.name === name)), ...kept];
  };
}

export function symbolAtOnVirtualCode(symbolAt: Capabilities["symbolAt"]): Capabilities["symbolAt"] {
  return async (context, place) => {
    const projection = await projectionOf(context);
    if (!projection) return symbolAt(context, place);
    const label = labelAt(projection, place);
    if (label) {
      const definition = placesOfLabel(projection, label).find(({ context }) => context);
      return { name: label.name, kind: "String", span: { start: label.start, end: label.end }, definition };
    }
    const asked = toVirtual(projection, place);
    const site = await symbolAt(inVirtual(context, projection), asked);
    const span = site && toSource(projection, { path: asked.path, ...site.span });
    if (!site || !span) return undefined;
    const definition = site.definition && toSource(projection, site.definition);
    return { ...site, span: { start: span.start, end: span.end }, definition };
  };
}

export function importedModulesOnVirtualCode(read: Capabilities["importedModules"]): Capabilities["importedModules"] {
  return async (context, path) => {
    if (isComponentFile(path)) await projectionOf(context);
    return read(withScriptsOnly(context, path), path);
  };
}

export function navigatorOnVirtualCode(navigator: Navigator): Navigator {
  const locating =
    <Item extends Location>(ask: (context: Context, place: Place) => Promise<Answer<Item>>) =>
    async (context: Context, place: Place): Promise<Answer<Item>> => {
      const projection = await projectionOf(context);
      if (!projection) return ask(context, place);
      const answer = await ask(inVirtual(context, projection), toVirtual(projection, place));
      const items = answer.items.flatMap((item) => locationInSource(projection, item) ?? []);
      return { ...answer, items: inPlaceOrder(items) };
    };
  const at = async (context: Context, place: Place): Promise<[Context, Place]> => {
    const projection = await projectionOf(context);
    return [inVirtual(context, projection), projection ? toVirtual(projection, place) : place];
  };
  const orOfLabel =
    <Item extends Location>(ask: (context: Context, place: Place) => Promise<Answer<Item>>, wantsUses: boolean) =>
    async (context: Context, place: Place): Promise<Answer<Item | Reference>> => {
      const projection = await projectionOf(context);
      const label = labelAt(projection, place);
      if (!projection || !label) return ask(context, place);
      const items = placesOfLabel(projection, label).flatMap(({ path, start, end, context: declaredWith }) => {
        const location = { path, start, end, document: context.snapshot.document(path), isExternal: false };
        return declaredWith || wantsUses ? { ...location, isDeclaration: declaredWith !== undefined } : [];
      });
      return { items: inPlaceOrder(items), warnings: [] };
    };
  return {
    references: orOfLabel(locating(navigator.references), true),
    typeDefinitions: locating(navigator.typeDefinitions),
    implementations: locating(navigator.implementations),
    definitions: orOfLabel(locating(navigator.definitions), false),
    completions: async (context, place, trigger) => {
      const { items, isIncomplete } = await navigator.completions(...(await at(context, place)), trigger);
      const isOwn = isComponentFile(place.path) ? /^(?!__|\$[A-Z]$)/ : /^/;
      return { items: items.filter(({ label }) => isOwn.test(label)), isIncomplete };
    },
    signatureHelp: async (context, place, trigger) => navigator.signatureHelp(...(await at(context, place)), trigger),
    announce: async (context, path, event) =>
      navigator.announce(inVirtual(context, await projectionOf(context)), path, event),

    async hover(context, place) {
      const projection = await projectionOf(context);
      const [inner, asked] = await at(context, place);
      const hover = await navigator.hover(inner, asked);
      if (!projection || !hover?.span) return hover;
      return {
        ...hover,
        span: toSource(projection, { path: asked.path, start: hover.span.start, end: hover.span.end }),
      };
    },

    async calls(context, place, direction) {
      const projection = await projectionOf(context);
      const answer = await navigator.calls(...(await at(context, place)), direction);
      if (!projection || !answer) return answer;
      const items = answer.items.flatMap((call) => {
        const sites = inPlaceOrder(call.sites.flatMap((site) => locationInSource(projection, site) ?? []));
        const location = locationInSource(projection, call.location);
        const [first] = sites;
        if (!first || (!location && direction === "outgoing")) return [];
        if (location) return { ...call, location, sites };
        return { name: first.path, kind: "File" as const, location: { ...first, start: 0, end: 0 }, sites };
      });
      return { ...answer, items };
    },

    async diagnostics(context, files) {
      const projection = await projectionOf(context);
      if (!projection) return navigator.diagnostics(context, files);
      const sources = withOwners(projection, files);
      const { items, warnings } = await navigator.diagnostics(inVirtual(context, projection), sources);
      const isChecked = ({ path, severity, start }: Diagnostic): boolean => {
        const code = projection.codeOf(path);
        return !code || severity === "Error" || !code.isGenerated(start);
      };
      const unparsed = sources
        .flatMap((path) => projection.codeOf(path)?.errors ?? [])
        .map((error): Diagnostic => ({ ...error, severity: "Error", code: undefined, source: "template" }));
      return { items: [...unparsed, ...errorsInSource(projection, items.filter(isChecked))], warnings };
    },
  };
}

function locationInSource<Item extends Location>(projection: Projection, item: Item): Item | undefined {
  if (item.isExternal || !projection.codeOf(item.path)) return item;
  const source = toSource(projection, item);
  return source && { ...item, ...source, document: projection.real.document(source.path) };
}

/** Measures are about the code that was written. */
function withScriptsOnly(context: Context, path: string): Context {
  const code = isComponentFile(path) ? loadedProjectionOf(context)?.codeOf(path) : undefined;
  if (!code) return context;
  const editor = new SnapshotEditor(context.snapshot);
  const text = new VirtualCode(path, code.source, code.scripts).text.slice(0, code.source.length);
  editor.write(path, new FileContent(Buffer.from(text)));
  return { ...context, snapshot: editor.current };
}

export function factsOnVirtualCode(reader: FactReader): FactReader {
  return {
    code: (context, path) => reader.code(withScriptsOnly(context, path), path),
    names: (context, path) => reader.names(withScriptsOnly(context, path), path),
    blocks: (context, path) => reader.blocks(withScriptsOnly(context, path), path),
    tests: (context, path) => reader.tests(withScriptsOnly(context, path), path),
    declarations: (context, path, symbols) => reader.declarations(withScriptsOnly(context, path), path, symbols),
    imports(context, paths) {
      const projection = loadedProjectionOf(context);
      const imports = reader.imports(inVirtual(context, projection), paths);
      if (!projection) return imports;
      return imports.flatMap((each) => {
        const source = toSource(projection, each);
        if (source || each.targets.length === 0) return source ? { ...each, ...source } : [];
        return { ...each, ...nearestSource(projection, { path: each.path, offset: each.start }), path: each.path };
      });
    },
  };
}

export function unusedCodeOnVirtualCode(finder: UnusedCodeFinder): UnusedCodeFinder {
  return {
    ...finder,
    async find(context, request, kinds) {
      const projection = await projectionOf(context);
      const found = await finder.find(inVirtual(context, projection), request, kinds);
      if (!projection) return found;
      return found.flatMap((each) => {
        const code = projection.codeOf(each.path);
        const source = code?.isGenerated(each.start) ? undefined : toSource(projection, each);
        return source ? { ...each, ...source } : [];
      });
    },
  };
}
