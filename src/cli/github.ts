import fs from "node:fs";
import type { PlanWarning } from "../plan/schema.js";
import { inlineText } from "../review/markdown.js";
import { printable, printableLines } from "../review/printable.js";
import type { ErrorBody } from "../workspace/errors.js";
import { joinPaths, relativeToRoot } from "../workspace/paths.js";

/** GitHub shows only the first few of each level. */
const MAX_ANNOTATIONS = 50;
const OUTPUT_LINES = 40;

type Level = "error" | "warning" | "notice";

/** Workflow commands, which GitHub Actions shows at their lines. Paths there start at the checkout, not the root. */
export function annotations(level: Level, notes: readonly PlanWarning[], root: string | undefined): string[] {
  const checkout = process.env.GITHUB_WORKSPACE;
  const prefix = (checkout && root && fs.existsSync(checkout) && relativeToRoot(fs.realpathSync(checkout), root)) || "";
  return notes.slice(0, MAX_ANNOTATIONS).map(({ code, message, path, line }) => {
    const properties = Object.entries({ file: path && joinPaths(prefix, path), line: path && line, title: code })
      .filter(([, value]) => value)
      .map(([name, value]) => `${name}=${escapeData(printable(String(value))).replace(/[:,]/g, encodeURIComponent)}`);
    return `::${level} ${properties.join(",")}::${escapeData(printableLines(message))}`;
  });
}

/** An error, and each place that it is about. */
export function failureAnnotations({ name, message, details }: ErrorBody, root: string | undefined): string[] {
  const listed = <T>(list: unknown): T[] => (Array.isArray(list) ? list : []);
  const files = listed<string>(details.changed_files).map((path) => {
    return { code: name, message: "This file is not as the plan expects.", path };
  });
  const headline = { code: name, message: [message, ...outputTail(details)].join("\n") };
  return annotations("error", [headline, ...files, ...listed<PlanWarning>(details.new_errors)], root);
}

export function failureMarkdown({ name, message, details }: ErrorBody): string {
  const output = outputTail(details).map((line) => `    ${printable(line)}`);
  return [`## Mortise check failed: \`${name}\``, "", inlineText(message), "", ...output].join("\n");
}

export function addToJobSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) fs.appendFileSync(file, `${markdown}\n`);
}

function outputTail({ output }: ErrorBody["details"]): string[] {
  return typeof output === "string" && output.trim() ? output.trimEnd().split(/\r?\n/).slice(-OUTPUT_LINES) : [];
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}
