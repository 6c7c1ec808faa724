// What the person did to a change, in words. It is read from the same marks that the window draws.
import { hunksIn, type FileDiff, type Hunk } from '../../shared/diff'
import type { LineComment } from '../../shared/review'
import { formatHunk } from '../text/diff/hunks'
import { counted, paragraphs } from '../text/words'
import { listedFiles } from './file-list'
import { unlessRefused } from './file/choices'
import { isSameContent, markOf, rowOf, type FileUnderReview } from './file/file-under-review'
import { hasLines, keptInputOf, type ReviewTexts } from './file/texts'
import type { Verdict } from './records'
import { listOf, quoted } from './wording'

/** Past this many, files that were kept in part are only named. */
const MOST_QUOTED_FILES = 20

interface Words {
  toAgent: string
  onCard?: string
}

function hunkInWords(hunk: Hunk, { body }: FileDiff): string {
  const cell = body.kind === 'notebook' ? body.cells.find(({ source }) => source.hunks.includes(hunk)) : undefined
  return (cell ? `In cell ${cell.cellId}:\n` : '') + formatHunk(hunk)
}

async function linesInWords(file: FileUnderReview, texts: ReviewTexts): Promise<Words[]> {
  const { differ } = texts
  const input = await keptInputOf(file, texts)
  const { path, encoding, sides } = input
  const diff = await differ.describeKept(input)
  const hunks = hunksIn(diff)
  const [dropped, reworded] = [
    hunks.filter(({ mark }) => mark === 'rejected'),
    hunks.filter(({ mark }) => mark === 'reworded'),
  ]
  const words: Words[] = []
  if (dropped.length > 0) {
    const share = `${dropped.length} of ${counted(hunks.length, 'hunk')} in ${path}`
    const list = quoted(dropped.map((hunk) => hunkInWords(hunk, diff)).join('\n'))
    const rest = dropped.length < hunks.length ? "; the rest of the file's were" : ''
    words.push({
      toAgent: `The person rejected ${share}. These lines were NOT changed${rest}:\n${list}`,
      onCard: `Dropped ${share}.`,
    })
  }
  if (reworded.length > 0 || dropped.length === 0) {
    const { kept } = unlessRefused(
      await differ.chooseHunks({ ...input, hunks: reworded.map(({ id }) => id), keep: true }),
    )
    const edit = await differ.unified({
      path,
      encoding,
      before: typeof kept === 'string' ? sides[kept] : kept,
      after: sides.kept,
    })
    words.push({
      toAgent: `The person edited the text that you proposed for ${path}:\n${quoted(edit)}`,
      onCard: `Reworded ${path}.`,
    })
  }
  return words
}

async function choicesInWords(file: FileUnderReview, texts: ReviewTexts): Promise<Words[]> {
  const { base, proposed, kept } = file
  const { keepsMove, keepsMode } = rowOf(file)
  const words: Words[] = []
  if (keepsMove === false) {
    const move = `the move of ${base.path} to ${proposed.path}`
    words.push({ toAgent: `The person rejected ${move}. The file stays where it was.`, onCard: `Dropped ${move}.` })
  }
  if (keepsMode === false) {
    const change = `the change of mode of ${proposed.path}`
    words.push({ toAgent: `The person rejected ${change}.`, onCard: `Dropped ${change}.` })
  }
  if (isSameContent(kept.state, proposed.state)) return words
  if (hasLines(file)) return [...words, ...(await linesInWords(file, texts))]
  const change = `the change to what ${proposed.path} holds`
  return [...words, { toAgent: `The person rejected ${change}.`, onCard: `Dropped ${change}.` }]
}

/** The line is quoted, since its number may not hold once hunks are dropped. */
function commentInWords(path: string, comment: LineComment, isOnlyFile: boolean): Words {
  const { cellId, side, line, text, quote, isOutdated } = comment
  const place = `line ${line} of the ${side === 'new' ? 'proposed' : 'old'} ${cellId ? `cell ${cellId} of ` : ''}${path}`
  const content = quote && ` (${isOutdated ? 'which then read ' : ''}\`${quote}\`)`
  return {
    toAgent: `The person commented on ${place}${content}: ${text.trim()}`,
    onCard: `${isOnlyFile ? 'Line' : `${path}, line`} ${line}: ${text.trim()}`,
  }
}

async function alterationsInWords(files: FileUnderReview[], texts: ReviewTexts): Promise<Words[]> {
  const pathsOf = (some: FileUnderReview[]): string[] => some.map(({ proposed }) => proposed.path)
  const [lost, partial] = [
    files.filter((file) => markOf(file) === 'rejected'),
    files.filter((file) => markOf(file) === 'partly-kept'),
  ]
  const words: Words[] = []
  if (lost.length > 0) {
    const toAgent = `The person rejected all of the change to: ${listOf(pathsOf(lost), 100)}.`
    words.push({ toAgent, onCard: `Dropped ${listOf(pathsOf(lost))}.` })
  }
  for (const file of partial.slice(0, MOST_QUOTED_FILES)) words.push(...(await choicesInWords(file, texts)))
  const unquoted = pathsOf(partial.slice(MOST_QUOTED_FILES))
  if (unquoted.length > 0) words.push({ toAgent: `The person also kept only part of: ${listOf(unquoted, 100)}.` })
  for (const path of pathsOf(files.filter((file) => file.keptLineEnds && markOf(file) !== 'rejected'))) {
    words.push({ toAgent: `The person kept the line ends that ${path} had.`, onCard: 'Kept the line ends.' })
  }
  return words
}

/** Without `withChoices`, as when all is rejected, only what the person said is reported. */
export async function reportOf(
  allFiles: FileUnderReview[],
  { reason, withChoices }: { reason: string; withChoices: boolean },
  texts: ReviewTexts,
): Promise<Pick<Verdict, 'isAltered' | 'report' | 'remark'>> {
  const files = listedFiles(allFiles)
  const alterations = withChoices ? await alterationsInWords(files, texts) : []
  const words = [
    ...alterations,
    ...(reason.trim() ? [{ toAgent: `The person said: ${reason.trim()}`, onCard: reason.trim() }] : []),
    ...files.flatMap(({ proposed, comments }) =>
      comments
        .filter(({ text }) => text.trim())
        .map((comment) => commentInWords(proposed.path, comment, files.length === 1)),
    ),
  ]
  return {
    isAltered: alterations.length > 0,
    report: paragraphs(...words.map(({ toAgent }) => toAgent)),
    remark: [...new Set(words.flatMap(({ onCard }) => onCard ?? []))].join('\n'),
  }
}
