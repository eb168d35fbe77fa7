import { z } from "zod";
import { callItemOf } from "../../analysis/navigation/calls.js";
import { navigatorFor } from "../../analysis/navigation/navigate.js";
import type { Context } from "../../languages/api/language.js";
import { languageOf, optionalCapability } from "../../languages/api/lookup.js";
import type { FileEvent } from "../../languages/api/navigation.js";
import type { Place } from "../../plan/change-set.js";
import { offsetAt } from "../../refactor/resolve-selection.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { pageOf, pagingArguments, targetArguments } from "../definition/arguments.js";
import { defineTool, type Tool } from "../definition/define.js";
import { startQuery } from "./query-result.js";

const cursorArguments = {
  path: z.string(),
  line: z.number().int().min(1),
  character: z.number().int().min(0),
  trigger_character: z.string().min(1).max(2).optional().describe("The character that was just typed."),
};
const fileArguments = z.strictObject({ path: z.string() });

export interface Notified {
  success: true;
  file: string;
  notified_servers: string[];
}

export const getCompletions = defineTool({
  name: "get_completions",
  title: "List completions",
  description: "Lists what can be written at a position, best first.",
  toolset: "editor",
  effect: "read",
  input: z.strictObject({ ...cursorArguments, ...pagingArguments(200) }),
  async run(args, context) {
    const finish = startQuery();
    const place = cursorOf(context, args);
    const navigator = await navigatorFor(context, place.path);
    const { items, isIncomplete } = await navigator.completions(context, place, args.trigger_character);
    const page = pageOf(items, args);
    return { ...page, isIncomplete: isIncomplete || page.has_more, ...finish([], "position") };
  },
});

export const getSignatureHelp = defineTool({
  name: "get_signature_help",
  title: "Show a call's signatures",
  description: "Shows the signatures of the call around a position, and which parameter the position is in.",
  toolset: "editor",
  effect: "read",
  input: z.strictObject(cursorArguments),
  async run(args, context) {
    const finish = startQuery();
    const place = cursorOf(context, args);
    const navigator = await navigatorFor(context, place.path);
    return { ...(await navigator.signatureHelp(context, place, args.trigger_character)), ...finish([], "position") };
  },
});

export const prepareCallHierarchy = defineTool({
  name: "prepare_call_hierarchy",
  title: "Name a call hierarchy's root",
  description: "Turns a function, method or class into an item that symbol_calls takes.",
  toolset: "editor",
  effect: "read",
  input: z.strictObject(targetArguments),
  async run(args, context) {
    const finish = startQuery();
    const target = await resolveTarget(context, args);
    return { item: await callItemOf(context, target), ...finish([], target.resolvedVia) };
  },
});

export const notifyFileOpened = defineNotification("opened", "Loads a file's project ahead of the first query.");
export const notifyFileSaved = defineNotification("saved", "Tells a file's language server that it was saved.");
export const notifyFileClosed = defineNotification("closed", "Lets a file's language server forget it.");

function defineNotification<Event extends FileEvent>(
  event: Event,
  purpose: string,
): Tool<`notify_file_${Event}`, typeof fileArguments, Notified> {
  return defineTool({
    name: `notify_file_${event}`,
    title: `Report that a file was ${event}`,
    description: `${purpose} It is optional: every call sees the disk as it is.`,
    toolset: "editor",
    effect: "read",
    input: fileArguments,
    async run({ path }, context) {
      // An editor also closes a file because it was deleted.
      const file = event === "closed" ? context.snapshot.resolve(path) : context.snapshot.resolveFile(path);
      const navigator = await optionalCapability(languageOf(context.workspace, file), "navigation");
      return { success: true, file, notified_servers: (await navigator?.announce(context, file, event)) ?? [] };
    },
  });
}

function cursorOf({ snapshot }: Context, args: { path: string; line: number; character: number }): Place {
  const path = snapshot.resolveFile(args.path);
  return { path, offset: offsetAt(snapshot, path, args) };
}
