import { MortiseError } from "../workspace/errors.js";
import { filterFiles, findMentions } from "../workspace/mentions.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { listSome } from "../workspace/wording.js";
import { checksumOf } from "./checksums.js";
import { type Guard, guardSchema, type Plan } from "./schema.js";
import { checkPlanPath } from "./uri.js";

/** What a guard looks at, without what it found. */
export type GuardRequest =
  | { kind: "mentions"; word: string; extensions: readonly string[]; exclude: readonly string[] }
  | { kind: "checksum"; path: string }
  | { kind: "listing"; path: string };

/** A file that has changed in a way that a guard forbids. */
export interface Breach {
  path: string;
  reason: string;
}

/** The first breach of each path. */
export function onePerPath(breaches: readonly Breach[]): Breach[] {
  const first = new Map<string, Breach>();
  for (const breach of breaches) if (!first.has(breach.path)) first.set(breach.path, breach);
  return [...first.values()];
}

/** Such as "src/a.ts has changed, src/b.ts is gone". */
export function describeBreaches(breaches: readonly Breach[]): string {
  return listSome(breaches.map(({ path, reason }) => `${path} ${reason}`));
}

/** Records how things stand in a snapshot. Passing a Guard takes it again. */
export function takeGuard(snapshot: Snapshot, request: GuardRequest): Guard {
  if (request.kind === "checksum")
    return { kind: "checksum", path: request.path, checksum: checksumOf(snapshot, request.path) };
  if (request.kind === "listing") return { kind: "listing", path: request.path, files: snapshot.filesIn(request.path) };
  const { word, extensions, exclude } = request;
  const mentions = findMentions(snapshot, filterFiles(snapshot, request), word);
  const files = Object.fromEntries([...mentions].map(([file, offsets]) => [file, offsets.length]));
  return { kind: "mentions", word, extensions: [...extensions], exclude: [...exclude], files };
}

/** Refuses a guard that this version cannot check, since ignoring it would be a guess. */
export function knownGuards(guards: Plan["guards"]): Guard[] {
  return guards.map((guard) => {
    const { data } = guardSchema.safeParse(guard);
    if (!data) {
      throw new MortiseError(
        "E_INVALID_PLAN",
        `This version cannot check the plan's "${guard.kind}" guard. Upgrade Mortise, or plan again.`,
      );
    }
    if (data.kind !== "mentions") checkPlanPath(data.path);
    return data;
  });
}

export function findBreaches(snapshot: Snapshot, guard: Guard): Breach[] {
  if (guard.kind === "checksum") {
    // Resolving refuses a link out of the root, whose checksum must not be probed.
    const holds = checksumOf(snapshot, snapshot.resolve(guard.path)) === guard.checksum;
    return holds ? [] : [{ path: guard.path, reason: "has changed, and the plan relied on it" }];
  }
  if (guard.kind === "listing") {
    const then = new Set(guard.files);
    const now = new Set(snapshot.filesIn(guard.path));
    return [
      ...[...now].filter((path) => !then.has(path)).map((path) => ({ path, reason: `is new in ${guard.path}` })),
      ...[...then].filter((path) => !now.has(path)).map((path) => ({ path, reason: `is gone from ${guard.path}` })),
    ];
  }
  const then = new Map(Object.entries(guard.files));
  return [...findMentions(snapshot, filterFiles(snapshot, guard), guard.word)]
    .filter(([path, offsets]) => offsets.length > (then.get(path) ?? 0))
    .map(([path]) => ({ path, reason: `has a new mention of ${guard.word}` }));
}
