export const SOURCE_EXTENSIONS: readonly string[] = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];

export const PROJECT_CONFIG = /^[tj]sconfig(\..+)?\.json$/;

export function isSourceFile(path: string): boolean {
  return /\.([cm]?[tj]s|[tj]sx)$/.test(path);
}

export function isJavaScript(path: string): boolean {
  return /\.([cm]?js|jsx)$/.test(path);
}

export function isDeclarationFile(path: string): boolean {
  return /\.d\.([^./]+\.)?[cm]?ts$/.test(path);
}

/** What the compiler may read. Of any other file it only matters that it exists. */
export function isCompilerInput(path: string): boolean {
  return isSourceFile(path) || path.endsWith(".json");
}

const NO_CHECK = /^(?:#!.*\n)?(?:\s|\/\*[\s\S]*?\*\/|\/\/.*\n)*?\/\/+\s*@ts-nocheck\b/;
const PRAGMA_WINDOW = 4000;

export function hasNoCheck(text: string): boolean {
  const head = text.slice(0, PRAGMA_WINDOW);
  return head.includes("@ts-nocheck") && NO_CHECK.test(head.replaceAll("\r", ""));
}
