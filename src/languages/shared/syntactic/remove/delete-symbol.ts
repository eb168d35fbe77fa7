// Deletes a declaration that nothing uses, with its comments, the imports of it, and the imports that only it used.
//
//   import "strings"                          func main() {}
//
//   // Shout is loud.
//   func Shout(s string) string { return strings.ToUpper(s) }
//
//   func main() {}

import { nounFor } from "../../../../model/declaration.js";
import type { FileSymbol } from "../../../../model/file-symbols.js";
import { declarationOf } from "../../../../model/target.js";
import type { Citation } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import type { DraftContext } from "../../../api/language.js";
import { languageOf } from "../../../api/lookup.js";
import type { DeleteSymbolRequest, Refactoring } from "../../../api/refactorings.js";
import { symbolsOf } from "../../../api/symbols.js";
import { guardMentions } from "../../text/sources.js";
import { effectOf, siteOf, standsAlone } from "../usage/declarations.js";
import { findReferences } from "../usage/references.js";
import type { DeclarationSite, UsageRules } from "../usage/rules.js";
import { importSitesIn, usesOfImport } from "../usage/unused-imports.js";
import { Removals } from "./removals.js";

export function deleteSymbol(rules: UsageRules): Refactoring<DeleteSymbolRequest> {
  return async (context, { target }) => {
    const { snapshot, draft, workspace } = context;
    const symbol = declarationOf(target);
    const { path, name, qualifiedName } = symbol;
    const symbols = await symbolsOf(context, path);
    const site = siteOf(rules, snapshot, symbol);
    if (!standsAlone(site, symbol.parent?.children ?? symbols.roots)) {
      throw refusal(snapshot, {
        name: "E_UNSAFE_REFACTORING",
        problem: `The ${nounFor(symbol)} ${qualifiedName} is part of a larger construct, and cannot go alone.`,
        remedy: symbol.isImport ? "Use the kind unused_imports." : "Change that with text_edit_plan.",
        places: [{ path, offset: symbol.nameSpan.start, reason: "it is declared here" }],
      });
    }

    const removals = new Removals(context, rules);
    const isTwin = (other: FileSymbol): boolean =>
      other === symbol || (symbol.mergeKey !== undefined && other.mergeKey === symbol.mergeKey);
    for (const twin of symbols.withQualifiedName(qualifiedName).filter(isTwin))
      removals.add(path, siteOf(rules, snapshot, twin).node);
    removals.add(path, ...(rules.companionsOf?.(site) ?? []));
    const references = await findReferences(context, rules, site, (file, offset) => removals.covers(file, offset));
    const places = references.flatMap((place) => usesBehind(context, rules, place, removals));
    if (places.length > 0)
      draft.object({
        name: "E_STILL_REFERENCED",
        problem: `${qualifiedName} is still in use.`,
        remedy: "Remove those uses first, or pass force.",
        places,
      });
    objectToUnseenUse(context, rules, site);
    await removals.commit();

    if (symbol.isLocal) {
      draft.affected = new Set();
      return;
    }
    const { extensions = [] } = languageOf(workspace, path) ?? {};
    guardMentions(context, { extensions }, [name]);
  };
}

/** An import is no use in itself: it goes too, and what counts is whether the name that it brings is used. */
function usesBehind(context: DraftContext, rules: UsageRules, place: Citation, removals: Removals): Citation[] {
  const { path, offset } = place;
  const site = importSitesIn(context, rules, path).find(
    ({ entry }) => entry.node.start <= offset && offset < entry.node.end,
  );
  if (!site) return [place];
  removals.addImport(site);
  return usesOfImport(rules, site).flatMap((use) => (removals.covers(path, use) ? [] : { ...place, offset: use }));
}

function objectToUnseenUse({ draft }: DraftContext, rules: UsageRules, site: DeclarationSite): void {
  const { path, nameSpan, qualifiedName } = site.symbol;
  const place = { path, offset: nameSpan.start };
  const implicit = rules.implicitUseOf(site);
  const effect = effectOf(rules, site);
  if (implicit?.as === "hook") {
    const places = [{ ...place, reason: implicit.reason }];
    draft.object({
      name: "E_STILL_REFERENCED",
      problem: `${qualifiedName} is used where no source names it.`,
      remedy: "Pass force to delete it all the same.",
      places,
    });
  } else if (effect) {
    const places = [{ path, offset: effect.start, reason: "this may have an effect" }];
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `Declaring ${qualifiedName} runs code, which would go with it.`,
      remedy: "Keep that code as a statement, with text_edit_plan, or pass force.",
      places,
    });
  } else if (implicit) draft.warn("implicit_use", `Nothing names ${qualifiedName}, but ${implicit.reason}.`, place);
}
