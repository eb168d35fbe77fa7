import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";

export interface NodeAddress {
  kind: string;
  /** Resolved. */
  path: string;
  /** With its `#n`, if it has one. */
  name: string;
}

/** Reads `kind:path:name`. Both the path and the name may hold colons, so the path is the part that is a file. */
export function parseNodeId(snapshot: Snapshot, nodeId: string): NodeAddress {
  const [kind, ...parts] = nodeId.split(":");
  const readings = parts
    .map((_, index) => ({ path: parts.slice(0, index).join(":"), name: parts.slice(index).join(":") }))
    .filter(({ path, name }) => path !== "" && name !== "" && !/^([a-z]|file|file:\/+[a-z])$/i.test(path));
  const reading = readings.find(({ path }) => isFile(snapshot, path)) ?? readings[0];
  if (!kind || !reading) {
    throw new MortiseError(
      "E_INVALID_NODE_ID",
      `${JSON.stringify(nodeId)} is not a node ID. Write kind:path:name, such as method:src/user.ts:Users.find.`,
      { nodeId },
    );
  }
  return { kind, path: snapshot.resolveFile(reading.path), name: reading.name };
}

function isFile(snapshot: Snapshot, given: string): boolean {
  try {
    return snapshot.isFile(snapshot.resolve(given));
  } catch {
    return false;
  }
}
