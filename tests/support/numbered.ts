/** `line 1`, and so on. `changes` replaces the lines with those numbers, line end included. */
export const numbered = (count: number, changes: Record<number, string> = {}) =>
  Array.from({ length: count }, (_, index) => changes[index + 1] ?? `line ${index + 1}\n`).join('')
