import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { joinPaths, relativeToRoot } from "../../workspace/paths.js";
import { findRepository } from "../../workspace/repository.js";
import type { AnalysisResult } from "../findings/analyze.js";
import type { Finding } from "../findings/finding.js";

const LEVELS = { high: "error", medium: "warning", low: "note" } as const;
const ROOT = "SRCROOT";
/** GitHub rejects a run with more. */
const MAX_RESULTS = 25_000;

/** A SARIF 2.1.0 log with one run. */
export function sarifOf(analysis: AnalysisResult, root: string, version: string): object {
  const { metadata } = analysis;
  const findings = mostSevere(analysis.findings);
  const warnings = [...(analysis.warnings ?? [])];
  if (findings.length < analysis.findings.length) {
    warnings.push(`Of ${analysis.findings.length} findings, only the ${MAX_RESULTS} most severe are listed.`);
  }
  // Code scanning reads each path from the top of the repository, whatever base the log gives.
  const top = findRepository(fs, root)?.top ?? root;
  const prefix = relativeToRoot(top, root) ?? "";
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
    locations: [locationOf(finding, prefix)],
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
        originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(`${top}/`).href } },
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}

function mostSevere(findings: readonly Finding[]): readonly Finding[] {
  if (findings.length <= MAX_RESULTS) return findings;
  const order = Object.keys(LEVELS);
  const rankOf = ({ informational, severity }: Finding): number =>
    informational ? order.length : order.indexOf(severity);
  return findings.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_RESULTS);
}

/** A viewer reads `{0}` as a placeholder and `[a](b)` as a link, and messages quote comments and names. */
function messageOf(text: string): { text: string } {
  const escaped = text.replace(/[{}]/g, "$&$&");
  return { text: text.includes("](") ? escaped.replace(/[\\[\]]/g, "\\$&") : escaped };
}

function locationOf({ location: { file_path, range, symbol } }: Finding, prefix: string): object {
  const uri = joinPaths(prefix, file_path).split("/").map(encodeURIComponent).join("/");
  const { start, end } = range;
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: ROOT },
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
