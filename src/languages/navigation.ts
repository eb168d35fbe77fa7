/** The read-only questions that a language can answer. */
export type NavigationCapabilities = object;
