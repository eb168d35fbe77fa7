import { z } from "zod";

export const PLAN_FORMAT = 1;

const index = z.number().int().nonnegative();
const checksum = z.string().regex(/^[0-9a-f]{64}$/);
const position = z.strictObject({ line: index, character: index });
const uri = z.string().startsWith("workspace:/").describe("workspace:/ and a percent-encoded path from the root.");

const textEditSchema = z.strictObject({
  range: z.strictObject({ start: position, end: position }).describe("Lines count from 0, as in LSP."),
  newText: z.string(),
  oldText: z.string().describe("The text at the range when the plan was made."),
});

const documentChangeSchema = z.union([
  z.strictObject({ textDocument: z.strictObject({ uri, version: z.null() }), edits: z.array(textEditSchema) }),
  z.strictObject({ kind: z.literal("create"), uri }),
  z.strictObject({ kind: z.literal("rename"), oldUri: uri, newUri: uri }),
  z.strictObject({ kind: z.literal("delete"), uri, options: z.strictObject({ recursive: z.boolean() }).optional() }),
]);

const workspaceEditSchema = z.strictObject({ documentChanges: z.array(documentChangeSchema) });

export const guardSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("mentions"),
    word: z.string().min(1),
    extensions: z.array(z.string()),
    exclude: z.array(z.string()).describe("Folders that are not searched."),
    files: z.record(z.string(), index).describe("How often each file held the word. None may gain a mention."),
  }),
  z.strictObject({ kind: z.literal("checksum"), path: z.string(), checksum: checksum.nullable() }),
  z.strictObject({ kind: z.literal("listing"), path: z.string(), files: z.array(z.string()) }),
]);

const markShape = {
  path: z.string(),
  line: index,
  character: index.optional(),
  text: z.string().optional().describe("The text there. A later step that mends it drops this entry."),
};

const warningSchema = z.looseObject({
  code: z.string(),
  message: z.string(),
  path: z.string().optional(),
  line: index.optional(),
  in_result: z.looseObject(markShape).optional().describe("Where a leftover mention is in the plan's result."),
  gap: z.string().optional().describe("The code of the gap that this mention is. Prose has none."),
});

const gapSchema = z.looseObject({
  code: z.string(),
  message: z.string(),
  ...markShape,
  remedy: z.string(),
  check: z.enum(["syntax", "types", "bindings"]).describe("The check that it makes partial."),
});

const checkStatus = z.enum(["passed", "failed", "partial", "skipped"]);

const newErrorSchema = z.looseObject({
  check: z.enum(["syntax", "types", "bindings", "preconditions"]),
  code: z.string(),
  message: z.string(),
  path: z.string().optional(),
  line: index.optional(),
  character: index.optional(),
});

const verificationSchema = z.looseObject({
  status: checkStatus,
  checks: z.looseObject({ syntax: checkStatus, types: checkStatus, bindings: checkStatus }),
  new_errors: z.array(newErrorSchema),
  files_checked: index,
  files_proven: index
    .optional()
    .describe("How many of those needed no type checker, since only names changed and each keeps its meaning."),
  gaps: z.array(gapSchema).optional().describe("What makes the plan partial, at places in its result."),
  authored_edits: z
    .array(index)
    .optional()
    .describe("The places in `edits` of those that the caller wrote. They claim to build, and not to keep behaviour."),
  mention_edits: z.array(index).optional().describe("The places in `edits` of those that respell docs and tooling."),
  unchecked: z.array(z.string()).optional().describe("The gaps, as sentences."),
});

const stepSchema = z.strictObject({ tool: z.string(), args: z.record(z.string(), z.unknown()) });

export const planSchema = z.strictObject({
  format: z.literal(PLAN_FORMAT),
  plan_id: z
    .string()
    .regex(/^[0-9a-f]{32}$/)
    .describe("The start of the SHA-256 of every other field."),
  plan_type: z.enum([
    "RenamePlan",
    "ReplaceMethodPlan",
    "MovePlan",
    "DeletePlan",
    "ExtractPlan",
    "InlinePlan",
    "ReorderPlan",
    "TransformPlan",
    "EditPlan",
    "CompositePlan",
  ]),
  description: z.string(),
  edits: z.array(workspaceEditSchema).describe("LSP WorkspaceEdits, applied in order."),
  file_checksums: z.record(z.string(), checksum.nullable()).describe("Each touched path before; null: must not exist."),
  result_checksums: z.record(z.string(), checksum.nullable()).describe("Each touched path after; null: gone."),
  // A guard of an unknown kind still opens, so that the plan can be shown. Apply refuses it.
  guards: z.array(z.looseObject({ kind: z.string() })).describe("What else must still hold."),
  steps: z.array(stepSchema).describe("The normalized requests, so that the plan can be made again."),
  summary: z.looseObject({
    affected_files: index,
    created_files: index,
    deleted_files: index,
    moved_files: index,
    total_edits: index,
  }),
  warnings: z.array(warningSchema),
  verification: verificationSchema,
  metadata: z.record(z.string(), z.unknown()),
});

export type Plan = z.output<typeof planSchema>;
export type PlanType = Plan["plan_type"];
export type PlanSummary = Plan["summary"];
export type PlanStep = z.output<typeof stepSchema>;
export type PlanWarning = z.output<typeof warningSchema>;
export type PlanGap = z.output<typeof gapSchema>;
export type Guard = z.output<typeof guardSchema>;
export type TextEdit = z.output<typeof textEditSchema>;
export type DocumentChange = z.output<typeof documentChangeSchema>;
export type WorkspaceEdit = z.output<typeof workspaceEditSchema>;
export type Verification = z.output<typeof verificationSchema>;
export type CheckStatus = z.output<typeof checkStatus>;
export type NewError = z.output<typeof newErrorSchema>;
