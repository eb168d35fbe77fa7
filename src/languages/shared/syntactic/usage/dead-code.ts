import { matchEntryPoints } from "../../../../model/entry-points.js";
import type { FileSymbol } from "../../../../model/file-symbols.js";
import { UseGraph } from "../../../../model/reachability.js";
import type { Place } from "../../../../plan/change-set.js";
import type { Subject } from "../../../../plan/subject.js";
import { groupBy } from "../../../../workspace/group-by.js";
import type { Context } from "../../../api/language.js";
import type { CleanUpRequest } from "../../../api/refactorings.js";
import { symbolsOf } from "../../../api/symbols.js";
import { keepDoubted } from "../../gaps/keep-doubted.js";
import { findWords } from "../../text/word-search.js";
import { type TreeNode, treeOf } from "../../tree/tree.js";
import { codeMentionsIn, effectOf, isConfined, siteOf, standsAlone } from "./declarations.js";
import { sourcesBeside } from "./references.js";
import type { DeclarationSite, UsageRules } from "./rules.js";
import { importSitesIn } from "./unused-imports.js";

export interface DeadDeclaration {
  site: DeclarationSite;
  /** Its syntax, and what cannot stay without it. */
  nodes: TreeNode[];
  /** Why it may be in use all the same. */
  doubt: string | undefined;
}

/**
 * The declarations in `files` that nothing live uses. Where the syntax cannot tell which of several declarations a
 * name means, it keeps them all alive. What other files mention is live, since those files stay as they are.
 */
export async function findDeadCode(
  context: Context,
  rules: UsageRules,
  request: CleanUpRequest,
): Promise<DeadDeclaration[]> {
  const { snapshot, task } = context;
  const files = request.files.filter((path) => snapshot.tryDocument(path));
  if (!files[0]) return [];
  const graph = new UseGraph<DeadDeclaration>();
  const candidates = new Map<string, DeadDeclaration[]>();
  const entries = request.entryPoints.length > 0 ? new Set(matchEntryPoints(files, request.entryPoints)) : undefined;
  for (const path of files) {
    await task.checkpoint("Reading the declarations");
    candidates.set(
      path,
      candidatesAmong(context, rules, (await symbolsOf(context, path)).roots, graph, entries?.has(path) === false),
    );
  }

  const all = [...candidates.values()].flat();
  const names = all.map(({ site }) => site.symbol.name);
  const mentioners = groupBy(findWords(snapshot, await sourcesBeside(context, files[0]), names), ({ word }) => word);
  const userAt = ({ path, offset }: Place): DeadDeclaration | undefined =>
    candidates.get(path)?.findLast(({ nodes }) => nodes.some(({ start, end }) => start <= offset && offset < end));
  for (const candidate of all) {
    const { name, path, isLocal } = candidate.site.symbol;
    const sources = isLocal ? [path] : (mentioners.get(name) ?? []).map((hit) => hit.path);
    for (const place of await usesOf(context, rules, candidate.site, sources)) {
      const user = userAt(place);
      if (user) graph.addUse(user, candidate);
      else if (!candidates.has(place.path) || !(await isDispensableImport(context, rules, place, name)))
        graph.addRoot(candidate);
    }
    const quoted = new RegExp(`["'\`:.]${name.replaceAll("$", "\\$")}["'\`]`);
    const naming = isLocal ? undefined : sources.find((file) => quoted.test(snapshot.text(file)));
    if (naming) graph.addDoubt(candidate, `${naming} has its name in text, by which it may be looked up`);
  }

  const used = graph.walk().live;
  const dead = new Set(all.filter((each) => !used.has(each)).map(({ site }) => site.symbol));
  const emptied = new Set<string>();
  for (const path of rules.filesHoldOnlyTypes ? files : [])
    if ((await symbolsOf(context, path)).roots.every((root) => root.isImport || dead.has(root))) emptied.add(path);
  await keepDoubted(context, graph, all, ({ site }) => removedWith(site, emptied));
  const { live, uncertain } = graph.walk();
  const found = all.filter((each) => !live.has(each) && (uncertain.get(each)?.about ?? each) === each);
  return found.map((each) => ({ ...each, doubt: uncertain.get(each)?.reason }));
}

/** Outer ones come before those in them. `isInternal` says that no outside code can use the file's public names. */
function candidatesAmong(
  context: Context,
  rules: UsageRules,
  symbols: readonly FileSymbol[],
  graph: UseGraph<DeadDeclaration>,
  isInternal: boolean,
  holder?: DeadDeclaration,
): DeadDeclaration[] {
  return symbols.flatMap((symbol) => {
    if (symbol.isImport || symbol.noun === "parameter") return [];
    const site = siteOf(rules, context.snapshot, symbol);
    const implicit = rules.implicitUseOf(site);
    const isPublic = !symbol.isLocal && rules.isPublic(site) && !(isInternal && symbol.container === undefined);
    const hasEffect = effectOf(rules, site) !== undefined;
    if (holder && (implicit?.as === "entry" || (hasEffect && site.modifiers.includes("static")))) graph.addRoot(holder);
    if (holder && implicit?.as === "doubt" && !isConfined(symbol))
      graph.addDoubt(holder, `in ${symbol.name}, ${implicit.reason}`);

    const isPart =
      (symbol.isLocal === true && !isConfined(symbol)) ||
      ["EnumMember", "Constructor", "Module", "Operator"].includes(symbol.kind) ||
      symbol.parent?.kind === "Interface";
    if (isPublic || isPart || hasEffect || (implicit && implicit.as !== "doubt") || !standsAlone(site, symbols))
      return candidatesAmong(context, rules, symbol.children, graph, isInternal, holder);
    const candidate = { site, nodes: [site.node, ...(rules.companionsOf?.(site) ?? [])], doubt: undefined };
    if (implicit) graph.addDoubt(candidate, implicit.reason);
    const inner = candidatesAmong(context, rules, symbol.children, graph, isInternal, candidate);
    return [candidate, ...inner];
  });
}

async function usesOf(
  context: Context,
  rules: UsageRules,
  site: DeclarationSite,
  files: readonly string[],
): Promise<Place[]> {
  const exact = rules.exactUsesOf?.(site);
  if (exact) return exact;
  const { name, isLocal, parent } = site.symbol;
  const places: Place[] = [];
  for (const path of files.filter((file) => rules.isVisibleIn?.(site, file) ?? true)) {
    const symbols = await symbolsOf(context, path);
    for (const offset of codeMentionsIn(
      rules.description,
      treeOf(rules.description.grammar, context.snapshot.document(path)),
      name,
    )) {
      const isInScope = !isLocal || !parent || (parent.span.start <= offset && offset < parent.span.end);
      const declared = symbols.withNameAt(offset);
      // A method of that name in an interface may be what this one is there for.
      const isOtherDeclaration =
        declared && !declared.isImport && (declared === site.symbol || declared.parent?.kind !== "Interface");
      if (isInScope && !isOtherDeclaration) places.push({ path, offset });
    }
  }
  return places;
}

/** An import under the same name keeps nothing alive by itself: it goes with what it imports. */
async function isDispensableImport(
  context: Context,
  rules: UsageRules,
  { path, offset }: Place,
  name: string,
): Promise<boolean> {
  const site = importSitesIn(context, rules, path).find(
    ({ entry }) => entry.node.start <= offset && offset < entry.node.end,
  );
  return (
    site?.entry.name === name &&
    !rules.imports.isWanted?.(site) &&
    (await rules.imports.doubtAbout?.(site, context)) === undefined
  );
}

/** The last type of a file takes the file with it. */
function removedWith({ symbol }: DeclarationSite, emptied: ReadonlySet<string>): Subject[] {
  const { name, path, nameSpan, isLocal, parent } = symbol;
  if (isLocal) return [];
  const subject: Subject = { kind: "symbol", change: "removed", name, site: { path, ...nameSpan } };
  return emptied.has(path) && !parent ? [subject, { kind: "file", change: "removed", path }] : [subject];
}
