// Vue names a component after its file, and <KeepAlive> and a test's stubs go by that name.
//
//   <KeepAlive include="Inbox">          mount(App, { global: { stubs: ["Inbox"] } })

import { isTestPath } from "../../../model/test-conventions.js";
import type { DraftContext } from "../../api/language.js";
import { findWords, textAround } from "../../shared/text/word-search.js";
import { isComponentFile } from "../components/virtual-files.js";
import { isSourceFile } from "../syntax/file-types.js";
import { stemOf } from "./component-symbol.js";

const KEEPS_BY_NAME = /<(KeepAlive|keep-alive)\b[^>]*(in|ex)clude=/;
/** Among the options themselves, and not among the props or in later code. */
const HAS_OWN_NAME = /\b(defineOptions\(|export default (defineComponent\()?)\s*\{([^{}]|\{[^{}]*\})*?\bname\s*:/;
const FINDS_BY_NAME = /\bstubs\b|Components?\(\s*\{\s*name\b/;

export function reportInferredNames({ snapshot, draft: { changes, gaps } }: DraftContext): void {
  const stems = changes.moves
    .filter(({ from, to }) => from.endsWith(".vue") && stemOf(from) !== stemOf(to))
    .filter(({ from }) => !HAS_OWN_NAME.test(snapshot.tryDocument(from)?.text ?? ""))
    .map(({ from }) => stemOf(from))
    .filter((stem) => stem !== "index");
  if (stems.length === 0) return;
  const files = snapshot.files().filter((path) => isSourceFile(path) || isComponentFile(path));
  const isKept = files.some((path) => KEEPS_BY_NAME.test(snapshot.tryDocument(path)?.text ?? ""));
  for (const { path, document, offsets, word } of findWords(snapshot, files, stems)) {
    const isTest = isTestPath(path);
    if (!(isTest ? FINDS_BY_NAME.test(document.text) : isKept)) continue;
    for (const start of offsets) {
      const { before, after } = textAround(document.text, start, word.length);
      const isString = /["'`]([\w-]+,)*$/.test(before) && /^(,[\w-]+)*["'`]/.test(after);
      const isName = isTest
        ? (isString && !/\b(describe|it|test)\(.$/.test(before)) || after.startsWith(":")
        : isString;
      if (!isName || changes.isEditedAt({ path, offset: start })) continue;
      const message = `${word} is the name that Vue takes from the component's file.`;
      gaps.push({ code: "name_in_string", message, path, span: { start, end: start + word.length } });
    }
  }
}
