import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { textOf } from '../encoding'
import { firstCharacters } from '../lines'
import { MAX_PAGE_CHARACTERS, type PageJob } from '../read-lines'
import { multilineText, parseNotebook } from './notebook'

const MAX_OUTPUT_CHARACTERS = 2000
const MAX_SOURCE_CHARACTERS = 100_000

export interface CellPage {
  text: string
  /** Cells count from 1 here, as lines do. */
  last: number
  total: number
  /** Every cell is shown, and nothing was trimmed. */
  isWhole: boolean
}

const outputSchema = z
  .object({
    text: multilineText.optional(),
    traceback: z.array(z.string()).optional(),
    ename: z.string().optional(),
    evalue: z.string().optional(),
    data: z.record(z.string(), z.unknown()).default({}),
  })
  .catch({ data: {} })

/** Undefined when the file is not a valid notebook. */
export function readCells({ bytes, encoding, first, limit }: PageJob): CellPage | undefined {
  const notebook = parseNotebook(textOf(bytes, encoding))
  if (!notebook) return undefined
  let isTrimmed = false

  function trimmed(text: string, length: number): string {
    const head = firstCharacters(text, length)
    if (head.length === text.length) return text
    isTrimmed = true
    return `${head}\n[trimmed: ${text.length - head.length} more characters]`
  }

  function outputText(output: unknown): string {
    const { text, traceback = [], ename, evalue = '', data } = outputSchema.parse(output)
    const { 'text/plain': plain, ...rich } = data
    const lines = [text, ename && `${ename}: ${evalue}`, ...traceback, multilineText.safeParse(plain).data]
    const leftOut = Object.keys(rich).map((type) => `[${type} not shown]`)
    isTrimmed ||= leftOut.length > 0
    return stripVTControlCharacters([...lines, ...leftOut].filter(Boolean).join('\n')).trimEnd()
  }

  const shown: string[] = []
  let size = 0
  for (const { id, type, source, outputs } of notebook.cells.slice(first - 1, first - 1 + limit)) {
    if (size >= MAX_PAGE_CHARACTERS) break
    const output = trimmed(outputs.map(outputText).join('\n'), MAX_OUTPUT_CHARACTERS)
    const cell = `<cell id=${JSON.stringify(id)} type=${JSON.stringify(type)}>\n${trimmed(source, MAX_SOURCE_CHARACTERS)}\n</cell>`
    shown.push(output === '' ? cell : `${cell}\n<output>\n${output}\n</output>`)
    size += cell.length + output.length
  }
  const total = notebook.cells.length
  return {
    text: shown.join('\n'),
    last: first + shown.length - 1,
    total,
    isWhole: shown.length === total && !isTrimmed,
  }
}
