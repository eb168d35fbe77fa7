import type { Citation } from "../../../../plan/draft.js";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { refsOf } from "../../semantics/bindings/declaration-refs.js";
import type { References } from "../../semantics/bindings/references.js";

const STAR_EXPORT = /^\s*export\s*(type\s*)?\*\s*from\b/m;

/** A barrel with `export *` mentions neither name, and still loses one export when the two become the same. */
export function objectToHiddenExports(context: DraftContext, { name, family }: References, newName: string): void {
  const { snapshot, draft } = context;
  const view = viewOf(context);
  if (findMentions(snapshot, view.layout.sources, newName).size === 0) return;
  const dependents = view.graph.dependentsOf(family.members.flatMap(({ path }) => path ?? []));
  const barrels = [...dependents].filter(
    (path) => view.layout.ownerOf(path) && STAR_EXPORT.test(snapshot.tryDocument(path)?.text ?? ""),
  );

  const places = view.openAll(barrels).flatMap(({ path, sourceFile, project: { checker } }): Citation[] => {
    const barrel = checker.getSymbolAtLocation(sourceFile);
    const exported = (each: string): ReturnType<typeof refsOf> =>
      refsOf(view, [barrel && checker.getMemberInModuleExports(barrel, each)]);
    if (exported(newName).length === 0 || !family.includes(exported(name))) return [];
    const offset = sourceFile.text.indexOf("export", STAR_EXPORT.exec(sourceFile.text)?.index);
    return [{ path, offset, reason: `this module exports both ${name} and ${newName}` }];
  });
  if (places.length === 0) return;
  draft.object({
    name: "E_NAME_CONFLICT",
    problem: "One export would hide another.",
    remedy: "Choose another name.",
    places,
  });
}
