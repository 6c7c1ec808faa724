// What Edit and MultiEdit do, with the checks in their order.
import { z } from 'zod'
import type { FileContent } from '../../history/file-content'
import type { Edited, EditOutcome } from '../../text/edit/apply-edits'
import type { MatchKind, TextEdit } from '../../text/edit/match'
import { trimNewLines } from '../../text/edit/trim'
import { foldLineEnds } from '../../text/encoding'
import { isNotebookPath } from '../../text/notebook/notebook'
import { counted } from '../../text/words'
import { Refusal, type Reason } from '../refusals'
import type { AllowedPath, ToolContext, ToolResult } from '../types'
import { checkIsFresh, checkIsText, checkSecrets, checkWasRead, checkWellFormed, isStale } from './checks'
import { missing } from './missing'
import { offerFile } from './offer'
import { answerRepeat } from './repeats'
import { openFileToChange, type FileToChange } from './open'
import { runEdits } from './text-work'
import { wantsTrimming } from './trimming'

export const editFields = {
  old_string: z.string().describe('The exact text to replace. Empty only to create a file.'),
  new_string: z.string().describe('The text to put in its place. Empty deletes.'),
  replace_all: z.boolean().optional().describe('Replace every match, instead of requiring exactly one.'),
}
type EditInput = z.infer<z.ZodObject<typeof editFields>>

const MATCH_NOTES: Record<MatchKind, string> = {
  exact: '',
  quotes: " It matched with curly and straight quotes taken as equal; the file's own quotes were kept.",
  escapes: " It matched with \\uXXXX escapes and their characters taken as equal; the file's own form was kept.",
  tags: ' It matched with shortened tags restored to their full names, in new_string too.',
}

function refusalOf(path: string, reason: Reason, index: number, edits: TextEdit[]): Refusal {
  return new Refusal(
    path,
    reason,
    edits.length > 1 ? `Edit ${index + 1} of ${edits.length} failed, so none was applied. ` : '',
  )
}

const textEditOf = (edit: EditInput): TextEdit => ({
  oldText: edit.old_string,
  newText: edit.new_string,
  all: edit.replace_all ?? false,
})

export async function checkEdits(path: string, inputs: EditInput[]): Promise<void> {
  const edits = inputs.map(textEditOf)
  const [oldTexts, newTexts] = [edits.map(({ oldText }) => oldText), edits.map(({ newText }) => newText)]
  await checkSecrets(path, oldTexts.join('\n'), newTexts.join('\n'))
  const idle = edits.findIndex(({ oldText, newText }) => foldLineEnds(oldText) === foldLineEnds(newText))
  if (idle !== -1) throw refusalOf(path, { kind: 'same-text' }, idle, edits)
  checkWellFormed(path, ...oldTexts, ...newTexts)
}

async function edited(
  target: FileToChange,
  before: FileContent | null,
  edits: TextEdit[],
  context: ToolContext,
): Promise<EditOutcome> {
  const job = { bytes: before?.bytes ?? Buffer.alloc(0), encoding: context.reads.viewOf(target.path)?.encoding, edits }
  const outcome = await runEdits(job)
  if (outcome.fault || !outcome.hasTrailingBlanks || !(await wantsTrimming(target, context))) return outcome
  return runEdits({ ...job, trim: true })
}

/** A new file has no line ends to follow, so it gets those that were sent. */
async function createdBytes(target: FileToChange, text: string, context: ToolContext): Promise<Buffer> {
  const trimmed = trimNewLines(text, '')
  return Buffer.from(trimmed !== text && (await wantsTrimming(target, context)) ? trimmed : text)
}

function summaryOf(path: string, { replacements, lines, matchKinds }: Edited): string {
  const where = `${replacements === 1 ? 'at' : 'the first at'} line ${lines.first}`
  return `Edited ${path}: ${counted(replacements, 'replacement')}, ${where}.${matchKinds.map((matchKind) => MATCH_NOTES[matchKind]).join('')}`
}

export async function editFile(
  tool: string,
  file: AllowedPath,
  inputs: EditInput[],
  context: ToolContext,
): Promise<ToolResult> {
  const edits = inputs.map(textEditOf)
  const target = await openFileToChange(file, context)
  const { path, content } = target
  checkIsText(target, context)

  const call = JSON.stringify(edits)
  const effectOn = async (before: FileContent | null): Promise<Buffer | undefined> => {
    const outcome = await edited(target, before, edits, context)
    return outcome.fault ? undefined : outcome.bytes
  }
  const repeat = await answerRepeat(target, { call, effectOn }, context)
  if (repeat) return repeat

  const [first] = edits
  const creates = first?.oldText === ''
  if (!content && !creates) throw await missing(target, context)
  const filling = creates ? await edited(target, content, edits, context) : undefined
  if (filling?.fault) throw refusalOf(path, filling.fault, filling.index, edits)
  if ([path, target.given].some(isNotebookPath)) throw new Refusal(path, { kind: 'notebook' })
  if (content) checkWasRead(target, context)
  const mayBeStale = !creates && context.settings.current().staleEdits === 'apply-if-unique'
  if (!mayBeStale) await checkIsFresh(target, context)
  if (!content && first) {
    const bytes = await createdBytes(target, first.newText, context)
    return offerFile(target, { tool, call, bytes, change: 'whole', summary: `Created ${path}.` }, context)
  }

  const outcome = filling ?? (await edited(target, content, edits, context))
  if (outcome.fault || outcome.replacements > edits.length) await checkIsFresh(target, context)
  if (outcome.fault) throw refusalOf(path, outcome.fault, outcome.index, edits)
  const { bytes, lines: change, snippet } = outcome
  const offer = (): Promise<ToolResult> =>
    offerFile(target, { tool, call, bytes, change, snippet, summary: summaryOf(path, outcome) }, context)
  return isStale(target, context) ? withNotice(target, offer, context) : offer()
}

/** Offers an edit of a file that changed since it was read, and tells of that change whatever becomes of the edit. */
async function withNotice(
  { path, content }: FileToChange,
  offer: () => Promise<ToolResult>,
  { reads }: ToolContext,
): Promise<ToolResult> {
  const notice = await reads.catchUp(path, content)
  if (!reads.has(path)) throw new Refusal(path, { kind: 'stale', notice })
  const lead = `${path} had changed since you read it:\n${notice}\n`
  try {
    const result = await offer()
    return { ...result, content: typeof result.content === 'string' ? lead + result.content : result.content }
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(path, error.reason, lead) : error
  }
}
