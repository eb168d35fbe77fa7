import { z } from "zod";

// What these mean is said once, in the MCP server's instructions and the reference, to keep the tool listing short.

const position = z.strictObject({ line: z.number().int().min(1), character: z.number().int().min(0) });

export const targetArguments = {
  path: z.string().optional(),
  symbol: z.string().min(1).optional(),
  line: z.number().int().min(1).optional(),
  character: z.number().int().min(0).optional(),
  nodeId: z.string().optional(),
  symbol_kind: z.string().optional(),
};

export const selectionArguments = {
  path: targetArguments.path,
  text: z.string().optional(),
  line: targetArguments.line,
  range: z.strictObject({ start: position, end: position }).optional(),
};

export const mentionsArgument = z
  .enum(["linked", "all", "none"])
  .optional()
  .describe("Docs and tooling to respell. Default linked: what refers to it.");

/** For every tool that plans or writes. */
export const safetyArguments = {
  verify: z.boolean().default(true),
  force: z.boolean().default(false),
};

/** For a tool that writes what was planned before, so that a caller can give the same options to every tool. */
export const idleVerify = z.boolean().optional().describe("No effect here.");

export function pagingArguments(
  defaultLimit: number,
  maxLimit = 10_000,
): { limit: z.ZodDefault<z.ZodNumber>; offset: z.ZodDefault<z.ZodNumber> } {
  return {
    limit: z.number().int().min(1).max(maxLimit).default(defaultLimit),
    offset: z.number().int().min(0).default(0),
  };
}

export interface Paging {
  limit: number;
  offset: number;
}

export interface Paged {
  total: number;
  has_more: boolean;
}

export function pageOf<T>(all: readonly T[], { limit, offset }: Paging): Paged & { items: T[] } {
  return { items: all.slice(offset, offset + limit), total: all.length, has_more: offset + limit < all.length };
}
