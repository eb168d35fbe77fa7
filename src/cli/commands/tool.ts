import type { Command } from "commander";
import { messageOf } from "../../workspace/errors.js";
import { perform, UsageError } from "../action.js";
import { readStdinText } from "../input.js";
import { EXIT } from "../output.js";

export function defineToolCommand(command: Command): void {
  command
    .description("Calls any tool, and prints its result or its error as JSON on stdout. Paths start at the root.")
    .argument("<name>", "a tool or an alias")
    .argument("[json]", "the arguments as a JSON object, or - to read them from stdin")
    .addHelpText("after", `\nExample:\n  mortise tool rename_plan '{"symbol": "total", "new_name": "sum"}'`)
    .action((name: string, json: string | undefined) =>
      perform(
        command,
        async (invocation) => {
          const args = parseJson(json === "-" ? await readStdinText(invocation) : (json ?? ""));
          invocation.output.result(await invocation.call(name, args));
          return EXIT.done;
        },
        { json: true },
      ),
    );
}

function parseJson(text: string): unknown {
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new UsageError(`The arguments are not JSON: ${messageOf(error)}. Quote them, or give - and use stdin.`);
  }
}
