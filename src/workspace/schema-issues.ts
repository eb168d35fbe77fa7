import { z } from "zod";
import { nearestNames } from "./wording.js";

/** For `safeParse` of what people write: it says that a field is missing, and what a misspelt one may have meant. */
export const PLAIN_WORDING: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.input === undefined) return "is required";
    if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
    const known = Object.keys(issue.inst.shape);
    return issue.keys
      .map((key) => `unknown key "${key}" (did you mean ${nearestNames(key.slice(0, 100), known)[0]}?)`)
      .join(", ");
  },
};

/** One line for what a schema refused, naming each field. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path: field, message }) => (field.length > 0 ? `${field.join(".")}: ${message}` : message))
    .join("; ");
}
