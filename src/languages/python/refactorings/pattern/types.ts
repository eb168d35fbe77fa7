import { ChangeSet } from "../../../../plan/change-set.js";
import { replay } from "../../../../plan/replay.js";
import type { Context } from "../../../api/language.js";
import { capabilityFor } from "../../../api/lookup.js";
import type { TypeQuestion } from "../../../shared/patterns/dialect.js";
import { splitTypeList } from "../../../shared/patterns/type-text.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { type Project, projectOf } from "../../projects/project.js";
import { ancestryOf, libraryBasesOf } from "../../semantics/scopes/classes.js";

const REVEALED = /^Type of "[\s\S]*" is "([\s\S]*)"$/;

/** A server has no request for the type of an expression, but reports one that is wrapped in `reveal_type`. */
export async function haveTypes(
  context: Context,
  asked: readonly TypeQuestion<TreeNode>[],
): Promise<(boolean | undefined)[]> {
  const changes = new ChangeSet(context.snapshot);
  const keyOf = ({ path, node }: TypeQuestion<TreeNode>): string => `${node.start}:${node.end}:${path}`;
  const distinct = [...new Map(asked.map((question) => [keyOf(question), question])).values()];
  for (const { path, node } of distinct) {
    changes.insert({ path, offset: node.start }, "reveal_type(");
    changes.insert({ path, offset: node.end }, ")");
  }
  const trial = { ...context, snapshot: replay(context.snapshot, [changes.toWorkspaceEdit()]) };
  const paths = [...new Set(asked.map(({ path }) => path))];
  const navigator = await capabilityFor(context.workspace, paths[0] ?? "", "navigation");
  const reports = (await navigator.diagnostics(trial, paths)).items.filter(({ message }) => REVEALED.test(message));

  const project = projectOf(context.snapshot);
  return asked.map(({ path, node, type }) => {
    // Where captures start together, the wrappers of the inner ones are part of the outer one's text.
    const inner = distinct.filter(
      (each) => each.path === path && each.node.start === node.start && each.node.end < node.end,
    );
    const start =
      (changes.placesAfter({ path, offset: node.start })[0]?.offset ?? 0) - inner.length * "reveal_type(".length;
    // A report leaves out the brackets around an expression.
    const lead = /^[(\s]*/.exec(node.is("parenthesized_expression") ? node.text : "")?.[0].length ?? 0;
    const report = reports.find((each) => each.path === path && (each.start === start || each.start === start + lead));
    const revealed = REVEALED.exec(report?.message ?? "")?.[1];
    if (revealed === undefined || splitTypeList(revealed, "|").some((each) => /^(Unknown|Any)$/.test(each)))
      return undefined;
    return fits(project, revealed, type);
  });
}

function fits(project: Project, actual: string, wanted: string): boolean {
  const choices = splitTypeList(wanted, "|");
  return splitTypeList(actual, "|").every((each) => choices.some((choice) => fitsOne(project, widened(each), choice)));
}

function fitsOne(project: Project, actual: string, wanted: string): boolean {
  if (wanted === "Any" || wanted === "object") return true;
  const [have, want] = [actual, wanted].map((text) => /^(?:\w+\.)*([^[]*)(?:\[([\s\S]*)\])?$/.exec(text) ?? []);
  const [name = "", wantedName = ""] = [have?.[1], want?.[1]];
  if (want?.[2] === undefined) return name === wantedName || ancestorsOf(project, name).includes(wantedName);
  const given = splitTypeList(have?.[2] ?? "", ",");
  return (
    name === wantedName && splitTypeList(want[2], ",").every((each, index) => fits(project, given[index] ?? "", each))
  );
}

/** `Literal['a']` is a `str`, and `Self@Cart` a `Cart`. */
function widened(type: string): string {
  const literal = /^Literal\[(.*)\]$/s.exec(type)?.[1];
  if (literal === undefined) return type.replace(/^LiteralString$/, "str").replace(/^Self@|\*$/g, "");
  if (/^b?['"]/.test(literal)) return literal.startsWith("b") ? "bytes" : "str";
  if (/^(True|False)\b/.test(literal)) return "bool";
  return /^-?\d/.test(literal) ? "int" : literal.replace(/\..*/s, "");
}

function ancestorsOf(project: Project, name: string): string[] {
  const sites = project
    .mentioning(`class ${name}`)
    .flatMap((file) => file.root.descendants("class_definition").map((node) => ({ file, node })))
    .filter(({ node }) => node.field("name")?.text === name);
  // The report gives only the name, so of two classes with that name neither can be assumed.
  const [site] = sites.length === 1 ? sites : [];
  if (!site) return [];
  const own = ancestryOf(site).map(({ node }) => node.field("name")?.text ?? "");
  return [...own, ...libraryBasesOf(site).map((base) => base.name.replace(/.*\./, ""))];
}
