import { analyzeTool } from "./analyze.js";
import { analyzeComplexity, findComplexityHotspots, suggestRefactoring } from "./reports.js";

export const analysisTools = [analyzeTool, analyzeComplexity, suggestRefactoring, findComplexityHotspots] as const;
