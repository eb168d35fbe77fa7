import { pathToFileURL } from "node:url";
import type { AnalysisResult } from "../findings/analyze.js";
import type { Finding } from "../findings/finding.js";

const LEVELS = { high: "error", medium: "warning", low: "note" } as const;
const ROOT = "SRCROOT";

/** A SARIF 2.1.0 log with one run. */
export function sarifOf({ findings, metadata, warnings = [] }: AnalysisResult, root: string, version: string): object {
  const kinds = [...new Set(findings.map(({ kind }) => kind))].sort();
  const rules = kinds.map((kind) => ({
    id: `${metadata.category}/${kind}`,
    name: kind,
    shortDescription: { text: kind.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()) },
    properties: { tags: [metadata.category] },
  }));
  const results = findings.map((finding) => ({
    ruleId: `${metadata.category}/${finding.kind}`,
    ruleIndex: kinds.indexOf(finding.kind),
    ...(finding.informational ? { kind: "informational", level: "none" } : { level: LEVELS[finding.severity] }),
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    partialFingerprints: { "mortiseFinding/v1": finding.id },
    properties: { metrics: finding.metrics, suggestions: finding.suggestions },
  }));
  const notifications = warnings.map((text) => ({ level: "warning", message: messageOf(text) }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Mortise", version, rules } },
        // Code scanning keeps apart the uploads of one commit by this.
        automationDetails: { id: `${metadata.category}/${metadata.kind}/` },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(`${root}/`).href } },
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}

/** A viewer reads `{0}` as a placeholder and `[a](b)` as a link, and messages quote comments and names. */
function messageOf(text: string): { text: string } {
  const escaped = text.replace(/[{}]/g, "$&$&");
  return { text: text.includes("](") ? escaped.replace(/[\\[\]]/g, "\\$&") : escaped };
}

function locationOf({ location: { file_path, range, symbol } }: Finding): object {
  const { start, end } = range;
  return {
    physicalLocation: {
      artifactLocation: { uri: file_path.split("/").map(encodeURIComponent).join("/"), uriBaseId: ROOT },
      region: {
        startLine: start.line,
        startColumn: start.character + 1,
        endLine: end.line,
        endColumn: end.character + 1,
      },
    },
    ...(symbol !== undefined && { logicalLocations: [{ fullyQualifiedName: symbol }] }),
  };
}
