import { Command, CommanderError } from "commander";
import { printableLines } from "../review/printable.js";
import { VERSION } from "../tools/version.js";
import { UsageError } from "./action.js";
import { COMMANDS } from "./commands/index.js";
import { EXIT, Output } from "./output.js";

const EPILOGUE = `
Example:
  mortise rename src/cart.ts total sum --out plan.json
  mortise apply plan.json --validate "npm test"

Exit status: 0 done, 1 refused or failed, 2 bad usage, 3 a --fail-on gate.`;

/** Runs a command line, without the program's own name, and sets the exit status. */
export async function runProgram(argv: readonly string[]): Promise<void> {
  const output = new Output(argv.includes("--json"));
  try {
    await (await buildProgram(argv)).parseAsync(argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      output.error(error);
      process.exitCode = EXIT.failed;
    } else if (error.exitCode !== 0) {
      const reason = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
      if (output.json || argv[0] === "tool") new Output(true).error(new UsageError(reason));
      process.exitCode = EXIT.usage;
    }
  }
}

async function buildProgram(argv: readonly string[]): Promise<Command> {
  const program = new Command("mortise")
    .description("Plans a refactoring, verifies it in memory, and applies all of it or none.")
    .option("--root <folder>", "the workspace (default: MORTISE_ROOT, else the nearest folder with .git or a config)")
    .option("--json", "print results and errors as JSON")
    .version(VERSION)
    .addHelpText("after", EPILOGUE)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .commandsGroup("Help:")
    .helpCommand("help [command]", "show how a command is used")
    .showHelpAfterError("Add --help to see how the command is used.")
    .exitOverride();
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    for (const { name, summary, load } of entries) {
      const command = program.command(name).summary(summary).helpGroup(heading);
      if (argv.includes(name)) await (await load())(command);
    }
  }
  return program;
}
