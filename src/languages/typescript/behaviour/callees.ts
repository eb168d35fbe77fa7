import * as ts from "typescript/ast";
import { childrenOf, hasModifier, nameChildOf, unwrap, walk } from "../syntax/nodes.js";
import { accessOf } from "./access.js";
import { thisOwnerOf } from "./context-uses.js";
import { isInstanceField } from "./implicit-work.js";
import { isExported, isReassigned, variableOf } from "./variables.js";

/** What a file does to properties, by name, that the types of their objects need not show. */
interface PropertyHabits {
  assigned: Set<string>;
  accessors: ts.AccessorDeclaration[];
}

const habits = new WeakMap<ts.SourceFile, PropertyHabits>();

/** Whether a file assigns a property of that name, as code that patches a method or a global does. */
export function assignsProperty(file: ts.SourceFile, name: string): boolean {
  return habitsOf(file).assigned.has(name);
}

/** The getters and setters of that name in a file, any of which may stand behind an interface or an untyped value. */
export function accessorsNamed(file: ts.SourceFile, name: string): ts.AccessorDeclaration[] {
  return habitsOf(file).accessors.filter((accessor) => accessor.name.getText() === name);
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

function habitsOf(file: ts.SourceFile): PropertyHabits {
  const known = habits.get(file);
  if (known) return known;
  const found: PropertyHabits = { assigned: new Set(), accessors: [] };
  walk(file, (node) => {
    if (ts.isPropertyAccessExpression(node) && accessOf(node).writes) found.assigned.add(node.name.text);
    if (ts.isAccessorDeclaration(node) && node.body) found.accessors.push(node);
  });
  habits.set(file, found);
  return found;
}
