import { z } from 'zod'
import type { FileContent } from '../history/file-content'
import type { CellEdit, CellOutcome } from '../text/notebook/edit'
import { isNotebookPath } from '../text/notebook/notebook'
import { checkIsFresh, checkIsText, checkWasRead, checkWellFormed } from './files/checks'
import { missing } from './files/missing'
import { offerFile } from './files/offer'
import { pathField } from './files/path-field'
import { answerRepeat } from './files/repeats'
import { openFileToChange } from './files/open'
import { runTextJob } from './files/text-work'
import { Refusal } from './refusals'
import { callOnPath } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const input = z.strictObject({
  notebook_path: pathField('The .ipynb file'),
  cell_id: z.string().optional().describe('The id that Read shows. An insert goes after it, or first without one.'),
  new_source: z.string().describe('The whole source of the cell. Empty for a delete.'),
  cell_type: z
    .enum(['code', 'markdown'])
    .optional()
    .describe('Needed for an insert. A replace keeps the type without it.'),
  edit_mode: z.enum(['replace', 'insert', 'delete']).optional().describe('replace unless given.'),
})

function summaryOf(path: string, { action, id, index }: CellEdit): string {
  const shifted = 'The cell-N positions of the cells after it have moved by one.'
  return {
    replace: `Replaced cell ${id} of ${path}.`,
    insert: `Inserted cell ${id} into ${path}, at position ${index}. ${shifted}`,
    append: `${path} had no cell at position ${index}, so cell ${id} was appended at its end.`,
    delete: `Deleted cell ${id} from ${path}. ${shifted}`,
  }[action]
}

async function editNotebook(file: AllowedPath, sent: z.infer<typeof input>, context: ToolContext): Promise<ToolResult> {
  const request = {
    mode: sent.edit_mode ?? 'replace',
    cellId: sent.cell_id || undefined,
    source: sent.new_source,
    type: sent.cell_type,
  }
  const target = await openFileToChange(file, context)
  const { path, content } = target
  checkIsText(target, context)
  const call = JSON.stringify(request)
  const encoding = context.reads.viewOf(path)?.encoding
  const edited = ({ bytes }: FileContent): Promise<CellOutcome> =>
    runTextJob('editCell', { ...request, bytes, encoding })
  const isUndone = async (): Promise<boolean> => {
    const outcome = request.mode === 'replace' && content ? await edited(content) : undefined
    return outcome !== undefined && !outcome.fault && !content?.bytes.equals(outcome.bytes)
  }
  const repeat = await answerRepeat(target, { call, isUndone }, context)
  if (repeat) return repeat
  if (!content) throw await missing(target, context)
  if (![path, target.given].some(isNotebookPath)) throw new Refusal(path, { kind: 'not-a-notebook' })
  checkWasRead(target, context)
  await checkIsFresh(target, context)

  const outcome = await edited(content)
  if (outcome.fault) throw new Refusal(path, outcome.fault)
  return offerFile(
    target,
    { tool: 'NotebookEdit', call, bytes: outcome.bytes, summary: summaryOf(path, outcome) },
    context,
  )
}

export const notebookEditTool: Tool<z.infer<typeof input>, 'file'> = {
  name: 'NotebookEdit',
  kind: 'write',
  input,
  description: `Replaces, inserts or deletes one cell of a Jupyter notebook, and leaves the others exactly as they are.

- Read the notebook first, in an earlier reply, to learn its cell ids. cell-N names the cell at position N, counted from 0.
- new_source is the cell's whole source, not a part of it. Replacing a code cell clears its outputs.
- An insert needs cell_type, and goes after cell_id, or first if there is none.
- To create a notebook, use Write.`,
  summarise: ({ notebook_path, cell_id }, root) => ({
    ...callOnPath('Edit', notebook_path, root),
    aside: cell_id && `cell ${cell_id}`,
  }),
  needs: ({ notebook_path, cell_id = '' }) => ({
    writes: { file: notebook_path },
    namesWhatItChanges: !/^cell-\d+$/.test(cell_id),
  }),
  checkInput: ({ notebook_path, new_source }) => checkWellFormed(notebook_path, new_source),
  run: (sent, context, { file }) => editNotebook(file, sent, context),
}
