import type { PackageSystem } from "../languages/api/package-system.js";
import { PACKAGE_SYSTEMS } from "../languages/registry.js";
import { baseName, parentOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";

/** The systems that have a manifest in a folder. */
export function systemsIn(snapshot: Snapshot, folder: string): PackageSystem[] {
  const names = snapshot.filesIn(folder).flatMap((file) => (parentOf(file) === folder ? [baseName(file)] : []));
  return PACKAGE_SYSTEMS.filter(({ manifest }) => names.some((name) => manifest.test(name)));
}
