import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as ts from "typescript/ast";
import { API } from "typescript/sync";
import { nodeAt } from "../../../../src/languages/typescript/syntax/nodes.js";
import { afterThisFile } from "../../../support/after-file.js";
import { TS_PROJECT, writeTree } from "../../../support/workspace.js";

let compiler;

/** Test files share this module, so each starts its own compiler on first use. */
function openCompiler() {
  if (compiler) return compiler;
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-behaviour-")));
  compiler = { root, api: new API({ cwd: root }) };
  afterThisFile(() => {
    compiler.api.close();
    compiler = undefined;
    fs.rmSync(root, { recursive: true });
  });
  return compiler;
}

/** The outermost node in each «…» of a source text. */
export function parseMarked(marked) {
  return markedNodes(openCompiler().api.createSourceFile("main.ts", unmarked(marked)).sourceFile, marked);
}

/** Like `parseMarked` for several texts, each a module of one project, with its checker. */
export function checkMarked(texts) {
  const { root, api } = openCompiler();
  const files = Object.fromEntries(texts.map((text, index) => [`${index}.ts`, unmarked(text)]));
  writeTree(root, { ...TS_PROJECT, ...files });
  const [{ program, checker }] = api.createSnapshot({ openProjects: [path.join(root, "tsconfig.json")] }).getProjects();
  const nodesOf = (text) => markedNodes(program.getSourceFile(path.join(root, `${texts.indexOf(text)}.ts`)), text);
  return { checker, nodesOf };
}

function unmarked(text) {
  return text.replace(/[«»]/g, "");
}

function markedNodes(sourceFile, marked) {
  return [...marked.matchAll(/«(.*?)»/gs)].map(({ 1: text, index }) => {
    const start = unmarked(marked.slice(0, index)).length;
    const fits = (node) => node?.parent && node.getStart() === start && node.end === start + text.length;
    return ts.findAncestor(nodeAt(sourceFile, start), (node) => fits(node) && !fits(node.parent));
  });
}
