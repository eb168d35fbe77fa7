import nodeFs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { MortiseError } from "./errors.js";
import { FileContent } from "./file-content.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { parseJsonc } from "./jsonc.js";
import { CONFIG_FILE } from "./paths.js";
import { describeIssues, PLAIN_WORDING } from "./schema-issues.js";
import type { TextFile } from "./text-file.js";

const MEBIBYTE = 1024 * 1024;
/** The longest that any command or wait may take: a day. */
export const MAX_TIMEOUT_SECONDS = 86_400;

const seconds = z.number().positive().max(MAX_TIMEOUT_SECONDS);
const amount = z.number().int().positive();

const limitsSchema = z.strictObject({
  max_file_bytes: amount.default(16 * MEBIBYTE).describe("The largest file that is analysed or edited."),
  max_plan_files: amount.default(20_000).describe("The most files that one plan may touch."),
  max_plan_bytes: amount.default(64 * MEBIBYTE).describe("The largest plan, as JSON."),
  stored_plans: amount.default(100).describe("How many plans .mortise/ keeps."),
  undo_history: amount.default(50).describe("How many applies can be undone."),
  lock_wait_seconds: seconds.default(30).describe("How long to wait for another apply to finish."),
});

const serverSchema = z.strictObject({
  command: z.array(z.string().min(1)).min(1).optional().describe("The program and its arguments."),
  extensions: z.array(z.string().regex(/^\./)).optional().describe("File extensions, for a language added here."),
  language_id: z.string().optional().describe("The LSP language identifier. Default: the key."),
  env: z.record(z.string(), z.string()).optional().describe("Extra environment variables."),
  initialization_options: z.record(z.string(), z.unknown()).optional(),
  settings: z.record(z.string(), z.unknown()).optional().describe("Answers to workspace/configuration."),
  timeout_seconds: seconds.optional().describe("How long to wait for start-up or for one answer."),
});

const conventionSchema = z.strictObject({
  name: z.string().min(1).optional().describe("What loads the files, for messages."),
  files: z.array(z.string().min(1)).min(1).describe("Paths or globs from the root. A leading ! takes files out."),
  exports: z
    .array(z.string().min(1))
    .optional()
    .describe("The exports that it reads by name; * stands for any text. Default: all."),
  methods: z.array(z.string().min(1)).optional().describe("The methods that it calls by name on classes there."),
});

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  ignore: z.array(z.string()).default([]).describe("More paths to leave alone, in .gitignore syntax."),
  entry_points: z.array(z.string()).default([]).describe("Files or globs that dead-code analysis starts from."),
  conventions: z
    .array(conventionSchema)
    .default([])
    .describe("JavaScript and TypeScript files that something loads by their place."),
  validations: z
    .record(z.string(), z.strictObject({ command: z.string().min(1), timeout_seconds: seconds.optional() }))
    .default({})
    .describe('Commands that an apply can run by name. One named "default" always runs.'),
  formatter: z
    .union([
      z.string().min(1),
      z.strictObject({
        command: z.string().min(1),
        extensions: z.array(z.string().regex(/^\./)).optional(),
        timeout_seconds: seconds.optional(),
      }),
    ])
    .optional()
    .describe("A command that formats stdin to stdout. {path} stands for the file's path."),
  servers: z.record(z.string(), serverSchema).default({}).describe("Language servers, by language."),
  limits: limitsSchema.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type Limits = Config["limits"];
export type ServerConfig = z.output<typeof serverSchema>;

export function loadConfig(root: string, fs: FileSystem = nodeFs): Config {
  return readConfigFile(path.join(root, CONFIG_FILE), fs);
}

/** The defaults where there is no such file. */
export function readConfigFile(file: string, fs: FileSystem = nodeFs): Config {
  const stats = unlessMissing(() => fs.statSync(file));
  if (!stats) return configSchema.parse({});
  const document =
    stats.isFile() && stats.size <= MEBIBYTE ? new FileContent(fs.readFileSync(file)).document : undefined;
  const outcome = document ? parseConfig(document) : { fault: "it is not a text file of at most 1 MiB" };
  if ("config" in outcome) return outcome.config;
  const name = path.basename(file);
  throw new MortiseError("E_INVALID_CONFIG", `${name} is invalid: ${outcome.fault}. Mend it, or remove it.`, {
    path: name,
  });
}

export function parseConfig(document: TextFile): { config: Config } | { fault: string } {
  const { value = {}, error } = parseJsonc(document);
  if (error) return { fault: `line ${error.line}: ${error.message}` };
  const parsed = configSchema.safeParse(value, PLAIN_WORDING);
  return parsed.success ? { config: parsed.data } : { fault: describeIssues(parsed.error) };
}
