import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import { followPath } from "../../shared/manifests/members.js";
import { childOf, scanXml, type XmlElement } from "../../shared/manifests/xml.js";
import { indentAt, startsLine } from "../../shared/text/indentation.js";

/** Where Maven looks for a parent that names no path. */
const USUAL_PARENT = "../pom.xml";

/** Keeps each `<module>` and each parent's `<relativePath>` leading to the same project. */
export function mendModules(context: DraftContext): void {
  const { snapshot, draft } = context;
  for (const path of snapshot.files().filter((file) => baseName(file) === "pom.xml")) {
    const text = snapshot.tryDocument(path)?.text ?? "";
    const elements = scanXml(text);
    for (const { content } of elements.filter((element) => isProjectPath(element))) {
      const named = joinPaths(parentOf(path), content.value);
      const exists = named.startsWith("..") || snapshot.isFile(named) || snapshot.isDirectory(named);
      const followed = exists ? followPath(draft.changes, path, content.value) : content.value;
      if (followed !== content.value) draft.changes.replace({ path, ...content }, escaped(followed));
    }
    keepUsualParent(context, path, childOf(elements[0], "parent"));
  }
}

function isProjectPath({ name, parent }: XmlElement): boolean {
  const isListed = /^(module|subproject)$/.test(name) && parent?.name === `${name}s`;
  return isListed
    ? /^(project|profile)$/.test(parent?.parent?.name ?? "")
    : name === "relativePath" && parent?.name === "parent";
}

function keepUsualParent({ snapshot, draft }: DraftContext, path: string, parent: XmlElement | undefined): void {
  const last = parent?.children.at(-1);
  if (!last || childOf(parent, "relativePath") || !snapshot.isListed(joinPaths(parentOf(path), USUAL_PARENT))) return;
  const followed = followPath(draft.changes, path, USUAL_PARENT);
  if (followed === USUAL_PARENT) return;
  const text = snapshot.text(path);
  const gap = startsLine(text, last.start) ? `\n${indentAt(text, last.start)}` : "";
  draft.changes.insert({ path, offset: last.end }, `${gap}<relativePath>${escaped(followed)}</relativePath>`);
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
