import type { Context } from "../../languages/api/language.js";
import { type Answer, type Call, type CallDirection, inPlaceOrder } from "../../languages/api/navigation.js";
import { nounFor, type SymbolKind } from "../../model/declaration.js";
import type { Target } from "../../model/target.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Range } from "../../workspace/text-file.js";
import { navigatorFor, placeOf } from "./navigate.js";
import {
  addressOf,
  describeSite,
  describeTarget,
  type FileAddress,
  type SiteResult,
  type SymbolResult,
  symbolAround,
} from "./places.js";

/** What stands for the code at the top level of a file. */
const FILE_KINDS: readonly SymbolKind[] = ["File", "Module"];

/** A function in a call hierarchy. It can be given back as the `item` of a later call. */
export interface CallItem extends SymbolResult, FileAddress {
  range: Range;
  /** Its name. */
  selectionRange: Range;
}

export interface CallResult {
  caller?: CallItem;
  callee?: CallItem;
  callSites: (SiteResult & Pick<FileAddress, "file">)[];
}

/** One entry for each caller or callee, by file and position. */
export async function findCalls(context: Context, target: Target, direction: CallDirection): Promise<Answer<Call>> {
  const answer = await (await navigatorFor(context, target.site.path)).calls(context, placeOf(target), direction);
  if (!answer) throw notCallable(target);
  const merged = new Map<string, Call>();
  for (const call of answer.items) {
    const key = `${call.location.start}:${call.location.end}:${call.location.path}`;
    merged.set(key, { ...call, sites: inPlaceOrder([...(merged.get(key)?.sites ?? []), ...call.sites]) });
  }
  const anchored = [...merged.values()].flatMap((call) => (call.sites[0] ? [{ ...call.sites[0], call }] : []));
  return { items: inPlaceOrder(anchored).map(({ call }) => call), warnings: [...new Set(answer.warnings)] };
}

export async function describeCall(context: Context, call: Call, direction: CallDirection): Promise<CallResult> {
  const callSites = call.sites.map((site) => ({ file: site.path, ...describeSite(site) }));
  return { [direction === "incoming" ? "caller" : "callee"]: await describeEnd(context, call), callSites };
}

/** The target as the root of a call hierarchy. */
export async function callItemOf(context: Context, target: Target): Promise<CallItem> {
  // Outgoing calls are the cheap question, and it is refused for the same symbols as the other.
  await findCalls(context, target, "outgoing");
  const { symbol, site } = target;
  const path = symbol?.path ?? site.path;
  const document = context.snapshot.document(path);
  return {
    ...describeTarget(target),
    ...addressOf(context.workspace.root, path),
    range: document.range(symbol?.span ?? site),
    selectionRange: document.range(symbol?.nameSpan ?? site),
  };
}

async function describeEnd(context: Context, { name, kind, location }: Call): Promise<CallItem> {
  const isFile = FILE_KINDS.includes(kind) && location.start === 0;
  const symbol = isFile ? undefined : await symbolAround(context, location);
  return {
    name: symbol?.name ?? name,
    kind: symbol?.kind ?? kind,
    container: symbol?.container,
    nodeId: symbol?.nodeId,
    ...addressOf(context.workspace.root, location.path),
    range: location.document.range(symbol?.span ?? location),
    selectionRange: location.document.range(symbol?.nameSpan ?? location),
  };
}

function notCallable(target: Target): MortiseError {
  return new MortiseError(
    "E_NOT_CALLABLE",
    `The ${nounFor(target.symbol ?? target)} ${target.name} is not something that is called. Name a function, a method or a class, or ask for its references.`,
    { ...describeTarget(target) },
  );
}
