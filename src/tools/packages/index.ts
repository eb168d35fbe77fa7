import { extractModuleToPackage } from "./extract-module.js";
import { updateDependencies, updateDependency } from "./update.js";

export const packageTools = [updateDependency, updateDependencies, extractModuleToPackage] as const;
