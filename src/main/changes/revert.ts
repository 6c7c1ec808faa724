import { bytesByHash, contentOf, stateOf, type ContentBytes } from '../history/file-content'
import type { Change } from '../history/file-state'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import type { Workspace } from '../workspace/types'
import { diffInputOf, withoutHunks, type ComparedFile } from './compared-file'

/** Writes one entry, and gives its id. The queue refuses it if the file is no longer the one that was compared. */
export async function revert(
  workspace: Pick<Workspace, 'apply'>,
  differ: Differ,
  file: ComparedFile,
  hunk: string | undefined,
): Promise<number> {
  const { path, movedFrom } = file.row
  const sides = await file.load()
  if ('obstacle' in sides) throw new UserError(`${path} cannot be reverted here. ${sides.obstacle}`)
  const { base, present } = sides
  const write = async (label: string, changes: Change[], bytes: ContentBytes): Promise<number> =>
    (await workspace.apply(changes, { author: 'user', label }, bytes)).id

  if (hunk !== undefined && base.state && present.state) {
    const bytes = await withoutHunks(differ, diffInputOf(file.row, sides), [hunk])
    const content = bytes && (await contentOf(bytes))
    const change = { path, before: present.state, after: stateOf(content) }
    return write(`Revert a hunk of ${path}`, [change], bytesByHash(content))
  }
  const changes = movedFrom
    ? [
        { path, before: present.state, after: null },
        { path: movedFrom, before: null, after: base.state },
      ]
    : [{ path, before: present.state, after: base.state }]
  return write(`Revert ${path}`, changes, bytesByHash(base.bytes ? await contentOf(base.bytes) : null))
}
