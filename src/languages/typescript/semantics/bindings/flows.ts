import * as ts from "typescript/ast";
import {
  all,
  type Checker,
  SignatureKind,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags,
} from "typescript/sync";
import type { Place } from "../../../../plan/change-set.js";
import type { LoadedProject } from "../../compiler/loaded-project.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { hasModifier, walk } from "../../syntax/nodes.js";
import { alternativesOf, type DeclarationRef, refsOf } from "./declaration-refs.js";
import { type FlowSite, isChoice, sitesIn } from "./flow-sites.js";

// Types are compared by shape, so two properties can depend on sharing a name with nothing declared between them:
//
//   interface Options { retries?: number }
//   const config = { retries: 3 };
//   run(config);                              // renaming either one alone compiles, and loses the value
//
// This finds such meetings by pairing the type of each value with the type that receives it.

const STRUCTURED = TypeFlags.Object | TypeFlags.Union | TypeFlags.Intersection | TypeFlags.TypeParameter;

/** A value of one type is received as another. Each side lists its properties by the names that were asked for. */
export interface Meeting {
  place: Place;
  source: Map<string, DeclarationRef[]>;
  target: Map<string, DeclarationRef[]>;
}

interface Flow {
  source: Type;
  target: Type;
  site: ts.Node;
}

/**
 * The meetings in `files` of two types that each have a property with one of `names`. It is cut if some types nest
 * deeper than `maxDepth`.
 */
export function findMeetings(
  view: CompilerView,
  files: readonly string[],
  names: readonly string[],
  maxDepth: number,
): { meetings: Meeting[]; isCut: boolean } {
  const sitesByProject = new Map<LoadedProject, FlowSite[]>();
  for (const { sourceFile, project } of view.openAll(files)) {
    const sites = sitesByProject.get(project) ?? [];
    sitesByProject.set(project, sites);
    walk(sourceFile, (node) => {
      sites.push(...sitesIn(node));
      return !ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node);
    });
  }
  const results = [...sitesByProject].map(([{ checker }, sites]) =>
    new FlowSearch(view, checker, names).run(sites, maxDepth),
  );
  return { meetings: results.flatMap(({ meetings }) => meetings), isCut: results.some(({ isCut }) => isCut) };
}

class FlowSearch {
  readonly #view: CompilerView;
  readonly #checker: Checker;
  readonly #names: readonly string[];
  readonly #seen = new Set<string>();
  readonly #meetings: Meeting[] = [];
  /** By the id of a type without the members: those that its values have all the same, and those that they may fill. */
  readonly #hidden = new Map<number, Meeting["source"][]>();
  readonly #optional = new Map<number, Omit<Meeting, "source">[]>();

  constructor(view: CompilerView, checker: Checker, names: readonly string[]) {
    this.#view = view;
    this.#checker = checker;
    this.#names = names;
  }

  run(sites: readonly FlowSite[], maxDepth: number): { meetings: Meeting[]; isCut: boolean } {
    const { api } = this.#view.compiler;
    let flows = askEach(api, sites, (site) => this.#flowsAt(site)).flat();
    let isCut = false;
    for (let depth = 0; flows.length > 0; depth++) {
      const fresh = flows.filter((flow) => this.#isNew(flow));
      flows = askEach(api, fresh, (flow) => this.#follow(flow, depth < maxDepth)).flat();
      isCut ||= depth >= maxDepth && fresh.length > 0;
    }
    return { meetings: [...this.#meetings, ...this.#indirectMeetings()], isCut };
  }

  /** A value keeps its members while it passes through a type that does not list them. */
  #indirectMeetings(): Meeting[] {
    return [...this.#hidden].flatMap(([id, sources]) =>
      (this.#optional.get(id) ?? []).flatMap((receiver) => sources.map((source) => ({ ...receiver, source }))),
    );
  }

  #isNew({ source, target }: Flow): boolean {
    const key = `${source.id}>${target.id}`;
    if (source.id === target.id || !(source.flags & STRUCTURED) || !(target.flags & STRUCTURED) || this.#seen.has(key))
      return false;
    this.#seen.add(key);
    return true;
  }

  *#flowsAt(site: FlowSite): Query<Flow[]> {
    const { kind, node } = site;
    if (kind === "value") return yield* this.#valueFlows(node);
    if (kind === "call") return yield* this.#constraintFlows(node);
    if (kind === "disguised") {
      const target = yield* this.#checker.getContextualType.gen(site.cast as ts.Expression);
      return target ? pairUp([yield* this.#checker.getTypeAtLocation.gen(node)], [target], node) : [];
    }
    if (kind === "provider") {
      const [given, token] = yield* this.#checker.getTypeAtLocation.gen([node, site.token]);
      return pairUp([site.isMade ? yield* this.#productOf(given) : given], [yield* this.#providedBy(token)], node);
    }
    if (kind === "mixin") {
      const instance = yield* this.#checker.getTypeAtLocation.gen(node);
      const parts = instance.isIntersectionType() ? yield* instance.getTypes.gen() : [];
      return parts.flatMap((source, index) => parts.slice(index + 1).map((target) => ({ source, target, site: node })));
    }
    const nodes = kind === "merge" ? [node, site.other] : [node.parent, ...node.types];
    const [source, ...declared] = yield* this.#checker.getTypeAtLocation.gen(nodes);
    // The target of `Object.assign(this, props)` is a type parameter, and has the members of its constraint.
    const targets = yield* all(...declared.map((type) => this.#checker.getApparentType.gen(type)));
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
    const target = contextual ?? (yield* this.#mergedTypeAround(site));
    if (!target || !(target.flags & STRUCTURED)) return [];
    return [{ source: yield* checker.getTypeAtLocation.gen(site), target, site }];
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
  *#constraintFlows(site: ts.Node): Query<Flow[]> {
    const signature = yield* this.#checker.getResolvedSignature.gen(site);
    const generic = signature.target === undefined ? undefined : yield* signature.getTarget.gen();
    if (!generic?.typeParameters?.length) return [];
    const [parameters, sources] = yield* all(generic.getTypeParameters.gen(), signature.getTypeArguments.gen());
    const targets = yield* all(...parameters.map((parameter) => parameter.getConstraint.gen()));
    return pairUp(sources, targets, site);
  }

  *#follow(flow: Flow, mayDescend: boolean): Query<Flow[]> {
    const checker = this.#checker;
    const { source, target, site } = flow;
    if (source.isTypeParameter()) return pairUp([yield* checker.getBaseConstraintOfType.gen(source)], [target], site);
    if (target.isTypeParameter()) return [];
    if (source.isUnionType() || target.isUnionType()) return yield* this.#splitUnions(flow);

    const shared = yield* this.#typeArgumentFlows(flow);
    if (shared) return mayDescend ? shared : [];
    const [given, wanted] = yield* all(
      checker.getPropertiesOfType.gen(source),
      checker.getPropertiesOfType.gen(target),
    );
    this.#record(flow, given, wanted);
    if (!mayDescend) return [];
    const nested = yield* all(
      this.#propertyFlows(flow, given, wanted),
      this.#signatureFlows(flow, SignatureKind.Call),
      // Only a class has this member, which spares all other values the question.
      ...(given.some(({ name }) => name === "prototype") ? [this.#signatureFlows(flow, SignatureKind.Construct)] : []),
      this.#libraryFlows(flow),
    );
    return nested.flat();
  }

  *#splitUnions({ source, target, site }: Flow): Query<Flow[]> {
    const [sources, targets] = (yield* all(alternativesOf(source), alternativesOf(target))).map((types) =>
      types.filter(({ flags }) => flags & STRUCTURED),
    );
    const flows: Flow[] = [];
    for (const from of sources ?? []) {
      if (!targets || targets.includes(from)) continue;
      const fits =
        targets.length > 1
          ? yield* all(...targets.map((to) => this.#checker.isTypeAssignableTo.gen(from, to)))
          : [true];
      // A cast may claim a union of which the value fits no member.
      const isClaimed = !fits.includes(true) && ts.isAssertionExpression(site.parent);
      flows.push(
        ...targets.filter((_, index) => isClaimed || fits[index]).map((to) => ({ source: from, target: to, site })),
      );
    }
    return flows;
  }

  /** Two instances of one generic type differ only in their arguments. Undefined for any other pair. */
  *#typeArgumentFlows({ source, target, site }: Flow): Query<Flow[] | undefined> {
    if (!source.isTypeReference() || !target.isTypeReference()) return undefined;
    const [from, to] = yield* all(source.getTarget.gen(), target.getTarget.gen());
    if (from.id !== to.id) return undefined;
    const [sources, targets] = yield* all(
      this.#checker.getTypeArguments.gen(source),
      this.#checker.getTypeArguments.gen(target),
    );
    return pairUp(sources, targets, site);
  }

  /** An array received as an Iterable: the library's own members are not walked, so its arguments are paired. */
  *#libraryFlows({ source, target, site }: Flow): Query<Flow[]> {
    if (!source.isTypeReference() || !target.isTypeReference() || this.#isOwn(yield* target.getSymbol.gen())) return [];
    const [sources, targets] = yield* all(
      this.#checker.getTypeArguments.gen(source),
      this.#checker.getTypeArguments.gen(target),
    );
    return pairUp(sources, source.isTupleType() ? sources.map(() => targets[0]) : targets, site);
  }

  *#propertyFlows({ target, site }: Flow, given: readonly TsSymbol[], wanted: readonly TsSymbol[]): Query<Flow[]> {
    const own = given.filter((property) => this.#isOwn(property));
    if (own.length === 0 && !wanted.some((property) => this.#isOwn(property))) return [];
    const wantedByName = new Map(wanted.map((property) => [property.name, property]));
    const pairs = given.flatMap((from) => {
      const to = wantedByName.get(from.name);
      const isInherited = from.flags & SymbolFlags.Method && to?.declarations[0]?.index === from.declarations[0]?.index;
      return to && to !== from && !isInherited && (this.#isOwn(from) || this.#isOwn(to)) ? [[from, to] as const] : [];
    });
    const typesOf = (symbols: TsSymbol[]): Query<Type[]> => this.#checker.getTypeOfSymbol.gen(symbols);
    const flows =
      pairs.length === 0
        ? []
        : pairUp(...(yield* all(typesOf(pairs.map(([from]) => from)), typesOf(pairs.map(([, to]) => to)))), site);
    const element = own.length > 0 && wanted.length === 0 ? yield* target.getStringIndexType.gen() : undefined;
    return element ? [...flows, ...(yield* typesOf(own)).map((source) => ({ source, target: element, site }))] : flows;
  }

  /** A function's result flows with it, and its parameters against it. */
  *#signatureFlows({ source, target, site }: Flow, kind: SignatureKind): Query<Flow[]> {
    const checker = this.#checker;
    const [[from], [to]] = yield* all(
      checker.getSignaturesOfType.gen(source, kind),
      checker.getSignaturesOfType.gen(target, kind),
    );
    if (!from || !to) return [];
    const positions = [...Array(Math.min(from.parameters.length, to.parameters.length)).keys()];
    const sources = yield* all(
      from.getReturnType.gen(),
      ...positions.map((at) => checker.getParameterType.gen(to, at)),
    );
    const targets = yield* all(
      to.getReturnType.gen(),
      ...positions.map((at) => checker.getParameterType.gen(from, at)),
    );
    return pairUp(sources, targets, site);
  }

  #record(flow: Flow, given: readonly TsSymbol[], wanted: readonly TsSymbol[]): void {
    const named = (properties: readonly TsSymbol[]): Map<string, DeclarationRef[]> =>
      new Map(
        properties
          .filter(({ name }) => this.#names.includes(name))
          .map((property) => [property.name, refsOf(this.#view, [property])]),
      );
    const [source, target] = [named(given), named(wanted)];
    // A type with no members at all says nothing of what its values are used as.
    if (source.size > 0 && target.size === 0 && wanted.length > 0) append(this.#hidden, flow.target.id, source);
    const span = target.size > 0 ? this.#view.spanOf(flow.site) : undefined;
    if (!span) return;
    const place = { path: span.path, offset: span.start };
    if (source.size > 0) this.#meetings.push({ place, source, target });
    // A cast to a subclass claims that the value is no other, so it fills none of its members.
    else if (!ts.isAssertionExpression(flow.site.parent) && wanted.some((each) => this.#isOptional(each)))
      append(this.#optional, flow.source.id, { place, target });
  }

  #isOptional({ name, flags }: TsSymbol): boolean {
    return this.#names.includes(name) && (flags & SymbolFlags.Optional) !== 0;
  }

  #isOwn(symbol: TsSymbol | undefined): boolean {
    return symbol?.declarations.some(({ path }) => this.#view.sourcePathOf(path) !== undefined) ?? false;
  }
}

function append<T>(lists: Map<number, T[]>, key: number, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

function pairUp(sources: readonly (Type | undefined)[], targets: readonly (Type | undefined)[], site: ts.Node): Flow[] {
  return sources.flatMap((source, index) => {
    const target = targets[index];
    return source && target ? [{ source, target, site }] : [];
  });
}
