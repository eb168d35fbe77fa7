// Moving components/media/Card.vue to components/film/Card.vue, in a framework that imports by itself:
//
//   <MediaCard />    →   <FilmCard />
//
// What moves to a folder that the framework does not scan gets an import of its own.

import { type ChangeSet, plainText } from "../../../plan/change-set.js";
import { replay } from "../../../plan/replay.js";
import type { DraftContext } from "../../api/language.js";
import { findWords, textAround } from "../../shared/text/word-search.js";
import { kebabCase } from "../components/spellings.js";
import type { AutomaticImport, VirtualCode } from "../components/virtual-code.js";
import { isComponentFile } from "../components/virtual-files.js";
import { specifierFor } from "../modules/specifiers.js";
import { isSourceFile } from "../syntax/file-types.js";
import { importLanding } from "./edits.js";
import { respellGeneratedKeys } from "./generated-typings.js";
import { type Projection, projectionOf } from "./projection.js";

/** Keeps each name that a framework imports leading to a file that the step moves. */
export async function followAutomaticImports(
  before: Projection,
  context: DraftContext,
  drafted: ChangeSet,
): Promise<void> {
  const { changes } = context.draft;
  const edits = [...drafted.edits()];
  const { subjects } = context.draft;
  respellGeneratedKeys(context, new Map(subjects.flatMap(({ name, newName }) => (newName ? [[name, newName]] : []))));
  const movesSymbols = subjects.some(({ change }) => change === "moved");
  if (changes.moves.length + changes.deleted.size === 0 && !movesSymbols) return;
  for (const { path, namingConfig } of before.codes) {
    if (namingConfig === undefined || changes.pathAfter(path) === path) continue;
    const message = `This config may name a tag after the path of ${path}.`;
    context.draft.gaps.push({ code: "loaded_by_convention", message, path: namingConfig });
  }
  const users = before.codes.filter(
    ({ automaticImports, automaticName }) => automaticImports.length > 0 || automaticName,
  );
  if (users.length === 0) return;
  const after = await projectionOf({ ...context, snapshot: replay(before.real, [changes.toWorkspaceEdit()]) });
  if (!after) return;
  const imported = new Set<string>();
  for (const code of users) {
    const user = changes.pathAfter(code.path);
    for (const each of code.automaticImports) {
      const target = targetAfter(context, each);
      if (
        user === undefined ||
        (user === target && code.path !== each.target) ||
        target === undefined ||
        (user === code.path && target === each.target)
      )
        continue;
      const isImported = edits.some(
        ({ path, pieces }) => path === code.path && plainText(pieces).includes(`{ ${each.name} }`),
      );
      const name = after.ask((host) => each.nameIn(host, user, target));
      if (name === undefined) imported.add(code.path);
      if (name === undefined && !isImported)
        addImport(context, code, each, specifierFor({ ...context, snapshot: after.virtual }, user, target));
      else if (name !== undefined && name !== each.name) respell(context, code, each, name);
    }
  }
  for (const { path, automaticName } of users) {
    const now = changes.pathAfter(path);
    const name = now === undefined ? undefined : after.codeOf(now)?.automaticName;
    if (!automaticName || name === automaticName) continue;
    if (name) respellGeneratedKeys(context, new Map([[automaticName, name]]));
    reportOldName(context, path, automaticName, imported);
  }
}

/** The file that exports it afterwards: its own, or the one that the step takes it to. */
function targetAfter({ draft }: DraftContext, { name, target }: AutomaticImport): string | undefined {
  const moved = draft.subjects.find(
    (each) => each.change === "moved" && each.name === name && each.site.path === target,
  );
  return moved?.destination ?? draft.changes.pathAfter(target);
}

/** As in `resolveComponent("MediaCard")`, an import of "#components", or a tag in a page of Markdown. */
function reportOldName(
  { snapshot, draft }: DraftContext,
  component: string,
  name: string,
  imported: ReadonlySet<string>,
): void {
  const { changes } = draft;
  const files = snapshot
    .files()
    .filter((path) => isSourceFile(path) || isComponentFile(path) || /(^|\/)content\/.*\.md$/.test(path));
  const words = [name, `Lazy${name}`].flatMap((word) => [word, kebabCase(word)]);
  for (const { path, document, offsets, word } of findWords(snapshot, files, words)) {
    if (
      changes.pathAfter(path) === undefined ||
      imported.has(path) ||
      new RegExp(`import ${name.replaceAll("$", "\\$")} from`).test(document.text)
    )
      continue;
    for (const start of offsets) {
      const { before, after } = textAround(document.text, start, word.length);
      const isTag = /(<|::)$/.test(before) && !after.startsWith("-") && !/^[a-z\d]+$/.test(word);
      const isString =
        /["'`]$/.test(before) &&
        /^["'`]/.test(after) &&
        (/^[A-Z].*[A-Z]/.test(word) || /(resolveComponent\(|is=).$/.test(before));
      const isLeft = !changes.editedSpans(path).some((edit) => edit.start === start);
      if (!isLeft || !(isTag || isString || /^[^"']*from ["']#components/.test(after))) continue;
      const message = `${word} is the name that ${component} had by its path.`;
      draft.gaps.push({ code: "name_in_string", message, path, span: { start, end: start + word.length } });
    }
  }
}

function respell({ draft }: DraftContext, code: VirtualCode, { name: old }: AutomaticImport, name: string): void {
  for (const { kind, start, end, source, spell } of code.mappings) {
    const text = kind === "name" && code.text.slice(start, end) === old ? spell?.(name) : undefined;
    if (text !== undefined) draft.changes.replace(source, text);
  }
}

function addImport(
  { draft }: DraftContext,
  code: VirtualCode,
  { name, clause }: AutomaticImport,
  specifier: string,
): void {
  const isPlain =
    /^import .*'\r?$/m.test(code.source) ||
    !/;\r?$/m.test(code.source.slice(code.scripts[0]?.start, code.scripts[0]?.end));
  const statement = isPlain ? `import ${clause} from '${specifier}'` : `import ${clause} from "${specifier}";`;
  const landing = importLanding(code, statement);
  if (landing) draft.changes.replace(landing.span, landing.pieces);
  else {
    const message = `${name} is no longer imported automatically, and the component has no script to import it in.`;
    draft.gaps.push({ code: "loaded_by_convention", message, path: code.path });
  }
}
