import { ChangeSet } from "../../plan/change-set.js";
import { replay } from "../../plan/replay.js";
import type { FileSpan, Span } from "../../workspace/text-file.js";
import type { Context } from "../api/language.js";
import { isLent } from "../shared/server/actions/interference.js";
import { ServerNavigator } from "../shared/server/navigator.js";
import type { TreeNode } from "../shared/tree/tree.js";
import { gopls } from "./server.js";

const SHARES_ITS_CONTENT = /^(\*|\[\]|map\[|chan\b|<-|func\b)/;

/** How gopls declares the name at a node, such as `var b strings.Builder`. */
async function declarationAt(context: Context, path: string, { start }: Pick<Span, "start">): Promise<string> {
  const hover = await new ServerNavigator(gopls).hover(context, { path, offset: start });
  return /^(?:var|const|type|field|func) .*/m.exec(hover?.contents ?? "")?.[0].replace(/\s*\/\/.*/, "") ?? "";
}

/** The type of a variable or a field. Undefined for any other name. */
export async function typeAt(context: Context, path: string, name: Pick<Span, "start">): Promise<string | undefined> {
  const type = /^(?:var|field) \S+ (.+)/s.exec(await declarationAt(context, path, name))?.[1];
  return type?.includes("invalid type") ? undefined : type;
}

/** gopls tells the type only of a name, so it is shown a variable with that value. */
export async function typeOfExpression(context: Context, span: FileSpan): Promise<string | undefined> {
  const changes = new ChangeSet(context.snapshot);
  const opening = "func() any { ";
  changes.replace(span, [`${opening}probe := `, changes.copyOf(span), "; return probe }()"]);
  const snapshot = replay(context.snapshot, [changes.toWorkspaceEdit()]);
  return typeAt({ ...context, snapshot }, span.path, { start: span.start + opening.length });
}

/** Whether a statement gives all of it a new value. */
export function isAssigned({ parent }: TreeNode): boolean {
  return Boolean(
    parent?.is("inc_statement", "dec_statement") ||
      (parent?.is("expression_list") && parent.parent?.field("left") === parent),
  );
}

/**
 * Whether this mention changes a variable itself, so that on a copy it would have no effect: `n++`, `&n`, and with
 * a struct or an array also `p.x = 1` and a call of a method that takes a pointer.
 */
export async function changesInPlace(context: Context, path: string, mention: TreeNode): Promise<boolean> {
  const holders: TreeNode[] = [];
  let whole = mention;
  while (whole.parent?.field("operand") === whole && whole.parent.is("selector_expression", "index_expression")) {
    holders.push(whole.field("field") ?? whole);
    whole = whole.parent;
  }
  const { parent } = whole;
  const method = whole.fills("call_expression", "function") ? whole.field("field") : undefined;
  const isSliced = whole.fills("slice_expression", "operand");
  if (!isAssigned(whole) && !method && !isSliced && !(isLent(mention) && parent?.is("unary_expression"))) return false;
  for (const holder of holders.filter(({ kind }) => kind.endsWith("identifier")))
    if (SHARES_ITS_CONTENT.test((await typeAt(context, path, holder)) ?? "")) return false;
  if (method) return /^func \(\w* ?\*/.test(await declarationAt(context, path, method));
  return !isSliced || /^\[[^\]]/.test((await typeAt(context, path, whole.field("field") ?? whole)) ?? "");
}
