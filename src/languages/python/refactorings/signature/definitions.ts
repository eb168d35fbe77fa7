import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import type { NewParameter } from "../../../api/signature.js";
import type { ListEditor, ListItem } from "../../../shared/text/list-editor.js";
import { editParameterDocs } from "../../../shared/text/parameter-docs.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { effectsOf } from "../../semantics/effects/effects.js";
import { reflectionIn } from "../../semantics/scopes/reflection.js";
import type { FunctionSite } from "../../semantics/uses/callable.js";
import { parameterNameOf, type Variable } from "../../syntax/names.js";
import { docstringOf } from "../../syntax/nodes.js";
import { isPositional, type Parameter, parametersOf } from "../../syntax/signature.js";
import { swapsEffects } from "./arguments.js";
import type { Dataclass } from "./dataclass.js";
import { counterpartIn, KINDS, type Kind, type Layout, passedParametersOf } from "./layout.js";
import type { Supplier } from "./supplier.js";

/** A parameter of the new list. */
interface Entry extends ListItem {
  name: string;
  kind: Kind;
  hasDefault: boolean;
  /** The old one, if it stays. */
  parameter?: Parameter;
}

/** Writes the new parameters of each definition, and mends its docstring. */
export class DefinitionRewriter {
  readonly #context: DraftContext;
  readonly #lists: ListEditor;
  readonly #layout: Layout;
  readonly #supplier: Supplier;
  readonly #dataclass: Dataclass | undefined;

  constructor(
    context: DraftContext,
    lists: ListEditor,
    layout: Layout,
    supplier: Supplier,
    dataclass: Dataclass | undefined,
  ) {
    this.#context = context;
    this.#lists = lists;
    this.#layout = layout;
    this.#supplier = supplier;
    this.#dataclass = dataclass;
  }

  /** Returns what prevents it. `dropped` are the arguments that go from calls. */
  rewrite(site: FunctionSite, dropped: readonly TreeNode[]): Citation[] {
    const { file, node } = site;
    const layout = this.#layout;
    const { slots, removed, gathered, reach } = layout.arrangement;
    const own = passedParametersOf(node);
    const list = node.field("parameters");
    if (!list || own.filter(isPositional).length < Math.min(reach, layout.positionalCount))
      return [file.cite(node, "this has other parameters")];
    const at = (from: number): Parameter[] => [counterpartIn(own, layout, from) ?? []].flat();
    const going = [
      ...removed.flatMap(at),
      ...own.filter(({ kind }) => layout.removedStars.some((each) => each.kind === kind)),
    ];
    const arranged = slots.flatMap((slot): Entry[] => {
      const kind = layout.kindOf(slot);
      if (slot.kind === "kept") return at(slot.from).map(asItIs);
      if (slot.kind === "added") return [this.#newEntry(site, slot.parameter, kind)];
      const text = this.#dataclass?.enter(site, slot.from.flatMap(at), this.#lists) ?? "";
      return [{ name: this.#dataclass?.variable ?? "", kind, hasDefault: false, parts: [text] }];
    });
    const settled = [...going, ...gathered.flatMap(at), ...arranged.map(({ parameter }) => parameter)];
    const others = own.filter((each) => !settled.includes(each)).map(asItIs);
    const receiver = parametersOf(node)
      .slice(0, -own.length || undefined)
      .map(asItIs);
    const entries = [...receiver, ...arranged, ...others].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
    this.#lists.refill(file.path, list, list.parts, withSeparators(entries, list));

    const docstring = docstringOf(node.field("body") ?? node);
    const order = entries.flatMap((entry) => (entry.name === this.#dataclass?.variable ? [] : entry.name));
    const source = { path: file.path, text: node.source };
    if (docstring)
      editParameterDocs(
        this.#lists,
        source,
        docstring,
        order,
        going.map(({ name }) => name),
        layout.arrangement.added,
      );
    this.#checkNames(
      site,
      arranged.filter(({ parameter }) => !parameter),
      [...going, ...gathered.flatMap(at)],
    );
    this.#checkRemovals(site, going, dropped);
    const reflection = layout.onlyReorders ? [] : reflectionIn(file, node.field("body") ?? node);
    return [...reflection, ...obstaclesInDefaults(site, own, entries, going)];
  }

  #newEntry(site: FunctionSite, { name, type, default: fallback }: NewParameter, kind: Kind): Entry {
    const annotation = type === undefined ? "" : `: ${this.#supplier.supplyType(type, site)}`;
    const value =
      fallback !== undefined && (site.file.path.endsWith(".pyi") ? "..." : this.#supplier.supply(fallback, site));
    const text = `${name}${annotation}${value ? (annotation ? " = " : "=") + value : ""}`;
    return { name, kind, hasDefault: fallback !== undefined, parts: [text] };
  }

  /** A new parameter must not take over a name that the function uses. */
  #checkNames({ file, node }: FunctionSite, fresh: readonly Entry[], leaving: readonly Parameter[]): void {
    const body = node.field("body") ?? node;
    const scope = file.names.scopeAt(body);
    for (const { name } of fresh.filter((entry) => !leaving.some((each) => each.name === entry.name))) {
      const variable = file.names.resolve(scope, name);
      const uses = variable.occurrences.filter((each) => variable.scope === scope || contains(body, each));
      const places = uses
        .slice(0, 3)
        .map((each) => file.cite(each, `${name} is ${each.access === "read" ? "used" : "bound"} here`));
      if (places.length === 0) continue;
      this.#context.draft.object({
        name: "E_NAME_CONFLICT",
        problem: `The name ${name} is taken.`,
        remedy: "Choose another name.",
        places,
      });
    }
  }

  #checkRemovals(site: FunctionSite, going: readonly Parameter[], dropped: readonly TreeNode[]): void {
    const { file } = site;
    const gone = [...going.map(({ node }) => node), ...dropped.filter(({ root }) => root === file.root)];
    const places = going
      .flatMap((parameter) => variableOfParameter(site, parameter)?.occurrences ?? [])
      .filter((use) => !gone.some((node) => contains(node, use)))
      .map((use) => file.cite(use, `uses ${use.name}`));
    if (places.length === 0) return;
    const remedy = "Remove those uses first, and plan on that step's base_plan_id.";
    this.#context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "A parameter to remove is still used.",
      remedy,
      places,
    });
  }
}

export function variableOfParameter({ file }: FunctionSite, { node }: Parameter): Variable | undefined {
  return file.names.at(parameterNameOf(node))?.variable;
}

function asItIs(parameter: Parameter): Entry {
  const { name, kind, fallback, node } = parameter;
  return { name, kind, hasDefault: fallback !== undefined, parameter, parts: [node], old: node };
}

/** With the `/` after the last positional-only one, and the `*` before the first keyword-only one. */
function withSeparators(entries: readonly Entry[], list: TreeNode): ListItem[] {
  const separator = (text: string): ListItem => {
    const old = list.parts.find((each) => each.text === text);
    return { parts: [old ?? text], old };
  };
  return entries.flatMap((entry, index) => {
    const [before, after] = [entries[index - 1]?.kind, entries[index + 1]?.kind];
    const opens = entry.kind === "keyword-only" && before !== "keyword-only" && before !== "rest";
    const closes = entry.kind === "positional-only" && after !== "positional-only";
    return [...(opens ? [separator("*")] : []), entry, ...(closes ? [separator("/")] : [])];
  });
}

function obstaclesInDefaults(
  { file, node }: FunctionSite,
  before: readonly Parameter[],
  after: readonly Entry[],
  going: readonly Parameter[],
): Citation[] {
  const optional = after.findIndex(({ hasDefault }) => hasDefault);
  const stranded = after.slice(optional).find(({ kind, hasDefault }) => !hasDefault && KINDS.indexOf(kind) < 2);
  if (stranded && optional >= 0)
    return [
      file.cite(stranded.old ?? node, `${stranded.name} has no default, and would follow a parameter that has one`),
    ];
  const acting = going.find(({ fallback }) => fallback && effectsOf(file, fallback).some(({ changes }) => changes));
  if (acting) return [file.cite(acting.node, "its default has an effect, and would no longer run")];
  const [old, fresh] = [before, after.map(({ parameter }) => parameter)].map((list) =>
    list.flatMap((each) => each?.fallback ?? []),
  );
  return old?.[0] && swapsEffects(file, old, fresh ?? [])
    ? [file.cite(old[0], "the defaults would be evaluated in another order")]
    : [];
}
