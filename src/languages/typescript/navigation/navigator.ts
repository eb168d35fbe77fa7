import { CompletionItemKind } from "typescript/sync";
import type { Place } from "../../../plan/change-set.js";
import { compareText } from "../../../workspace/wording.js";
import type { Context } from "../../api/language.js";
import { type Answer, type Completions, inPlaceOrder, type Navigator } from "../../api/navigation.js";
import { viewOf } from "../compiler/compiler.js";
import type { CompilerView } from "../compiler/view.js";
import { assignedMemberReferences } from "./assigned-members.js";
import { incomingCalls, isCallable, outgoingCalls } from "./calls.js";
import { diagnosticsOf } from "./diagnostics.js";
import { hoverText } from "./hover.js";
import { implementationsOf } from "./implementations.js";
import { signatureHelpAt } from "./signature-help.js";
import { locateDeclaration, type Subject, subjectAt, withoutOverloads } from "./subject.js";
import { typeDeclarationsOf } from "./type-definitions.js";
import { referencesTo } from "./uses.js";

/** Navigation on the compiler process and projects that refactorings use, so the two cannot disagree. */
export const navigator: Navigator = {
  references: async (context, place) =>
    assignedMemberReferences(viewOf(context), place) ??
    search(context, place, (view, subject) => inPlaceOrder(referencesTo(view, subject))),
  implementations: async (context, place) => search(context, place, implementationsOf),

  async definitions(context, place) {
    const view = viewOf(context);
    const declarations = withoutOverloads(subjectAt(view, place)?.declarations ?? []);
    return { items: declarations.map((node) => locateDeclaration(view, node)), warnings: [] };
  },

  async typeDefinitions(context, place) {
    const view = viewOf(context);
    const subject = subjectAt(view, place);
    const declarations = subject ? typeDeclarationsOf(view, subject) : [];
    return { items: declarations.map((node) => locateDeclaration(view, node)), warnings: [] };
  },

  async hover(context, place) {
    const subject = subjectAt(viewOf(context), place);
    return subject && { contents: hoverText(subject), span: subject.occurrence };
  },

  async calls(context, place, direction) {
    const view = viewOf(context);
    const subject = subjectAt(view, place);
    if (!subject || !isCallable(subject)) return undefined;
    if (direction === "outgoing") return { items: outgoingCalls(view, subject), warnings: [] };
    return { items: await incomingCalls(context, view, subject), warnings: [] };
  },

  diagnostics: diagnosticsOf,
  completions: async (context, place, trigger) => completionsAt(viewOf(context), place, trigger),
  signatureHelp: async (context, { path, offset }) => signatureHelpAt(viewOf(context).open(path), offset),

  async announce(context, path, event) {
    // Each call compares the disk with what the compiler has, so only opening leaves anything to do.
    if (event === "opened") viewOf(context).open(path);
    return ["typescript"];
  },
};

function search<Item>(
  context: Context,
  place: Place,
  find: (view: CompilerView, subject: Subject) => Item[],
): Answer<Item> {
  const view = viewOf(context);
  const subject = subjectAt(view, place);
  if (subject) return { items: find(view, subject), warnings: [] };
  return { items: [], warnings: ["The compiler knows no declaration for this name, so its uses cannot be traced."] };
}

function completionsAt(view: CompilerView, { path, offset }: Place, triggerCharacter: string | undefined): Completions {
  const { project } = view.open(path).project;
  // Offering what is not imported yet would need an index of every package.
  const userPreferences = { includeCompletionsForModuleExports: false };
  const { languageService } =
    view.compiler.retain(view.head.update({ userPreferences })).getProject(project.id) ?? project;
  const info = languageService.getCompletionsAtPosition(view.compiler.names.absolute(path), offset, {
    triggerCharacter,
  });
  // An editor filters by what has been typed. Here the list is paged, so what matches it must come first.
  const typed =
    /[\p{ID_Continue}$#]*$/u.exec(view.snapshot.text(path).slice(Math.max(0, offset - 100), offset))?.[0] ?? "";
  const misses = (name: string): number => Number(!name.toLowerCase().startsWith(typed.toLowerCase()));
  const entries = (info?.entries ?? []).toSorted(
    (a, b) =>
      misses(a.name) - misses(b.name) || compareText(a.sortText ?? "", b.sortText ?? "") || compareText(a.name, b.name),
  );
  return {
    isIncomplete: info?.isIncomplete ?? false,
    items: entries.map(({ name, kind, detail, insertText }) => ({
      label: name,
      kind: kind && CompletionItemKind[kind],
      detail,
      insertText,
    })),
  };
}
