import { resolve } from 'node:path'
import { z } from 'zod'
import { trimNewLines } from '../text/edit/trim'
import {
  encode,
  encodingOf,
  foldLineEnds,
  isInvalidUtf8,
  lineEndsOf,
  textOf,
  unfitCharacter,
  UTF8,
} from '../text/encoding'
import { isNotebookPath, parseNotebook } from '../text/notebook/notebook'
import { counted } from '../text/words'
import { pathWithin } from '../workspace/paths'
import { checkIsFresh, checkIsText, checkSecrets, checkWasRead, checkWellFormed } from './files/checks'
import { offerFile } from './files/offer'
import { pathField } from './files/path-field'
import { answerRepeat } from './files/repeats'
import { openFileToChange, type FileToChange } from './files/open'
import { wantsTrimming } from './files/trimming'
import { Refusal } from './refusals'
import { callOnPath } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const input = z.strictObject({
  file_path: pathField('The file to write'),
  content: z.string().describe('The whole text of the file.'),
})

function checkWasAllSeen(target: FileToChange, context: ToolContext): void {
  const { unseen } = checkWasRead(target, context)
  if (unseen.length === 0) return
  const isUnsent = context.reads.nextViewOf(target.path)?.unseen.length === 0
  throw new Refusal(target.path, isUnsent ? { kind: 'unread', isUnsent } : { kind: 'partly-read', unseen: [...unseen] })
}

/** The text in the file's own encoding, after the file's own BOM. */
async function encoded(
  { path, content }: FileToChange,
  oldText: string,
  text: string,
  named?: string,
): Promise<Buffer> {
  if (!content) return Buffer.from(text)
  if (isInvalidUtf8(content.bytes, named)) throw new Refusal(path, { kind: 'needs-encoding' })
  const { name: encoding, bom } = encodingOf(content.bytes, named)
  const body = bom.length > 0 ? text.replace(/^\ufeff/, '') : text
  const character = unfitCharacter(body, encoding)
  if (character !== undefined) throw new Refusal(path, { kind: 'cannot-hold', encoding, character })
  const bytesOf = (whole: string): Buffer => Buffer.concat([bom, encode(whole, encoding)])
  if (encoding === UTF8 || bytesOf(oldText).equals(content.bytes)) return bytesOf(body)

  // Shift-JIS and its like have two ways to write some characters, and the file's way has to stay.
  const { spliceText } = await import('../text/splice-view')
  const spliced = spliceText(content.bytes, body, named)
  if (!spliced) throw new Refusal(path, { kind: 'wrong-encoding', encoding })
  return spliced
}

function summaryOf({ path, content }: FileToChange, oldText: string, text: string): string {
  const lines = foldLineEnds(text).match(/[^\n]*\n|[^\n]+/g)?.length ?? 0
  const [before, after] = [oldText, text].map((each) => lineEndsOf(each).join(' and '))
  const lineEnds = before && after && before !== after ? ` Its line ends were ${before}, and you sent ${after}.` : ''
  return `${content ? 'Replaced' : 'Created'} ${path}: ${counted(lines, 'line')}.${lineEnds}`
}

async function checkInput({ file_path, content: sent }: z.infer<typeof input>, context: ToolContext): Promise<void> {
  const { root } = context.workspace
  // Where a file has been read, its secrets are checked later, so that those that it has already can stay.
  const isKnown = context.reads.has(pathWithin(root, resolve(root, file_path)) ?? file_path)
  if (!isKnown) await checkSecrets(file_path, '', sent)
  checkWellFormed(file_path, sent)
}

async function write(file: AllowedPath, sent: string, context: ToolContext): Promise<ToolResult> {
  const target = await openFileToChange(file, context)
  const { path, content } = target
  checkIsText(target, context)
  if (content) checkWasAllSeen(target, context)
  await checkIsFresh(target, context)

  const encoding = context.reads.viewOf(path)?.encoding
  const oldText = content ? textOf(content.bytes, encoding) : ''
  const trimmed = trimNewLines(sent, oldText)
  const text = trimmed !== sent && (await wantsTrimming(target, context)) ? trimmed : sent
  if (isNotebookPath(path) && parseNotebook(oldText) && !parseNotebook(text.replace(/^\ufeff/, ''))) {
    throw new Refusal(path, { kind: 'breaks-notebook' })
  }
  const bytes = await encoded(target, oldText, text, encoding)
  const call = JSON.stringify({ content: sent })
  // Writing the same text after another change is no repeat: it takes that change back.
  const mayRepeat = content?.bytes.equals(bytes)
  const repeat = mayRepeat && (await answerRepeat(target, { call, effectOn: () => Promise.resolve(bytes) }, context))
  if (repeat) return repeat
  return offerFile(
    target,
    { tool: 'Write', call, bytes, change: 'whole', summary: summaryOf(target, oldText, text) },
    context,
  )
}

export const writeTool: Tool<z.infer<typeof input>, 'file'> = {
  name: 'Write',
  kind: 'write',
  input,
  description: `Creates a file, with any folders that it needs, or replaces all of one.

- Prefer Edit for a file that exists: it is easier to review and cannot lose what you did not look at. To replace a file you must first have read every line of it, in an earlier reply.
- content is written as it is sent, line ends included. If Read said that the file has CRLF line ends, send \\r\\n or use Edit. A file keeps its encoding, BOM and mode.
- Leave out the line-number prefix of Read's output.
- Create no README or other documentation, and add no emoji, unless you were asked to.`,
  summarise: ({ file_path }, root) => callOnPath('Write', file_path, root),
  needs: ({ file_path }) => ({ writes: { file: file_path } }),
  checkInput,
  run: ({ content }, context, { file }) => write(file, content, context),
}
