import * as ts from "typescript/ast";
import type { DraftContext } from "../../../../api/language.js";
import type { OpenFile } from "../../../compiler/view.js";
import { isReplaceable, raisesNoDoubt, runsLike } from "../copies.js";
import { nameConflicts } from "../obstacles.js";
import { checkSurroundings, obstaclesToRendering } from "./hazards.js";
import { attributeOf, type Markup } from "./markup.js";
import { type Prop, propsOf } from "./props.js";

/** Markup that is written like the selected one. */
export interface Repeat {
  markup: Markup;
  props: Prop[];
  /** Whether its own extraction would be safe, and give the same component. */
  fits: boolean;
}

export function repeatsOf(
  context: DraftContext,
  file: OpenFile,
  model: Markup,
  modelProps: readonly Prop[],
  name: string,
): Repeat[] {
  const { form } = model;
  return runsLike(model.nodes).map((nodes) => {
    const [first] = nodes;
    const markup = { form, nodes, key: form === "element" ? attributeOf(first, "key") : undefined };
    const props = propsOf(markup);
    const fits =
      (form !== "statements" || ts.isFunctionLikeDeclaration(first.parent.parent)) &&
      keysOf(props) === keysOf(modelProps) &&
      isReplaceable(context, file, model.nodes, nodes) &&
      nameConflicts(file, name, file.sourceFile, first).length === 0 &&
      obstaclesToRendering(file, markup, props).length === 0 &&
      raisesNoDoubt(context, (trial) => checkSurroundings(trial, file, markup));
    return { markup, props, fits };
  });
}

function keysOf(props: readonly Prop[]): string {
  return props.map(({ key, local }) => `${key}:${local}`).join();
}
