import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { withWrappers } from "../../scopes/access.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { isInside } from "../../scopes/nesting.js";
import { heritageOf } from "../../semantics/bindings/heritage.js";
import { cannot, type Evidence, objectTo } from "../../semantics/objections.js";
import { throughAliases } from "../../semantics/uses/calls.js";
import { constructorReadsOf } from "../../semantics/uses/constructor-reads.js";
import { signaturesOf, usesOfOwnName } from "../../semantics/uses/signatures.js";
import { findUses, objectToEscapes } from "../../semantics/uses/symbol-uses.js";
import { hasModifier, isAssignment, isExportsObject, nameChildOf, nodeAt } from "../../syntax/nodes.js";
import { findUsesThroughMembers } from "./held-functions.js";
import { holdsMock } from "./mocks.js";

/** A function, method or constructor: all that has to agree on its parameters. */
export interface Callable {
  /** The one that the caller pointed at comes first. */
  signatures: ts.SignatureDeclaration[];
  uses: ts.Node[];
  untyped: ts.Node[];
  /** The members that a test fills with a mock, which takes any arguments. */
  mocks: ts.Node[];
  /** It needs a receiver, or `new`. */
  isMember: boolean;
}

export async function callableAt(context: DraftContext, site: FileSpan, name: string): Promise<Callable> {
  const node = nodeAt(viewOf(context).open(site.path).sourceFile, site.start);
  if (name === "default" && !ts.isIdentifier(node)) {
    const concern = {
      problem: "The calls of a default export without a name cannot be found.",
      remedy: "Name it first, for example with the transform to_named_export.",
    };
    throw cannot(context, concern, [node, "has no name"]);
  }
  const owner = ts.isVariableDeclaration(node.parent) ? node.parent.initializer : node.parent;
  const isClass = owner && ts.isClassLikeDeclaration(owner);
  const callable = isClass ? await constructorOf(context, owner) : await functionAt(context, site, name);
  if (callable.signatures.length === 0) {
    const remedy = "Name a function, a method, or a class with a constructor of its own.";
    throw new MortiseError("E_NOT_CALLABLE", `${name} declares no parameters. ${remedy}`, { symbol: name });
  }
  const rank = (signature: ts.Node): number =>
    Number(isInside(node, signature)) + Number(isInside(signature, node.parent));
  callable.signatures.sort((a, b) => rank(b) - rank(a));
  return callable;
}

async function functionAt(context: DraftContext, site: FileSpan, name: string): Promise<Callable> {
  const found = await findUsesThroughMembers(context, site);
  const { declarations, uses, untyped, isTiedToForeign } = found;
  objectToEscapes(context, name, found);
  const signatures = declarations.flatMap((declaration) => signaturesOf(declaration) ?? []);
  const mocks = declarations.filter(holdsMock);
  const opaque = declarations.filter((declaration) => !signaturesOf(declaration) && !mocks.includes(declaration));
  if (opaque.length > 0 && (signatures.length > 0 || opaque.some(holdsFunction))) {
    const concern = {
      problem: `${name} takes its parameters from a type or value that is declared elsewhere.`,
      remedy: "Write the signature out in place first.",
    };
    throw cannot(context, concern, ...opaque.map((node) => [node, "does not list the parameters itself"] as const));
  }
  if (signatures[0] && isTiedToForeign) throw notOurs(context, name, signatures[0]);
  const isMember = declarations.some(
    (each) => ts.isClassOrTypeElement(each) || ts.isObjectLiteralElement(each) || isAssignedMember(each),
  );
  // A function expression's own name is seen only inside it. Everyone else is handed the expression, or imports it.
  const isModuleValue = ({ parent }: ts.Node): boolean => isAssignment(parent) && isExportsObject(parent.left);
  uses.push(...declarations.filter((each) => ts.isFunctionExpression(each) && !isModuleValue(each)));
  const all = throughAliases([...uses, ...signatures.flatMap(usesOfOwnName)]);
  return { signatures, uses: all, untyped, mocks, isMember };
}

/** A class without a constructor of its own is constructed with that of its base. */
async function constructorOf(context: DraftContext, owner: ts.ClassLikeDeclaration): Promise<Callable> {
  const uses: ts.Node[] = [];
  const sharers = [owner];
  /** These construct whichever class the object is of. */
  const dynamic = new Set<ts.Node>();
  const overriders: ts.Node[] = [];
  for (const sharer of sharers) {
    const name = ts.isVariableDeclaration(sharer.parent) ? sharer.parent.name : sharer.name;
    const site = name && viewOf(context).spanOf(name);
    if (!name || !site) {
      const concern = {
        problem: "The uses of a class without a name cannot be found.",
        remedy: "Name the class first.",
      };
      objectTo(context, concern, [sharer, "has no name"]);
      continue;
    }
    const statics = sharer.members.filter((member) => hasModifier(member, ts.SyntaxKind.StaticKeyword));
    const selves = statics.flatMap((member) => contextUsesOf(partsOf(member)).this);
    const reads = throughAliases([...selves, ...constructorReadsOf(viewOf(context), sharer)].map(withWrappers));
    for (const read of reads.map(withWrappers))
      if (ts.isNewExpression(read.parent) && read.parent.expression === read) dynamic.add(read);
    uses.push(...usesOfOwnName(sharer));
    const found = await findUses(context, site);
    if (sharer === owner && found.isTiedToForeign) throw notOurs(context, name.getText(), owner);
    objectToEscapes(context, name.getText(), found);
    for (const use of throughAliases(found.uses)) {
      const heir = heirAt(use);
      const body = heir && constructorsOf(heir).find((each) => each.body)?.body;
      if (!heir) uses.push(use);
      else if (body) uses.push(...contextUsesOf(body).super.filter(({ parent }) => ts.isCallExpression(parent)));
      else sharers.push(heir);
      if (heir && body) overriders.push(heir);
    }
  }
  // An object that is known only by a base may be of any class under that base.
  const hasBase = heritageOf(viewOf(context), owner).classes.length > 1;
  for (const use of dynamic) {
    const mayBeOther = overriders.length > 0 || (hasBase && !isInside(use, sharers));
    if (!mayBeOther || (await runsOnlyFor(context, use, sharers))) continue;
    const concern = {
      problem: "A call may reach the constructor of a base or subclass too, which keeps its parameters.",
      remedy: "Name the class that it constructs.",
    };
    objectTo(
      context,
      concern,
      [use, "constructs the class of its object"],
      ...overriders.map((heir): Evidence => [heir, "has a constructor of its own"]),
    );
  }
  return { signatures: constructorsOf(owner), uses: [...uses, ...dynamic], untyped: [], mocks: [], isMember: true };
}

/** Whether code is in a static member that is only ever taken from one of these classes, by its name. */
async function runsOnlyFor(
  context: DraftContext,
  code: ts.Node,
  classes: readonly ts.ClassLikeDeclaration[],
): Promise<boolean> {
  const member = ts.findAncestor(code, ts.isClassElement);
  const name = member && hasModifier(member, ts.SyntaxKind.StaticKeyword) ? nameChildOf(member) : undefined;
  const site = name && viewOf(context).spanOf(name);
  if (!site) return false;
  const names = classes.map((each) => each.name?.text);
  const { uses } = await findUses(context, site);
  return uses.every((use) => ts.isPropertyAccessExpression(use) && names.includes(use.expression.getText()));
}

function notOurs(context: DraftContext, name: string, declaration: ts.Node): Error {
  const concern = {
    problem: `${name} has to match code outside the workspace, such as a dependency or the standard library.`,
    remedy: "Keep its parameters as they are there.",
  };
  return cannot(context, concern, [declaration, "overrides, implements or describes that"]);
}

function isAssignedMember(declaration: ts.Node): boolean {
  return ts.isPropertyAccessExpression(declaration) && !isExportsObject(declaration.expression);
}

function holdsFunction(declaration: ts.Node): boolean {
  return partsOf(declaration).some(ts.isFunctionLikeDeclaration);
}

function constructorsOf({ members }: ts.ClassLikeDeclaration): ts.ConstructorDeclaration[] {
  return members.filter(ts.isConstructorDeclaration);
}

function partsOf(member: ts.Node): ts.Node[] {
  const { body, initializer } = member as { body?: ts.Node; initializer?: ts.Node };
  return [body, initializer].filter((part) => part !== undefined);
}

function heirAt({ parent }: ts.Node): ts.ClassLikeDeclaration | undefined {
  const clause = parent.parent;
  const isBase = ts.isHeritageClause(clause) && clause.token === ts.SyntaxKind.ExtendsKeyword;
  return isBase && ts.isClassLikeDeclaration(clause.parent) ? clause.parent : undefined;
}
