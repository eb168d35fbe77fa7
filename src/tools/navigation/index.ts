import { codebaseOverview } from "./codebase-overview.js";
import {
  getCompletions,
  getSignatureHelp,
  notifyFileClosed,
  notifyFileOpened,
  notifyFileSaved,
  prepareCallHierarchy,
} from "./editor.js";
import { getDiagnostics } from "./get-diagnostics.js";
import { symbolCalls } from "./symbol-calls.js";
import { symbolNavigate } from "./symbol-navigate.js";
import { symbolSearch } from "./symbol-search.js";
import { healthCheck, systemStatus } from "./system.js";

export const navigationTools = [
  codebaseOverview,
  symbolSearch,
  symbolNavigate,
  symbolCalls,
  getDiagnostics,
  getCompletions,
  getSignatureHelp,
  prepareCallHierarchy,
  notifyFileOpened,
  notifyFileSaved,
  notifyFileClosed,
  healthCheck,
  systemStatus,
] as const;
