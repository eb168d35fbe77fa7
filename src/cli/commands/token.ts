import { type Command, InvalidArgumentError, Option } from "commander";
import type { TokenRules } from "../../server/tokens.js";
import { perform } from "../action.js";
import { collect, nonEmpty } from "../flag-values.js";
import { EXIT } from "../output.js";

const UNIT_SECONDS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };

export function defineToken(command: Command): void {
  addClaimOptions(command)
    .description('Prints a token for "mortise serve", signed with MORTISE_JWT_SECRET.')
    .argument("<user>", "the user id, which is also the name of their folder")
    .addOption(
      new Option("--expires-in <time>", "how long it lasts, such as 90s, 15m, 12h or 30d")
        .argParser(parseDuration)
        .default(parseDuration("24h"), "24h"),
    )
    .action((user: string, { expiresIn, ...claims }: TokenRules & { expiresIn: number }) =>
      perform(command, async ({ output }) => {
        const { issueToken, SECRET_VARIABLE } = await import("../../server/tokens.js");
        const issued = await issueToken(user, process.env[SECRET_VARIABLE], claims, expiresIn);
        output.result(issued, () => issued.token);
        return EXIT.done;
      }),
    );
}

export function addClaimOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--issuer <name>", "a token's iss").env("MORTISE_JWT_ISSUER").argParser(nonEmpty).default("mortise"),
    )
    .addOption(
      new Option("--audience <name>", "a token's aud")
        .env("MORTISE_JWT_AUDIENCE")
        .argParser(nonEmpty)
        .default("mortise"),
    )
    .addOption(new Option("--scopes <names>", "a token's scopes").env("MORTISE_JWT_SCOPES").argParser(collect));
}

function parseDuration(text: string): number {
  const [, amount, unit = ""] = /^([1-9]\d{0,6})([smhd]?)$/.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError("Give a whole number with s, m, h or d, such as 12h.");
  return Number(amount) * (UNIT_SECONDS[unit] ?? 1);
}
