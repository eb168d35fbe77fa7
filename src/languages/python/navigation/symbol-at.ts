import type { Capabilities } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import { serverSymbolAt } from "../../shared/server/symbol-at.js";
import { projectOf } from "../projects/project.js";
import { basedpyright } from "../projects/server.js";

/** A file's own variables are told by its scopes, at once, and also in code that the server takes to be unreachable. */
export const symbolAt: Capabilities["symbolAt"] = async (context, place) => {
  const { path, offset } = place;
  const file = projectOf(context.snapshot).file(path);
  const use = file.names.occurrences.find(({ start, end }) => start <= offset && offset <= end);
  const symbols = await symbolsOf(context, path);
  const declared = use?.variable.occurrences.map(({ start }) => symbols.withNameAt(start)).find(Boolean);
  if (!use || !declared || declared.isImport) return serverSymbolAt(basedpyright)(context, place);
  const { name, start, end } = use;
  return { name, kind: declared.kind, span: { start, end }, definition: { path, ...declared.nameSpan } };
};
