import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import { Arrangement, type OldParameter, type SignatureRequest } from "../../../api/signature.js";
import { valueParametersOf } from "../../semantics/uses/signatures.js";

/** Reads the request against the first signature whose parameters it names, which is the `model`. */
export function arrangementOf(
  signatures: readonly ts.SignatureDeclaration[],
  request: SignatureRequest,
): { arrangement: Arrangement; model: ts.SignatureDeclaration } {
  const lists = signatures.map((each) => valueParametersOf(each).map(describe));
  const [longest = []] = lists.toSorted((a, b) => b.length - a.length);
  let first: unknown;
  for (const [index, model] of signatures.entries()) {
    const own = lists[index] ?? [];
    // A new parameter that goes last must follow those that only another overload has.
    const borrowed = own.at(-1)?.isRest ? [] : longest.slice(own.length).map((each) => ({ ...each, isBorrowed: true }));
    try {
      return { arrangement: new Arrangement([...own, ...borrowed], withLabels(request, model)), model };
    } catch (error) {
      if (!(error instanceof MortiseError)) throw error;
      first ??= error;
    }
  }
  throw first;
}

/** A destructured parameter has no name, and goes by its position. */
function describe({ name, dotDotDotToken }: ts.ParameterDeclaration, index: number): OldParameter {
  return { name: ts.isIdentifier(name) ? name.text : `#${index + 1}`, isRest: dotDotDotToken !== undefined };
}

/** A caller may also name a parameter by its position, by its pattern, or with its dots. */
function withLabels(request: SignatureRequest, signature: ts.SignatureDeclaration): SignatureRequest {
  const parameters = valueParametersOf(signature);
  const labelOf = (given: string): string => {
    const squeezed = given.replace(/^\.\.\.|\s/g, "");
    const position = parameters.findIndex(
      ({ name }, index) => squeezed === `#${index + 1}` || squeezed === name.getText().replace(/\s/g, ""),
    );
    const parameter = parameters[position];
    return parameter ? describe(parameter, position).name : squeezed;
  };
  const { add, remove, order, toObject } = request;
  return {
    ...request,
    add: add?.map((each) => ({ ...each, before: each.before && labelOf(each.before) })),
    remove: remove?.map(labelOf),
    order: order?.filter((name) => name !== "this").map(labelOf),
    toObject: toObject && { ...toObject, parameters: toObject.parameters?.map(labelOf) },
  };
}
