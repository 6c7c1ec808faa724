import { isUtf8 } from 'node:buffer'
import { z } from 'zod'
import type { FileContent } from '../history/file-content'
import { encodingOf, isBinary, isInvalidUtf8, isKnownEncoding, UTF8 } from '../text/encoding'
import { MAX_LINE_CHARACTERS } from '../text/lines'
import { isNotebookPath } from '../text/notebook/notebook'
import type { PageJob } from '../text/read-lines'
import { counted } from '../text/words'
import { mediaBlockOf } from './files/media'
import { missing } from './files/missing'
import { pathField } from './files/path-field'
import { contentAt } from './files/open'
import { runReadLines, runTextJob } from './files/text-work'
import { ALL_LINES, without, type LineRange } from './reads/line-ranges'
import type { SeenFile } from './reads/views'
import { Refusal } from './refusals'
import { callOnPath } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const MAX_LINES = 2000

const input = z.object({
  file_path: pathField('The file to read'),
  offset: z.number().int().min(0).optional().describe('The first line to show, from 1. In a notebook, the first cell.'),
  limit: z.number().int().min(1).optional().describe(`How many lines or cells to show. At most ${MAX_LINES}.`),
  encoding: z
    .string()
    .min(1)
    .optional()
    .describe('For a file that is not UTF-8, such as "windows-1252" or "shift_jis". It holds for later edits.'),
})

interface Reading {
  text: string
  notes: (string | false)[]
  seen: LineRange[]
}

const more = (unit: string, first: number, last: number, total: number): string | false =>
  last < total && `Showing ${unit}s ${first}-${last} of ${total}. Read on with offset ${last + 1}.`

async function readText(name: string, job: PageJob): Promise<Reading> {
  const { first } = job
  const { text, last, total, cutLines, hasCrlf } = await runReadLines(job)
  if (first > Math.max(total, 1)) throw new Refusal(name, { kind: 'past-the-end', total, unit: 'line' })
  const shown = cutLines.reduce((ranges, line) => without(ranges, { first: line, last: line }), [{ first, last }])
  const notes = [
    total === 0 && 'The file is empty.',
    more('line', first, last, total),
    cutLines.length > 0 && `${counted(cutLines.length, 'line')} cut at ${MAX_LINE_CHARACTERS} characters.`,
    hasCrlf && 'The file has CRLF line ends. Edit keeps them: write \\n there.',
  ]
  return { text, notes, seen: [...shown, { first: total + 1, last: Infinity }] }
}

/** A notebook that is not valid is shown as text, so that it can be repaired. */
async function readNotebook(name: string, job: PageJob): Promise<Reading> {
  const page = await runTextJob('readCells', job)
  if (!page) {
    const reading = await readText(name, job)
    return { ...reading, notes: [...reading.notes, 'This is not a valid notebook, so it is shown as text.'] }
  }
  const { text, last, total, isWhole } = page
  if (job.first > Math.max(total, 1)) throw new Refusal(name, { kind: 'past-the-end', total, unit: 'cell' })
  const notes = [total === 0 && 'The notebook has no cells.', more('cell', job.first, last, total)]
  return { text, notes, seen: isWhole ? [...ALL_LINES] : [] }
}

/** An encoding that was named before holds on, unless another hand has since made the file UTF-8. */
const heldEncoding = (view: SeenFile | undefined, { hash, bytes }: FileContent): string | undefined =>
  view?.encoding !== undefined && (view.hash === hash || !isUtf8(bytes)) ? view.encoding : undefined

function encodingNote(bytes: Buffer, named: string | undefined): string | false {
  if (isInvalidUtf8(bytes, named)) {
    return 'The file is not valid UTF-8: \ufffd stands for bytes that could not be shown. If you can tell its encoding, Read it again with encoding set. Until then only ASCII edits are possible.'
  }
  const { name, bom } = encodingOf(bytes, named)
  if (bom.length > 0 && named !== undefined) return `Read as ${name}, which its BOM says it is.`
  return name !== UTF8 && `Read as ${name}, which edits keep.`
}

async function read(
  allowed: AllowedPath,
  { offset, limit, encoding: named }: z.infer<typeof input>,
  context: ToolContext,
): Promise<ToolResult> {
  const { name, path } = allowed
  const content = await contentAt(allowed, 'read', context)
  if (!content) throw await missing(allowed, context)
  if (path !== undefined) context.touched(path)

  const { bytes } = content
  const media = mediaBlockOf(name, bytes)
  if (media && path !== undefined) context.reads.noteRead(path, { content, seen: [] })
  if (media) return { content: [media] }
  if (named !== undefined && !isKnownEncoding(encodingOf(bytes, named).name)) {
    throw new Refusal(name, { kind: 'unknown-encoding', encoding: named })
  }
  const encoding = named ?? heldEncoding(context.reads.nextViewOf(name), content)
  if (isBinary(bytes, encoding)) throw new Refusal(name, { kind: 'binary' })

  const job = { bytes, encoding, first: offset || 1, limit: Math.min(limit ?? MAX_LINES, MAX_LINES) }
  const { text, notes, seen } = await (isNotebookPath(name) ? readNotebook : readText)(name, job)
  if (path !== undefined) context.reads.noteRead(path, { content, encoding, seen })
  const footer = [...notes, encodingNote(bytes, encoding)].flatMap((note) => (note ? [`[${note}]`] : []))
  return { content: [text, footer.join('\n')].filter(Boolean).join('\n\n') }
}

function linesAskedFor(first = 1, limit?: number): string | undefined {
  if (limit !== undefined) return `lines ${first}–${first + limit - 1}`
  return first > 1 ? `from line ${first}` : undefined
}

export const readTool: Tool<z.infer<typeof input>, 'file'> = {
  name: 'Read',
  kind: 'read',
  input,
  description: `Reads a file. Do so before you change one, and prefer it to cat or head, which do not count as reading.

- Text comes as numbered lines: the line number, a tab, then the line. That prefix is not part of the file. Notes in square brackets at the end are not either.
- It shows up to ${MAX_LINES} lines of up to ${MAX_LINE_CHARACTERS} characters. For a long file, find the place with Grep and give offset and limit.
- It also shows images (PNG, JPEG, GIF, WebP), PDFs, and Jupyter notebooks as cells with their ids and outputs.
- Several Reads in one reply run at the same time, so ask for all the files that you need together.
- You are told when a file that you have read changes, so there is no need to read it again to check.`,
  summarise: ({ file_path, offset, limit }, root) => ({
    ...callOnPath('Read', file_path, root),
    aside: linesAskedFor(offset, limit),
    isLookup: true,
  }),
  needs: ({ file_path }) => ({ reads: { file: file_path } }),
  run: (sent, context, { file }) => read(file, sent, context),
}
