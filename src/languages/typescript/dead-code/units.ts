import * as ts from "typescript/ast";
import { isCalledByLanguage } from "../dead-code/intent.js";
import { isCompletion } from "../modules/completions.js";
import { commonJsExportsOf, exportedValueOf } from "../modules/export-entries.js";
import { isAugmentation } from "../modules/globals.js";
import { bindingsOfStatement } from "../modules/import-bindings.js";
import { isStatementList } from "../scopes/nesting.js";
import { declaredIn } from "../scopes/variables.js";
import { isOnlyDescribed } from "../semantics/class-rules.js";
import { isDecorated } from "../semantics/effects/declaration-effects.js";
import { assignmentIn, childrenOf, hasModifier, nameChildOf, walk } from "../syntax/nodes.js";

const { SyntaxKind } = ts;

export type UnitKind =
  "file" | "import" | "export" | "symbol" | "type" | "variable" | "member" | "completion" | "unreachable";

/** A piece of code that can go on its own. A file's unit is all of its code that is in no other. */
export interface Unit {
  kind: UnitKind;
  path: string;
  node: ts.Node;
  name: string;
  /** The unit around it. A file has none. */
  parent: Unit | undefined;
}

const NAMED_STATEMENTS: Partial<Record<ts.SyntaxKind, UnitKind>> = {
  [SyntaxKind.FunctionDeclaration]: "symbol",
  [SyntaxKind.ClassDeclaration]: "symbol",
  [SyntaxKind.EnumDeclaration]: "symbol",
  [SyntaxKind.ModuleDeclaration]: "symbol",
  [SyntaxKind.InterfaceDeclaration]: "type",
  [SyntaxKind.TypeAliasDeclaration]: "type",
};

/** One file, cut into units. */
export class FileUnits {
  readonly file: Unit;
  /** Outer ones first, without the file's. */
  readonly all: Unit[] = [];
  /** The units that give each exported name. */
  readonly exports = new Map<string, Unit[]>();
  /** It exports with `exports` or `export =`, so that its default import is all of it. */
  isCommonJs = false;
  readonly #byNode = new Map<ts.Node, Unit>();
  readonly #writtenEnd: number;

  /** What follows `writtenEnd` is generated from a template, and stands or falls with the file. */
  constructor(path: string, sourceFile: ts.SourceFile, writtenEnd = sourceFile.end) {
    this.#writtenEnd = writtenEnd;
    this.file = { kind: "file", path, node: sourceFile, name: path, parent: undefined };
    this.#byNode.set(sourceFile, this.file);
    const exportsPlainly = hasOnlyPlainExports(sourceFile);
    for (const statement of childrenOf(sourceFile)) this.#addModuleSyntax(statement, exportsPlainly);
    walk(sourceFile, (node) => {
      if (isStatementList(node)) this.#addStatements(childrenOf(node).filter(ts.isStatement));
      if (ts.isClassLikeDeclaration(node) && (!isDecorated(node) || isOnlyDescribed(node)))
        for (const member of node.members.filter(isHiddenMember)) this.#add("member", member);
      return !hasModifier(node, SyntaxKind.DeclareKeyword);
    });
  }

  /** The innermost unit that holds a node. */
  around(node: ts.Node): Unit {
    // A typedef or an @import outlives the declaration that it stands above.
    if (node.flags & ts.NodeFlags.JSDoc) return this.file;
    for (let at: ts.Node | undefined = node; at; at = at.parent) {
      const unit = this.#byNode.get(at);
      if (unit) return unit;
    }
    return this.file;
  }

  #add(kind: UnitKind, node: ts.Node, name = nameChildOf(node)?.getText() ?? "default"): Unit {
    if (node.pos > this.#writtenEnd && kind !== "import") return this.file;
    const unit = { kind, path: this.file.path, node, name, parent: this.around(node.parent) };
    this.#byNode.set(node, unit);
    this.all.push(unit);
    return unit;
  }

  #export(name: string, unit: Unit): void {
    if (!this.exports.get(name)?.push(unit)) this.exports.set(name, [unit]);
  }

  #addModuleSyntax(statement: ts.Node, exportsPlainly: boolean): void {
    if (ts.isStatement(statement) && !hasModifier(statement, SyntaxKind.ExportKeyword))
      for (const { name } of bindingsOfStatement(statement)) this.#add("import", name, name.text);
    if (ts.isExportDeclaration(statement)) {
      const clause = statement.exportClause;
      if (!clause) this.#add("export", statement, `export * from ${statement.moduleSpecifier?.getText()}`);
      else if (!ts.isNamedExports(clause))
        this.#export(clause.name.text, this.#add("export", statement, clause.name.text));
      else for (const each of clause.elements) this.#export(each.name.text, this.#add("export", each));
    }
    if (ts.isExportAssignment(statement) && !statement.isExportEquals)
      this.#export("default", this.#add("export", statement));
    this.isCommonJs ||=
      exportedValueOf(statement) !== undefined || (ts.isExportAssignment(statement) && statement.isExportEquals);
    for (const [name, node] of exportsPlainly ? commonJsExportsOf(statement) : [])
      this.#export(name, this.#add("export", node, name));
  }

  #addStatements(statements: readonly ts.Statement[]): void {
    let hasJumped = false;
    for (const statement of statements) {
      const isExported = hasModifier(statement, SyntaxKind.ExportKeyword);
      const isTopLevel = ts.isSourceFile(statement.parent);
      // What a namespace exports, and what is declared for the compiler alone, stands or falls with what holds it.
      if ((isExported && !isTopLevel) || isAugmentation(statement)) continue;
      const kind = NAMED_STATEMENTS[statement.kind];
      if (kind) {
        const unit = this.#add(kind, statement);
        if (isExported) this.#export(hasModifier(statement, SyntaxKind.DefaultKeyword) ? "default" : unit.name, unit);
      } else if (ts.isVariableStatement(statement)) {
        if (!isTopLevel || bindingsOfStatement(statement).length === 0)
          for (const declaration of statement.declarationList.declarations)
            this.#addVariable(declaration, isTopLevel, isExported);
      } else if (isTopLevel && isCompletion(statement)) {
        this.#add("completion", statement, assignmentIn(statement)?.left.getText());
      } else if (hasJumped && !ts.isBreakStatement(statement) && !ts.isEmptyStatement(statement)) {
        if (!declaredIn(statement).some(({ kind: declared }) => declared === "var"))
          this.#add("unreachable", statement, "");
      }
      hasJumped ||=
        ts.isReturnStatement(statement) || ts.isThrowStatement(statement) || ts.isBreakOrContinueStatement(statement);
    }
  }

  #addVariable(declaration: ts.VariableDeclaration, isTopLevel: boolean, isExported: boolean): void {
    const kind = isTopLevel ? "symbol" : "variable";
    const { name } = declaration;
    this.#add(kind, declaration);
    // With a rest element, an unused name still keeps its key out of the rest. A literal may have no key that
    // the pattern lacks.
    const readsLiteral = declaration.initializer && ts.isObjectLiteralExpression(declaration.initializer);
    if (
      ts.isObjectBindingPattern(name) &&
      !readsLiteral &&
      !name.elements.some(({ dotDotDotToken }) => dotDotDotToken)
    ) {
      for (const element of name.elements) if (element.name && ts.isIdentifier(element.name)) this.#add(kind, element);
    }
    if (isExported) {
      for (const variable of declaredIn(name))
        for (const each of variable.declarations) this.#export(variable.name, this.around(each));
    }
  }
}

/** Whether nothing reads a CommonJS file's exports from within, as `exports.a()` or a function's `this` may. */
function hasOnlyPlainExports(sourceFile: ts.SourceFile): boolean {
  const assignments = sourceFile.statements.filter((statement) => exportedValueOf(statement)).length;
  if (assignments === 0 || sourceFile.text.includes("__esModule")) return false;
  let mentions = 0;
  walk(sourceFile, (node) => {
    if (ts.isIdentifier(node) && node.text === "exports") mentions++;
    if (node.kind === SyntaxKind.ThisKeyword && !ts.findAncestor(node, ts.isClassLikeDeclaration)) mentions++;
  });
  return mentions === assignments;
}

/** A `private` field is left out: spreading or serializing an instance still shows it. */
function isHiddenMember(member: ts.Node): boolean {
  const name = nameChildOf(member);
  if (!name || ts.isPrivateIdentifier(name)) return name !== undefined;
  const isCode = ts.isMethodDeclaration(member) || ts.isAccessorDeclaration(member);
  const isCalledByName = !ts.isIdentifier(name) || isCalledByLanguage(member);
  return isCode && hasModifier(member, SyntaxKind.PrivateKeyword) && !isCalledByName;
}
