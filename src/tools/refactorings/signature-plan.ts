import { z } from "zod";
import type { SignatureRequest } from "../../languages/api/signature.js";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { MortiseError } from "../../workspace/errors.js";
import { matcherFor } from "../../workspace/globs.js";
import { targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

const text = z.string().min(1);

export const signaturePlan = definePlanTool({
  name: "signature_plan",
  title: "Plan a change of signature",
  description:
    "Plans adding, removing or reordering a function's parameters, or gathering them into an object, with its overloads, overrides and calls.",
  // A new type would make the plan invalid for every reader of format 1.
  planType: "TransformPlan",
  arguments: {
    ...targetArguments,
    add: z
      .array(
        z.strictObject({
          name: text,
          type: text.optional(),
          default: text.optional(),
          value: text.optional(),
          before: text.optional(),
        }),
      )
      .optional()
      .describe("New parameters. value is the code that existing calls pass; without it, give a default."),
    calls_in: z.array(text).optional().describe("Globs: only these files pass a value that has a default. ! excludes."),
    remove: z.array(text).optional().describe("Parameters that the body does not use."),
    order: z.array(text).optional().describe("Every name, in the new order."),
    to_object: z
      .strictObject({ name: text, parameters: z.array(text).optional(), destination: text.optional() })
      .optional()
      .describe("Gathers parameters into an interface or dataclass."),
  },
  portable(args, snapshot) {
    const object = args.to_object;
    if (object?.destination === undefined) return args;
    return { ...args, to_object: { ...object, destination: snapshot.resolve(object.destination) } };
  },
  async draft(args, context) {
    const { add = [], remove = [], order, to_object: object, calls_in: globs } = args;
    if (add.length + remove.length === 0 && !order && !object) throw invalid("Give add, remove, order or to_object.");
    const bare = add.find((each) => each.value === undefined && each.default === undefined);
    if (bare) throw invalid(`Existing calls have nothing to pass for ${bare.name}. Give it a value or a default.`);
    if (globs && !add.some((each) => each.value !== undefined && each.default !== undefined))
      throw invalid(
        "calls_in applies only to a new parameter with both a value and a default. Give both, or leave it out.",
      );

    const { snapshot } = context;
    const target = await resolveTarget(context, args);
    const destination = object?.destination === undefined ? undefined : snapshot.resolve(object.destination);
    const toObject = object && { ...object, destination };
    const request = { target, add, remove, order, toObject, callsIn: globs && matcherOfAll(snapshot.root, globs) };
    const subjects = [subjectOf(target, "signature")];
    const drafting = { path: target.site.path, kind: "signature", action: actionOf(request), subjects };
    await draftFor(context, "changeSignature", drafting, request);
    return anchorTarget(args, target);
  },
});

/** A path must match one of the plain globs, if there are any, and none of those that start with `!`. */
function matcherOfAll(root: string, globs: readonly string[]): (path: string) => boolean {
  const matchersOf = (excludes: boolean): ((path: string) => boolean)[] =>
    globs.filter((glob) => glob.startsWith("!") === excludes).map((glob) => matcherFor(root, glob));
  const [wanted, spared] = [matchersOf(false), matchersOf(true)];
  return (path) => (wanted.length === 0 || wanted.some((each) => each(path))) && spared.every((each) => each(path));
}

function actionOf({ target, add = [], remove = [], order, toObject }: SignatureRequest): string {
  const parts = [
    add.length > 0 && `adds ${add.map(({ name }) => name).join(", ")}`,
    remove.length > 0 && `removes ${remove.join(", ")}`,
    toObject && `gathers ${toObject.parameters?.join(", ") ?? "them"} into ${toObject.name}`,
    order && `orders them as (${order.join(", ")})`,
  ];
  return `Changes the parameters of ${target.name}: ${parts.filter(Boolean).join("; ")}`;
}

function invalid(message: string): MortiseError {
  return new MortiseError("E_INVALID_ARGUMENT", message);
}
