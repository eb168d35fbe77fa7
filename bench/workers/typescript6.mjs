// What an editor does: ask for the edits, make them in memory, and get the diagnostics of the touched files.
import { createRequire } from "node:module";
import path from "node:path";
import { input, measure } from "./measure.mjs";

// Importing 9 MB of CommonJS as a module would charge the peer for a scan of its exports.
const ts = createRequire(import.meta.url)("typescript");
const { root, requests } = input;
const configFile = path.join(root, "tsconfig.json");
const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile(configFile, ts.sys.readFile).config,
  ts.sys,
  root,
  {},
  configFile,
);
const roots = config.fileNames.filter((name) => input.isWhole || name.startsWith(`${root}/src/`));

let overlay = new Map();
let round = 0;
const read = (name) => (overlay.has(name) ? overlay.get(name) : ts.sys.readFile(name));
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => config.options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getProjectVersion: () => `${round}:${overlay.size}`,
  getScriptFileNames: () =>
    [...new Set([...roots, ...overlay.keys()])].filter((name) => !overlay.has(name) || overlay.get(name) !== undefined),
  getScriptVersion: (name) => (overlay.has(name) ? `edit ${round}` : "disk"),
  getScriptSnapshot: (name) => {
    const text = read(name);
    return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
  },
  readFile: read,
  fileExists: (name) => (overlay.has(name) ? overlay.get(name) !== undefined : ts.sys.fileExists(name)),
  directoryExists: (name) =>
    ts.sys.directoryExists(name) || [...overlay.keys()].some((file) => file.startsWith(`${name}/`)),
});

function editsFor({ path: relative, symbol, new_name, destination }) {
  const file = path.join(root, relative);
  if (destination) {
    const changes = service.getEditsForFileRename(file, path.join(root, destination), {}, {});
    return changes.flatMap(({ fileName, textChanges }) =>
      textChanges.map(({ span, newText }) => ({ fileName, span, newText })),
    );
  }
  const declaration = new RegExp(`(?<=(?:export function|export const|static) )${symbol.split(".").at(-1)}\\b`).exec(
    read(file),
  );
  const locations = service.findRenameLocations(file, declaration.index, false, false, {});
  return locations.map(({ fileName, textSpan }) => ({ fileName, span: textSpan, newText: new_name }));
}

await measure(requests, (_tool, args) => {
  round += 1;
  overlay = new Map();
  const edited = new Map();
  for (const { fileName, span, newText } of editsFor(args).sort((a, b) => b.span.start - a.span.start)) {
    const text = edited.get(fileName) ?? read(fileName);
    edited.set(fileName, text.slice(0, span.start) + newText + text.slice(span.start + span.length));
  }
  if (args.destination) {
    const file = path.join(root, args.path);
    edited.set(path.join(root, args.destination), edited.get(file) ?? read(file)).set(file, undefined);
  }
  overlay = edited;
  const touched = [...overlay.keys()].filter((name) => name.endsWith(".ts") && overlay.get(name) !== undefined);
  for (const name of touched) {
    service.getSyntacticDiagnostics(name);
    service.getSemanticDiagnostics(name);
  }
  return touched.length;
});
