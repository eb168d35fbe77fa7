// Extracting engine/src/units.rs as the crate `measures`:
//
//   pub mod units;               →   pub use measures as units;      so that engine's own users go on
//   use crate::units::Metre;     →   use measures::Metre;
//   pub(crate) fn scale()        →   pub fn scale()                  in the new crate

import type { Move } from "../../../plan/change-set.js";
import type { Citation } from "../../../plan/draft.js";
import { refusal } from "../../../plan/refusal.js";
import { MortiseError } from "../../../workspace/errors.js";
import { findWord } from "../../../workspace/mentions.js";
import { isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import type { ExtractPackageRequest, PackageExtractor } from "../../api/package-system.js";
import { freePath, placeOfPackage } from "../../shared/manifests/new-package.js";
import { assertValidName } from "../../shared/server/names.js";
import { attributesOf } from "../../shared/syntactic/trivia.js";
import { guardMentions } from "../../shared/text/sources.js";
import { cratesOf } from "../crates.js";
import { rustDescription } from "../description.js";
import { rustFiles } from "../files.js";
import { isExternCrate, isInside, lastName, ModuleTree, type RustModule, type Step } from "../modules.js";
import { pathsIn } from "../paths.js";
import { rustProfile } from "../profile.js";
import { Reshaping } from "../reshaping.js";
import { respellPaths } from "../respell-paths.js";
import { moveWithIncludes, refuse, warnOfPackageVariables } from "./crate-moves.js";
import { CargoManifests, crateNameFor } from "./manifest.js";
import { declareCrate } from "./new-crate.js";

const GATHERED = "extracted_items";

export const cargoExtractor: PackageExtractor = {
  locate({ snapshot }, source, target) {
    const manifests = new CargoManifests(snapshot);
    const owner = manifests.owning(source);
    if (!owner) throw refuse(`${source} is in no crate. Give a module below a Cargo.toml.`);
    const found = placeOfPackage(snapshot, target, owner.folder, owner.workspace?.folder ?? owner.folder, "crates");
    assertValidName({ ...rustProfile, identifier: /^[A-Za-z_]\w*$/ }, crateNameFor(found.name));
    const taken = [
      ...manifests.all.flatMap(({ name }) => name ?? []),
      ...owner.dependencies.map(({ name }) => name),
      "std",
      "core",
      "alloc",
    ];
    if (taken.map(crateNameFor).includes(crateNameFor(found.name)))
      throw new MortiseError("E_ALREADY_EXISTS", `A crate named ${found.name} already exists. Choose another name.`);
    return found;
  },
  gatheringFile(snapshot, source) {
    const crate = cratesOf(snapshot).find(({ path }) => isWithin(source, parentOf(path)));
    return freePath(snapshot, joinPaths(parentOf(crate?.path ?? source), GATHERED), ".rs");
  },
  stages(request) {
    const moves: Move[] = [];
    return [
      async (context) => void moves.push(...detach(context, request)),
      async (context) => moveWithIncludes(context, moves),
    ];
  },
};

/** Mends all text and manifests. Returns the moves that remain. */
function detach(context: DraftContext, request: ExtractPackageRequest): Move[] {
  const { snapshot, draft } = context;
  const { path, name, folder } = request;
  const tree = new ModuleTree(snapshot);
  const all = [...tree.modules.values()];
  const [module, twin] = all.filter(
    (each) => each.parent && !each.body.parent && (each.file === path || (!each.isPinned && each.folder === path)),
  );
  if (!module?.parent || !module.declaration)
    throw refuse(`${path} is no module that a crate declares with mod. For part of a file, give symbols.`);
  if (twin)
    throw refuse(
      `${path} is a module of both ${module.crate.path} and ${twin.crate.path}. Leave it in one of them first.`,
    );
  const inside = all.filter(({ address }) => isInside(address, module.address));
  const files = [
    ...new Set([module.file, ...(module.isPinned ? inside.map(({ file }) => file) : snapshot.filesIn(module.folder))]),
  ];
  assertSelfContained(tree, context, module, inside);
  objectToFeatures(context, inside);

  const root = joinPaths(folder, "src/lib.rs");
  const crateName = crateNameFor(name);
  const reshaping = new Reshaping(tree, draft.changes);
  tree.crates.push({ path: root, manifest: joinPaths(folder, "Cargo.toml"), name: crateName });
  reshaping.relocations.set(module.address, root);
  widenVisibilities(reshaping, module, inside);
  respellPaths(reshaping, {
    homeOf: ({ address }) => reshaping.after(address),
    importsNames: false,
    // An import of the module itself must go on giving it the old name.
    isObsolete(user, leaf) {
      const step = tree.resolve(user, leaf.segments)[leaf.segments.length - 1];
      if (isExternCrate(step) && isInside(user.address, module.address)) return !leaf.alias && !leaf.isGlob;
      if (step?.address !== module.address || leaf.isGlob || leaf.alias) return false;
      const [bound, visibility] = [leaf.segments.at(-1)?.text, leaf.declaration.child("visibility_modifier")?.text];
      const source = isInside(user.address, module.address) ? "crate" : crateName;
      if (visibility || bound !== source)
        reshaping.add(reshaping.after(user.address), "uses", aliasOf(visibility, source, bound));
      return true;
    },
  });
  replaceDeclaration(reshaping, module, crateName);
  inheritRoot(reshaping, module, inside);
  respellExamples(reshaping, module, inside, crateName);
  reshaping.finish(module.file);

  const users = all
    .filter(({ file }) => draft.changes.touches(file) && !files.includes(file))
    .map(({ crate }) => crate.manifest);
  declareCrate(draft.changes, { name, folder, origin: module.crate, users: new Set(users), code: inside });
  warnOfPackageVariables(context, files);
  guardMentions(context, rustFiles, [lastName(module.address), crateName]);
  return files.map((from) => ({ from, to: from === module.file ? root : rebase(from, module.folder, parentOf(root)) }));
}

function assertSelfContained(
  tree: ModuleTree,
  { snapshot }: DraftContext,
  top: RustModule,
  inside: RustModule[],
): void {
  const places: Citation[] = [];
  for (const module of inside) {
    const isOwn = (offset: number): boolean =>
      module.body.at(offset).closest("mod_item") === module.body.closest("mod_item");
    const paths = [...tree.leavesIn(module).map(({ segments }) => segments), ...pathsIn(module.body)];
    for (const path of paths) {
      const [head] = path;
      if (!head || !/^(\$?crate|super|self)$/.test(head.text) || !isOwn(head.start)) continue;
      const steps = tree.resolve(module, path);
      const isInTop = ({ address }: Step, index: number): boolean =>
        isInside(address, top.address) && !/^(self|super)$/.test(path[index + 1]?.text ?? "");
      if (steps.some(isInTop) || steps.some(isExternCrate)) continue;
      places.push({ path: module.file, offset: head.start, reason: `uses ${path.map(({ text }) => text).join("::")}` });
    }
  }
  if (places.length === 0) return;
  throw refusal(snapshot, {
    name: "E_UNSAFE_REFACTORING",
    problem: "The code uses the crate that it would leave, which would make a dependency cycle.",
    remedy: "Extract what it uses along with it, or first into a crate of its own.",
    places,
  });
}

/** In the new crate the feature would never be on, and no compiler would say so. */
function objectToFeatures({ draft }: DraftContext, inside: RustModule[]): void {
  const places = inside
    .filter(({ body }) => !body.parent)
    .flatMap(({ file, body }) =>
      [...body.source.matchAll(/\bcfg(_attr|!)?\s*\([^\]\n]*\bfeature\s*=/g)].map(({ index }) => ({
        path: file,
        offset: index,
        reason: "depends on a feature",
      })),
    );
  if (places.length === 0) return;
  const remedy = "Pass force, and then declare and forward those features yourself.";
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "The new crate would not have the features of the old one.",
    remedy,
    places,
  });
}

/** What the rest of the old crate could see, it can now see only if it is public. */
function widenVisibilities(reshaping: Reshaping, top: RustModule, inside: RustModule[]): void {
  for (const { file, body } of inside.filter((module) => !module.body.parent)) {
    for (const visibility of body.descendants("visibility_modifier")) {
      const scope = visibility.text.replace(/\s/g, "");
      const isAtTop = file === top.file && !visibility.parent?.parent?.closest("mod_item");
      if (/^pub\((crate|in.*)\)$/.test(scope) || (scope === "pub(super)" && isAtTop))
        reshaping.splice(file, visibility, "pub");
    }
  }
}

/** A public module stays as a re-export, for users outside the workspace. */
function replaceDeclaration(
  reshaping: Reshaping,
  { parent, declaration, address }: RustModule,
  crateName: string,
): void {
  if (!parent || !declaration) return;
  const name = lastName(address);
  const isPublic = declaration.child("visibility_modifier")?.text === "pub" && parent.crate.name !== undefined;
  const isKept = isPublic && !name.startsWith(GATHERED);
  if (!isKept) reshaping.cut(parent.file, declaration);
  else {
    for (const attribute of attributesOf(rustDescription, declaration))
      if (/^#\[\s*(path|macro_use)\b/.test(attribute.text)) reshaping.cut(parent.file, attribute);
    reshaping.splice(parent.file, declaration, aliasOf("pub", crateName, name));
  }
}

/** What the old crate's root put in scope everywhere, or took out of it. */
function inheritRoot(reshaping: Reshaping, { crate, file, address }: RustModule, inside: RustModule[]): void {
  for (const part of reshaping.tree.modules.get(crate.path)?.body.parts ?? []) {
    if (part.text === "#![no_std]") reshaping.splice(file, { start: 0, end: 0 }, `${part.text}\n`);
    const name = part.is("extern_crate_declaration") && (part.field("alias") ?? part.field("name"))?.text;
    const macroUse = attributesOf(rustDescription, part).find(({ text }) => /^#\[macro_use\b/.test(text));
    const isUsed = ({ body }: RustModule): boolean => findWord(body.text, name || "").length > 0;
    // Its macros are used without its name. Those of alloc stand in for the ones that no_std takes away.
    if (name && (inside.some(isUsed) || (macroUse && name === "alloc"))) {
      const declaration = part.text.replace(/^pub\S*\s+/, "");
      reshaping.add(reshaping.after(address), "mods", macroUse ? `${macroUse.text}\n${declaration}` : declaration);
    }
  }
}

/** Examples in documentation are compiled as tests of the new crate, which cannot see the old one. */
function respellExamples(reshaping: Reshaping, top: RustModule, inside: RustModule[], crateName: string): void {
  const path = top.address.split("::").slice(1).join("::");
  for (const { file, body } of inside.filter((module) => !module.body.parent)) {
    for (const { text, start } of body.descendants("line_comment", "block_comment")) {
      for (const [old, now] of [
        [`${top.crate.name}::${path}`, crateName],
        [`crate::${path}`, "crate"],
      ] as const) {
        for (const at of findWord(text, old))
          reshaping.splice(file, { start: start + at, end: start + at + old.length }, now);
      }
    }
  }
}

function aliasOf(visibility: string | undefined, crateName: string, name: string | undefined): string {
  return `${visibility ? `${visibility} ` : ""}use ${crateName}${name === crateName ? "" : ` as ${name}`};`;
}
