import { z } from 'zod'
import { checkEdits, editFields, editFile } from './files/edit-file'
import { pathField } from './files/path-field'
import { callOnPath } from './summaries'
import type { Tool } from './types'

const input = z.strictObject({
  file_path: pathField('The file to change'),
  edits: z.array(z.strictObject(editFields)).min(1).max(200).describe('The edits, in the order to apply them.'),
})

export const multiEditTool: Tool<z.infer<typeof input>, 'file'> = {
  name: 'MultiEdit',
  kind: 'write',
  input,
  description: `Makes several edits to one file as a single change: all are applied, or none. Prefer it to several Edit calls on the same file, since the person then reviews them together.

- Each edit follows the rules of Edit: read the file first, copy old_string exactly and without Read's line-number prefix, and make it unique unless replace_all is set.
- Edits are applied in order. One may not match text that an earlier one wrote: merge the two instead.
- If one fails, the result says which. Correct it and send all of them again.`,
  summarise: ({ file_path }, root) => callOnPath('Edit', file_path, root),
  needs: ({ file_path }) => ({ writes: { file: file_path }, namesWhatItChanges: true }),
  checkInput: ({ file_path, edits }) => checkEdits(file_path, edits),
  run: ({ edits }, context, { file }) => editFile('MultiEdit', file, edits, context),
}
