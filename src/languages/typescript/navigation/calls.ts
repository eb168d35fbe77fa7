import * as ts from "typescript/ast";
import { SignatureKind, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync";
import type { FileSymbol } from "../../../model/file-symbols.js";
import { baseName } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import type { Call, Location } from "../../api/navigation.js";
import { symbolsOf } from "../../api/symbols.js";
import { askEach, type Query } from "../compiler/requests.js";
import type { CompilerView } from "../compiler/view.js";
import { traitsOf } from "../outline/outline.js";
import { finalSymbol, refsOf } from "../semantics/bindings/declaration-refs.js";
import { nameChildOf, nameSpanOf, unwrap, walk } from "../syntax/nodes.js";
import { MemberHierarchy } from "./implementations.js";
import {
  declarationsOf,
  locate,
  locateDeclaration,
  locateOccurrence,
  qualifiedBy,
  type Subject,
  withoutOverloads,
} from "./subject.js";
import { classOfConstructor, constructionsOf, usesOf } from "./uses.js";

const CALLED =
  SymbolFlags.Function | SymbolFlags.Method | SymbolFlags.Class | SymbolFlags.Constructor | SymbolFlags.Accessor;
/** `f.call(…)` and `f.apply(…)` call `f`. */
const FORWARDERS = ["call", "apply"];

export function isCallable({ symbol, project: { checker } }: Subject): boolean {
  if (symbol.flags & CALLED) return true;
  if (!(symbol.flags & SymbolFlags.Value)) return false;
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(symbol));
  return [SignatureKind.Call, SignatureKind.Construct].some(
    (kind) => checker.getSignaturesOfType(type, kind).length > 0,
  );
}

export async function incomingCalls(context: Context, view: CompilerView, subject: Subject): Promise<Call[]> {
  const calls: Call[] = [];
  for (const site of callSitesOf(view, subject)) {
    const symbols = await symbolsOf(context, site.path);
    const caller =
      symbols.enclosing(site.start, ownsItsCalls) ?? symbols.enclosing(site.start, ({ isLocal }) => !isLocal);
    const location = { ...site, ...(caller?.nameSpan ?? { start: 0, end: 0 }) };
    calls.push({ name: caller?.name ?? baseName(site.path), kind: caller?.kind ?? "File", location, sites: [site] });
  }
  return calls;
}

export function outgoingCalls(view: CompilerView, subject: Subject): Call[] {
  return subject.declarations.flatMap((declared) => {
    const path = view.sourcePathOf(declared.getSourceFile().fileName);
    if (path === undefined) return [];
    // The asker's project has this very file loaded, so its checker can answer for it.
    const { checker } = subject.project;
    const isBuiltIn = (name: ts.Node | undefined): boolean =>
      name !== undefined && refsOf(view, [checker.getSymbolAtLocation(name)]).every((ref) => ref.path === undefined);
    const names = calledNamesIn(ts.isPropertyAccessExpression(declared) ? declared.parent : declared, isBuiltIn);
    const symbols = askEach(view.compiler.api, names, function* ({ name }): Query<TsSymbol | undefined> {
      return yield* finalSymbol(checker, yield* checker.getSymbolAtLocation.gen(name));
    });
    return names.flatMap(({ name, isRead }, index): Call[] => {
      const symbol = symbols[index];
      if (!symbol || (isRead && !(symbol.flags & SymbolFlags.Accessor))) return [];
      const declarations = withoutOverloads(declarationsOf(symbol));
      const callee = declarations.find((node) => !ts.isInterfaceDeclaration(node) && !ts.isTypeAliasDeclaration(node));
      if (!callee || ts.isSourceFile(callee)) return [];
      const location = locateDeclaration(view, callee);
      const sites = [locate(view, name.getSourceFile(), nameSpanOf(name))];
      const text = location.document.text.slice(location.start, location.end);
      return [{ name: text || symbol.name, kind: traitsOf(callee)?.kind ?? "Function", location, sites }];
    });
  });
}

function callSitesOf(view: CompilerView, subject: Subject): Location[] {
  const owner = classOfConstructor(view, subject) ?? (subject.symbol.flags & SymbolFlags.Class ? subject : undefined);
  const uses = usesOf(view, owner ?? subject);
  const isAccessor = (subject.symbol.flags & SymbolFlags.Accessor) !== 0;
  let calls = uses.filter(({ node }) => isCalled(node) || (isAccessor && qualifiedBy(node) !== node));
  if (subject.occurrence?.isMember) {
    // A call of what it overrides may reach it. A call of a sibling that overrides the same cannot.
    const hierarchy = new MemberHierarchy(view, uses);
    const kin = new Set([...hierarchy.reach(subject, "bases"), ...hierarchy.reach(subject, "own")]);
    calls = calls.filter(({ meanings, isMember }) => !isMember || meanings.flat().some(({ key }) => kin.has(key)));
  }
  return [...calls.map((use) => locateOccurrence(view, use)), ...(owner ? constructionsOf(view, owner) : [])];
}

/** A callback, or a method of a literal inside a function, is part of the function around it. */
function ownsItsCalls({ kind, noun, isLocal, parent }: FileSymbol): boolean {
  if (kind === "Function" || kind === "Constructor") return true;
  return (kind === "Method" || noun === "getter" || noun === "setter") && (!isLocal || parent?.kind === "Class");
}

/** What a node calls, if it is a call, a `new`, a tagged template, a decorator or a JSX element. */
function calleeOf(node: ts.Node): ts.Node | undefined {
  if (ts.isTaggedTemplateExpression(node)) return unwrap(node.tag);
  if (ts.isJsxOpeningElement(node) || ts.isJsxSelfClosingElement(node)) {
    return /^[a-z][^.]*$/.test(node.tagName.getText()) ? undefined : node.tagName;
  }
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node) && !ts.isDecorator(node)) return undefined;
  return unwrap(node.expression);
}

function forwardedBy(callee: ts.Node): ts.Node | undefined {
  return ts.isPropertyAccessExpression(callee) && FORWARDERS.includes(callee.name.text)
    ? unwrap(callee.expression)
    : undefined;
}

function isCalled(name: ts.Node): boolean {
  const whole = qualifiedBy(name);
  const call = ts.findAncestor(whole.parent, (node) => calleeOf(node) !== undefined);
  const callee = call && calleeOf(call);
  return callee !== undefined && (callee === whole || forwardedBy(callee) === whole);
}

/** The names that a declaration calls, and the properties that it reads, any of which may be a getter. */
function calledNamesIn(
  declaration: ts.Node,
  isBuiltIn: (name: ts.Node | undefined) => boolean,
): { name: ts.Node; isRead: boolean }[] {
  const names = new Map<ts.Node, boolean>();
  const isClass = traitsOf(declaration)?.kind === "Class";
  walk(declaration, (node) => {
    if (node !== declaration && hasOwnCalls(node, declaration) && !(isClass && ts.isConstructorDeclaration(node)))
      return false;
    const callee = calleeOf(node);
    const name = callee && lastNameOf(callee);
    const forwarded = callee && forwardedBy(callee);
    const meant = forwarded && isBuiltIn(name) ? lastNameOf(forwarded) : name;
    if (meant) names.set(meant, false);
    if (ts.isPropertyAccessExpression(node) && !names.has(node.name)) names.set(node.name, true);
    return true;
  });
  return [...names].map(([name, isRead]) => ({ name, isRead }));
}

/** The counterpart of `ownsItsCalls`, for a node inside `declaration`. */
function hasOwnCalls(node: ts.Node, declaration: ts.Node): boolean {
  if (ts.isClassLikeDeclaration(node.parent)) return ts.isFunctionLike(node) || traitsOf(node)?.kind === "Method";
  return (
    traitsOf(node)?.kind === "Function" &&
    nameChildOf(node) !== undefined &&
    !(ts.isFunctionExpression(node) && node.parent === declaration)
  );
}

function lastNameOf(callee: ts.Node): ts.Node | undefined {
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  if (ts.isElementAccessExpression(callee))
    return ts.isStringLiteralLikeNode(callee.argumentExpression) ? callee.argumentExpression : undefined;
  return ts.isIdentifier(callee) || callee.kind === ts.SyntaxKind.SuperKeyword ? callee : undefined;
}
