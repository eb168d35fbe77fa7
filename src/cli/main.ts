#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "../tools/version.js";
import { systemErrorCode } from "../workspace/errors.js";
import { addToolCommand } from "./commands/tool.js";
import { EXIT, Output } from "./output.js";

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (systemErrorCode(error) !== "EPIPE") throw error;
  });
}

const program = new Command("mortise")
  .version(VERSION)
  .option("--root <folder>", "the workspace")
  .option("--json", "print JSON")
  .exitOverride();
addToolCommand(program);
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) new Output(false).error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.usage;
}
