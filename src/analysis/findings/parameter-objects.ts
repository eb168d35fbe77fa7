import type { SignatureRequest } from "../../languages/api/signature.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import type { MeasuredFunction } from "../measures/functions.js";
import { advice, CONFIDENCE, type RefactorCall, type Suggestion } from "./finding.js";
import type { Study } from "./study.js";
import { tryInTurn } from "./trial.js";

const ACTION = "consolidate_parameters";

/** The `signature_plan` that gathers a function's parameters into an object. Undefined unless it has passed a trial. */
export async function gatheringCallFor(study: Study, measured: MeasuredFunction): Promise<RefactorCall | undefined> {
  const { path, qualifiedName: symbol } = measured;
  const parameters = measured.parameters.filter((name) => name !== "");
  if (measured.name === undefined || parameters.length < 2) return undefined;
  const own = measured.kind === "Constructor" ? (symbol.split(".").at(-2) ?? "") : measured.name;
  const base = `${own.replace(/(?:^[#$_]*|_+)(.?)/g, (_, first: string) => first.toUpperCase())}Options`;
  const { text } = study.document(path);
  let name = base;
  for (let number = 2; text.includes(name); number++) name = `${base}${number}`;
  // Without a list, a rest parameter stays out by itself.
  const toObject = parameters.length < measured.parameters.length ? { name, parameters } : { name };
  const request = async (): Promise<SignatureRequest> => ({
    target: await resolveTarget(study.context, { path, symbol }),
    toObject,
  });
  const trial = await tryInTurn(study, "changeSignature", path, [request]);
  return trial && { command: "signature_plan", arguments: { path, symbol, to_object: toObject } };
}

export async function suggestGathering(study: Study, measured: MeasuredFunction): Promise<Suggestion[]> {
  const impact = `Up to ${measured.parameters.length - 1} fewer parameters`;
  const call = await gatheringCallFor(study, measured);
  if (!call) return advice(ACTION, "Pass the parameters that belong together as one object.", impact)();
  return [
    {
      action: ACTION,
      description: "Pass the parameters as one object. To gather only some, list them in to_object.parameters.",
      estimated_impact: impact,
      safety: "requires_review",
      confidence: CONFIDENCE.proven,
      reversible: true,
      refactor_call: call,
    },
  ];
}
