export type UpdateType = "major" | "minor" | "patch";

const RELEASE = /^v?\d+(\.\d+)*(\.post\d+|[.-](final|release|ga|jre)|\+[\w.-]+)?$/i;

/** The first version that a requirement names: `^1.2` gives `1.2`. */
export function versionIn(requirement: string): string | undefined {
  return /v?\d+(\.\d+)*([-+.]?[a-z][\w.+-]*)?/i.exec(requirement)?.[0].replace(/\.x(\.x)?$/i, "");
}

function numbersOf(version: string): number[] {
  return (/\d+(\.\d+)*/.exec(version)?.[0] ?? "0").split(".").map(Number);
}

/** Not a snapshot, a release candidate or the like. */
function isRelease(version: string): boolean {
  return RELEASE.test(version);
}

/** By their numbers; of equal ones, a release comes last. Order among pre-releases is each manager's own affair. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [numbersOf(a), numbersOf(b)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const gap = (left[index] ?? 0) - (right[index] ?? 0);
    if (gap !== 0) return gap;
  }
  return Number(isRelease(a)) - Number(isRelease(b));
}

/** The first version that an update of this type must not reach. Below 1.0 a new minor number is a major change. */
export function ceilingOf(version: string, type: UpdateType): string | undefined {
  const [major = 0, minor = 0] = numbersOf(version);
  if (type === "major") return undefined;
  return type === "minor" && major > 0 ? `${major + 1}.0.0` : `${major}.${minor + 1}.0`;
}

export function newestRelease(versions: readonly string[], ceiling: string | undefined): string | undefined {
  return versions
    .filter((version) => isRelease(version) && (ceiling === undefined || compareVersions(version, ceiling) < 0))
    .sort(compareVersions)
    .at(-1);
}
