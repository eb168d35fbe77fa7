import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import { isQuoted, spanOf, unwrap, walk } from "../../syntax/nodes.js";
import { type StoreKey, storeKeysIn } from "./store-keys.js";

/** How a template reads a variable: through `.value`, as it is, or whichever its type asks for. */
export type BindingKind = "ref" | "plain" | "unknown";

export interface Name extends Span {
  text: string;
}

export interface EventDeclaration extends Name {
  /** The text of its listener's parameters. */
  parameters: string;
}

/** What the scripts of a component say, from their syntax. */
export interface Script {
  /** Every name at the top of either script. */
  bindings: Map<string, BindingKind>;
  macros: Map<string, ts.CallExpression[]>;
  defaultExport: ts.ExportAssignment | undefined;
  /** The properties of the exported options object. */
  options: Map<string, ts.Expression>;
  storeKeys: StoreKey[];
  /** Undefined where they are declared by a type of another file. */
  events: EventDeclaration[] | undefined;
  /** The variable that `defineEmits` gives. */
  emitter: string | undefined;
  /** The first argument of each call that emits. */
  emitted: Name[];
}

export const MACROS = /^(define(Props|Emits|Slots|Expose|Model|Options|PageMeta)|withDefaults)$/;
const MAKES_REF = /^(ref|shallowRef|computed|customRef|toRef|defineModel|useTemplateRef)$/;
const MAKES_REFS = /^(toRefs|storeToRefs)$/;
const MAKES_NO_REF = /^(reactive|shallowReactive|define\w+|withDefaults)$/;

export function readScript(tree: ts.SourceFile): Script {
  const script: Script = {
    bindings: new Map(),
    macros: new Map(),
    defaultExport: undefined,
    options: new Map(),
    storeKeys: [],
    events: [],
    emitter: undefined,
    emitted: [],
  };
  const noteMacro = (node: ts.Node | undefined): void => {
    const name = calleeOf(node);
    if (!node || !ts.isCallExpression(node) || !MACROS.test(name)) return;
    script.macros.set(name, [...(script.macros.get(name) ?? []), node]);
    if (name === "withDefaults") noteMacro(node.arguments[0]);
  };
  for (const statement of tree.statements) {
    for (const [name, kind] of bindingsOf(statement)) script.bindings.set(name, kind);
    if (ts.isExpressionStatement(statement)) noteMacro(statement.expression);
    if (ts.isVariableStatement(statement))
      for (const { initializer } of statement.declarationList.declarations) noteMacro(initializer);
    if (ts.isExportAssignment(statement)) script.defaultExport = statement;
  }
  const exported = script.defaultExport && unwrap(script.defaultExport.expression);
  const options = exported && ts.isCallExpression(exported) ? exported.arguments[0] : exported;
  for (const property of options && ts.isObjectLiteralExpression(options) ? options.properties : [])
    if (ts.isPropertyAssignment(property)) script.options.set(property.name.getText(), property.initializer);
  script.storeKeys = storeKeysIn(script.options);

  const [emits] = script.macros.get("defineEmits") ?? [];
  const declared = emits ? (emits.typeArguments?.[0] ?? emits.arguments[0]) : script.options.get("emits");
  if (declared) script.events = eventsIn(declared, tree);
  script.emitter = emits ? variableOf(emits)?.text : "emit";
  walk(tree, (node) => {
    const first =
      ts.isCallExpression(node) && isEmitter(node.expression.getText(), script) ? node.arguments[0] : undefined;
    if (first && isQuoted(first)) script.emitted.push(nameOf(first));
  });
  return script;
}

/** What a member of the component is looked up in: the store that it is mapped from, or else the instance. */
export function holderOfMember(name: string, { storeKeys }: Script): string {
  const mapped = storeKeys.find(({ key, isMember }) => isMember && key.text === name);
  return mapped ? `${mapped.store.text}()` : "__ctx";
}

export function isEmitter(callee: string, { emitter }: Script): boolean {
  return callee === emitter || /^(this\.)?\$emit$|^(ctx|context)\.emit$/.test(callee);
}

export function variableOf({ parent }: ts.CallExpression): ts.Identifier | undefined {
  return ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? parent.name : undefined;
}

/** Without the quotes of a string. */
export function nameOf(node: ts.Node): Name {
  const { start, end } = spanOf(node);
  const quote = Number(isQuoted(node));
  return { text: node.getText().slice(quote, end - start - quote), start: start + quote, end: end - quote };
}

function calleeOf(node: ts.Node | undefined): string {
  return node && ts.isCallExpression(node) && ts.isIdentifier(node.expression) ? node.expression.text : "";
}

export function bindingsOf(statement: ts.Node): [string, BindingKind][] {
  const all = (node: ts.Node, kind: BindingKind): [string, BindingKind][] => {
    if (ts.isIdentifier(node)) return [[node.text, kind]];
    const elements = ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node) ? [...node.elements] : [];
    return elements.flatMap((element) => (ts.isBindingElement(element) && element.name ? all(element.name, kind) : []));
  };
  if (ts.isImportDeclaration(statement)) {
    const { name, namedBindings } = statement.importClause ?? {};
    const kind = statement.moduleSpecifier.getText().includes(".vue") ? "plain" : "unknown";
    const named = namedBindings && ts.isNamedImports(namedBindings) ? [...namedBindings.elements] : [];
    const namespace = namedBindings && ts.isNamespaceImport(namedBindings) ? all(namedBindings.name, "plain") : [];
    return [...(name ? all(name, kind) : []), ...named.flatMap((each) => all(each.name, kind)), ...namespace];
  }
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap((each) => all(each.name, kindOf(each)));
  const { name } = statement as { name?: ts.Node };
  return name ? all(name, "plain") : [];
}

function kindOf({ name, initializer }: ts.VariableDeclaration): BindingKind {
  const value = initializer && unwrap(initializer);
  const callee = calleeOf(value);
  if (!value) return "unknown";
  if (!ts.isIdentifier(name))
    return MAKES_REFS.test(callee) ? "ref" : /Props$|^withDefaults$/.test(callee) ? "plain" : "unknown";
  if (MAKES_REF.test(callee)) return "ref";
  const isLiteral =
    ts.isLiteralExpression(value) ||
    ts.isTemplateExpression(value) ||
    ts.isFunctionLike(value) ||
    ts.isArrayLiteralExpression(value) ||
    ts.isObjectLiteralExpression(value);
  return isLiteral || MAKES_NO_REF.test(callee) ? "plain" : "unknown";
}

function eventsIn(node: ts.Node, tree: ts.SourceFile): EventDeclaration[] | undefined {
  const loose = (name: ts.Node): EventDeclaration => ({ ...nameOf(name), parameters: "...a: any[]" });
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isQuoted) ? node.elements.map(loose) : undefined;
  if (ts.isObjectLiteralExpression(node)) {
    const names = node.properties.map((property) => (property as { name?: ts.Node }).name);
    return names.every((name) => name !== undefined) ? names.map(loose) : undefined;
  }
  if (ts.isTypeReferenceNode(node)) {
    const local = tree.statements.find((each) => (each as { name?: ts.Node }).name?.getText() === node.getText());
    if (local && ts.isTypeAliasDeclaration(local))
      return ts.isTypeReferenceNode(local.type) ? undefined : eventsIn(local.type, tree);
    return local && ts.isInterfaceDeclaration(local) && !local.heritageClauses ? eventsIn(local, tree) : undefined;
  }
  const members: readonly ts.Node[] | undefined = ts.isFunctionTypeNode(node)
    ? [node]
    : ts.isTypeLiteralNode(node) || ts.isInterfaceDeclaration(node)
      ? node.members
      : undefined;
  return members?.flatMap((member) => {
    if (ts.isPropertySignatureDeclaration(member))
      return { ...nameOf(member.name), parameters: `...a: ${member.type?.getText() ?? "any[]"}` };
    if (!ts.isCallSignatureDeclaration(member) && !ts.isFunctionTypeNode(member)) return [];
    const [first, ...rest] = member.parameters;
    const types = first?.type && ts.isUnionTypeNode(first.type) ? [...first.type.types] : [first?.type];
    const parameters = rest.map((each) => each.getText()).join(", ");
    return types.flatMap((type) => (type && ts.isLiteralTypeNode(type) ? { ...nameOf(type.literal), parameters } : []));
  });
}
