import type { z } from "zod";

/** One line for what a schema refused, naming each field. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path: field, message }) => (field.length > 0 ? `${field.join(".")}: ${message}` : message))
    .join("; ");
}
