import { basename, dirname, resolve } from 'node:path'
import { childOf } from '../../history/project-path'
import { UserError } from '../../support/errors'
import { lookAt } from '../../workspace/disk'
import { pathWithin, resolvePath } from '../../workspace/paths'
import type { Workspace } from '../../workspace/types'

/**
 * A path that history knows means itself, whatever link now stands on the way to it. And a link is a file of history
 * like any other, so the last part of a path is not followed.
 */
export function projectPathOf({ root, timeline }: Workspace, input: string): string {
  const spelled = resolve(root, input)
  const literal = pathWithin(root, spelled)
  if (literal !== undefined && (timeline.hasSeen(literal) || lookAt(root, literal))) return literal
  if (resolvePath(root, input).path === '') return ''
  const folder = resolvePath(root, dirname(spelled)).path
  if (folder === undefined) throw new UserError(`${input} is outside the project.`)
  return childOf(folder, basename(spelled))
}
