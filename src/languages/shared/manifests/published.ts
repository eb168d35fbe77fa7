import { MortiseError } from "../../../workspace/errors.js";
import { listSome } from "../../../workspace/wording.js";
import type { Dependency } from "../../api/package-manager.js";
import { compareVersions } from "./versions.js";

/** For a manager with no lock file to refuse a version that does not exist. */
export function assertPublished({ name, requirement }: Dependency, versions: readonly string[]): void {
  if (versions.includes(requirement)) return;
  const newest = listSome(versions.toSorted(compareVersions).reverse());
  throw new MortiseError("E_NOT_FOUND", `${name} has no version ${requirement}. Choose one of ${newest}.`, { name });
}

export function unpublished({ name }: Dependency, where: string): MortiseError {
  return new MortiseError("E_NOT_FOUND", `No version of ${name} was found. Check ${where}, and the network.`, { name });
}
