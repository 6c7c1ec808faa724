import { z } from 'zod'
import { isBinary } from '../text/encoding'
import { checkIsFresh, checkIsNoLink, checkWasRead } from './files/checks'
import { missing } from './files/missing'
import { offerFile } from './files/offer'
import { pathField } from './files/path-field'
import { answerRepeat } from './files/repeats'
import { openFileToChange } from './files/open'
import { callOnPath } from './summaries'
import type { Tool } from './types'

const input = z.strictObject({ file_path: pathField('The file to delete') })

export const deleteTool: Tool<z.infer<typeof input>, 'file'> = {
  name: 'Delete',
  kind: 'write',
  input,
  description: `Deletes one file. Prefer it to rm, since the person then sees what would be lost before it goes.

- Read a text file first, in an earlier reply; a part of it is enough. A binary file need not be read.
- It takes no folder and no symbolic link. Use Bash for those.`,
  summarise: ({ file_path }, root) => callOnPath('Delete', file_path, root),
  needs: ({ file_path }) => ({ writes: { file: file_path } }),
  async run(_input, context, { file }) {
    const target = await openFileToChange(file, context)
    checkIsNoLink(target, context)
    const call = 'delete'
    const repeat = await answerRepeat(target, { call }, context)
    if (repeat) return repeat
    if (!target.content) throw await missing(target, context)
    if (!isBinary(target.content.bytes)) checkWasRead(target, context)
    await checkIsFresh(target, context)
    return offerFile(target, { tool: 'Delete', call, bytes: null, summary: `Deleted ${target.path}.` }, context)
  },
}
