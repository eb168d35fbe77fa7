import type { DraftContext } from "../../languages/api/language.js";
import { languageOf } from "../../languages/api/lookup.js";
import { rewriteFile } from "../../plan/rewrite.js";
import { MortiseError } from "../../workspace/errors.js";

export interface FileWrite {
  path: string;
  content: string;
  overwrite: boolean;
}

/** Gives a file exactly this text. One that exists keeps its encoding, BOM and mode. */
export function draftFileWrite({ workspace, snapshot, draft }: DraftContext, request: FileWrite): void {
  const { content, overwrite } = request;
  const path = snapshot.resolve(request.path);
  const limit = workspace.config.limits.max_file_bytes;
  if (Buffer.byteLength(content) > limit) {
    const message = `The content for ${path} is over the limit of ${limit} bytes. Raise limits.max_file_bytes.`;
    throw new MortiseError("E_LIMIT_EXCEEDED", message, { path, limit });
  }
  if (snapshot.isDirectory(path) || /[\\/]$/.test(request.path)) {
    throw new MortiseError("E_INVALID_ARGUMENT", `${request.path} is a folder. Give the path of a file.`, { path });
  }
  const existing = snapshot.read(path);
  if (existing && !overwrite) {
    throw new MortiseError("E_ALREADY_EXISTS", `${path} already exists. Pass overwrite to replace it.`, { path });
  }

  draft.action = `${existing ? "Writes" : "Creates"} file ${path}`;
  Object.assign(draft.metadata, { kind: "file", language: languageOf(workspace, path)?.id });
  if (existing?.document) {
    const hasMark = existing.document.encoding.bom.length > 0;
    rewriteFile(draft.changes, path, hasMark ? content.replace(/^\ufeff/, "") : content);
    return;
  }
  if (existing) draft.changes.delete(path);
  draft.changes.createFile(path, content);
}
