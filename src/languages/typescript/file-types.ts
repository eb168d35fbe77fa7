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
