import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { errorReply, resultReply } from "../../src/mcp/reply.js";
import { MortiseError } from "../../src/workspace/errors.js";

const tool = { name: "list", effect: "read", input: z.object({ path: z.string(), limit: z.number() }) };
const records = Array.from({ length: 2000 }, (_, id) => ({ id, text: "x".repeat(id % 90) }));

test("following next_offset gives every record once, whole", () => {
  const seen = [];
  for (let offset = 0; offset !== undefined; ) {
    const result = { items: records.slice(offset), total: records.length, has_more: false, warnings: ["kept"] };
    const { content, structuredContent: page } = resultReply(tool, { offset }, result, false);
    expect(content[0].text.length).toBeLessThan(10_000);
    expect(JSON.parse(content[0].text)).toEqual(page);
    expect(page).toMatchObject({ warnings: ["kept"], has_more: page.next_offset !== undefined });
    seen.push(...page.items);
    offset = page.next_offset;
  }
  expect(seen).toEqual(records);
});

test("lists that are paged side by side end together", () => {
  const paged = { ...tool, mcp: { paged: ["short", "long"] } };
  const result = { short: records.map(({ id }) => id), long: records };
  const { short, long, next_offset } = resultReply(paged, { offset: 0 }, result, false).structuredContent;
  expect([short.length, long.length]).toEqual([next_offset, next_offset]);
});

test("a caller who sets a limit gets a longer page", () => {
  const { length } = resultReply(tool, {}, { records }, true).content[0].text;
  expect(length).toBeGreaterThan(20_000);
  expect(length).toBeLessThan(25_000);
});

test("a tool's own text is cut with its result, and says so", () => {
  const own = {
    ...tool,
    mcp: { text: ({ items }) => items.map(({ id }) => `- record number ${id}`.padEnd(200)).join("\n") },
  };
  const { content, structuredContent } = resultReply(own, {}, { items: records }, false);
  expect(content[0].text.length).toBeLessThan(10_000);
  expect(content[0].text).toContain(`first ${structuredContent.items.length} of 2000. Ask for a part with path, limit`);
});

test("a huge error keeps its name and message", () => {
  const { isError, content } = errorReply(new MortiseError("E_STALE_PLAN", "Stale.", { changed_files: records }));
  expect([isError, content[0].text.length < 10_000]).toEqual([true, true]);
  expect(JSON.parse(content[0].text).error).toMatchObject({ name: "E_STALE_PLAN", message: "Stale." });
});

test("any result fits", () => {
  const long = fc.tuple(fc.string({ unit: "binary" }), fc.nat(3000)).map(([text, times]) => text.repeat(times));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, long, fc.nat(), fc.array(tie("value")), fc.dictionary(fc.string(), tie("value"))),
  }));
  const fits = (data) => {
    const { content, structuredContent } = resultReply(tool, {}, { id: "kept", data }, false);
    return content[0].text.length < 10_000 && structuredContent.id === "kept";
  };
  fc.assert(fc.property(value, fits), { seed: 1, numRuns: 40 });
});
