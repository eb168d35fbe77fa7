import { parseConfig } from "../../../workspace/config.js";
import { parseJsonc } from "../../../workspace/jsonc.js";
import { baseName, CONFIG_FILE, extensionOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { TextFile } from "../../../workspace/text-file.js";
import type { Problem } from "../../api/verifier.js";

interface Fault {
  offset: number;
  message: string;
}

interface Format {
  name: string;
  firstFault(document: TextFile, path: string): Promise<Fault | undefined>;
}

/** Many tools allow comments in their JSON. The readers of these do not. */
const STRICT_JSON = /^(package|package-lock|composer)\.json$/;
/** What Helm or Jinja fills in is YAML only afterwards. GitHub's `${{ }}` is plain text to a parser. */
const TEMPLATE = /(?<!\$)\{[{%]/;

const JSON_FORMAT: Format = {
  name: "JSON",
  async firstFault(document, path) {
    const { error } = parseJsonc(document, { isStrict: STRICT_JSON.test(baseName(path)) });
    if (error || path !== CONFIG_FILE) return error;
    const outcome = parseConfig(document);
    return "fault" in outcome ? { offset: 0, message: outcome.fault } : undefined;
  },
};

const YAML_FORMAT: Format = {
  name: "YAML",
  async firstFault({ text }) {
    if (TEMPLATE.test(text)) return undefined;
    const { parseAllDocuments } = await import("yaml");
    const [error] = parseAllDocuments(text, { prettyErrors: false }).flatMap(({ errors }) => errors);
    return error && { offset: error.pos[0], message: error.message };
  },
};

const TOML_FORMAT: Format = {
  name: "TOML",
  async firstFault(document) {
    const { parse, TomlError } = await import("smol-toml");
    try {
      parse(document.text, { integersAsBigInt: "asNeeded" });
      return undefined;
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const offset = document.lspOffset({ line: error.line - 1, character: error.column - 1 });
      return { offset, message: error.message.replace(/\n.*/s, "") };
    }
  },
};

const FORMATS = new Map([
  [".json", JSON_FORMAT],
  [".jsonc", JSON_FORMAT],
  [".yaml", YAML_FORMAT],
  [".yml", YAML_FORMAT],
  [".toml", TOML_FORMAT],
]);

/** A sentence for each of some data files that does not parse. */
export async function describeSyntaxFaults(snapshot: Snapshot, paths: readonly string[]): Promise<string[]> {
  const notes: string[] = [];
  for (const path of paths) {
    const document = snapshot.tryDocument(path);
    const fault = document && (await FORMATS.get(extensionOf(path))?.firstFault(document, path));
    if (fault)
      notes.push(`${path} does not parse at line ${document.lineAt(fault.offset)}: ${fault.message}. Mend it.`);
  }
  return notes;
}

/** Parses the data files that a snapshot edits or creates. One that did not parse before has no new problem. */
export async function checkDataFiles(after: Snapshot): Promise<{ files: string[]; problems: Problem[] }> {
  const files: string[] = [];
  const problems: Problem[] = [];
  for (const { path, origin, edited } of after.changes()) {
    const format = FORMATS.get(extensionOf(path));
    const document = format && edited && after.tryDocument(path);
    if (!document) continue;
    files.push(path);
    const fault = await format.firstFault(document, path);
    if (!fault) continue;
    const original = origin === undefined ? undefined : after.base.tryDocument(origin);
    if (original?.text && (await format.firstFault(original, path))) continue;
    const { offset, message } = fault;
    problems.push({ check: "syntax", code: format.name, message, path, start: offset, end: offset });
  }
  return { files, problems };
}
