import { z } from 'zod'
import { foldLineEnds } from '../encoding'

export interface Cell {
  /** Its own id or, failing that, `cell-N`. */
  id: string
  type: string
  /** With LF for every line end. */
  source: string
  outputs: unknown[]
}

export interface Notebook {
  language?: string
  /** From nbformat 4.5 on. */
  hasIds: boolean
  cells: Cell[]
}

/** nbformat stores text whole, or as a list of lines. */
export const multilineText = z
  .union([z.string(), z.array(z.string())])
  .transform((text) => (typeof text === 'string' ? text : text.join('')))

const optionalText = z.string().optional().catch(undefined)

const notebookSchema = z.lazy(() =>
  z.object({
    nbformat: z.number().default(4),
    nbformat_minor: z.number().default(0),
    metadata: z
      .object({
        language_info: z.object({ name: optionalText }).optional(),
        kernelspec: z.object({ language: optionalText }).optional(),
      })
      .catch({}),
    cells: z.array(
      z.object({
        id: optionalText,
        cell_type: z.string(),
        source: multilineText.default(''),
        outputs: z.array(z.unknown()).catch([]),
      }),
    ),
  }),
)

export const isNotebookPath = (path: string): boolean => /\.ipynb$/i.test(path)

/** Takes text without a BOM. Undefined when it is not a notebook of nbformat 4. */
export function parseNotebook(text: string): Notebook | undefined {
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
  const { data } = notebookSchema.safeParse(json)
  if (!data) return undefined
  return {
    language: data.metadata.language_info?.name ?? data.metadata.kernelspec?.language,
    hasIds: data.nbformat > 4 || data.nbformat_minor >= 5,
    cells: data.cells.map(({ id, cell_type: type, source, outputs }, index) => ({
      id: id ?? `cell-${index}`,
      type,
      source: foldLineEnds(source),
      outputs,
    })),
  }
}

/** The position that an id names. `cell-N` gives N even past the last cell. */
export function indexOfCell({ cells }: Notebook, id: string): number | undefined {
  const own = cells.findIndex((cell) => cell.id === id)
  if (own !== -1) return own
  const [, digits] = /^cell-(\d+)$/.exec(id) ?? []
  return digits === undefined ? undefined : Number(digits)
}
