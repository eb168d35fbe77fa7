import type { ServerSpec } from "../../../lsp/server-spec.js";
import type { CapabilityLoaders } from "../../api/language.js";
import type { UsageRules } from "../syntactic/usage/rules.js";
import type { ParameterSyntax } from "./actions/signature.js";
import type { ServerProfile } from "./profile.js";

/** What a language gains from a server alone. */
function serverCapabilities(loadSpec: () => Promise<ServerSpec>): CapabilityLoaders {
  return {
    languageServer: loadSpec,
    navigation: async () => new (await import("./navigator.js")).ServerNavigator(await loadSpec()),
    symbolAt: async () => (await import("./symbol-at.js")).serverSymbolAt(await loadSpec()),
  };
}

/** Navigation, rename and verification. */
export function profileCapabilities(loadProfile: () => Promise<ServerProfile>): CapabilityLoaders {
  return {
    ...serverCapabilities(async () => (await loadProfile()).spec),
    rename: async () => (await import("./rename.js")).serverRename(await loadProfile()),
    verifier: async () => (await import("./verifier.js")).serverVerifier(await loadProfile()),
  };
}

/** The search for reflection and attributes. The latter needs the language's usage rules. */
export function gapCapabilities(
  loadProfile: () => Promise<ServerProfile>,
  loadUsage?: () => Promise<UsageRules>,
): CapabilityLoaders {
  return {
    gaps: async () => (await import("./gap-finder.js")).serverGapFinder(await loadProfile(), await loadUsage?.()),
  };
}

/** For a language without a grammar, whose outline comes from the server too. */
export function serverOnlyCapabilities(loadProfile: () => Promise<ServerProfile>): CapabilityLoaders {
  return {
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile),
    outline: async () => (await import("./outline.js")).serverOutline((await loadProfile()).spec),
  };
}

export function signatureCapabilities(
  loadProfile: () => Promise<ServerProfile>,
  syntax: ParameterSyntax,
): CapabilityLoaders {
  return {
    changeSignature: async () => (await import("./actions/signature.js")).serverSignature(await loadProfile(), syntax),
  };
}

/** The refactorings that only some servers can back. */
export function actionCapabilities(
  loadProfile: () => Promise<ServerProfile>,
  ...names: ("extract" | "inline")[]
): CapabilityLoaders {
  const all: CapabilityLoaders = {
    extract: async () => (await import("./actions/extract.js")).serverExtract(await loadProfile()),
    inline: async () => (await import("./actions/inline.js")).serverInline(await loadProfile()),
  };
  return Object.fromEntries(names.map((name) => [name, all[name]]));
}
