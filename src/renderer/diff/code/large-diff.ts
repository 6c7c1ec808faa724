import type { ChangeContent, ContextContent, FileDiffMetadata, Hunk as DrawnHunk } from '@pierre/diffs'
import type { Hunk } from '../../../shared/diff'

type Block = ContextContent | ChangeContent

/** What the library's parser gives for these hunks. That copies every line, which takes too long for thousands. */
export function layOutHunks(hunks: Hunk[]): Omit<FileDiffMetadata, 'type'> {
  const additionLines: string[] = []
  const deletionLines: string[] = []
  const here = (): Pick<Block, 'additionLineIndex' | 'deletionLineIndex'> => ({
    additionLineIndex: additionLines.length,
    deletionLineIndex: deletionLines.length,
  })

  function takeLines(lines: string[]): Block[] {
    const blocks: Block[] = []
    for (const line of lines) {
      const [sign] = line
      let block = blocks.at(-1)
      if (block?.type !== (sign === ' ' ? 'context' : 'change')) {
        block =
          sign === ' '
            ? { type: 'context', lines: 0, ...here() }
            : { type: 'change', additions: 0, deletions: 0, ...here() }
        blocks.push(block)
      }
      if (block.type === 'context') block.lines++
      else block[sign === '+' ? 'additions' : 'deletions']++
      const text = `${line.slice(1)}\n`
      if (sign !== '-') additionLines.push(text)
      if (sign !== '+') deletionLines.push(text)
    }
    return blocks
  }

  const rows = { splitLineCount: 0, unifiedLineCount: 0 }
  let shownTo = 0
  const drawn = hunks.map(({ oldStart, oldLines, newStart, newLines, lines }): DrawnHunk => {
    const start = here()
    const hunkContent = takeLines(lines)
    const collapsedBefore = newStart - Math.min(newLines, 1) - shownTo
    const splitLineCount = hunkContent.reduce(
      (sum, block) => sum + (block.type === 'context' ? block.lines : Math.max(block.additions, block.deletions)),
      0,
    )
    shownTo += collapsedBefore + newLines
    rows.splitLineCount += collapsedBefore + splitLineCount
    rows.unifiedLineCount += collapsedBefore + lines.length
    return {
      ...start,
      hunkContent,
      collapsedBefore,
      additionStart: newStart,
      additionCount: newLines,
      additionLines: lines.length - oldLines,
      deletionStart: oldStart,
      deletionCount: oldLines,
      deletionLines: lines.length - newLines,
      splitLineCount,
      splitLineStart: rows.splitLineCount - splitLineCount,
      unifiedLineCount: lines.length,
      unifiedLineStart: rows.unifiedLineCount - lines.length,
      noEOFCRAdditions: false,
      noEOFCRDeletions: false,
    }
  })

  const lengthOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length, 0)
  return {
    name: 'file',
    isPartial: true,
    hunks: drawn,
    ...rows,
    additionLines,
    deletionLines,
    additionCharacterCount: lengthOf(additionLines),
    deletionCharacterCount: lengthOf(deletionLines),
  }
}
