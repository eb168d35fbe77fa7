import type { Context } from "../../languages/api/language.js";
import { capabilityAt } from "../../languages/api/lookup.js";
import { type Answer, inPlaceOrder, type Location, type Navigator } from "../../languages/api/navigation.js";
import { nounFor, type SymbolKind } from "../../model/declaration.js";
import type { Target } from "../../model/target.js";
import type { Place } from "../../plan/change-set.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Range } from "../../workspace/text-file.js";

const NEVER_IMPLEMENTED: readonly SymbolKind[] = [
  "Variable",
  "Constant",
  "Function",
  "EnumMember",
  "Module",
  "Namespace",
  "Constructor",
];

export type PlaceQuestion = "references" | "implementations" | "definition" | "type_definition";

export function navigatorFor(context: Context, path: string): Promise<Navigator> {
  return capabilityAt(context, path, "navigation");
}

export function placeOf({ site }: Target): Place {
  return { path: site.path, offset: site.start };
}

/** The places that answer a question about a symbol, by file and position. */
export async function findPlaces(
  context: Context,
  target: Target,
  question: PlaceQuestion,
  includeDeclaration: boolean,
): Promise<Answer<Location>> {
  const navigator = await navigatorFor(context, target.site.path);
  const place = placeOf(target);
  const ask = {
    definition: () => navigator.definitions(context, place),
    type_definition: () => navigator.typeDefinitions(context, place),
    implementations: () => findImplementations(context, navigator, target),
    async references() {
      const { items, warnings } = await navigator.references(context, place);
      return { items: items.filter(({ isDeclaration }) => includeDeclaration || !isDeclaration), warnings };
    },
  } satisfies Record<PlaceQuestion, () => Promise<Answer<Location>>>;
  const { items, warnings } = await ask[question]();
  return { items: inPlaceOrder<Location>(items), warnings };
}

export async function hoverOf(context: Context, target: Target): Promise<{ contents: string; range: Range }> {
  const hover = await (await navigatorFor(context, target.site.path)).hover(context, placeOf(target));
  const range = context.snapshot.document(target.site.path).range(hover?.span ?? target.site);
  return { contents: hover?.contents ?? "", range };
}

async function findImplementations(context: Context, navigator: Navigator, target: Target): Promise<Answer<Location>> {
  const { symbol } = target;
  if (symbol && NEVER_IMPLEMENTED.includes(symbol.kind)) {
    throw new MortiseError(
      "E_NOT_IMPLEMENTABLE",
      `The ${nounFor(symbol)} ${symbol.name} cannot have implementations: only types and their members can. Ask for its references or its definition.`,
      { nodeId: symbol.nodeId, kind: symbol.kind },
    );
  }
  const { items, warnings } = await navigator.implementations(context, placeOf(target));
  // Some servers count a class or a method among its own implementations, and some do not.
  const isItself = ({ path, start }: Location): boolean => path === symbol?.path && start === symbol.nameSpan.start;
  return { items: items.filter((item) => !isItself(item)), warnings };
}
