import type { Context } from "../languages/api/language.js";
import type { PackageManager } from "../languages/api/package-manager.js";
import { MortiseError } from "../workspace/errors.js";
import { parentOf } from "../workspace/paths.js";
import { ScratchCopy } from "./scratch.js";
import { systemsIn } from "./systems.js";

export interface ProjectRequest {
  /** A folder, or a manifest in it. */
  project_path: string;
  package_manager: PackageManager["id"] | "auto";
}

export interface Project {
  manager: PackageManager;
  scratch: ScratchCopy;
}

/** Finds a project's package manager, and lends `work` a copy of its manifests. */
export async function withProject<T>(
  context: Context,
  request: ProjectRequest,
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const { snapshot } = context;
  const path = snapshot.resolveExisting(request.project_path);
  const folder = snapshot.isFile(path) ? parentOf(path) : path;
  const systems = systemsIn(snapshot, folder).filter(
    ({ manifest }) => path === folder || manifest.test(path.replace(/.*\//, "")),
  );
  const possible = (await Promise.all(systems.map((system) => system.managers()))).flat();
  const [manager, ...others] = possible.filter(({ id, claims }) =>
    request.package_manager === "auto" ? (claims?.(snapshot, folder) ?? true) : id === request.package_manager,
  );
  const where = folder || "The root";
  if (!manager) {
    const kind = request.package_manager === "auto" ? "a package manager" : request.package_manager;
    throw new MortiseError(
      "E_NOT_FOUND",
      `${where} holds no manifest of ${kind}. Give the project's folder as project_path.`,
      { path },
    );
  }
  if (others.length > 0) {
    const ids = [manager, ...others].map(({ id }) => id);
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${where} has manifests of ${ids.join(", ")}. Choose one as package_manager.`,
      { managers: ids },
    );
  }
  const scratch = new ScratchCopy(context, folder);
  try {
    scratch.fill(manager);
    return await work({ manager, scratch });
  } finally {
    scratch.close();
  }
}
