import { declarationOf } from "../../../../model/target.js";
import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import { projectOf } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { inlineFunction } from "./function.js";
import { inlineVariable } from "./variable.js";

export async function inline(context: DraftContext, request: InlineRequest): Promise<void> {
  const symbol = declarationOf(request.target);
  const file = projectOf(context.snapshot).file(symbol.path);
  const name = file.root.covering(symbol.nameSpan);
  if (request.kind === "function") await inlineFunction(context, file, name, request);
  else inlineVariable(context, file, name, request);
  checkBindingsOfEdits(context);
}
