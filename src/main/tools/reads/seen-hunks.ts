import { movedBy, without, type LineRange } from './line-ranges'

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/

/** Keeps the hunks of a unified diff that touch lines which were read, and moves the `unseen` lines along. */
export function hunksSeen(diff: string, unseen: readonly LineRange[]): { text: string; unseen: readonly LineRange[] } {
  if (unseen.length === 0) return { text: diff, unseen }
  const [head = '', ...hunks] = diff.split(/^(?=@@ -\d)/m)
  const shown: string[] = []
  const elsewhere: number[] = []
  let moved = unseen
  for (const hunk of hunks) {
    const [, oldStart = 0, oldLines = 1, newStart = 0, newLines = 1] = (HEADER.exec(hunk) ?? []).map((number) =>
      number ? Number(number) : undefined,
    )
    const lines = { first: oldStart, last: oldStart + Math.max(oldLines, 1) - 1 }
    if (unseen.reduce(without, [lines]).length > 0) shown.push(hunk)
    else elsewhere.push(newStart)
    moved = movedBy(moved, { first: newStart, last: newStart + newLines - 1, growth: newLines - oldLines })
  }
  const where =
    elsewhere.length > 1 ? `between lines ${elsewhere[0]} and ${elsewhere.at(-1)}` : `near line ${elsewhere[0]}`
  const note =
    elsewhere.length > 0 ? `It changed ${where}${shown.length > 0 ? ' too' : ''}, in lines that you have not read.` : ''
  return {
    text: [shown.length > 0 && (head + shown.join('')).trimEnd(), note].filter(Boolean).join('\n'),
    unseen: moved,
  }
}
