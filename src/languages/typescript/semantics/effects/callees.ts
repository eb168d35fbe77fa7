import * as ts from "typescript/ast";
import { accessOf } from "../../scopes/access.js";
import { thisOwnerOf } from "../../scopes/context-uses.js";
import { isExported, isReassigned, variableOf } from "../../scopes/variables.js";
import { childrenOf, hasModifier, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import { isInstanceField } from "./walker.js";

/** What a file does to properties, by name, that the types of their objects need not show. */
interface PropertyFacts {
  assigned: Set<string>;
  accessors: ts.AccessorDeclaration[];
  converters: ts.Node[];
}

const CONVERTER = /^(toString|valueOf|\[Symbol\.toPrimitive\])$/;

const facts = new WeakMap<ts.SourceFile, PropertyFacts>();

/** Whether a file assigns a property of that name, as code that patches a method or a global does. */
export function assignsProperty(file: ts.SourceFile, name: string): boolean {
  return factsOf(file).assigned.has(name);
}

/** The getters and setters of that name in a file, any of which may stand behind an interface or an untyped value. */
export function accessorsNamed(file: ts.SourceFile, name: string): ts.AccessorDeclaration[] {
  return factsOf(file).accessors.filter((accessor) => accessor.name.getText() === name);
}

/** The `toString`, `valueOf` and `Symbol.toPrimitive` methods of a file. */
export function convertersIn(file: ts.SourceFile): readonly ts.Node[] {
  return factsOf(file).converters;
}

function memberNameOf(callee: ts.Node): string {
  const { parent } = callee;
  if (ts.isMethodDeclaration(callee)) return callee.name.getText();
  if (ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent)) return parent.name.getText();
  return (ts.isBinaryExpression(parent) && nameChildOf(parent.left)?.getText()) || "";
}

/** The function that a callee is sure to run, given what its name declares. A method that could be overridden is not. */
export function fixedFunctionOf(declaration: ts.Node, callee: ts.Node): ts.Node | undefined {
  if (ts.isMethodDeclaration(declaration)) {
    const isPlain = declaration.body && !childrenOf(declaration).some(ts.isDecorator);
    return isPlain && isFinal(declaration, callee) ? declaration : undefined;
  }
  if (!ts.isFunctionDeclaration(declaration) && !ts.isVariableDeclaration(declaration)) return undefined;
  const variable = declaration.name && variableOf(declaration.name);
  if (variable && isReassigned(variable)) return undefined;
  if (ts.isFunctionDeclaration(declaration)) return declaration.body && declaration;
  const value = declaration.initializer && unwrap(declaration.initializer);
  return value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) ? value : undefined;
}

/** The field values and the constructor that `new` runs. Undefined for anything but a plain class without a base. */
export function constructionOf(declaration: ts.Node | undefined): ts.Node[] | undefined {
  if (!declaration || !ts.isClassDeclaration(declaration) || declaration.flags & ts.NodeFlags.Ambient) return undefined;
  const { members, heritageClauses = [] } = declaration;
  const isDecorated = [declaration, ...members].some((node) => childrenOf(node).some(ts.isDecorator));
  if (isDecorated || heritageClauses.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)) return undefined;
  return members.flatMap((member): ts.Node | [] => {
    if (ts.isConstructorDeclaration(member)) return member.body ? member : [];
    return (ts.isPropertyDeclaration(member) && isInstanceField(member) && member.initializer) || [];
  });
}

export function runsInSteps(callee: ts.FunctionLikeDeclaration): boolean {
  return hasModifier(callee, ts.SyntaxKind.AsyncKeyword) || ("asteriskToken" in callee && !!callee.asteriskToken);
}

/** The expression that a name stands for throughout its life, or else the expression itself. */
export function settledValueOf(expression: ts.Node): ts.Node {
  const node = unwrap(expression);
  const variable = ts.isIdentifier(node) ? variableOf(node) : undefined;
  const declaration = variable && !isReassigned(variable) ? variable.declarations[0]?.parent : undefined;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  return value ? unwrap(value) : node;
}

function isFinal(method: ts.MethodDeclaration, callee: ts.Node): boolean {
  if (ts.isPrivateIdentifier(method.name) || hasModifier(method, ts.SyntaxKind.PrivateKeyword)) return true;
  const owner = method.parent;
  const name = nameChildOf(owner);
  const variable = ts.isClassDeclaration(owner) && name ? variableOf(name) : undefined;
  if (!variable || !ts.isPropertyAccessExpression(callee) || childrenOf(owner).some(ts.isDecorator)) return false;
  if (assignsProperty(callee.getSourceFile(), callee.name.text)) return false;

  const receiver = settledValueOf(callee.expression);
  if (variableOf(ts.isNewExpression(receiver) ? receiver.expression : receiver) === variable) return true;
  // Nothing can extend a class that its module only constructs and reads from.
  const isSealed =
    ts.isExternalModule(owner.getSourceFile()) &&
    !isExported(variable) &&
    variable.uses.every(
      ({ node, inType }) => inType || ts.isPropertyAccessExpression(node.parent) || isConstructed(node),
    );
  return isSealed && ts.isThisExpression(receiver) && thisOwnerOf(receiver).parent === owner;
}

function isConstructed(name: ts.Node): boolean {
  return ts.isNewExpression(name.parent) && name.parent.expression === name;
}

function factsOf(file: ts.SourceFile): PropertyFacts {
  const known = facts.get(file);
  if (known) return known;
  const found: PropertyFacts = { assigned: new Set(), accessors: [], converters: [] };
  walk(file, (node) => {
    if (ts.isPropertyAccessExpression(node) && accessOf(node).writes) found.assigned.add(node.name.text);
    if (ts.isAccessorDeclaration(node) && node.body) found.accessors.push(node);
    if (ts.isFunctionLikeDeclaration(node) && node.body && CONVERTER.test(memberNameOf(node)))
      found.converters.push(node);
  });
  facts.set(file, found);
  return found;
}
