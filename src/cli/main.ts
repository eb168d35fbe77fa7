#!/usr/bin/env node

import { loadBundle, saveCompiledCode } from "./load-bundle.js";

// A reader that stops early, such as head, is no error, and must not interrupt an apply.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) process.stderr.write(`error: the output could not be written: ${error.message}\n`);
    process.once("beforeExit", () => {
      process.exitCode ||= 1;
    });
  });
}

process.once("exit", saveCompiledCode);
const entry = loadBundle("./entry.json") as string;
const { runProgram } = loadBundle(entry) as typeof import("./program.js");
// The process ends when its work does, never by process.exit, so a large result is written out in full.
await runProgram(process.argv.slice(2));
