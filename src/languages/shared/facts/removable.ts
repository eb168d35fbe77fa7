// What the clean-ups of `delete_plan` would remove, in the terms of a report.

import { holds, type UnusedCode } from "../../../model/code-facts.js";
import type { FileSymbol } from "../../../model/file-symbols.js";
import { findMentions } from "../../../workspace/mentions.js";
import type { Context } from "../../api/language.js";
import type { CleanUpRequest } from "../../api/refactorings.js";
import { type DeadDeclaration, findDeadCode } from "../syntactic/usage/dead-code.js";
import { sourcesBeside } from "../syntactic/usage/references.js";
import type { UsageRules } from "../syntactic/usage/rules.js";
import { findUnusedImports } from "../syntactic/usage/unused-imports.js";

const TYPES: readonly string[] = ["Class", "Struct", "Interface", "Enum", "TypeParameter"];

export async function unusedImports(
  context: Context,
  rules: UsageRules,
  files: readonly string[],
): Promise<UnusedCode[]> {
  return (await findUnusedImports(context, rules, files)).map(({ path, entry: { node, name, module }, doubt }) => ({
    kind: "imports",
    path,
    start: node.start,
    end: node.end,
    name: name ?? module,
    goesWith: "imports",
    doubt,
  }));
}

export async function unreached(
  context: Context,
  rules: UsageRules,
  { files, entryPoints }: CleanUpRequest,
): Promise<UnusedCode[]> {
  // All of the workspace, since what only dead code elsewhere uses is dead too.
  const sources = await sourcesBeside(context, files[0] ?? "");
  const all = await findDeadCode(context, rules, { files: sources, entryPoints });
  const found: UnusedCode[] = [];
  for (const path of files) {
    const own = all.filter(({ site }) => site.symbol.path === path);
    const hasDeadExportsBeside = own.some(
      ({ site, doubt }) => doubt === undefined && !site.symbol.isLocal && rules.isPublic(site),
    );
    let inFile: DeadDeclaration[] | undefined;
    const mentions = new Map(
      own.map(({ site: { symbol } }) => [
        symbol,
        findMentions(context.snapshot, symbol.isLocal ? [path] : sources, symbol.name),
      ]),
    );
    const isSelfContained = [...mentions.values()].every(({ size }) => size === 1);
    const reachOf = async (symbol: FileSymbol): Promise<UnusedCode["goesWith"]> => {
      if ([...(mentions.get(symbol)?.values() ?? [])].flat().length === 1) return "itself";
      if (isSelfContained) return "file";
      inFile ??= await findDeadCode(context, rules, { files: [path], entryPoints });
      return inFile.some(({ site, doubt }) => site.symbol.nodeId === symbol.nodeId && doubt === undefined)
        ? "file"
        : "workspace";
    };
    for (const { site, doubt } of own.filter((each) => !own.some((outer) => isInside(each, outer)))) {
      const { symbol } = site;
      found.push({
        kind: symbol.isLocal ? "variables" : TYPES.includes(symbol.kind) ? "types" : "symbols",
        path,
        ...symbol.span,
        name: symbol.name,
        isExported: !symbol.isLocal && rules.isPublic(site),
        hasDeadExportsBeside,
        goesWith: doubt === undefined ? await reachOf(symbol) : undefined,
        doubt,
      });
    }
  }
  return found;
}

function isInside(inner: DeadDeclaration, outer: DeadDeclaration): boolean {
  return (
    inner !== outer &&
    outer.doubt === undefined &&
    outer.nodes.some((node) => holds(node, inner.site.symbol.nameSpan.start))
  );
}
