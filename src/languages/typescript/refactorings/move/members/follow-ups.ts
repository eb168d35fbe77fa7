import type { Target } from "../../../../../model/target.js";
import type { Context } from "../../../../api/language.js";
import { symbolsOf } from "../../../../api/symbols.js";

/** The top-level declarations of these names, in the file that an earlier draft of the step left. */
export async function targetsIn(context: Context, path: string, names: readonly string[]): Promise<Target[]> {
  const { roots } = await symbolsOf(context, path);
  return names.flatMap((name): Target[] => {
    const symbol = roots.find((each) => each.name === name && !each.isImport);
    if (!symbol) return [];
    const site = { path, ...symbol.nameSpan };
    return [{ name, kind: symbol.kind, site, symbol, atDeclaration: true, resolvedVia: "symbolName" }];
  });
}
