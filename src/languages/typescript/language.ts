import type { Language } from "../language.js";
import { SOURCE_EXTENSIONS } from "./file-types.js";

export const typescript: Language = {
  id: "typescript",
  name: "TypeScript",
  extensions: SOURCE_EXTENSIONS,
  manifests: /^(package|[tj]sconfig(\..+)?)\.json$/,
  capabilities: {},
};
