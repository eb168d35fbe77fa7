import * as ts from "typescript/ast";
import { type Access, accessOf } from "../scopes/access.js";
import { type Code, functionOf, isEvaluatedOutside, isInside, isInType, walkCode } from "../scopes/nesting.js";
import { nameChildOf, walk } from "../syntax/nodes.js";
import { loopsAround } from "./control-flow.js";

// Names are resolved by the scope rules alone. That needs no checker, so it costs no round trip and also works on
// a file that was only parsed.

export type VariableKind =
  | "const"
  | "let"
  | "var"
  | "parameter"
  | "function"
  | "class"
  | "import"
  | "enum"
  | "namespace"
  | "type"
  | "type-parameter";

/** Anything that a file declares and a plain name can refer to. There is one object for each. */
export interface Variable {
  name: string;
  kind: VariableKind;
  /** The declaring names. Overloads and repeated `var`s have several. */
  declarations: ts.Identifier[];
  /** The node throughout which the name is visible. */
  scope: ts.Node;
  uses: Use[];
}

/** A name that refers to something. A declaring name is not a use. */
export interface Use extends Access {
  node: ts.Identifier;
  /** Undefined for a global. */
  variable: Variable | undefined;
  /** It is gone at run time, so it neither reads nor writes. */
  inType: boolean;
}

export type Meaning = "value" | "type";

interface FileIndex {
  scopes: Record<Meaning, Map<ts.Node, Map<string, Variable>>>;
  declared: Map<ts.Node, Variable>;
  uses: Map<ts.Node, Use>;
}

const indexes = new WeakMap<ts.SourceFile, FileIndex>();

/** What a name declares or refers to. */
export function variableOf(name: ts.Node): Variable | undefined {
  const { declared, uses } = indexOf(name);
  return declared.get(name) ?? uses.get(name)?.variable;
}

export function useOf(name: ts.Node): Use | undefined {
  return indexOf(name).uses.get(name);
}

/** In source order, those in nested functions too. */
export function usesIn(code: Code): Use[] {
  const uses: Use[] = [];
  walkCode(code, (node) => {
    const use = ts.isIdentifier(node) && useOf(node);
    if (use) uses.push(use);
  });
  return uses;
}

/** At any depth. */
export function declaredIn(code: Code): Variable[] {
  const variables = new Set<Variable>();
  walkCode(code, (node) => {
    const variable = ts.isIdentifier(node) && indexOf(node).declared.get(node);
    if (variable) variables.add(variable);
  });
  return [...variables];
}

/** The uses of what the code does not declare itself. */
export function freeUsesIn(code: Code): Use[] {
  return usesIn(code).filter(({ variable }) => !variable?.declarations.every((name) => isInside(name, code)));
}

/** What a name would refer to if it were written at a node. Undefined for a global or an unknown name. */
export function lookUp(name: string, at: ts.Node, meaning: Meaning = "value"): Variable | undefined {
  return resolve(indexOf(at), name, at, meaning);
}

/** Whether it can hold different values in one lifetime. */
export function isReassigned(variable: Variable): boolean {
  const { kind, declarations, uses } = variable;
  if (uses.some(({ writes }) => writes) || isSetByFramework(variable)) return true;
  if (kind !== "var" && kind !== "parameter") return false;
  return declarations.length > 1 || declarations.some((name) => loopsAround(name).length > 0);
}

/** There any variable at the top may be a prop, and an assignment to it updates the view. */
export function isSvelteWithoutRunes({ fileName, text }: ts.SourceFile): boolean {
  return /\.svelte\.\w+$/.test(fileName) && !/\$(state|derived|props|effect)(\.\w+)?[(<]/.test(text);
}

/** A prop or a derived value changes with no assignment in sight, even where it is declared with `const`. */
export function isSetByFramework(variable: Variable): boolean {
  const { kind, scope } = variable;
  if (kind !== "const" && kind !== "let") return false;
  const { fileName } = scope.getSourceFile();
  if (!/\.(svelte|vue)\./.test(fileName)) return false;
  const { name, initializer } = declaratorOf(variable) ?? {};
  const value = initializer?.getText() ?? "";
  // Vue's virtual code has `$P` in the place of `defineProps`.
  if (fileName.includes(".vue.")) return !!name && !ts.isIdentifier(name) && /^(\$P$|defineProps\b)/.test(value);
  return (
    /^\$(derived|props)\b/.test(value) || (kind === "let" && ts.isSourceFile(scope) && isSvelteWithoutRunes(scope))
  );
}

/** The `a = 1` of a variable, also where it is one name of a pattern. */
export function declaratorOf({ declarations: [name] }: Variable): ts.VariableDeclaration | undefined {
  const holder = ts.findAncestor(name?.parent, (each) => !ts.isBindingElement(each) && !ts.isBindingPattern(each));
  return holder && ts.isVariableDeclaration(holder) ? holder : undefined;
}

/** The value of the constant that a name refers to. */
export function constantValueOf(name: ts.Node): ts.Node | undefined {
  const variable = variableOf(name);
  const declaration = variable?.kind === "const" ? variable.declarations[0]?.parent : undefined;
  return declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
}

/** Whether other files can see it. */
export function isExported({ declarations, uses }: Variable): boolean {
  const isMarked = ({ parent }: ts.Node): boolean =>
    !ts.isParameterDeclaration(parent) &&
    (ts.getCombinedModifierFlags(parent as ts.Declaration) & ts.ModifierFlags.Export) !== 0;
  return declarations.some(isMarked) || uses.some(({ node }) => ts.isExportSpecifier(node.parent));
}

/** Whether it is at the top of a script, where other scripts can see it. */
export function isGlobalVariable({ scope }: Variable): boolean {
  if (!ts.isSourceFile(scope) || ts.isExternalModule(scope)) return false;
  return !scope.fileName.endsWith(".cjs") && !/\brequire\(|\bexports\b/.test(scope.text);
}

/** Whether a use is in another function than its variable, and so may run at any time. */
export function isCaptured({ node, variable }: Use): boolean {
  return variable !== undefined && functionOf(node) !== homeOf(variable);
}

/** The function, or file, that has a new instance of the variable on each run. */
export function homeOf({ kind, scope, declarations }: Variable): ts.Node {
  if (kind === "var" || kind === "parameter") return scope;
  const [name] = declarations;
  return functionOf(name?.parent ?? scope);
}

/** `base`, numbered if need be, so that declaring it near a node neither hides a name nor is hidden. */
export function freshName(base: string, at: ts.Node, taken: ReadonlySet<string> = new Set()): string {
  const around = functionOf(at);
  const near = new Set([...usesIn(around).map(({ node }) => node.text), ...declaredIn(around).map(({ name }) => name)]);
  let name = base;
  for (let number = 2; taken.has(name) || near.has(name) || lookUp(name, at); number++) name = `${base}${number}`;
  return name;
}

function indexOf(node: ts.Node): FileIndex {
  const sourceFile = node.getSourceFile();
  const index = indexes.get(sourceFile) ?? buildIndex(sourceFile);
  indexes.set(sourceFile, index);
  return index;
}

function buildIndex(sourceFile: ts.SourceFile): FileIndex {
  const index: FileIndex = { scopes: { value: new Map(), type: new Map() }, declared: new Map(), uses: new Map() };
  const references: ts.Identifier[] = [];
  walk(sourceFile, (node) => {
    if (!ts.isIdentifier(node)) return;
    const kind = nameChildOf(node.parent) === node ? kindDeclaredBy(node.parent) : undefined;
    if (kind) declare(index, node, kind);
    else if (isReference(node)) references.push(node);
  });
  for (const node of references) {
    const inType = isInType(node);
    const meanings = meaningsOf(node, inType);
    const variable = meanings.map((meaning) => resolve(index, node.text, node, meaning)).find(Boolean);
    const use = { node, variable, inType, ...(inType ? { reads: false, writes: false } : accessOf(node)) };
    index.uses.set(node, use);
    variable?.uses.push(use);
  }
  return index;
}

function declare(index: FileIndex, name: ts.Identifier, kind: VariableKind): void {
  const scope = scopeOf(name.parent, kind);
  const isType = kind === "type" || kind === "type-parameter";
  const isBoth = kind === "class" || kind === "import" || kind === "enum" || kind === "namespace";
  const meanings: Meaning[] = isBoth ? ["value", "type"] : [isType ? "type" : "value"];
  const tables = meanings.map((meaning) => {
    const table = index.scopes[meaning].get(scope) ?? new Map<string, Variable>();
    index.scopes[meaning].set(scope, table);
    return table;
  });
  const variable = tables[0]?.get(name.text) ?? { name: name.text, kind, declarations: [], scope, uses: [] };
  variable.declarations.push(name);
  for (const table of tables) table.set(name.text, variable);
  index.declared.set(name, variable);
}

function resolve({ scopes }: FileIndex, name: string, at: ts.Node, meaning: Meaning): Variable | undefined {
  for (let node: ts.Node | undefined = at; node; node = node.parent) {
    const variable = scopes[meaning].get(node)?.get(name);
    if (variable) return variable;
    if (isEvaluatedOutside(node)) node = node.parent;
  }
  return undefined;
}

function kindDeclaredBy(declaration: ts.Node): VariableKind | undefined {
  if (ts.isBindingElement(declaration)) return kindDeclaredBy(declaration.parent.parent);
  if (!ts.isVariableDeclaration(declaration)) return KINDS.get(declaration.kind);
  if (ts.isCatchClause(declaration.parent)) return "let";
  const { flags } = declaration.parent;
  if (flags & ts.NodeFlags.Constant) return "const";
  return flags & ts.NodeFlags.Let ? "let" : "var";
}

const KINDS = new Map<ts.SyntaxKind, VariableKind>([
  [ts.SyntaxKind.Parameter, "parameter"],
  [ts.SyntaxKind.FunctionDeclaration, "function"],
  [ts.SyntaxKind.FunctionExpression, "function"],
  [ts.SyntaxKind.ClassDeclaration, "class"],
  [ts.SyntaxKind.ClassExpression, "class"],
  [ts.SyntaxKind.ImportClause, "import"],
  [ts.SyntaxKind.ImportSpecifier, "import"],
  [ts.SyntaxKind.NamespaceImport, "import"],
  [ts.SyntaxKind.ImportEqualsDeclaration, "import"],
  [ts.SyntaxKind.EnumDeclaration, "enum"],
  [ts.SyntaxKind.EnumMember, "const"],
  [ts.SyntaxKind.ModuleDeclaration, "namespace"],
  [ts.SyntaxKind.InterfaceDeclaration, "type"],
  [ts.SyntaxKind.TypeAliasDeclaration, "type"],
  [ts.SyntaxKind.TypeParameter, "type-parameter"],
]);

function scopeOf(declaration: ts.Node, kind: VariableKind): ts.Node {
  const { parent } = declaration;
  if (ts.isBindingElement(declaration)) return scopeOf(parent.parent, kind);
  if (ts.isFunctionExpression(declaration) || ts.isClassExpression(declaration)) return declaration;
  if (kind === "var") return functionOf(declaration);
  if (ts.isInferTypeNode(parent)) return ts.findAncestor(parent, ts.isConditionalTypeNode) ?? parent;
  if (kind === "parameter" || kind === "type-parameter" || ts.isEnumMember(declaration)) return parent;
  return ts.findAncestor(parent, isBlockScope) ?? parent;
}

function isBlockScope(node: ts.Node): boolean {
  return (
    ts.isBlock(node) ||
    ts.isCaseBlock(node) ||
    ts.isCatchClause(node) ||
    ts.isForStatement(node) ||
    ts.isForOfStatement(node) ||
    ts.isForInStatement(node) ||
    ts.isModuleBlock(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isSourceFile(node)
  );
}

function isReference(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent)) {
    const declaration = parent.parent.parent;
    const isLocal = ts.isExportDeclaration(declaration) && !declaration.moduleSpecifier;
    return isLocal && (parent.propertyName ?? parent.name) === name;
  }
  if (ts.isBindingElement(parent)) return parent.initializer === name;
  if (ts.isQualifiedName(parent))
    return parent.left === name && !ts.isImportTypeNode(outermostQualifiedName(parent).parent);
  if (ts.isJsxOpeningLikeElement(parent) || ts.isJsxClosingElement(parent)) return !/^[a-z]|-/.test(name.text);
  const isLabel = ts.isLabeledStatement(parent) || ts.isBreakOrContinueStatement(parent);
  const isForeign = ts.isImportSpecifier(parent) || ts.isImportTypeNode(parent) || ts.isJsxNamespacedName(parent);
  return !isLabel && !isForeign && !ts.isConstTypeReference(parent) && nameChildOf(parent) !== name;
}

function outermostQualifiedName(name: ts.Node): ts.Node {
  return ts.isQualifiedName(name.parent) ? outermostQualifiedName(name.parent) : name;
}

function meaningsOf(name: ts.Identifier, inType: boolean): Meaning[] {
  const { parent } = outermostQualifiedName(name);
  if (ts.isExportSpecifier(parent) || ts.isExportAssignment(parent)) return ["value", "type"];
  return inType && (ts.isTypeReferenceNode(parent) || ts.isExpressionWithTypeArguments(parent)) ? ["type"] : ["value"];
}
