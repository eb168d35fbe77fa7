// In typed code a new function is typed too. What no annotation gives is asked of the checker.

import type { Place } from "../../../../plan/change-set.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { capabilityFor } from "../../../api/lookup.js";
import { contains } from "../../../shared/tree/tree.js";
import type { Variable } from "../../syntax/names.js";
import { topLevelOf } from "../../syntax/nodes.js";
import type { Region } from "./data-flow.js";

const BUILT_IN_TYPES =
  /^(int|float|complex|bool|str|bytes|bytearray|list|tuple|dict|set|frozenset|range|type|object|None)$/;

export function isTyped({ frame }: Region): boolean {
  return frame.node.field("return_type") !== undefined;
}

/** The type that a variable has all through the selection. */
export async function inferredTypeOf(
  context: Context,
  region: Region,
  variable: Variable,
): Promise<string | undefined> {
  const inside = variable.occurrences.filter((each) => contains(region.selection, each));
  // Later reads may be narrowed by a test in the selection itself.
  const firstRead = inside.find(({ access }) => access !== "write");
  const before = variable.writes.filter((each) => !inside.includes(each));
  const isTested = region.selection.nodes.some((node) =>
    node
      .descendants(
        "if_statement",
        "boolean_operator",
        "conditional_expression",
        "while_statement",
        "match_statement",
        "assert_statement",
      )
      .some((test) => firstRead && test.start < firstRead.start && !contains(test.parts[0] ?? test, firstRead)),
  );
  const asked = [
    ...(firstRead && !isTested ? [firstRead] : before),
    ...inside.filter(({ access }) => access !== "read"),
  ];
  const types = new Set<string | undefined>();
  for (const { start } of asked) {
    const text = await describe(context, { path: region.file.path, offset: start });
    types.add(spellable(region, /^\((?:variable|parameter)\) \w+: (.*)/.exec(text)?.[1]));
  }
  return types.size === 1 ? [...types][0] : undefined;
}

export async function mayBeNoneAt(context: Context, { file }: Region, { start }: Span): Promise<boolean> {
  return /^\((variable|parameter)\) \w+: .*\| None\b(?![^[]*\])/.test(
    await describe(context, { path: file.path, offset: start }),
  );
}

/** `place` is the name of the new function, in a state that has it. */
export async function inferredResultOf(context: Context, region: Region, place: Place): Promise<string | undefined> {
  const result = /\) -> (.*)/.exec(await describe(context, place))?.[1]?.replace(/^\((.*)\)$/, "$1");
  return spellable(region, result?.replace(/^Coroutine\w*\[Any, Any, (.*)\]$/, "$1"));
}

async function describe(context: Context, place: Place): Promise<string> {
  try {
    const navigator = await capabilityFor(context.workspace, place.path, "navigation");
    return (await navigator.hover(context, place))?.contents.replace(/^```\w*\n/, "") ?? "";
  } catch (error) {
    // The verifier says so if the server does not run.
    if (error instanceof MortiseError && error.name.endsWith("LANGUAGE_SERVER")) return "";
    throw error;
  }
}

/** The type without literals, if each name in it means a type where the function is defined. */
function spellable({ file, selection }: Region, printed: string | undefined): string | undefined {
  const widened = printed
    ?.replace(/Literal\[(-?\d+(, )?)+\]/g, "int")
    .replace(/Literal\[((True|False)(, )?)+\]/g, "bool")
    .replace(/Literal\[('[^'\\]*'(, )?)+\]|LiteralString/g, "str");
  if (!widened || !/^[\w[\], |.]+$/.test(widened)) return undefined;
  const type = widened.includes("[") ? widened : [...new Set(widened.split(" | "))].join(" | ");
  // `list[int]` and `int | None` raise in older versions, so the file must show that it may have them.
  const written = file.root
    .descendants("type")
    .map(({ text }) => text)
    .join("\n");
  const isTooNew = [/\|/, /\b[a-z]+\[/].some((form) => form.test(type) && !form.test(written));
  const exists = (name: string): boolean => {
    const writes = file.names.global(name)?.writes;
    if (!writes) return BUILT_IN_TYPES.test(name);
    return writes.every(({ node, end }) => {
      const top = topLevelOf(node);
      const isReady = file.defersAnnotations || (end <= topLevelOf(selection.first).start && !top.is("if_statement"));
      return isReady && (node.fills("class_definition", "name") || file.importBinding(node) !== undefined);
    });
  };
  return (!isTooNew || file.defersAnnotations) && (type.match(/\w+/g) ?? []).every(exists) ? type : undefined;
}
