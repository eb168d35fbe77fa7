import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { withoutBrackets } from "../../../rewrite/values.js";
import { loopsAround } from "../../../scopes/control-flow.js";
import { functionOf, isInside } from "../../../scopes/nesting.js";
import { freeUsesIn, isCaptured, type Use, type Variable } from "../../../scopes/variables.js";
import { hasModifier } from "../../../syntax/nodes.js";
import { contextualTypeOf } from "../annotations.js";
import { composeType, plainType, type TypeWriter, unionOf, type WrittenType } from "../type-writer.js";
import type { CodeFacts } from "./analysis.js";
import { type Crossing, hasValue } from "./data-flow.js";
import { NEXT, type Outcome, type Protocol, valuesOf } from "./outcomes.js";
import { isVisibleFrom, type Placement } from "./placement.js";

/** The types of what a new function takes and gives. */
export class Signature {
  readonly #facts: CodeFacts;
  readonly #checker: Checker;
  readonly #writer: TypeWriter;
  /** Keep literal and narrowed types, which read worse and are seldom needed. */
  readonly #isExact: boolean;

  constructor(facts: CodeFacts, checker: Checker, writer: TypeWriter, isExact: boolean) {
    this.#facts = facts;
    this.#checker = checker;
    this.#writer = writer;
    this.#isExact = isExact;
  }

  declaredType(variable: Variable): WrittenType | undefined {
    return this.#write(this.#declared(variable), variable);
  }

  /** The variable's type where the selection starts. */
  parameterType(crossing: Crossing): WrittenType | undefined {
    const narrowed = this.#narrowedAtStart(crossing);
    const isUsable = narrowed && (this.#isExact || (!crossing.isWritten && !isUnit(narrowed)));
    if (!isUsable) return this.declaredType(crossing.variable);
    const declared = this.#declared(crossing.variable);
    if (!declared.isTypeParameter() || this.#checker.isTypeAssignableTo(narrowed, declared))
      return this.#write(narrowed, crossing.variable);
    // To read a member of a T, the compiler puts T's constraint in its place.
    if (this.#checker.getBaseConstraintOfType(declared) === narrowed) return this.#writer.write(declared);
    return composeType([this.#writer.write(declared), this.#writer.write(narrowed)], ([generic, narrow = ""]) =>
      narrowed.isUnionType() ? `${generic} & (${narrow})` : `${generic} & ${narrow}`,
    );
  }

  isNarrowedAtStart(crossing: Crossing): boolean {
    return this.#narrowedAtStart(crossing) !== undefined;
  }

  /** What the selection has proved about a variable by the time it ends, if anything. */
  provedType(crossing: Crossing): WrittenType | undefined {
    const after = this.#typeAfter(crossing.variable);
    const before = this.#narrowedAtStart(crossing) ?? this.#declared(crossing.variable);
    return after && !this.#checker.isTypeAssignableTo(before, after) ? this.#writer.write(after) : undefined;
  }

  thisType(): WrittenType | undefined {
    const [use] = this.#facts.context.this;
    return use && this.#writer.write(this.#checker.getTypeAtLocation(use));
  }

  expressionResult(isBoxed: boolean): WrittenType | undefined {
    const [place] = this.#facts.code.nodes;
    const value = withoutBrackets(place);
    const own = this.#checker.getTypeAtLocation(value);
    const isShaped =
      ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value) || ts.isFunctionLikeDeclaration(value);
    const wanted =
      isShaped && !this.#isExact ? contextualTypeOf(this.#checker, place)?.getNonNullableType() : undefined;
    const isNamed =
      wanted && (wanted.getAliasSymbol() || (wanted.isClassOrInterface() && !ts.isArrayLiteralExpression(value)));
    const written = this.#writer.write(isNamed ? wanted : this.#widen(own));
    return this.#wrap(isBoxed ? objectType([["value", written]]) : written);
  }

  result(protocol: Protocol, keys: { exit: string; value: string }, quote: string): WrittenType | undefined {
    const undefinedType = plainType("undefined");
    const fieldsOf = (outcome: Outcome): Field[] => [
      ...(outcome.hasValue ? [[keys.value, this.#returned(outcome)] as const] : []),
      ...outcome.outputs.map((output) => [output.variable.name, this.#outputType(output, outcome)] as const),
    ];
    switch (protocol.form) {
      case "never":
        return this.#wrap(plainType("never"));
      case "flag":
        return this.#wrap(plainType("boolean"));
      case "value-or-next":
        return this.#wrap(unionOf([this.#returned(protocol.other), undefinedType]));
      case "box-or-next":
        return this.#wrap(unionOf([objectType(fieldsOf(protocol.other)), undefinedType]));
      case "outputs-or-exit":
        return this.#wrap(unionOf([objectType(fieldsOf(protocol.next)), undefinedType]));
      case "single": {
        const fields = fieldsOf(protocol.outcome);
        return this.#wrap(protocol.isBoxed ? objectType(fields) : fields[0] ? fields[0][1] : plainType("void"));
      }
      case "tagged": {
        const tagOf = ({ action }: Outcome): Field => [keys.exit, plainType(quote + action + quote)];
        return this.#wrap(
          unionOf(protocol.outcomes.map((outcome) => objectType([tagOf(outcome), ...fieldsOf(outcome)]))),
        );
      }
    }
  }

  #declared({ declarations, uses }: Variable): Type {
    const [name] = declarations;
    if (!name) return this.#checker.getAnyType();
    const { parent } = name;
    const isValue =
      ts.isVariableDeclaration(parent) || ts.isParameterDeclaration(parent) || ts.isBindingElement(parent);
    const symbol = isValue ? undefined : this.#checker.getSymbolAtLocation(name);
    if (symbol) return this.#checker.getTypeOfSymbol(symbol);
    const type = this.#checker.getTypeAtLocation(name);
    // `let a;` and `const list = []` get their types from what is done to them later.
    const isEvolving =
      ts.isVariableDeclaration(parent) &&
      !parent.type &&
      /^(?:|\[\s*\]|null|undefined)$/.test(parent.initializer?.getText() ?? "");
    const lastRead =
      isEvolving && ts.isVariableStatement(parent.parent.parent) ? uses.findLast(({ reads }) => reads) : undefined;
    const settled = lastRead ? this.#checker.getTypeAtLocation(lastRead.node) : type;
    return annotationOf(name) ? settled : this.#widen(settled, !lastRead);
  }

  #widen(type: Type, onlyUnit = false): Type {
    const isKept = this.#isExact || (onlyUnit && !isUnit(type)) || type.getAliasSymbol() !== undefined;
    return isKept ? type : this.#checker.getBaseTypeOfLiteralType(type);
  }

  #write(type: Type, { declarations: [name] }: Variable): WrittenType | undefined {
    return this.#writer.writeAs(type, name && annotationOf(name));
  }

  #narrowedAtStart({ variable, uses }: Crossing): Type | undefined {
    const running = uses.filter(({ inType }) => !inType);
    const isDirect = ({ node }: Use): boolean => functionOf(node) === functionOf(this.#facts.code.nodes[0]);
    // In `a = a.next` the read comes first.
    const isAfterWrite = (use: Use): boolean =>
      running.some(({ node, writes }) => writes && node.pos < use.node.pos && !isInside(use.node, node.parent));
    const reads = running.filter((use) => !use.writes && !isAfterWrite(use));
    const first = reads.find(isDirect) ?? reads[0];
    const type = first && this.#checker.getTypeAtLocation(first.node);
    const declared = this.#declared(variable);
    const isNarrower =
      type &&
      type !== declared &&
      (declared.flags & TypeFlags.Any ||
        !this.#checker.isTypeAssignableTo(declared, type) ||
        declared.isTypeParameter());
    return isNarrower && !(type.flags & TypeFlags.Any) ? type : undefined;
  }

  #typeAfter(variable: Variable): Type | undefined {
    const { nodes, span } = this.#facts.code;
    const next = variable.uses.find(({ node, inType }) => !inType && node.end > span.end);
    const isCarried = variable.uses.some(
      ({ node }) =>
        node.end < span.end &&
        isInside(
          node,
          loopsAround(nodes[0]).filter((loop) => isInside(loop, variable.scope)),
        ),
    );
    const isDirect =
      next && (!isCaptured(next) || functionOf(next.node) === functionOf(nodes[0]) || variable.kind === "const");
    return next && isDirect && !next.writes && !(isCarried && variable.kind !== "const")
      ? this.#checker.getTypeAtLocation(next.node)
      : undefined;
  }

  #outputType({ variable }: Crossing, outcome: Outcome): WrittenType | undefined {
    const narrowed =
      this.#isExact && outcome.action === NEXT && outcome.exits.length === 0 ? this.#typeAfter(variable) : undefined;
    return narrowed ? this.#write(narrowed, variable) : this.declaredType(variable);
  }

  /** The type of what the code returns from the function around it. */
  #returned(outcome: Outcome): WrittenType | undefined {
    const checker = this.#checker;
    const owner = functionOf(this.#facts.code.nodes[0]);
    const types = checker.getTypeAtLocation(valuesOf(outcome));
    const hasBare = outcome.isAtEnd || !outcome.exits.every(hasValue);
    if (ts.isFunctionLikeDeclaration(owner) && !this.#isExact) {
      const whole = checker.getSignatureFromDeclaration(owner).getReturnType();
      const wanted = hasModifier(owner, ts.SyntaxKind.AsyncKeyword) ? checker.getAwaitedType(whole) : whole;
      const fits = (type: Type): boolean => wanted !== undefined && checker.isTypeAssignableTo(type, wanted);
      const isAdopted = (type: Type): boolean => this.#facts.isAsync && fits(checker.getAwaitedType(type) ?? type);
      if (wanted && types.every((type) => fits(type) || isAdopted(type)))
        return this.#writer.writeAs(wanted, owner.type);
    }
    const written = types.map((type) => this.#writer.write(this.#widen(type)));
    return unionOf([...written, ...(hasBare ? [plainType("undefined")] : [])]);
  }

  #wrap(result: WrittenType | undefined): WrittenType | undefined {
    const { isAsync, isGenerator, code } = this.#facts;
    if (!isGenerator) return isAsync ? composeType([result], ([text]) => `Promise<${text}>`) : result;
    const owner = functionOf(code.nodes[0]);
    const declared = ts.isFunctionLikeDeclaration(owner)
      ? owner.type && this.#checker.getTypeFromTypeNode(owner.type)
      : undefined;
    if (!declared?.isTypeReference()) return undefined;
    const [yielded, , sent] = this.#checker.getTypeArguments(declared);
    const isSent = sent && !(sent.flags & TypeFlags.Any);
    const parts = [yielded && this.#writer.write(yielded), result, ...(isSent ? [this.#writer.write(sent)] : [])];
    return composeType(parts, (texts) => `${isAsync ? "Async" : ""}Generator<${texts.join(", ")}>`);
  }
}

type Field = readonly [name: string, type: WrittenType | undefined];

function objectType(fields: readonly Field[]): WrittenType | undefined {
  const types = fields.map(([, type]) => type);
  return composeType(
    types,
    (texts) => `{ ${texts.map((text, index) => `${fields[index]?.[0]}: ${text}`).join("; ")} }`,
  );
}

export function annotationOf({ parent }: ts.Node): ts.TypeNode | undefined {
  return ts.isVariableDeclaration(parent) || ts.isParameterDeclaration(parent) ? parent.type : undefined;
}

function isUnit(type: Type): boolean {
  return (type.flags & (TypeFlags.Unit | TypeFlags.Never)) !== 0;
}

/**
 * The type parameters that the function must declare again to name these types, in their original order. Undefined
 * if one of the names is a local type that it cannot see.
 */
export function typeParametersFor(
  names: readonly Variable[],
  placement: Placement,
): ts.TypeParameterDeclaration[] | undefined {
  const hidden = new Set(names.filter((variable) => !isVisibleFrom(placement, variable)));
  const declarations: ts.TypeParameterDeclaration[] = [];
  for (const variable of hidden) {
    const declaration = variable.declarations[0]?.parent;
    if (!declaration || !ts.isTypeParameterDeclaration(declaration)) return undefined;
    declarations.push(declaration);
    for (const { variable: other } of freeUsesIn(declaration.constraint ?? []))
      if (other && !isVisibleFrom(placement, other)) hidden.add(other);
  }
  return declarations.sort((a, b) => a.pos - b.pos);
}
