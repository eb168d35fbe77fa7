import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { mirrorPathIn, writeMirror } from "../../lsp/mirror.js";
import { type ProgramResult, runProgram } from "../../lsp/programs.js";
import type { Gap } from "../../plan/gap.js";
import { relativeToRoot } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Resource } from "../../workspace/workspace.js";
import type { Context } from "../api/language.js";
import type { Diagnosis, Problem } from "../api/verifier.js";
import { syntaxProblems } from "../shared/server/verifier.js";
import { cargoWorkspacesOf } from "./crates.js";
import { OFFLINE, rustAnalyzer } from "./server.js";

const DEFAULT_SECONDS = 600;
const NAME_CLASH = /^E0(124|201|252|254|255|403|415|416|428|592)$/;

interface CompilerSpan {
  file_name: string;
  is_primary: boolean;
  line_start: number;
  column_start: number;
  expansion?: { span: CompilerSpan } | null;
}

interface CargoMessage {
  reason: string;
  filenames?: string[];
  message?: { level: string; message: string; code?: { code: string } | null; spans: CompilerSpan[] };
}

/** Holds the build cache, so that dependencies are checked once for all plans of a workspace. */
class CargoScratch implements Resource {
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-cargo-")));

  close(): void {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Runs `cargo check` on a copy of the snapshot. rust-analyzer misses duplicate items and all of the borrow check. */
export async function cargoCheck(context: Context, files: readonly string[]): Promise<Diagnosis> {
  const { workspace, snapshot, task } = context;
  workspace.assertMayRunToolsOf("rust");
  const { folder } = workspace.resource(CargoScratch);
  const directory = mirrorPathIn(folder, snapshot.root);
  writeMirror(snapshot, directory, rustAnalyzer);
  const config = workspace.config.servers.rust;
  const env = { ...OFFLINE, CARGO_TARGET_DIR: path.join(folder, "target"), CARGO_INCREMENTAL: "0", ...config?.env };

  const problems = new Map<string, Problem>();
  const gaps: Gap[] = [];
  const compiled = new Set<string>();
  for (const manifest of cargoWorkspacesOf(snapshot)) {
    const cwd = path.join(directory, path.dirname(manifest));
    const command = ["cargo", "check", "--workspace", "--all-targets", "--keep-going", "--message-format=json"];
    const result = await runProgram({ command, env }, cwd, config?.timeout_seconds ?? DEFAULT_SECONDS, task);
    const pathOf = (file: string): string | undefined => relativeToRoot(directory, path.resolve(cwd, file));
    const messages = result.stdout
      .split("\n")
      .flatMap((line) => (line.startsWith("{") ? [JSON.parse(line) as CargoMessage] : []));
    const found = messages.flatMap((message) => problemOf(snapshot, message, pathOf) ?? []);
    if (!result.succeeded && found.length === 0) found.push(failureOf(manifest, result, directory));
    for (const problem of found) problems.set(JSON.stringify(problem), problem);
    if (!result.succeeded)
      gaps.push({
        code: "not_checked",
        message: "cargo check stops at errors in this project, which may hide others.",
        path: manifest,
      });
    for (const file of messages.flatMap(sourcesRead)) compiled.add(pathOf(file) ?? "");
  }

  const skipped = files.filter((file) => file.endsWith(".rs") && !compiled.has(file));
  const unparsed = skipped.flatMap((file) => syntaxProblems("rust", context, file));
  if (gaps.length === 0) {
    const message = "cargo check did not compile this file: no crate holds it with the default features.";
    for (const file of skipped) gaps.push({ code: "not_checked", message, path: file });
  }
  return { problems: [...unparsed, ...problems.values()], gaps };
}

function problemOf(
  snapshot: Snapshot,
  { message }: CargoMessage,
  pathOf: (file: string) => string | undefined,
): Problem | undefined {
  let span = message?.spans.find(({ is_primary }) => is_primary);
  while (span?.expansion && pathOf(span.file_name) === undefined) span = span.expansion.span;
  const file = span && pathOf(span.file_name);
  const document = file === undefined ? undefined : snapshot.tryDocument(file);
  if (message?.level !== "error" || !span || file === undefined || !document) return undefined;
  const before = [...document.lineText(span.line_start)].slice(0, span.column_start - 1).join("");
  const start = document.lineSpan(span.line_start).start + before.length;
  const code = message.code?.code ?? "error";
  return {
    path: file,
    start,
    end: start,
    check: "types",
    code,
    message: message.message,
    isNameClash: NAME_CLASH.test(code),
  };
}

/** A manifest that cargo refuses, or a build script that fails. */
function failureOf(manifest: string, { stderr }: ProgramResult, directory: string): Problem {
  const message = (/^error.*/m.exec(stderr)?.[0] ?? "cargo check failed").replaceAll(`${directory}/`, "");
  return { path: manifest, start: 0, end: 0, check: "types", code: "cargo", message };
}

/** Beside each artefact, rustc lists the files that it read as rules of a makefile. */
function sourcesRead({ filenames = [] }: CargoMessage): string[] {
  const folders = filenames.filter((file) => path.basename(file).startsWith("build-script-")).map(path.dirname);
  const lists = [
    ...filenames.map((file) => file.replace(/(?<=[/\\])lib([^/\\]+)\.\w+$/, "$1.d")),
    ...folders.flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name))),
  ].filter((file) => file.endsWith(".d") && fs.existsSync(file));
  return lists.flatMap((list) =>
    [...fs.readFileSync(list, "utf8").matchAll(/^(.+):$/gm)].map(([, file = ""]) => file.replaceAll("\\ ", " ")),
  );
}
