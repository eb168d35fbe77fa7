import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

export interface SchemaOptions {
  /** Called on each node of the result. */
  edit?(node: JsonSchema): void;
  target?: "draft-7";
}

/** The JSON Schema of what a caller may give, so a field with a default is optional. */
export function inputSchemaOf(schema: z.ZodType, { edit, target }: SchemaOptions = {}): JsonSchema {
  return z.toJSONSchema(schema, {
    io: "input",
    target,
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      // Zod names formats of its own, which strict validators refuse. The pattern says the same.
      if (jsonSchema.pattern) delete jsonSchema.format;
      edit?.(jsonSchema);
    },
  });
}
