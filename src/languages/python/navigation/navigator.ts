import type { Place } from "../../../plan/change-set.js";
import type { Context } from "../../api/language.js";
import {
  type Answer,
  type Call,
  type CallDirection,
  inPlaceOrder,
  type Location,
  type Reference,
} from "../../api/navigation.js";
import { ServerNavigator } from "../../shared/server/navigator.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import { projectOf, type SourceFile } from "../projects/project.js";
import { declaredAt } from "../semantics/uses/declared.js";
import type { NamedUse } from "../semantics/uses/named/named-use.js";
import { namedUsesOf } from "../semantics/uses/named/named-uses.js";
import { type FoundUses, findUses, nameIn } from "../semantics/uses/search.js";
import { classOf } from "../syntax/nodes.js";

/** The server's answers, with the uses that a rename follows where no type is written. */
export class PythonNavigator extends ServerNavigator {
  override async references(context: Context, place: Place): Promise<Answer<Reference>> {
    const answer = await super.references(context, place);
    const found = await this.#usesAt(context, place);
    const more = [...(found?.uses ?? []), ...(found?.imports ?? [])].flatMap((use) => {
      const node = nameIn(use);
      // A string that holds more than the name, such as a dotted path, ends with it.
      const length = node.is("string_content") ? (/\w+$/.exec(node.text)?.[0].length ?? 0) : node.text.length;
      const isName = node.text.endsWith(found?.name ?? "");
      return isName
        ? { ...locationOf(use.file, { start: node.end - length, end: node.end }), isDeclaration: false }
        : [];
    });
    const named = (found?.named ?? []).map(({ path, start, end }) => ({
      path,
      start,
      end,
      document: context.snapshot.document(path),
      isDeclaration: false,
    }));
    return { ...answer, items: inPlaceOrder([...more, ...named, ...answer.items]) };
  }

  override async calls(context: Context, place: Place, direction: CallDirection): Promise<Answer<Call> | undefined> {
    const answer = await super.calls(context, place, direction);
    if (!answer || direction === "outgoing") return answer;
    for (const use of (await this.#usesAt(context, place))?.uses ?? []) {
      const site = locationOf(use.file, nameIn(use));
      const isListed = answer.items.some(({ sites }) =>
        sites.some(({ path, start, end }) => path === site.path && start <= site.start && site.start < end),
      );
      if (isListed || !use.node.fills("call", "function")) continue;
      const caller = callerOf(use.file, use.node);
      const known = answer.items.find(
        ({ location }) => location.path === site.path && location.start === caller.location.start,
      );
      if (known) known.sites = inPlaceOrder([...known.sites, site]);
      else answer.items.push({ ...caller, sites: [site] });
    }
    return answer;
  }

  /** Those that may as well mean something else are left to the search for gaps. */
  async #usesAt(
    context: Context,
    place: Place,
  ): Promise<(FoundUses & { name: string; named: NamedUse[] }) | undefined> {
    const { sources } = projectOf(context.snapshot);
    const site = (await this.definitions(context, place)).items.find(({ path }) => sources.includes(path));
    const declared = site && site.start < site.end ? declaredAt(context.snapshot, site) : undefined;
    if (!declared?.node.is("identifier")) return undefined;
    const found = await findUses(context, declared);
    const named = (await namedUsesOf(context, declared)).filter(({ verdict }) => verdict === "ours");
    return { ...found, named, name: declared.name, uses: found.uses.filter(({ verdict }) => verdict !== "unknown") };
  }
}

function locationOf({ path, project }: SourceFile, { start, end }: { start: number; end: number }): Location {
  return { path, start, end, document: project.snapshot.document(path) };
}

function callerOf(file: SourceFile, node: TreeNode): Omit<Call, "sites"> {
  const definition = node.lineage().find((each) => each.fills("function_definition", "body"))?.parent;
  const name = definition?.field("name");
  if (!definition || !name)
    return { name: file.path, kind: "Module", location: locationOf(file, { start: 0, end: 0 }) };
  return { name: name.text, kind: classOf(definition) ? "Method" : "Function", location: locationOf(file, name) };
}
