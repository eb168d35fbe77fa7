import { MortiseError } from "../workspace/errors.js";

export function checkPlanSize(bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new MortiseError(
    "E_LIMIT_EXCEEDED",
    `The plan has ${bytes} bytes, over the limit of ${limit}. Split the change, or raise limits.max_plan_bytes.`,
    { size: bytes, limit },
  );
}

export function checkFileCount(files: number, limit: number): void {
  if (files <= limit) return;
  throw new MortiseError(
    "E_LIMIT_EXCEEDED",
    `The plan touches ${files} files, over the limit of ${limit}. Split the change, or raise limits.max_plan_files.`,
    { files, limit },
  );
}
