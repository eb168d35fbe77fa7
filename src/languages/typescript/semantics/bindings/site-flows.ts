// Asks the checker, at each site of a file, which type is given and which receives it.

import * as ts from "typescript/ast";
import {
  all,
  type Checker,
  type NodeHandle,
  type Signature,
  SignatureKind,
  SymbolFlags,
  type Type,
  TypeFlags,
} from "typescript/sync";
import { groupBy } from "../../../../workspace/group-by.js";
import type { LoadedProject } from "../../compiler/loaded-project.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { keepsKeysTyped } from "../../frameworks/typed-libraries.js";
import { uncheckedTypeParametersOf } from "../../scopes/type-parameters.js";
import { hasModifier, unwrap, walk } from "../../syntax/nodes.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { SAYS_NOTHING, STRUCTURED } from "../type-flags.js";
import { finalSymbol, withoutNoInfer } from "./declaration-refs.js";
import { comparedTypesOf } from "./expectations.js";
import { type FlowSite, isChoice, sitesIn } from "./flow-sites.js";
import { takersOfToken } from "./injection-tokens.js";

export interface Flow {
  source: Type;
  target: Type;
  site: ts.Node;
}

const flowsByView = new WeakMap<CompilerView, Map<ts.SourceFile, Flow[]>>();

/** Each file is asked about once in a view, however many members are searched for. */
export function flowsIn(view: CompilerView, files: readonly string[]): Map<LoadedProject, Flow[]> {
  const known = flowsByView.get(view) ?? new Map<ts.SourceFile, Flow[]>();
  flowsByView.set(view, known);
  const result = new Map<LoadedProject, Flow[]>();
  for (const [project, opened] of groupBy(view.openAll(files), (file) => file.project)) {
    const trees = opened.map(({ sourceFile }) => sourceFile);
    const fresh = trees.filter((tree) => !known.has(tree));
    const sites: FlowSite[] = [];
    for (const tree of fresh) walk(tree, (node) => void sites.push(...sitesIn(node)));
    const reader = new SiteReader(view, project.checker);
    const flows = askEach(view.compiler.api, sites, (site) => reader.flowsAt(site)).flat();
    const byTree = groupBy(flows, ({ site }) => site.getSourceFile());
    for (const tree of fresh) known.set(tree, byTree.get(tree) ?? []);
    result.set(
      project,
      trees.flatMap((tree) => known.get(tree) ?? []),
    );
  }
  return result;
}

class SiteReader {
  readonly #view: CompilerView;
  readonly #checker: Checker;

  constructor(view: CompilerView, checker: Checker) {
    this.#view = view;
    this.#checker = checker;
  }

  *flowsAt(site: FlowSite): Query<Flow[]> {
    const checker = this.#checker;
    const { kind, node } = site;
    if (kind === "value") return yield* this.#valueFlows(node);
    if (kind === "call") return yield* this.#callFlows(node as ts.CallExpression | ts.NewExpression);
    if (kind === "instantiation") return yield* this.#instantiationFlows(node);
    if (kind === "spread") return yield* this.#spreadFlows(node);
    if (kind === "predicate") return yield* this.#predicateFlows(node);
    if (kind === "thrown" || kind === "injected") {
      const [own, unknown] = yield* all(checker.getTypeAtLocation.gen(node), checker.getUnknownType.gen());
      return kind === "thrown" ? pairUp([own], [unknown], node) : pairUp([unknown], [own], node);
    }
    if (kind === "expected") {
      const [source, targets] = yield* all(checker.getTypeAtLocation.gen(node), comparedTypesOf(checker, node));
      return targets.flatMap((target) =>
        target.flags & source.flags & TypeFlags.Object ? { source, target, site: node } : [],
      );
    }
    if (kind === "overload") {
      const signatures = [site.other, node].map((each) => checker.getSignatureFromDeclaration.gen(each));
      const [runs, shown] = yield* all(...signatures);
      return runs && shown ? yield* signatureFlows(checker, runs, shown, node) : [];
    }
    if (kind === "disguised") {
      const target = yield* checker.getContextualType.gen(site.cast as ts.Expression);
      return target ? pairUp([yield* checker.getTypeAtLocation.gen(node)], [target], node) : [];
    }
    if (kind === "provider") {
      const [given, token] = yield* checker.getTypeAtLocation.gen([node, site.token]);
      const source = site.isMade ? yield* this.#productOf(given) : given;
      const provided = yield* this.#providedBy(token);
      const takers = provided ? [] : takersOfToken(this.#view, checker, site.token);
      const targets = takers.length > 0 ? yield* checker.getTypeAtLocation.gen(takers) : [provided];
      return targets.flatMap((target) => pairUp([source], [target], node));
    }
    if (kind === "mixin") {
      const instance = yield* checker.getTypeAtLocation.gen(node);
      const parts = instance.isIntersectionType() ? yield* instance.getTypes.gen() : [];
      return parts.flatMap((source, index) => parts.slice(index + 1).map((target) => ({ source, target, site: node })));
    }
    const nodes = kind === "merge" ? [node, site.other] : [node.parent, ...node.types];
    const [source, ...declared] = yield* checker.getTypeAtLocation.gen(nodes);
    // The target of `Object.assign(this, props)` is a type parameter, and has the members of its constraint.
    const targets = yield* all(...declared.map((type) => checker.getApparentType.gen(type)));
    return pairUp(
      targets.map(() => source),
      targets,
      node,
    );
  }

  /** A class stands for its instance, and an `InjectionToken<T>` for its `T`. */
  *#providedBy(token: Type | undefined): Query<Type | undefined> {
    if (token?.isTypeReference()) return (yield* this.#checker.getTypeArguments.gen(token))[0];
    return yield* this.#productOf(token);
  }

  /** An instance of a class, or the result of a function. */
  *#productOf(maker: Type | undefined): Query<Type | undefined> {
    if (!maker) return undefined;
    const kinds = [SignatureKind.Construct, SignatureKind.Call];
    const [signature] = (yield* all(...kinds.map((kind) => this.#checker.getSignaturesOfType.gen(maker, kind)))).flat();
    return signature && (yield* this.#checker.getAwaitedType.gen(yield* signature.getReturnType.gen()));
  }

  *#valueFlows(site: ts.Node): Query<Flow[]> {
    const checker = this.#checker;
    const contextual = isChoice(site.parent) ? undefined : yield* checker.getContextualType.gen(site as ts.Expression);
    const target = contextual ? withoutNoInfer(contextual) : yield* this.#mergedTypeAround(site);
    if (!target || !(target.flags & (STRUCTURED | SAYS_NOTHING))) return [];
    return pairUp([yield* checker.getTypeAtLocation.gen(site)], [target], site);
  }

  /** The one type that is inferred for a value and its fellows in a choice, an array or a function's returns. */
  *#mergedTypeAround({ parent }: ts.Node): Query<Type | undefined> {
    const checker = this.#checker;
    if (isChoice(parent)) return yield* checker.getTypeAtLocation.gen(parent);
    if (ts.isArrayLiteralExpression(parent))
      return yield* (yield* checker.getTypeAtLocation.gen(parent)).getNumberIndexType.gen();
    const owner = ts.isReturnStatement(parent) ? ts.findAncestor(parent, ts.isFunctionLike) : undefined;
    const returned = owner && (yield* (yield* checker.getSignatureFromDeclaration.gen(owner)).getReturnType.gen());
    const isAsync = owner && hasModifier(owner, ts.SyntaxKind.AsyncKeyword);
    return returned && isAsync ? yield* checker.getAwaitedType.gen(returned) : returned;
  }

  /** An argument for `<T extends Options>` is received as its own type, and meets Options only here. */
  *#callFlows(site: ts.CallExpression | ts.NewExpression): Query<Flow[]> {
    const checker = this.#checker;
    const signature = yield* checker.getResolvedSignature.gen(site);
    const flows = signature.thisParameter ? yield* this.#receiverFlows(site, signature) : [];
    const generic = signature.target === undefined ? undefined : yield* signature.getTarget.gen();
    if (!generic?.typeParameters?.length) return flows;
    const [parameters, sources] = yield* all(generic.getTypeParameters.gen(), signature.getTypeArguments.gen());
    const targets = yield* all(...parameters.map((parameter) => parameter.getConstraint.gen()));
    const claimed = yield* this.#claimsOf(site, signature, sources);
    const unknown = claimed.length > 0 ? yield* checker.getUnknownType.gen() : undefined;
    const claims = pairUp(
      claimed.map(() => unknown),
      claimed,
      site,
    );
    // Inside a generic class, its parameter stands for the argument.
    const kept = ts.isNewExpression(site) ? parameters : [];
    return [...flows, ...pairUp(sources, targets, site), ...pairUp(sources, kept, site), ...claims];
  }

  /** The type arguments that are casts, as that of `get<T>(key: string): T` is. */
  *#claimsOf(site: ts.CallExpression | ts.NewExpression, signature: Signature, given: readonly Type[]): Query<Type[]> {
    const checker = this.#checker;
    const { declaration } = signature;
    if (!declaration) return [];
    const isOwn = this.#view.sourcePathOf(declaration.path) !== undefined;
    const isWritten = site.typeArguments !== undefined || ts.isAssertionExpression(site.parent);
    if (!isOwn && (!isWritten || !ts.isCallExpression(site) || isPlatformFile(declaration.path))) return [];
    if (!isOwn && keepsKeysTyped(declaration.path, site.expression.getText())) return [];
    const callee = (yield* declaration.resolve.gen()) as ts.Node | undefined;
    if (!callee || !ts.isSignatureDeclaration(callee)) return [];
    const positions = uncheckedTypeParametersOf(callee);
    const unchecked = positions.flatMap((position) => given[position] ?? []);
    if (isOwn || unchecked.length === 0) return unchecked;
    // A library's `useState<T>()` only makes room for one.
    const result = yield* (yield* signature.getReturnType.gen()).getNonNullableType.gen();
    // As in `get<Input, Result = Input>(token: Class<Input>): Result`.
    if (given.some((type, position) => type === result && !positions.includes(position))) return [];
    const areGiven = yield* all(...unchecked.map((type) => checker.isTypeAssignableTo.gen(result, type)));
    return areGiven.includes(true) ? [result] : [];
  }

  *#receiverFlows(site: ts.CallExpression | ts.NewExpression, signature: Signature): Query<Flow[]> {
    const callee = unwrap(site.expression);
    const parameter = yield* signature.getThisParameter.gen();
    if (!parameter || !ts.isAccessExpression(callee)) return [];
    const source = yield* this.#checker.getTypeAtLocation.gen(callee.expression);
    return pairUp([source], [yield* this.#checker.getTypeOfSymbol.gen(parameter)], site);
  }

  *#instantiationFlows(site: ts.TypeReferenceNode | ts.ExpressionWithTypeArguments): Query<Flow[]> {
    const checker = this.#checker;
    const name = ts.isTypeReferenceNode(site) ? site.typeName : site.expression;
    const written = (): Query<Type[]> => checker.getTypeAtLocation.gen([...(site.typeArguments ?? [])]);
    // These pick the members of a union by their shape.
    if (/^(Extract|Exclude)$/.test(name.getText())) {
      const [union, shape] = yield* written();
      return pairUp([union], [shape], site);
    }
    const symbol = yield* finalSymbol(checker, yield* checker.getSymbolAtLocation.gen(name));
    const generic = symbol && (yield* checker.getDeclaredTypeOfSymbol.gen(symbol));
    if (!generic) return [];
    const parameters = generic.isClassOrInterface()
      ? yield* generic.getLocalTypeParameters.gen()
      : yield* generic.getAliasTypeArguments.gen();
    const targets = yield* all(
      ...parameters.flatMap((each) => (each.isTypeParameter() ? [each.getConstraint.gen()] : [])),
    );
    const isOwnClass = symbol.flags & SymbolFlags.Class && this.#isOwn(symbol.declarations[0]);
    if (!isOwnClass && !targets.some((each) => each && each.flags & STRUCTURED)) return [];
    const sources = yield* written();
    return [...pairUp(sources, targets, site), ...pairUp(sources, isOwnClass ? parameters : [], site)];
  }

  #isOwn(declaration: NodeHandle | undefined): declaration is NodeHandle {
    return declaration !== undefined && this.#view.sourcePathOf(declaration.path) !== undefined;
  }

  *#spreadFlows(site: ts.SpreadElement): Query<Flow[]> {
    const checker = this.#checker;
    const call = site.parent as ts.CallExpression;
    const [list, signature] = yield* all(
      checker.getTypeAtLocation.gen(site.expression),
      checker.getResolvedSignature.gen(call),
    );
    const sources = list.isTupleType()
      ? yield* checker.getTypeArguments.gen(list)
      : [yield* checker.getTypeAtLocation.gen(site)];
    const first = call.arguments.indexOf(site);
    const targets = yield* all(...sources.map((_, index) => checker.getParameterType.gen(signature, first + index)));
    return pairUp(sources, targets, site);
  }

  *#predicateFlows(site: ts.TypePredicateNode): Query<Flow[]> {
    const parameters = ts.isSignatureDeclaration(site.parent) ? [...site.parent.parameters] : [];
    const tested = parameters.find(({ name }) => name.getText() === site.parameterName.getText());
    if (!tested || !site.type) return [];
    const [source, target] = yield* this.#checker.getTypeAtLocation.gen([tested, site.type]);
    return pairUp([source], [target], site);
  }
}

/** A function's result flows with it, and its parameters against it. */
export function* signatureFlows(checker: Checker, from: Signature, to: Signature, site: ts.Node): Query<Flow[]> {
  // A rest parameter gives a value to each parameter of the function that stands in for it.
  const count = to.hasRestParameter ? from.parameters.length : Math.min(from.parameters.length, to.parameters.length);
  const positions = [...Array(count).keys()];
  const sources = yield* all(from.getReturnType.gen(), ...positions.map((at) => checker.getParameterType.gen(to, at)));
  const targets = yield* all(to.getReturnType.gen(), ...positions.map((at) => checker.getParameterType.gen(from, at)));
  return pairUp(sources, targets, site);
}

export function pairUp(
  sources: readonly (Type | undefined)[],
  targets: readonly (Type | undefined)[],
  site: ts.Node,
): Flow[] {
  return sources.flatMap((source, index) => {
    const target = targets[index];
    return source && target ? [{ source: withoutNoInfer(source), target: withoutNoInfer(target), site }] : [];
  });
}
