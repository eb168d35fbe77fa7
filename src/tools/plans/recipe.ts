import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { isNode, parseDocument } from "yaml";
import { z } from "zod";
import { MortiseError, messageOf } from "../../workspace/errors.js";
import { FileContent } from "../../workspace/file-content.js";
import { parseJsonc } from "../../workspace/jsonc.js";
import { describeIssues, PLAIN_WORDING } from "../../workspace/schema-issues.js";
import type { TextFile } from "../../workspace/text-file.js";
import { type ForeignStep, MAX_STEPS } from "./steps.js";

const RECIPE_FORMAT = 1;
export const MAX_RECIPE_BYTES = 8 * 1024 * 1024;

export const recipeSchema = z.strictObject({
  $schema: z.string().optional(),
  format: z.literal(RECIPE_FORMAT, `this version reads only format ${RECIPE_FORMAT}`).default(RECIPE_FORMAT),
  name: z.string().nullish().describe("For the reader."),
  description: z.string().nullish().describe("For the reader."),
  steps: z
    .array(
      z.strictObject({
        tool: z.string().describe("A *_plan tool."),
        args: z.record(z.string(), z.unknown()).nullish().describe("Its arguments. Paths start at the root."),
      }),
    )
    .min(1)
    .max(MAX_STEPS)
    .describe("Each step is planned on the result of the one before."),
});

/** Parsed data that still knows where each part of it was written. */
interface Located {
  value: unknown;
  offsetOf(path: (string | number)[]): number | undefined;
}

class SyntaxFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** Reads a recipe in YAML or JSON, as people save them. `source` names it in errors. */
export function parseRecipe(bytes: Buffer, source: string): ForeignStep[] {
  const { document } = new FileContent(bytes);
  if (!document) throw new MortiseError("E_INVALID_ARGUMENT", `${source} is not text. A recipe is YAML or JSON.`);
  const invalid = (reason: string, offset = 0, step?: number): MortiseError => {
    const line = document.lineAt(offset);
    const place = `line ${line}${step === undefined ? "" : ` (step ${step})`}`;
    const message = `The recipe ${source} is invalid at ${place}: ${reason}. A recipe is steps: [{tool, args}].`;
    return new MortiseError("E_INVALID_ARGUMENT", message, { path: source, line, ...(step && { step }) });
  };
  let located: Located;
  try {
    located = read(document, source);
  } catch (error) {
    throw invalid(messageOf(error), error instanceof SyntaxFault ? error.offset : 0);
  }
  const { value, offsetOf } = Array.isArray(located.value) ? asSteps(located) : located;

  if (value === undefined || value === null) throw invalid("it is empty");
  const parsed = recipeSchema.safeParse(value, PLAIN_WORDING);
  if (!parsed.success) {
    const issue = parsed.error.issues[0];
    const path = (issue?.path ?? []).filter((part) => typeof part !== "symbol");
    const field = issue?.code === "unrecognized_keys" ? [...path, ...issue.keys.slice(0, 1)] : path;
    const step = typeof path[1] === "number" ? path[1] + 1 : undefined;
    throw invalid(describeIssues(parsed.error), offsetOf(field) ?? offsetOf(path.slice(0, 2)), step);
  }
  return parsed.data.steps.map((step, index) => ({ ...step, line: document.lineAt(offsetOf(["steps", index]) ?? 0) }));
}

/** A bare list stands for `steps`. */
function asSteps({ value, offsetOf }: Located): Located {
  return { value: { steps: value }, offsetOf: (path) => offsetOf(path.slice(1)) };
}

/** What opens like JSON may still be YAML in flow style, unless its name says JSON. */
function read(document: TextFile, source: string): Located {
  const isNamedJson = /\.jsonc?$/i.test(source);
  if (!isNamedJson && !/^\s*([{[]|\/[/*])/.test(document.text)) return readYaml(document);
  try {
    return readJson(document);
  } catch (fault) {
    if (isNamedJson) throw fault;
    return readYaml(document);
  }
}

function readJson(document: TextFile): Located {
  const { value, error } = parseJsonc(document);
  if (error) throw new SyntaxFault(error.message, error.offset);
  const tree = parseTree(document.text, [], { allowTrailingComma: true });
  return { value, offsetOf: (path) => tree && findNodeAtLocation(tree, path)?.offset };
}

function readYaml({ text }: TextFile): Located {
  // YAML ends a line at a lone CR too, but the parser does not.
  const yaml = parseDocument(text.replace(/\r(?!\n)/g, "\n"), { prettyErrors: false, merge: true });
  const [error] = yaml.errors;
  if (error) throw new SyntaxFault(error.message, error.pos[0]);
  const offsetOf: Located["offsetOf"] = (path) => {
    const node = yaml.getIn(path, true);
    return isNode(node) ? node.range?.[0] : undefined;
  };
  return { value: yaml.toJS(), offsetOf };
}
