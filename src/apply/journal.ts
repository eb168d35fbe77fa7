import { randomBytes } from "node:crypto";
import path from "node:path";
import { z } from "zod";
import { checkPlanPath } from "../plan/uri.js";
import { sha256 } from "../workspace/file-content.js";
import { assertUnprotected, parentOf } from "../workspace/paths.js";

const FORMAT = 1;
const FIRST_LINE = /^mortise-journal (\d+) ([0-9a-f]{64})$/;

const checksum = z.string().regex(/^[0-9a-f]{64}$/);
const whole = z.number().int().nonnegative();
const fileMode = whole.max(0o777);

const journalSchema = z.strictObject({
  /** Sorts by time, and names the temporary files. */
  id: z.string().regex(/^[0-9a-f]{20}$/),
  plan_id: z.string().regex(/^[0-9a-f]{32}$/),
  /** Files that get new bytes and stay where they are. */
  rewrites: z.array(z.strictObject({ path: z.string(), before: checksum, after: checksum, mode: fileMode })),
  /**
   * Entries that leave their path. Each is renamed into the journal's folder, and from there to `to`, or stays there.
   * `checksum` is null for what travels unread.
   */
  moves: z.array(
    z.strictObject({ from: z.string(), to: z.string().nullable(), checksum: checksum.nullable(), mode: fileMode }),
  ),
  creations: z.array(z.strictObject({ path: z.string(), after: checksum })),
  /** Parents come first in both. */
  removed_folders: z.array(z.strictObject({ path: z.string(), mode: whole.max(0o7777), uid: whole, gid: whole })),
  created_folders: z.array(z.string()),
  /** The checksum and size of each original, in the order in which their bytes follow. */
  originals: z.array(z.tuple([checksum, whole])),
});

/** All that is needed to take a commit back from any point of it. Paths are real, and relative to the root. */
export interface Journal extends Omit<z.output<typeof journalSchema>, "originals"> {
  /** By checksum. */
  originals: Map<string, Buffer>;
}

export type JournalMove = Journal["moves"][number];

export function newJournalId(): string {
  return Date.now().toString(16).padStart(12, "0") + randomBytes(4).toString("hex");
}

/** The sibling through which the journal's nth written file (rewrites, then creations) is replaced. */
export function temporaryFor(journal: Journal, file: string, index: number): string {
  return path.posix.join(parentOf(file), `.mortise-${journal.id}-${index}.tmp`);
}

/** Whether the commit does more than rewrite files in place. */
export function isStructural({ moves, creations, removed_folders }: Journal): boolean {
  return moves.length + creations.length + removed_folders.length > 0;
}

/** The folders whose entries or permissions the commit changes. */
export function touchedFolders(journal: Journal): string[] {
  const folders = [...journal.removed_folders.map((folder) => folder.path), ...journal.created_folders];
  const entries = [
    ...[...journal.rewrites, ...journal.creations].map((file) => file.path),
    ...journal.moves.flatMap(({ from, to }) => (to === null ? [from] : [from, to])),
  ];
  return [...new Set([...folders, ...[...folders, ...entries].map(parentOf)])];
}

/** A line with the format and the checksum of the rest, a line of JSON, and the original bytes. */
export function encodeJournal(journal: Journal): Buffer {
  const originals = [...journal.originals].map(([sum, bytes]) => [sum, bytes.length]);
  const header = Buffer.from(`${JSON.stringify({ ...journal, originals })}\n`);
  const body = Buffer.concat([header, ...journal.originals.values()]);
  return Buffer.concat([Buffer.from(`mortise-journal ${FORMAT} ${sha256(body)}\n`), body]);
}

/** A journal can arrive with a checkout, so it is trusted no more than a plan. Throws the reason for refusing one. */
export function decodeJournal(bytes: Buffer): Journal {
  const bodyStart = bytes.indexOf("\n") + 1;
  const [, format, sum] = FIRST_LINE.exec(bytes.toString("latin1", 0, Math.min(bodyStart - 1, 200))) ?? [];
  if (format !== undefined && Number(format) !== FORMAT) {
    throw new Error(`it has format ${format}, and this version reads format ${FORMAT}`);
  }
  if (sum !== sha256(bytes.subarray(bodyStart))) throw new Error("it does not match its checksum");

  let offset = bytes.indexOf("\n", bodyStart) + 1;
  const { data } = journalSchema.safeParse(JSON.parse(bytes.toString("utf8", bodyStart, offset)));
  if (!data) throw new Error("it is malformed");
  const originals = new Map<string, Buffer>();
  for (const [expected, size] of data.originals) {
    const original = bytes.subarray(offset, offset + size);
    if (sha256(original) === expected) originals.set(expected, original);
    offset += size;
  }
  if (data.rewrites.some(({ before }) => !originals.has(before))) throw new Error("it lacks an original");
  const journal = { ...data, originals };
  checkJournalPaths(journal);
  return journal;
}

export function checkJournalPaths(journal: Journal): void {
  for (const each of [...journal.rewrites, ...journal.creations, ...journal.removed_folders]) checkEditable(each.path);
  for (const folder of journal.created_folders) checkEditable(folder);
  for (const { from, to, checksum: sum } of journal.moves) {
    for (const end of to === null ? [from] : [from, to]) {
      // A moved folder takes its own node_modules or .git along.
      const isCarried = sum === null && parentOf(checkPlanPath(end)) !== "";
      checkEditable(isCarried ? parentOf(end) : end);
    }
  }
}

export function checkEditable(file: string): void {
  assertUnprotected(checkPlanPath(file).replaceAll("\\", "/"));
}
