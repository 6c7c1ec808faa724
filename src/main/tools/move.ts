import { z } from 'zod'
import { stateOf } from '../history/file-content'
import { checkIsFresh, checkIsNoLink, checkResult } from './files/checks'
import { missing } from './files/missing'
import { offerChange } from './files/offer'
import { pathField } from './files/path-field'
import { answerRepeat } from './files/repeats'
import { openFileToChange, statsAt } from './files/open'
import { Refusal } from './refusals'
import { callOnPath, shortPath } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const input = z.strictObject({ from: pathField('The file to move'), to: pathField('Its new path, file name included') })

async function move(from: AllowedPath, to: AllowedPath, context: ToolContext): Promise<ToolResult> {
  const source = await openFileToChange(from, context)
  const destination = await openFileToChange(to, context)
  checkIsNoLink(source, context)
  const call = JSON.stringify({ from: source.path, to: destination.path })
  const repeat = await answerRepeat(source, { call }, context)
  if (repeat) return repeat

  const { content } = source
  if (!content) throw await missing(source, context)
  if (destination.content) throw new Refusal(destination.given, { kind: 'exists' })
  checkIsNoLink(destination, context)
  if ((statsAt(source, 'write')?.nlink ?? 1) > 1) throw new Refusal(source.path, { kind: 'hard-link' })
  // A move loses no text, so the file need not have been read. One that was must still be as it was seen.
  await checkIsFresh(source, context)
  const encoding = context.reads.viewOf(source.path)?.encoding
  await checkResult(destination, content, encoding)

  const changes = [
    { path: source.path, before: stateOf(content), after: null },
    { path: destination.path, before: null, after: stateOf(content), movedFrom: source.path },
  ]
  const summary = `Moved ${source.path} to ${destination.path}.`
  const offer = { tool: 'Move', call, summary, targets: [source, destination], changes, contents: [content], encoding }
  const { result, accepted } = await offerChange(offer, context)
  if (accepted?.changes.some(({ movedFrom }) => movedFrom)) context.reads.noteMove(source.path, destination.path)
  return result
}

export const moveTool: Tool<z.infer<typeof input>, 'from' | 'to'> = {
  name: 'Move',
  kind: 'write',
  input,
  description: `Moves or renames one file, creating any folders that the new path needs. Its bytes and mode stay the same.

- It never overwrites: the new path must be free.
- The file need not have been read. If it was, you can edit it under its new name without reading it again.
- It does not update imports or other references. Find those with Grep.
- It takes no folder and no symbolic link. Use Bash for those.`,
  summarise: ({ from, to }, root) => ({ ...callOnPath('Move', from, root), aside: to && `to ${shortPath(to, root)}` }),
  needs: ({ from, to }) => ({ writes: { from, to } }),
  run: (_input, context, { from, to }) => move(from, to, context),
}
