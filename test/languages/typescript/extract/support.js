import { TextFile } from "../../../../src/workspace/text-file.js";
import { openSession } from "../../../support/cases.js";
import { TS_PROJECT } from "../../../support/workspace.js";

/** A session on a project whose main file marks the selection with « and ». */
export function openMarked(marked, { path = "src/main.ts", files = {}, options = {} } = {}) {
  const source = `${dedent(marked)}\n`;
  const text = source.replace(/[«»]/g, "");
  const range = new TextFile({ text }).range({ start: source.indexOf("«"), end: source.indexOf("»") - 1 });
  const { compilerOptions } = JSON.parse(TS_PROJECT["tsconfig.json"]);
  const config = JSON.stringify({
    compilerOptions: { ...compilerOptions, allowJs: true, jsx: "preserve", ...options },
  });
  return { ...openSession({ ...TS_PROJECT, "tsconfig.json": config, ...files, [path]: text }), path, range };
}

/** The file after a verified extraction, on lines of its own. */
export async function extracted(kind, marked, { name = "named", ...project } = {}) {
  const { refactor, path, range } = openMarked(marked, project);
  return `\n${(await refactor("extract_plan", { kind, path, range, name }))[path]}`;
}

/** The error's name and the first line of its message. */
export async function refusalOf(kind, marked, { name = "named", ...project } = {}) {
  const { call, path, range } = openMarked(marked, project);
  return call("extract_plan", { kind, path, range, name }).then(
    () => "planned",
    (error) => `${error.name}: ${error.message.split("\n")[0]}`,
  );
}

function dedent(text) {
  const [, indent = ""] = /^\n( *)/.exec(text) ?? [];
  return text.replaceAll(`\n${indent}`, "\n").trim();
}
