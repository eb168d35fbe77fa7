// Declares what Svelte's compiler supplies: runes, the `$count` of a store, and the variable of `$: total = …`.

import type { AST } from "svelte/compiler";
import { lookUpOf } from "../list-keys.js";
import type { VirtualCode } from "../virtual-code.js";
import { type Node, namesIn, spanOf, walk } from "./estree.js";

/** `$props` is declared with the props. */
const SUPPLIED = new Map([
  [
    "$state",
    "var $state!: { <T>(__value: T): T; <T = any>(): T | undefined; raw: typeof $state; snapshot<T>(__value: T): T; eager<T>(__value: T): T; [__key: string]: any };",
  ],
  ["$derived", "var $derived!: { <T>(__value: T): T; by<T>(__compute: () => T): T };"],
  ["$effect", "var $effect!: { (__run: () => unknown): void; [__key: string]: any };"],
  ["$bindable", "function $bindable<T = any>(__value?: T): T { return __value!; }"],
  ["$inspect", "var $inspect: any;"],
  ["$host", "var $host: any;"],
  ["$$props", "var $$props: any;"],
  ["$$restProps", "var $$restProps: any;"],
  ["$$slots", "var $$slots: any;"],
]);

/** What a rune that makes a variable may be the value of. */
const HOLDERS = /^(?:VariableDeclarator|PropertyDefinition|AssignmentExpression|AssignmentPattern)$/;
const WRAPPERS = /^TS(?:As|Satisfies|NonNull)Expression$/;

/** Returns the names with a `$` that the component uses. */
export function declareReactivity(code: VirtualCode, root: AST.Root): Set<string> {
  const statements = [root.module, root.instance].flatMap((script) => script?.content.body ?? []) as unknown as Node[];
  const declared = new Set(namesIn(statements).map(({ name }) => name as string));
  for (const statement of statements) declareImplicit(code, statement, declared);
  const runeMade = new Set<unknown>();
  walk(statements, ({ type, id, init }, { length }) => {
    const rune = type === "VariableDeclarator" && length <= 2 ? runeOf(code, init as Node | null) : undefined;
    for (const { name } of rune ? namesIn(id) : []) if (rune !== "$props" || name === "props") runeMade.add(name);
  });

  const used = new Set<string>();
  walk([statements, root.fragment], (node, ancestors) => {
    const name = node.type === "Identifier" ? (node.name as string) : "";
    if (!/^\$./.test(name) || !isFree(node, ancestors)) return;
    const store = name.slice(1);
    const isRune = SUPPLIED.has(name) || name === "$props";
    if (!isRune || (declared.has(store) && !runeMade.has(store))) {
      const source = { start: node.start + 1, end: node.start + name.length };
      if (!used.has(name))
        code
          .write(`var ${name} = __valueOf(${store});\n`)
          .anchor(lookUpOf(["subscribe", "set"]), source)
          .write(`${store});\n`);
      // In `{ $count }` the name is a key too.
      const isKey = ancestors.at(-1)?.shorthand === true;
      code.name(store, source, (text) => (!isKey && /^[\w$]+$/.test(text) ? text : undefined)).write(";\n");
    } else {
      if (!used.has(name)) code.write(`${SUPPLIED.get(name) ?? ""}\n`);
      checkPlacement(code, node, ancestors);
    }
    used.add(name);
  });
  markTracked(
    code,
    statements,
    [...used].filter((name) => !SUPPLIED.has(name)),
    declared,
  );
  return used;
}

/** Any variable at the top may change, but for an import, a function, and a constant that no rune makes. */
function markTracked(code: VirtualCode, statements: Node[], stores: string[], declared: ReadonlySet<string>): void {
  const fixed = statements.flatMap((statement) => {
    const { kind, declarations } = (statement.declaration ?? statement) as Node;
    if (kind === undefined) return namesIn(statement);
    const isPlain = ({ init }: Node): boolean => kind === "const" && !runeOf(code, init as Node | null);
    return namesIn((declarations as Node[] | undefined)?.filter(isPlain));
  });
  const names = [...stores, ...[...declared].filter((name) => !fixed.some((each) => each.name === name))];
  walk(statements, (node, { length }) => {
    if (length === 0 && node.type === "LabeledStatement")
      code.tracked.push({ ...spanOf(node), names, followsCalls: false });
    else if (node.type === "CallExpression" && runeOf(code, node) === "$derived")
      code.tracked.push({ ...spanOf(node), names, followsCalls: true });
  });
}

export function runeOf(code: VirtualCode, value: Node | null | undefined): string | undefined {
  if (value && WRAPPERS.test(value.type)) return runeOf(code, value.expression as Node);
  if (value?.type !== "CallExpression") return undefined;
  const { start, end } = value.callee as Node;
  return /^\$(?:state(?:\.raw)?|derived(?:\.by)?|props|bindable)$/.exec(code.source.slice(start, end))?.[0];
}

/** TypeScript takes a rune for a function, so it would let an inlined or extracted one stand anywhere. */
function checkPlacement(code: VirtualCode, name: Node, ancestors: readonly Node[]): void {
  const [call, holder] = ancestors
    .filter(({ type, start }) => !(type === "MemberExpression" && start === name.start) && !WRAPPERS.test(type))
    .slice(-2)
    .reverse();
  const rune = call?.start === name.start ? runeOf(code, call) : undefined;
  if (rune && !HOLDERS.test(holder?.type ?? "")) code.reject(spanOf(name), misplaced(rune));
}

export function misplaced(rune: string): string {
  return `${rune}(…) can only be the value of a declaration.`;
}

/** It is neither a key nor a parameter, as the `$a` of `derived(a, ($a) => …)` is. */
function isFree(name: Node, ancestors: readonly Node[]): boolean {
  const parent = ancestors.at(-1);
  if (
    parent &&
    !parent.computed &&
    parent.value !== name &&
    [parent.property, parent.key, parent.imported].includes(name)
  )
    return false;
  return !ancestors.some(({ type, params, body }) =>
    namesIn(type === "BlockStatement" ? body : params).some((each) => each.name === name.name),
  );
}

/** `var` takes the place of the label and of the space before it, so that the variable gets its type. */
function declareImplicit(code: VirtualCode, statement: Node, declared: Set<string>): void {
  const isReactive = statement.type === "LabeledStatement" && (statement.label as Node).name === "$";
  const body = statement.body as Node | undefined;
  const assignment = isReactive ? (body?.expression as Node | undefined) : undefined;
  if (!body || assignment?.type !== "AssignmentExpression" || assignment.operator !== "=") return;
  const names = namesIn(assignment.left).map(({ name }) => name as string);
  const fresh = names.filter((name) => !declared.has(name) && !name.startsWith("$"));
  for (const name of fresh) declared.add(name);
  if (fresh.length === 0) return;

  const label = code.source.slice(statement.start, assignment.start);
  const closing = label.endsWith("(") ? code.source.indexOf(")", assignment.end) : undefined;
  const start = statement.start - (label.length < 4 && /[ \t]/.test(code.source[statement.start - 1] ?? "") ? 1 : 0);
  if (fresh.length < names.length || !/^\$:[ \t]*\(?$/.test(label) || assignment.start - start < 4) {
    for (const name of fresh) code.write("var ").derived(name, spanOf(statement)).write(": any;\n");
    return;
  }
  code.patch(start, "var".padEnd(assignment.start - start));
  if (closing !== undefined) code.patch(closing, " ");
}
