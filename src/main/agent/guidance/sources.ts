import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { denyMatcher } from '../../permissions/path-rules'
import type { ProjectSettings } from '../../settings/types'
import { isMissing, UserError } from '../../support/errors'
import { textViewOf } from '../../text/encoding'
import { resolvePath } from '../../workspace/paths'

const MOST_BYTES = 256 * 1024

/** A tree that instructions and skills are read from. Paths are relative to it. */
export interface Source {
  /** Undefined when there is no such file, or the agent may not see it. Throws when it cannot be read. */
  read(path: string): string | undefined
  list(folder: string): string[]
  /** How the model should refer to a path. */
  nameOf(path: string): string
}

function unlessMissing<Value>(look: () => Value): Value | undefined {
  try {
    return look()
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

function readText(file: string): string | undefined {
  const stats = unlessMissing(() => statSync(file))
  if (!stats?.isFile()) return undefined
  if (stats.size > MOST_BYTES) throw new UserError(`It is larger than ${MOST_BYTES / 1024} KB.`)
  return textViewOf(readFileSync(file))
}

const namesIn = (folder: string): string[] => unlessMissing(() => readdirSync(folder).sort()) ?? []

/** The person's own, in STET_HOME. */
export const homeSource = (home: string): Source => ({
  read: (path) => readText(join(home, path)),
  list: (folder) => namesIn(join(home, folder)),
  nameOf: (path) => join(home, path),
})

/** A link cannot bring a denied file, or one outside the project, into the prompt. */
export const projectSource = (root: string, settings: ProjectSettings): Source => ({
  read(spelled) {
    if (!unlessMissing(() => statSync(join(root, spelled), { throwIfNoEntry: false }))) return undefined
    const { absolute, path } = resolvePath(root, spelled)
    const denyingRule = denyMatcher(settings.current(), 'read')
    return path === undefined || denyingRule(path) || denyingRule(spelled) ? undefined : readText(absolute)
  },
  list: (folder) => namesIn(join(root, folder)),
  nameOf: (path) => path,
})
