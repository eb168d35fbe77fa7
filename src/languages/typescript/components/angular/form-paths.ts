// A form finds a control by a path in a string, which no type ties to the control's key.
//
//   this.form.get("address.city")          this.form!.controls["address"]!.controls["city"];

import { findWord } from "../../../../workspace/mentions.js";
import type { FileSpan, Span } from "../../../../workspace/text-file.js";
import type { VirtualCode } from "../virtual-code.js";

const GET = /(?<![\w$])(?!formData\b)(\w*(?:form|group|control)\w*)[?!]?\.get\(\s*["'`]([a-z_$][\w$.]*)["'`]/dgi;

interface FormPath {
  /** What stands before the form's name. */
  lead: string;
  form: FileSpan & { text: string };
  keys: (FileSpan & { text: string })[];
}

export function formPathsIn(path: string, text: string): FormPath[] {
  return [...text.matchAll(GET)].map(({ 1: form = "", 2: keys = "", index, indices }) => {
    const at = (word: string, offset: number): FormPath["form"] => ({
      text: word,
      path,
      start: offset,
      end: offset + word.length,
    });
    const first = indices?.[2]?.[0] ?? 0;
    return {
      lead: /[\w$.?!)\]]*$/.exec(text.slice(Math.max(0, index - 40), index))?.[0] ?? "",
      form: at(form, index),
      keys: [...keys.matchAll(/[^.]+/g)].map((key) => at(key[0], first + key.index)),
    };
  });
}

/** Follows the paths whose form is a member of the class at `owner`, which `this` stands for. Returns the others. */
export function followFormPaths(
  code: VirtualCode,
  paths: readonly FormPath[],
  owner: Span,
  template?: FileSpan,
): FormPath[] {
  const holds = ({ path, start, end }: FileSpan, span: FileSpan): boolean =>
    path === span.path && start <= span.start && span.end <= end;
  return paths.filter(({ lead, form, keys }) => {
    const isMember =
      template && holds(template, form)
        ? /^(!*|this\.)$/.test(lead) && findWord(code.source.slice(owner.start, owner.end), form.text).length > 0
        : /^!*this\.$/.test(lead) && holds({ ...owner, path: code.path }, form);
    if (!isMember) return true;
    code.write("this.").derived(form.text, form);
    for (const key of keys) code.write('!.controls["').name(key.text, key).write('"]');
    code.write(";\n");
    return false;
  });
}

/** The form of these has no known type. */
export function doubtFormPaths(code: VirtualCode, paths: readonly FormPath[]): void {
  for (const key of paths.flatMap(({ keys }) => keys)) code.write("__untyped().").anchor(key.text, key).write(";\n");
}
