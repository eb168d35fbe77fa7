import fs from "node:fs";
import path from "node:path";
import { findPrograms } from "../../lsp/programs.js";
import { readyWhenProgressEnds } from "../../lsp/readiness.js";
import type { LaunchSite, ServerSpec } from "../../lsp/server-spec.js";
import { cppFiles } from "./files.js";

const DATABASE = "compile_commands.json";
const VERSIONED_NAMES = [22, 21, 20, 19].map((version) => `clangd-${version}`);

export const clangd: ServerSpec = {
  ...cppFiles,
  name: "clangd",
  install: "apt install clangd-19, or brew install llvm",
  languageId: (file) => (file.endsWith(".c") ? "c" : "cpp"),
  readiness: () => readyWhenProgressEnds(/indexing/),
  // It reads an included file from disk, whatever is open.
  mirror: { always: true, outputs: /^\.cache$/ },
  restartsOnEdits: true,
  diagnostics: "push",
  launch(site) {
    fs.writeFileSync(path.join(site.scratch, DATABASE), compileCommands(site));
    const [program = "clangd"] = findPrograms([...VERSIONED_NAMES, "clangd"]);
    const options = ["--background-index", "--rename-file-limit=0", "--limit-references=0", "--clang-tidy=false"];
    return { command: [program, ...options, `--compile-commands-dir=${site.scratch}`, "--log=error"] };
  },
};

/** The project's own, pointed at the copy. Without any, clangd would index nothing, so plain ones are made up. */
function compileCommands({ snapshot, directory }: LaunchSite): string {
  const inJson = (folder: string): string => JSON.stringify(folder).slice(1, -1);
  const own = snapshot.tryDocument(DATABASE) ?? snapshot.tryDocument(`build/${DATABASE}`);
  if (own) return own.text.replaceAll(inJson(snapshot.root), inJson(directory));
  const flags = snapshot.tryDocument("compile_flags.txt")?.text.split(/\r?\n/).filter(Boolean) ?? [
    "-I.",
    "-Iinclude",
    "-Isrc",
  ];
  const units = snapshot.files().filter((file) => cppFiles.extensions.includes(path.extname(file)));
  const isPlainC = units.every((file) => /\.[ch]$/.test(file));
  const compilerOf = (file: string): string => (isPlainC || file.endsWith(".c") ? "clang" : "clang++");
  return JSON.stringify(
    units.map((file) => ({ directory, file, arguments: [compilerOf(file), ...flags, "-c", `./${file}`] })),
  );
}
