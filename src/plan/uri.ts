import { MortiseError } from "../workspace/errors.js";

const SCHEME = "workspace:/";

export function toWorkspaceUri(path: string): string {
  return SCHEME + path.split("/").map(encodeURIComponent).join("/");
}

export function fromWorkspaceUri(uri: string): string {
  try {
    return checkPlanPath(decodeURIComponent(uri.slice(SCHEME.length)));
  } catch (error) {
    if (error instanceof MortiseError) throw error;
    throw new MortiseError("E_INVALID_PLAN", `The plan holds the malformed URI ${uri}. Plan again.`);
  }
}

/** Stored data may come from anyone, so each path in it must be in normal form and lead down from the root. */
export function checkPlanPath(path: string): string {
  if (/^([\\/]|[a-z]:[\\/])/i.test(path) || path.split(/[\\/]/).includes("..")) {
    throw new MortiseError("E_OUTSIDE_WORKSPACE", `The path ${path} leads out of the workspace. Plan again.`, { path });
  }
  if (path.includes("\0") || path.split("/").some((part) => part === "" || part === ".")) {
    throw new MortiseError("E_INVALID_PLAN", `The path ${JSON.stringify(path)} is malformed. Plan again.`, { path });
  }
  return path;
}
