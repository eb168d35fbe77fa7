import type { Command } from "commander";
import type { LanguageSupport } from "../../analysis/language-support.js";
import { printable } from "../../review/printable.js";
import { count } from "../../workspace/wording.js";
import { perform } from "../action.js";
import { type Colors, EXIT } from "../output.js";

export function defineDoctor(command: Command): void {
  command
    .description("Starts the server of each language in the workspace, and says what works and what to install.")
    .action(() =>
      perform(command, async (invocation) => {
        const { checkLanguages } = await import("../../analysis/language-support.js");
        const languages = await invocation.run(checkLanguages);
        const { root } = invocation;
        invocation.output.result({ root, languages }, (colors) => {
          const entries = languages.map((language) => entryText(language, colors));
          return [`Workspace ${printable(root)}`, ...(entries.length > 0 ? entries : ["It has no source files."])].join(
            "\n\n",
          );
        });
        return EXIT.done;
      }),
    );
}

function entryText(
  { name, files, server, status, operations, problem, notes = [] }: LanguageSupport,
  colors: Colors,
): string {
  const verdict = status === "ready" ? colors.green(status) : colors.red(status);
  return [
    `${colors.bold(printable(name))}, ${count(files, "file")}, ${printable(server ?? "built in")}: ${verdict}`,
    ...(problem ? [`  ${printable(problem)}`] : []),
    ...notes.map((note) => `  ${printable(note)}`),
    `  Works: ${operations.join(", ") || "nothing yet"}`,
  ].join("\n");
}
