import { z } from 'zod'
import { checkEdits, editFields, editFile } from './files/edit-file'
import { pathField } from './files/path-field'
import { callOnPath } from './summaries'
import type { Tool } from './types'

const input = z.strictObject({ file_path: pathField('The file to change'), ...editFields })

export const editTool: Tool<z.infer<typeof input>, 'file'> = {
  name: 'Edit',
  kind: 'write',
  input,
  description: `Replaces one exact piece of text in a file. Prefer it to Write for any file that exists.

- Read the file first, in an earlier reply. Reading the part that you change is enough.
- Copy old_string from the file with its indentation exactly as it is, tabs and spaces alike. Leave out the line number and tab that Read puts before each line.
- old_string must match exactly once. Keep it short, adding only as much surrounding text as makes it unique, or set replace_all to change every match, as for a rename.
- Write line ends as \\n. The file keeps its own line ends, encoding and every byte that you did not ask to change.
- Both strings are literal: there are no patterns or escapes. An empty new_string deletes, and deleting whole lines leaves no empty line behind.
- The result shows the changed lines, so do not read the file again to check. The person may reject or alter the edit, and the result says so.
- Add no emoji, comments or documentation that were not asked for. Use NotebookEdit for .ipynb files.`,
  summarise: ({ file_path }, root) => callOnPath('Edit', file_path, root),
  needs: ({ file_path }) => ({ writes: { file: file_path }, namesWhatItChanges: true }),
  checkInput: (edit) => checkEdits(edit.file_path, [edit]),
  run: (edit, context, { file }) => editFile('Edit', file, [edit], context),
}
