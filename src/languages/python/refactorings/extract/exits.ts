import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Replacement } from "../../rewrite/layout.js";
import { CONTAINER_DISPLAYS } from "../../semantics/effects/values.js";
import { type DataFlow, loopOf, type Region } from "./data-flow.js";

const NEVER_NONE = [
  ...CONTAINER_DISPLAYS,
  ..."integer float string concatenated_string true false tuple expression_list binary_operator unary_operator not_operator comparison_operator".split(
    " ",
  ),
];

/** How the new function ends, and how its caller goes on from there. */
export interface Exits {
  /** For the jumps in the copied code. */
  replacements: Replacement[];
  /** The last statement of the function. */
  closing: string | undefined;
  /** The lines that take the place of the selection. A tab stands for one level of indentation. */
  callSite(call: string): string[];
  /** `same` is what the function around it returns. */
  returns: "nothing" | "same" | "bool" | "other";
}

/** Takes the plainest form that passes on each way in which the code can end. */
export function planExits(region: Region, { inputs, outputs }: DataFlow): Exits {
  const { jumps, exits, selection, frame } = region;
  const names = outputs.map(({ name }) => name).join(", ");
  const spare = unusedName(region, "result");
  const closing = names ? `return ${names}` : undefined;
  const assign = (call: string): string => (names ? `${names} = ${call}` : call);
  const replacing = (text: string): Replacement[] => jumps.map(({ start, end }) => ({ start, end, text }));
  const [kind, ...otherKinds] = new Set(jumps.map((jump) => jump.kind.replace("_statement", "")));
  const isLastOf = (owner: TreeNode | undefined): boolean => owner?.field("body")?.parts.at(-1) === selection.last;

  if (kind === undefined) {
    // Code that always raises ends its caller too, which a type checker cannot see in the call.
    const endsCaller = exits.length === 0 && frame.kind === "function" && frame.node.field("return_type");
    if (endsCaller)
      return { replacements: [], closing: undefined, callSite: (call) => [`return ${call}`], returns: "same" };
    return { replacements: [], closing, callSite: (call) => [assign(call)], returns: names ? "other" : "nothing" };
  }
  if (otherKinds.length > 0) return taggedExits(region, names);
  if (kind === "return" && (exits.length === 0 || isLastOf(frame.node)))
    return { replacements: [], closing: undefined, callSite: (call) => [`return ${call}`], returns: "same" };

  const isBare = jumps.every((jump) => /^(None)?$/.test(jump.parts[0]?.text ?? ""));
  const jump = jumps[0]?.text ?? kind;
  const endsPass = kind === "continue" && jumps[0] && isLastOf(loopOf(jumps[0]));
  if (endsPass || exits.length === 0) {
    const callSite = (call: string): string[] => [assign(call), ...(endsPass ? [] : [jump])];
    return {
      replacements: replacing(closing ?? "return"),
      closing: exits.length > 0 ? closing : undefined,
      callSite,
      returns: names ? "other" : "nothing",
    };
  }
  if (isBare && !names)
    return {
      replacements: replacing("return True"),
      closing: "return False",
      callSite: (call) => [`if ${call}:`, `\t${jump}`],
      returns: "bool",
    };
  if (!names && jumps.every((each) => each.parts[0]?.is(...NEVER_NONE))) {
    const callSite = (call: string): string[] => [
      `${spare} = ${call}`,
      `if ${spare} is not None:`,
      `\treturn ${spare}`,
    ];
    return { replacements: [], closing: "return None", callSite, returns: "other" };
  }
  // A flag comes first, then any value to return, then the variables, which must all have values at each jump.
  const areBound = kind !== "return" || outputs.every((output) => inputs.includes(output));
  if (!areBound || (!isBare && frame.node.field("return_type"))) return taggedExits(region, names);
  const flag = unusedName(region, "done");
  const listed = (first: string, value: string): string =>
    [first, isBare ? "" : value, names].filter(Boolean).join(", ");
  return {
    replacements: jumps.map((each) => ({
      start: each.start,
      end: each.end,
      text: `return ${listed("True", valueIn(each))}`,
    })),
    closing: `return ${listed("False", "None")}`,
    callSite: (call) => [`${listed(flag, spare)} = ${call}`, `if ${flag}:`, `\t${isBare ? jump : `return ${spare}`}`],
    returns: "other",
  };
}

/** A tuple whose first item says how the code ended. A type checker tells such tuples apart by it. */
function taggedExits(region: Region, names: string): Exits {
  const { jumps, exits } = region;
  const outcome = unusedName(region, "outcome");
  const kindOf = (jump: TreeNode): string => jump.kind.replace("_statement", "");
  const tagged = (tag: string, values: string): string => `return ${values ? `"${tag}", ${values}` : `("${tag}",)`}`;
  const returns = jumps.filter((jump) => kindOf(jump) === "return");
  const onTag = (tag: string, action = tag): string[] => [`if ${outcome}[0] == "${tag}":`, `\t${action}`];
  const loopJumps = [...new Set(jumps.map(kindOf))].filter((kind) => kind !== "return");
  const last = exits.length === 0 ? loopJumps.pop() : undefined;
  return {
    replacements: jumps.map((jump) => ({
      start: jump.start,
      end: jump.end,
      text: tagged(kindOf(jump), returns.includes(jump) ? valueIn(jump) : names),
    })),
    closing: exits.length > 0 ? tagged("done", names) : undefined,
    callSite: (call) => [
      `${outcome} = ${call}`,
      ...(returns.length > 0
        ? onTag("return", returns.some(({ parts }) => parts[0]) ? `return ${outcome}[1]` : "return")
        : []),
      ...(names ? [`${names} = ${outcome}[${names.includes(",") ? "1:" : "1"}]`] : []),
      ...loopJumps.flatMap((kind) => onTag(kind)),
      ...(last ? [last] : []),
    ],
    returns: "other",
  };
}

function valueIn({ parts: [value] }: TreeNode): string {
  return value?.is("expression_list") ? `(${value.text})` : (value?.text ?? "None");
}

function unusedName({ file, frame }: Region, wanted: string): string {
  const taken = new Set(file.names.within(frame.node).map(({ name }) => name));
  let name = wanted;
  while (taken.has(name)) name = `early_${name}`;
  return name;
}
