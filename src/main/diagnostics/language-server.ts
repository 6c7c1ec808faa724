import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import type { Problem } from '../../shared/review'
import { isMissing, UserError } from '../support/errors'
import { textViewOf } from '../text/encoding'
import { compareProblems, type Checked } from './compare'
import { languageOf, type ServerSpec } from './known-servers'
import type { Launch } from './launch'
import { startServerProcess } from './server-process'
import { openSession, type Session } from './session'
import { MOST_CHECKED_BYTES, type Check, type DiskChange, type Tree } from './types'

const MOST_OPEN_FILES = 20

export interface ServerOptions {
  spec: ServerSpec
  root: string
  launch: Launch
  timeoutMilliseconds: number
}

/** It does one thing at a time. Between them, every file that it has open holds the disk's text. */
export interface LanguageServer {
  hasEnded(): boolean
  check(check: Check): Promise<{ introduced: Problem[]; fixed: Problem[] }>
  changedOnDisk(files: DiskChange[]): Promise<void>
  stop(): Promise<void>
}

export function startLanguageServer({ spec, root, launch, timeoutMilliseconds }: ServerOptions): LanguageServer {
  const server = startServerProcess(spec.name, launch)
  const inTurn = pLimit(1)
  let opening: Promise<Session> | undefined

  /** A server that runs out of time is stopped, since what it has been shown is no longer known. */
  const withSession = <Value>(work: (session: Session) => Promise<Value>): Promise<Value> =>
    inTurn(async () => {
      let timer: NodeJS.Timeout | undefined
      const timeUp = new Promise<undefined>(
        (resolve) => (timer = setTimeout(() => resolve(undefined), timeoutMilliseconds)),
      )
      opening ??= openSession(server, { spec, launch, root })
      const done = server.whileAlive(opening.then(work)).then((value) => ({ value }))
      const outcome = await Promise.race([done, timeUp]).finally(() => clearTimeout(timer))
      if (outcome) return outcome.value
      await server.stop()
      throw new UserError(`${spec.name} did not answer within ${timeoutMilliseconds / 1000} seconds.`)
    })

  async function diskText(path: string): Promise<string | null> {
    try {
      const stats = await stat(join(root, path))
      return stats.isFile() && stats.size <= MOST_CHECKED_BYTES ? textViewOf(await readFile(join(root, path))) : null
    } catch (error) {
      if (isMissing(error)) return null
      throw error
    }
  }

  async function showDisk(session: Session): Promise<void> {
    for (const path of session.openPaths().slice(0, -MOST_OPEN_FILES)) await session.show(path, null)
    for (const path of session.openPaths()) await session.show(path, await diskText(path))
  }

  async function checkIn(session: Session, tree: Tree, path: string, encoding?: string): Promise<Checked> {
    const own = tree.get(path)
    if (!own || !languageOf(spec, path)) return { text: '', problems: [] }
    for (const [other, content] of tree) {
      if (other === path || !languageOf(spec, other) || (content?.bytes.length ?? 0) > MOST_CHECKED_BYTES) continue
      // The protocol cannot hide a file. An empty one breaks its importers nearly as a deleted one would.
      await session.show(other, content ? textViewOf(content.bytes) : (await diskText(other)) && '')
    }
    const text = textViewOf(own.bytes, encoding)
    await session.show(path, text)
    return { text, problems: await session.problemsOf(path) }
  }

  return {
    hasEnded: server.hasEnded,
    check: (check) =>
      withSession(async (session) => {
        await showDisk(session)
        try {
          const before = await checkIn(session, check.before, check.movedFrom ?? check.path, check.encoding)
          return compareProblems(before, await checkIn(session, check.after, check.path, check.encoding))
        } finally {
          await showDisk(session)
        }
      }),
    changedOnDisk: (files) =>
      withSession(async (session) => {
        await session.didChangeOnDisk(files)
        const ours = files.filter(({ path }) => languageOf(spec, path))
        const open = new Set(session.openPaths())
        for (const { path } of ours.length > MOST_OPEN_FILES ? ours.filter((each) => open.has(each.path)) : ours) {
          const text = await diskText(path)
          await session.show(path, text)
          if (text !== null) await session.didSave(path)
        }
      }),
    stop: server.stop,
  }
}
