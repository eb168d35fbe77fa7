// Gives a component its default export, with the type of its props. Each prop has one declaration, which its uses
// in other components lead to: a member of the type that `$props()` is given, or the variable of `export let`.

import type { AST } from "svelte/compiler";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName } from "../../../../workspace/paths.js";
import type { Span } from "../../../../workspace/text-file.js";
import { AS_CUSTOM_ELEMENT, isDefinedAsElement, writeElementKeys } from "../custom-elements.js";
import type { Host } from "../framework.js";
import type { VirtualCode } from "../virtual-code.js";
import { type Node, namesIn, padded, spanOf } from "./estree.js";
import { runeOf } from "./reactivity.js";

const ROUTE_PROPS = ["data", "form", "params", "children", "snapshot"];

const COMPONENT = `
type __Component = { $$prop_def: __OwnProps } & __Instance;
declare const __Component: {
  (__internals: any, __props: __OwnProps): typeof __exports & { $on?: any; $set?: any };
  new (__options: { target: any; props?: __OwnProps; [__key: string]: any }): __Component;
};
interface __Instance extends __Exports { [__key: string]: any; $$events_def: any; __events: __Events; $$slot_def: __Slots; $on: any; $set: any; $destroy: any }
type __Slots = Awaited<ReturnType<typeof __markup>>;
type __Exports = typeof __exports;
export default __Component;
`;

/** `used` are the names with a `$` that the component uses. */
export function declareComponent(code: VirtualCode, root: AST.Root, used: ReadonlySet<string>, host: Host): void {
  const statements = (root.instance?.content.body ?? []) as unknown as Node[];
  const exported = statements.filter(({ type }) => type === "ExportNamedDeclaration");
  const isProp = ({ declaration }: Node): boolean => /^(?:let|var)$/.test(`${(declaration as Node | null)?.kind}`);
  const isLegacy = !used.has("$props");
  const props = exported.filter((each) => isProp(each) || (isLegacy && !each.declaration));
  writeExports(code, "__props", props);
  writeExports(
    code,
    "__exports",
    exported.filter((each) => !props.includes(each)),
  );

  if (isLegacy) {
    const takesAny = used.has("$$props") || used.has("$$restProps");
    code.write("type __OwnProps = Partial<typeof __props & typeof __exports> & { children?: any }");
    code.write(takesAny ? " & { [__key: string]: any };\n" : ";\n");
  } else {
    const declarations = statements.filter(({ type }) => type === "VariableDeclaration");
    const callsProps = ({ init }: Node): boolean => runeOf(code, init as Node | null) === "$props";
    const statement = declarations.find((each) => (each.declarations as Node[]).some(callsProps));
    const pattern = (statement?.declarations as Node[] | undefined)?.find(callsProps)?.id as Node | undefined;
    code.write("var $props!: { (): __OwnProps; id(): string };\ntype __OwnProps = ");
    const type = statement && pattern && annotationOf(code, statement, pattern);
    const isTakenApart = (pattern?.properties as Node[] | undefined)?.every((each) => each.type !== "RestElement");
    if (pattern && isTakenApart) code.closedProps.push(type ?? spanOf(pattern));
    if (type) writeAnnotation(code, type);
    else writeInferred(code, pattern);
    code.write(";\n");
  }
  code.write(COMPONENT);
  if (root.instance && /^\+(?:page|layout|error)\b/.test(baseName(code.path)))
    writeRouteProps(code, spanOf(root.instance.content));
  if (root.options?.customElement || isDefinedAsElement(code.path, host))
    writeElementProps(code, exported, root.options ?? { start: 0, end: 1 });
}

/** An export is a variable, and so no key of a type. */
function writeElementProps(code: VirtualCode, exported: readonly Node[], source: Span): void {
  writeElementKeys(code, "__OwnProps", source);
  const aliases = exported.flatMap(({ specifiers }) => specifiers as Node[]).map((each) => each.exported);
  for (const { name } of namesIn([...exported, ...aliases]))
    code
      .write("(null! as typeof __props & __Exports).")
      .anchor(name as string, source, AS_CUSTOM_ELEMENT)
      .write(";\n");
}

function writeRouteProps(code: VirtualCode, script: Span): void {
  for (const name of ROUTE_PROPS) {
    const [at] = findWord(code.source.slice(script.start, script.end), name);
    if (at === undefined) continue;
    const source = { start: script.start + at, end: script.start + at + name.length };
    code.write("(null! as __OwnProps & __Exports & { [__key: string]: any }).");
    code.anchor(name, source, `SvelteKit uses ${name} of a route by that name.`).write(";\n");
  }
}

/** An export of the instance script is no export of the module. */
function writeExports(code: VirtualCode, holder: string, statements: readonly Node[]): void {
  code.write(`declare namespace ${holder} { const __none: never; export { __none`);
  for (const statement of statements) {
    const declaration = statement.declaration as Node | null;
    if (statement.source || statement.exportKind === "type" || /^TS/.test(declaration?.type ?? "")) continue;
    for (const name of namesIn(statement))
      code.pinned.push({ ...spanOf(name), reason: `whoever holds the component can reach ${name.name}` });
    const blanks = padded(code.source, { start: statement.start, end: declaration?.start ?? statement.end });
    // The keyword moves up, so that the statement starts where it is written.
    const keyword = declaration?.type === "VariableDeclaration" && !blanks.includes("\n") ? declaration.kind : "";
    code.patch(statement.start, `${keyword}${blanks}`);
    for (const name of namesIn(declaration)) {
      const text = name.name as string;
      code.write(", ").derived(text, { start: name.start, end: name.start + text.length });
    }
    for (const specifier of statement.specifiers as Node[]) code.write(", ").copy(spanOf(specifier));
  }
  code.write(" }; }\n");
}

function annotationOf({ source }: VirtualCode, statement: Node, pattern: Node): Span | undefined {
  const written = (pattern.typeAnnotation as Node | undefined)?.typeAnnotation as Node | undefined;
  if (written) return spanOf(written);
  const before = source.slice(0, statement.start).trimEnd();
  const start = before.endsWith("*/") ? before.lastIndexOf("/**") : -1;
  const [from, to] = /@type\s*\{([^@]*)\}/d.exec(start < 0 ? "" : before.slice(start))?.indices?.[1] ?? [];
  return from === undefined || to === undefined ? undefined : { start: start + from, end: start + to };
}

/** A type that declares members moves to the generated part, since a second copy would declare others. */
function writeAnnotation(code: VirtualCode, type: Span): void {
  const text = code.source.slice(type.start, type.end);
  if (!text.includes("{")) {
    code.derived(text, type);
    return;
  }
  // The stars that open the lines of a doc comment are no part of the type.
  let offset = type.start;
  for (const { index } of code.isJavaScript ? text.matchAll(/(?<=\n[ \t]*)\*/g) : []) {
    code.copy({ start: offset, end: type.start + index });
    offset = type.start + index + 1;
  }
  code.copy({ start: offset, end: type.end });
  const colon = code.source.lastIndexOf(code.isJavaScript ? "@type" : ":", type.start);
  code.patch(colon, padded(code.source, { start: colon, end: type.end + (code.isJavaScript ? 1 : 0) }));
}

/** Without a type, the pattern says which props there are. SvelteKit generates the type of a route's data. */
function writeInferred(code: VirtualCode, pattern: Node | undefined): void {
  const route = /^\+(page|layout)\b/.exec(baseName(code.path))?.[1];
  const types = new Map(
    route
      ? [
          ["data", route === "page" ? "PageData" : "LayoutData"],
          ["form", "ActionData"],
        ]
      : [],
  );
  const properties = (pattern?.properties ?? []) as Node[];
  code.write("{ ");
  for (const { key, computed } of properties) {
    const name = computed ? undefined : (key as Node | undefined)?.name;
    if (typeof name !== "string") continue;
    const type = types.get(name);
    code.derived(name, spanOf(key as Node)).write(type ? `: import("./$types.js").${type}; ` : "?: any; ");
  }
  code.write("[__key: string]: any }");
}
