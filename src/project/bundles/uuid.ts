const HYPHENATED_UUID =
  /^(?:urn:uuid:|\{)?([\da-f]{8})-([\da-f]{4})-([\da-f]{4})-([\da-f]{4})-([\da-f]{12})\}?$/i
const COMPACT_UUID = /^([\da-f]{8})([\da-f]{4})([\da-f]{4})([\da-f]{4})([\da-f]{12})$/i

/** Converts any form of a UUID that Terramate accepts to the canonical form. */
export const parseUuid = (text: string): string | undefined =>
  (HYPHENATED_UUID.exec(text) ?? COMPACT_UUID.exec(text))?.slice(1).join('-').toLowerCase()
