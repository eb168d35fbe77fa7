import { z } from "zod";
import { isPackageName } from "../../languages/shared/manifests/new-package.js";
import { draftPackageExtraction, type ExtractedPackage } from "../../packages/extract.js";
import { isWithin } from "../../workspace/paths.js";
import { defineWriteTool } from "../definition/define-write-tool.js";
import { editedFilesOf } from "../definition/touched-files.js";

export const extractModuleToPackage = defineWriteTool({
  name: "extract_module_to_package",
  title: "Extract a module to a package",
  description:
    "Makes a new Cargo crate or npm workspace package of a module, or of some of its symbols, and mends its users and the workspace's manifests. A dependency cycle is refused.",
  toolset: "packages",
  planType: "MovePlan",
  arguments: {
    source_module: z.string().min(1).describe("The module's file or folder."),
    target_package: z.string().min(1).describe("The new package's name, or its folder if there is a slash in it."),
    symbols: z.array(z.string().min(1)).optional().describe("Top-level names in source_module. Default: all of it."),
  },
  portable({ source_module, target_package, symbols }, snapshot) {
    const target = isPackageName(target_package) ? target_package : `./${snapshot.resolve(target_package)}`;
    return { source_module: snapshot.resolve(source_module), target_package: target, symbols };
  },
  draft: (args, context) => draftPackageExtraction(context, args),
  report(_args, plan, isApplied) {
    const extracted = plan.metadata.extracted as ExtractedPackage;
    const files_updated = [...editedFilesOf(plan).keys()]
      .filter((file) => !isWithin(file, extracted.package_path))
      .sort();
    return { package_created: isApplied, ...extracted, files_updated };
  },
});
