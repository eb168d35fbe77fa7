import * as ts from "typescript/ast";
import { all, type Checker, SignatureKind, SymbolFlags, type Symbol as TsSymbol, type Type } from "typescript/sync";
import type { Place } from "../../../../plan/change-set.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { SAYS_NOTHING, STRUCTURED } from "../type-flags.js";
import { alternativesOf, type DeclarationRef, refsOf } from "./declaration-refs.js";
import { type Flow, flowsIn, pairUp, signatureFlows } from "./site-flows.js";

// Types are compared by shape, so two properties can depend on sharing a name with nothing declared between them:
//
//   interface Options { retries?: number }
//   const config = { retries: 3 };
//   run(config);                              // renaming either one alone compiles, and loses the value
//
// This finds such meetings by pairing the type of each value with the type that receives it.

/** Generic types can make new ones without end. */
const MAX_NESTED_FLOWS = 10_000;

/** A value of one type is received as another. Each side lists its properties by the names that were asked for. */
export interface Meeting {
  place: Place;
  source: Map<string, DeclarationRef[]>;
  target: Map<string, DeclarationRef[]>;
}

/** A type meets one that lacks its members: it is `lost` in that, or `claimed` for a value of it. */
export interface Erasure {
  kind: "lost" | "claimed";
  checker: Checker;
  site: ts.Node;
  type: Type;
  /** Undefined where the other type names no member at all, as `unknown` does. `type` may then only hold the member. */
  through: Type | undefined;
}

export interface Findings {
  meetings: Meeting[];
  erasures: Erasure[];
  /** Some types nest deeper than was followed. */
  isCut: boolean;
}

/** The meetings in `files` of two types that each have a property with one of `names`. */
export function findMeetings(
  view: CompilerView,
  files: readonly string[],
  names: readonly string[],
  maxDepth: number,
): Findings {
  const results = [...flowsIn(view, files)].map(([{ checker }, flows]) =>
    new FlowSearch(view, checker, names).run(flows, maxDepth),
  );
  return {
    meetings: results.flatMap(({ meetings }) => meetings),
    erasures: results.flatMap(({ erasures }) => erasures),
    isCut: results.some(({ isCut }) => isCut),
  };
}

class FlowSearch {
  readonly #view: CompilerView;
  readonly #checker: Checker;
  readonly #names: readonly string[];
  readonly #seen = new Set<string>();
  /** For a nested flow, the one that it is a part of. */
  readonly #outer = new Map<Flow, Flow>();
  /** For a flow between types with methods, which declarations those are instances of. */
  readonly #classes = new Map<Flow, string>();
  /** The flows between functions. */
  readonly #calls = new Set<Flow>();
  readonly #meetings: Meeting[] = [];
  readonly #erasures: Erasure[] = [];
  /** By the id of a type without the members: those that its values have all the same, and those that they may fill. */
  readonly #hidden = new Map<number, Meeting["source"][]>();
  readonly #optional = new Map<number, Omit<Meeting, "source">[]>();

  constructor(view: CompilerView, checker: Checker, names: readonly string[]) {
    this.#view = view;
    this.#checker = checker;
    this.#names = names;
  }

  run(first: readonly Flow[], maxDepth: number): Findings {
    const { api } = this.#view.compiler;
    let flows = first;
    let isCut = false;
    for (let depth = 0; flows.length > 0; depth++) {
      for (const flow of flows) {
        if (flow.target.flags & SAYS_NOTHING) this.#erase("lost", flow);
        if (flow.source.flags & SAYS_NOTHING) this.#erase("claimed", flow);
      }
      const fresh = flows.filter((flow) => this.#isNew(flow));
      const mayDescend = depth < maxDepth && this.#seen.size <= first.length + MAX_NESTED_FLOWS;
      flows = askEach(api, fresh, (flow) => this.#follow(flow, mayDescend)).flatMap((nested, index) => {
        for (const each of nested) this.#outer.set(each, fresh[index] as Flow);
        return nested;
      });
      isCut ||= !mayDescend && fresh.length > 0;
    }
    return { meetings: [...this.#meetings, ...this.#indirectMeetings()], erasures: this.#erasures, isCut };
  }

  #erase(kind: Erasure["kind"], { source, target, site }: Flow, through?: Type): void {
    const type = kind === "lost" ? source : target;
    if (type.flags & STRUCTURED) this.#erasures.push({ kind, checker: this.#checker, site, type, through });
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

  *#follow(flow: Flow, mayDescend: boolean): Query<Flow[]> {
    const checker = this.#checker;
    const { source, target, site } = flow;
    if (source.isTypeParameter()) return pairUp([yield* checker.getBaseConstraintOfType.gen(source)], [target], site);
    if (target.isTypeParameter()) {
      this.#erase("lost", flow, target);
      return [];
    }
    if (source.isUnionType() || target.isUnionType()) return yield* this.#splitUnions(flow);

    const shared = yield* this.#typeArgumentFlows(flow);
    if (shared) return mayDescend ? shared : [];
    const [given, wanted] = yield* all(
      checker.getPropertiesOfType.gen(source),
      checker.getPropertiesOfType.gen(target),
    );
    this.#record(flow, given, wanted);
    if (!mayDescend || (yield* this.#isRecurring(flow, given, wanted))) return [];
    const nested = yield* all(
      this.#propertyFlows(flow, given, wanted),
      this.#signatureFlows(flow, SignatureKind.Call),
      // Only a class has this member, which spares all other values the question.
      ...(given.some(({ name }) => name === "prototype") ? [this.#signatureFlows(flow, SignatureKind.Construct)] : []),
      this.#libraryFlows(flow),
      ...(given.length === 0 && wanted.length === 0 ? [this.#dictionaryFlows(flow)] : []),
    );
    return nested.flat();
  }

  /** The methods of a fluent class give new instances of it without end, and those meet as the first ones did. */
  *#isRecurring(flow: Flow, given: readonly TsSymbol[], wanted: readonly TsSymbol[]): Query<boolean> {
    const hasMethods = (members: readonly TsSymbol[]): boolean =>
      members.some((each) => each.flags & SymbolFlags.Method && this.#isOwn(each));
    if (!hasMethods(given) && !hasMethods(wanted)) return false;
    const symbols = yield* all(flow.source.getSymbol.gen(), flow.target.getSymbol.gen());
    const classes = refsOf(this.#view, symbols)
      .map(({ key }) => key)
      .join();
    this.#classes.set(flow, classes);
    // The same classes in a field, as in `Box<Box<T>>`, hold other data.
    let isBehindCall = false;
    for (let outer = this.#outer.get(flow); outer; outer = this.#outer.get(outer)) {
      isBehindCall ||= this.#calls.has(outer);
      if (isBehindCall && this.#classes.get(outer) === classes) return true;
    }
    return false;
  }

  *#splitUnions({ source, target, site }: Flow): Query<Flow[]> {
    const [sources, targets] = (yield* all(alternativesOf(source), alternativesOf(target))).map((types) =>
      types.filter(({ flags }) => flags & (STRUCTURED | SAYS_NOTHING)),
    );
    const flows: Flow[] = [];
    for (const from of sources ?? []) {
      if (!targets || targets.includes(from)) continue;
      const fits =
        targets.length > 1
          ? yield* all(...targets.map((to) => this.#checker.isTypeAssignableTo.gen(from, to)))
          : [true];
      // A cast may claim a union of which the value fits no member.
      const isClaimed = !fits.includes(true) && isClaim(site);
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
  *#libraryFlows(flow: Flow): Query<Flow[]> {
    const { source, target, site } = flow;
    if (!source.isTypeReference() || !target.isTypeReference()) return yield* this.#carriedFlows(flow);
    if (this.#isOwn(yield* target.getSymbol.gen())) return [];
    const [sources, targets] = yield* all(
      this.#checker.getTypeArguments.gen(source),
      this.#checker.getTypeArguments.gen(target),
    );
    return pairUp(sources, source.isTupleType() ? sources.map(() => targets[0]) : targets, site);
  }

  /** What a `CustomEvent<Detail>` carries has no type while it is an `Event`. */
  *#carriedFlows({ source, target, site }: Flow): Query<Flow[]> {
    const carrier = source.isTypeReference() ? source : isClaim(site) ? target : undefined;
    if (!carrier?.isTypeReference() || this.#isOwn(yield* carrier.getSymbol.gen())) return [];
    const other = yield* (carrier === source ? target : source).getSymbol.gen();
    if (!other || this.#isOwn(other)) return [];
    const [carried, unknown] = yield* all(
      this.#checker.getTypeArguments.gen(carrier),
      this.#checker.getUnknownType.gen(),
    );
    return carried.map((type) =>
      carrier === source ? { source: type, target: unknown, site } : { source: unknown, target: type, site },
    );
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

  *#dictionaryFlows({ source, target, site }: Flow): Query<Flow[]> {
    const wanted = yield* target.getStringIndexType.gen();
    return wanted ? pairUp([yield* source.getStringIndexType.gen()], [wanted], site) : [];
  }

  *#signatureFlows(flow: Flow, kind: SignatureKind): Query<Flow[]> {
    const { source, target, site } = flow;
    const checker = this.#checker;
    const [[from], [to]] = yield* all(
      checker.getSignaturesOfType.gen(source, kind),
      checker.getSignaturesOfType.gen(target, kind),
    );
    if (!from || !to) return [];
    this.#calls.add(flow);
    return yield* signatureFlows(checker, from, to, site);
  }

  #record(flow: Flow, given: readonly TsSymbol[], wanted: readonly TsSymbol[]): void {
    const named = (properties: readonly TsSymbol[]): Map<string, DeclarationRef[]> =>
      new Map(
        properties
          .filter(({ name }) => this.#names.includes(name))
          .map((property) => [property.name, refsOf(this.#view, [property])]),
      );
    const [source, target] = [named(given), named(wanted)];
    if (source.size > 0 && target.size === 0) {
      this.#erase("lost", flow, wanted.length > 0 ? flow.target : undefined);
      if (wanted.length > 0) append(this.#hidden, flow.target.id, source);
    }
    const span = target.size > 0 ? this.#view.spanOf(flow.site) : undefined;
    if (!span) return;
    const place = { path: span.path, offset: span.start };
    if (source.size > 0) this.#meetings.push({ place, source, target });
    // A cast to a subclass says that the value is no other, so it is no sure meeting.
    else if (isClaim(flow.site)) this.#erase("claimed", flow, given.length > 0 ? flow.source : undefined);
    else if (wanted.some((each) => this.#isOptional(each))) append(this.#optional, flow.source.id, { place, target });
  }

  #isOptional({ name, flags }: TsSymbol): boolean {
    return this.#names.includes(name) && (flags & SymbolFlags.Optional) !== 0;
  }

  #isOwn(symbol: TsSymbol | undefined): boolean {
    return symbol?.declarations.some(({ path }) => this.#view.sourcePathOf(path) !== undefined) ?? false;
  }
}

function isClaim(site: ts.Node): boolean {
  return ts.isAssertionExpression(site.parent) || ts.isTypePredicateNode(site);
}

function append<T>(lists: Map<number, T[]>, key: number, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
