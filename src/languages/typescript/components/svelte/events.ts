// Declares the events that `createEventDispatcher` sends, so that each `on:picked` leads to its `dispatch("picked")`.

import type { AST } from "svelte/compiler";
import type { Span } from "../../../../workspace/text-file.js";
import type { Spelling, VirtualCode } from "../virtual-code.js";
import { type Node, spanOf, walk } from "./estree.js";

interface EventName extends Span {
  text: string;
  /** The type of what it carries. */
  payload: Span | undefined;
}

const FORWARDED = "The component also passes on an event of this name.";

/** Its events are untyped unless each place that names one is in this file. */
export function declareEvents(code: VirtualCode, root: AST.Root): void {
  const names = eventNamesIn(root);
  if (!names) {
    code.write("type __Events = any;\n");
    return;
  }
  const declared = names.filter(({ text }, index) => names.findIndex((each) => each.text === text) === index);
  code.write("type __Events = { ");
  for (const name of declared) {
    const payload = name.payload && code.source.slice(name.payload.start, name.payload.end);
    code.write('"').copy(name, spellingAt(code, name)).write('": ');
    // A second copy of a type that declares members would declare others.
    code.derived(payload && !payload.includes("{") ? payload : "any", name).write("; ");
    code.otherNames.set(name.start, { name: name.text, word: name.text, isUse: isListenedTo });
  }
  code.write("};\n");
  for (const name of names) code.write('(null! as __Events)["').copy(name, spellingAt(code, name)).write('"];\n');
  walk(root.fragment, (node) => {
    if (node.type === "OnDirective" && !node.expression && declared.some(({ text }) => text === node.name))
      code
        .write('(null! as __Events)["')
        .anchor(node.name as string, node, FORWARDED)
        .write('"];\n');
  });
}

/** A key of a type needs quotes once it has a hyphen. */
function spellingAt({ source }: VirtualCode, { start }: Span): Spelling {
  return (text) => (text.includes("-") && !/["']/.test(source.charAt(start - 1)) ? `"${text}"` : text);
}

/** As in `component.$on("picked", …)` and `mount(Tag, { events: { picked } })`. */
function isListenedTo(text: string, offset: number): boolean {
  return /\$on\(\s*["'`]$|\bevents\s*:\s*\{[^}]*$/.test(text.slice(Math.max(0, offset - 300), offset));
}

function eventNamesIn({ module, instance, fragment }: AST.Root): EventName[] | undefined {
  const statements = [module, instance].flatMap((script) => script?.content.body ?? []) as unknown as Node[];
  const dispatchers: Node[] = [];
  walk(statements, (node) => {
    const callee = node.type === "VariableDeclarator" ? (node.init as Node | null)?.callee : undefined;
    if ((callee as Node | undefined)?.name === "createEventDispatcher") dispatchers.push(node);
  });
  const [dispatcher, second] = dispatchers;
  if (!dispatcher || second) return undefined;
  const id = dispatcher.id as Node;
  const [type] = (((dispatcher.init as Node).typeArguments as Node | undefined)?.params ?? []) as Node[];
  const keys = [
    type ? keysOf(type, statements) : [],
    keysOf(declarationOf("$$Events", statements), statements)?.map((key) => key && { ...key, payload: undefined }) ??
      [],
  ];
  const named: (Node | undefined)[] = keys.flatMap((each) => each ?? [undefined]);
  walk([statements, fragment], (node, ancestors) => {
    const parent = ancestors.at(-1);
    if (node.type !== "Identifier" || node.name !== id.name || node === id || parent?.property === node) return;
    const [first] = parent?.callee === node ? (parent.arguments as Node[]) : [];
    named.push(first?.type === "Literal" ? first : undefined);
  });
  const names = named.map((node) => node && nameOf(node));
  return names.every((name) => name !== undefined) ? names : undefined;
}

function declarationOf(name: unknown, statements: readonly Node[]): Node | undefined {
  return statements.find(({ type, id }) => /^TS/.test(type) && (id as Node | undefined)?.name === name);
}

/** Undefined for a type that is not written out in this file, or that other files can use. */
function keysOf(type: Node | undefined, statements: readonly Node[]): (Node | undefined)[] | undefined {
  if (type?.type === "TSTypeReference") return keysOf(declarationOf((type.typeName as Node).name, statements), []);
  if (type?.type === "TSTypeAliasDeclaration") return keysOf(type.typeAnnotation as Node, []);
  const isOwn = type?.type === "TSInterfaceDeclaration" && !(type.extends as Node[] | undefined)?.length;
  const members = (isOwn ? (type.body as Node).body : type?.members) as Node[] | undefined;
  return members?.map(({ key, computed, typeAnnotation }) =>
    computed || !key ? undefined : { ...(key as Node), payload: (typeAnnotation as Node | undefined)?.typeAnnotation },
  );
}

function nameOf(node: Node): EventName | undefined {
  const payload = node.payload as Span | undefined;
  if (node.type === "Identifier") return { ...spanOf(node), text: node.name as string, payload };
  const text = node.value;
  const isPlain = typeof text === "string" && text.length === node.end - node.start - 2 && !text.includes('"');
  return isPlain ? { start: node.start + 1, end: node.end - 1, text, payload } : undefined;
}
