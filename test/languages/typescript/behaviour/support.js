import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as ts from "typescript/ast";
import { API } from "typescript/sync";
import { afterAll } from "vitest";
import { nodeAt } from "../../../../src/languages/typescript/syntax/nodes.js";
import { TS_PROJECT, writeTree } from "../../../support/workspace.js";

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-behaviour-")));
const api = new API({ cwd: root });
afterAll(() => {
  api.close();
  fs.rmSync(root, { recursive: true });
});

/** The outermost node in each «…» of a source text. */
export function parseMarked(marked) {
  return markedNodes(api.createSourceFile("main.ts", unmarked(marked)).sourceFile, marked);
}

/** Like `parseMarked` for several texts, each a module of one project, with its checker. */
export function checkMarked(texts) {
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
