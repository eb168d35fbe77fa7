import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { input } from "./measure.mjs";

const ts = createRequire(import.meta.url)("typescript");
const sources = path.join(input.root, "src");
const files = fs.readdirSync(sources, { recursive: true }).filter((name) => name.endsWith(".ts"));
for (const name of files)
  ts.createSourceFile(name, fs.readFileSync(path.join(sources, name), "utf8"), ts.ScriptTarget.Latest);
console.log(JSON.stringify({ files: files.length }));
