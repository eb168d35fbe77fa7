// jdtls puts an argument where its parameter was used, whatever runs before that:
//
//   int minus(int a, int b) { return b - a; }
//   minus(next(), next())        would become        next() - next()

import type { Citation } from "../../plan/draft.js";
import type { DraftContext } from "../api/language.js";
import { codeBefore, runsWithin } from "../shared/server/actions/evaluation.js";
import { type Inlining, serverInline } from "../shared/server/actions/inline.js";
import { Interference } from "../shared/server/actions/interference.js";
import { treeOf } from "../shared/tree/tree.js";
import { javaProfile } from "./profile.js";

export const inline = serverInline(javaProfile, objectToMovedArguments);

async function objectToMovedArguments(context: DraftContext, { symbol, chosen }: Inlining): Promise<void> {
  const { snapshot, draft } = context;
  const declaration = treeOf("java", snapshot.document(symbol.path)).covering(symbol.span);
  const body = declaration.field("body");
  if (!body) return;
  const inBody = await Interference.of(context, javaProfile, symbol.path);
  const usesOfEach = (declaration.field("parameters")?.parts ?? []).map((parameter) =>
    body
      .descendants("identifier")
      .filter(({ text, previous }) => text === parameter.field("name")?.text && previous?.text !== "."),
  );

  const places: Citation[] = [];
  for (const { path, offset } of chosen) {
    const atCall = await Interference.of(context, javaProfile, path);
    const values = treeOf("java", snapshot.document(path)).at(offset).parent?.field("arguments")?.parts ?? [];
    // One that is used several times gets a variable, before all else.
    const timeOf = (index: number): number =>
      usesOfEach[index]?.length === 1 ? (usesOfEach[index][0]?.start ?? 0) : 0;
    for (const [index, value] of values.entries()) {
      const [use, second] = usesOfEach[index] ?? [];
      const overtaking = values.filter((_, at) => at > index && timeOf(at) < timeOf(index));
      const isOvertaken = (await atCall.findConflict(overtaking, value)) !== undefined;
      const isSensitive = atCall.acts(value) || atCall.isVolatile(value);
      const reason =
        (atCall.acts(value) && !second && (!use || runsWithin(use, body) !== "once") && "not exactly once") ||
        (isSensitive && use && !second && codeBefore(use, body).some((node) => inBody.acts(node)) && "later") ||
        (isOvertaken && "after the next one");
      if (reason) places.push({ path, offset: value.start, reason: `this argument would be evaluated ${reason}` });
    }
  }
  if (places.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `Inlining ${symbol.name} could change what the program does.`,
    remedy: "Put those arguments in variables first.",
    places,
  });
}
