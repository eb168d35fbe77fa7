import * as ts from "typescript/ast";
import { SymbolFlags } from "typescript/sync";
import type { Location } from "../../api/navigation.js";
import { askEach } from "../compiler/requests.js";
import type { CompilerView } from "../compiler/view.js";
import { refsOf } from "../semantics/bindings/declaration-refs.js";
import type { Occurrence } from "../semantics/bindings/occurrences.js";
import { hasModifier, nameChildOf, unwrap } from "../syntax/nodes.js";
import { locateDeclaration, locateOccurrence, qualifiedBy, type Subject, subjectAt } from "./subject.js";
import { usesOf } from "./uses.js";

const TYPE = SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.TypeAlias;

/** Which declarations of one member override or implement which. */
export class MemberHierarchy {
  readonly #links: { use: Occurrence; own: string[]; bases: string[] }[];

  constructor(view: CompilerView, uses: readonly Occurrence[]) {
    const declaring = uses.filter(
      ({ node }) => nameChildOf(node.parent) === node && !ts.isPropertyAccessExpression(node.parent),
    );
    const symbols = askEach(view.compiler.api, declaring, ({ project, node }) =>
      project.checker.getSymbolAtLocation.gen(node),
    );
    this.#links = declaring.map((use, index) => {
      const own = refsOf(view, [symbols[index]]).map(({ key }) => key);
      return {
        use,
        own,
        bases: [...use.local, ...use.outer].map(({ key }) => key).filter((key) => !own.includes(key)),
      };
    });
  }

  /** The keys of the subject's declarations, and of all that it overrides or that overrides it. */
  reach({ refs }: Subject, towards: "bases" | "own"): Set<string> {
    const keys = new Set(refs.map(({ key }) => key));
    const from = towards === "own" ? "bases" : "own";
    for (const key of keys) {
      for (const link of this.#links) if (link[from].includes(key)) for (const next of link[towards]) keys.add(next);
    }
    return keys;
  }

  overridesOf(subject: Subject): Occurrence[] {
    const below = this.reach(subject, "own");
    return this.#links.filter(({ bases }) => bases.some((key) => below.has(key))).map(({ use }) => use);
  }
}

export function implementationsOf(view: CompilerView, subject: Subject): Location[] {
  if (subject.symbol.flags & TYPE) return implementorsOf(view, subject);
  const overrides = new MemberHierarchy(view, usesOf(view, subject)).overridesOf(subject);
  return overrides.filter(({ node }) => isConcrete(node.parent)).map((use) => locateOccurrence(view, use));
}

/** Every type that extends or implements it, however indirectly, and each literal that is declared to be one. */
function implementorsOf(view: CompilerView, root: Subject): Location[] {
  const found = new Set<ts.Node>();
  const pending = [root];
  for (const subject of pending) {
    for (const { node } of usesOf(view, subject)) {
      const reference = qualifiedBy(node).parent;
      const holder = reference.parent;
      if (!holder || !ts.isHeritageClause(holder)) {
        const literal = ts.isTypeReferenceNode(reference) ? literalTypedBy(reference) : undefined;
        if (literal) found.add(literal);
      } else if (!found.has(holder.parent)) {
        found.add(holder.parent);
        const { path, start } = locateDeclaration(view, holder.parent);
        const heir = subjectAt(view, { path, offset: start });
        if (heir && heir.symbol.flags & TYPE) pending.push(heir);
      }
    }
  }
  return [...found].map((node) => locateDeclaration(view, node));
}

/** The variable or literal in `const a: T = {…}`, `{…} satisfies T` and `(): T => ({…})`. */
function literalTypedBy(type: ts.Node): ts.Node | undefined {
  const holder = type.parent as ts.Node & Partial<Record<"type" | "initializer" | "expression" | "body", ts.Node>>;
  if (holder.type !== type) return undefined;
  const { body } = holder;
  const returned = body && ts.isBlock(body) ? [...body.statements].find(ts.isReturnStatement)?.expression : body;
  const value = returned ?? holder.initializer ?? holder.expression;
  const literal = value && unwrap(value);
  if (!literal || !(ts.isObjectLiteralExpression(literal) || ts.isFunctionLike(literal))) return undefined;
  return [holder, holder.parent].find((node) => !returned && ts.isVariableDeclaration(node)) ?? literal;
}

function isConcrete(member: ts.Node): boolean {
  if (ts.isMethodDeclaration(member)) return member.body !== undefined;
  const isInType = ts.isInterfaceDeclaration(member.parent) || ts.isTypeLiteralNode(member.parent);
  return !isInType && !ts.isBindingElement(member) && !hasModifier(member, ts.SyntaxKind.AbstractKeyword);
}
