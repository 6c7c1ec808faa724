/** V8's strings end near twice this. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024

/** Stet's own settings and skills are changed only on the person's word, in every mode. */
export const alwaysNeedsDecision = (path: string): boolean => /^\.stet(\/|$)/i.test(path)
