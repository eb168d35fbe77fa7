import { isScalar, isSeq, parseDocument } from "yaml";
import { ancestorsOf, baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { DraftContext } from "../../api/language.js";
import { JsonFile, listOfJson, spanOfJson } from "../../shared/manifests/json.js";
import { appendItem, type List, lineEndAt } from "../../shared/manifests/lists.js";
import { foldersWith, type MemberList, mendMembers } from "../../shared/manifests/members.js";
import { lineStartAt } from "../../shared/text/indentation.js";

/** In the order in which they count: pnpm ignores the `workspaces` of a package.json. */
const LIST_FILES = ["pnpm-workspace.yaml", "package.json", "lerna.json"];

export function mendWorkspaces({ snapshot, draft }: DraftContext): void {
  const folders = foldersWith(snapshot, "package.json");
  for (const manifest of snapshot.files().filter((file) => LIST_FILES.includes(baseName(file)))) {
    const list = memberListIn(snapshot, manifest);
    if (list) mendMembers(draft.changes, list, folders);
  }
}

/** The lists of the nearest workspace at or above a folder. */
export function memberListsFor(snapshot: Snapshot, folder: string): MemberList[] {
  for (const home of [folder, ...ancestorsOf(folder)]) {
    const lists = LIST_FILES.flatMap((name) => memberListIn(snapshot, joinPaths(home, name)) ?? []);
    if (lists.length > 0) return lists;
  }
  return [];
}

/** The folder that holds the lock file and the installed packages of the package in `folder`. */
export function installRootOf(snapshot: Snapshot, folder: string): string {
  const [list] = memberListsFor(snapshot, folder);
  return list ? parentOf(list.manifest) : folder;
}

function memberListIn(snapshot: Snapshot, manifest: string): MemberList | undefined {
  const document = snapshot.tryDocument(manifest);
  if (!document) return undefined;
  if (manifest.endsWith(".yaml")) return yamlList(manifest, document.text);
  const json = new JsonFile(manifest, document);
  const candidates =
    baseName(manifest) === "lerna.json"
      ? [json.node("packages")]
      : [json.node("workspaces"), json.node("workspaces", "packages")];
  const array = candidates.find((node) => node?.type === "array");
  if (!array) return undefined;
  const strings = (array.children ?? []).filter(({ type }) => type === "string");
  const patterns = strings.map((node) => ({ ...spanOfJson(node), value: String(node.value) }));
  return { manifest, patterns, append: flowAppender(document.text, listOfJson(array)) };
}

function yamlList(manifest: string, text: string): MemberList | undefined {
  const sequence = parseDocument(text).get("packages", true);
  if (!isSeq(sequence) || !sequence.range) return undefined;
  const patterns = sequence.items.flatMap((item) =>
    isScalar(item) && item.range ? [{ start: item.range[0], end: item.range[1], value: String(item.value) }] : [],
  );
  const last = patterns.at(-1);
  if (sequence.flow || !last) {
    const list = { start: sequence.range[0], end: sequence.range[1], items: patterns };
    return { manifest, patterns, append: flowAppender(text, list) };
  }
  const lead = text.slice(lineStartAt(text, last.start), last.start);
  const end = lineEndAt(text, last.end);
  const quoted = (value: string): string =>
    text[last.start] === "'" ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
  const append: MemberList["append"] = (values) => [
    { start: end, end, text: values.map((value) => `\n${lead}${quoted(value)}`).join("") },
  ];
  return { manifest, patterns, append };
}

function flowAppender(text: string, list: List): MemberList["append"] {
  return (values) => appendItem(text, list, values.map((value) => JSON.stringify(value)).join(", "));
}
