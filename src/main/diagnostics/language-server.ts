import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { isMissing, UserError } from '../support/errors'
import { textViewOf } from '../text/encoding'
import { compareProblems, type Checked, type Comparison } from './compare'
import { languageOf, type ServerSpec } from './known-servers'
import type { Launch } from './launch'
import { startServerProcess } from './server-process'
import { openSession, type Session } from './session'
import { MOST_CHECKED_BYTES, type Check, type Trees, type DiskChange, type Tree } from './types'

const MOST_OPEN_FILES = 20
const TIMEOUTS_UNTIL_STUCK = 4

type Texts = ReadonlyMap<string, string>

export interface ServerOptions {
  spec: ServerSpec
  launch: Launch
  timeoutMilliseconds: number
  /** It has been at one thing for so long that it should be stopped. */
  onStuck(): void
}

/** It does one thing at a time. */
export interface LanguageServer {
  hasEnded(): boolean
  isAsked(): Session['isAsked']
  /** The problems of the `asked` texts, while it also sees the `shown` ones. All other files are the disk's. */
  inspect(asked: Texts, shown: Texts): Promise<Map<string, Checked>>
  check(check: Check): Promise<Comparison>
  /**
   * What a change introduces in files that it leaves alone, as far as it gets in the time. A server that only pushes
   * gets nowhere, since nothing tells when it has taken in a change of another file.
   */
  checkOthers(trees: Trees, paths: string[], milliseconds: number): Promise<Map<string, Comparison>>
  changedOnDisk(files: DiskChange[]): Promise<void>
  stop(): Promise<void>
}

export function startLanguageServer(options: ServerOptions): LanguageServer {
  const { spec, launch, timeoutMilliseconds, onStuck } = options
  const { root } = launch
  const server = startServerProcess(spec.name, launch)
  const inTurn = pLimit(1)
  let opening: Promise<Session> | undefined
  let isAsked = false

  /** A caller is answered in time. The work goes on for longer, since a large project can be slow to load once. */
  const withSession = <Value>(work: (session: Session) => Promise<Value>): Promise<Value> =>
    new Promise((resolve, reject) => {
      const tooSlow = new UserError(`${spec.name} did not answer within ${timeoutMilliseconds / 1000} seconds.`)
      const run = async (): Promise<Value> => {
        const timers = [
          setTimeout(reject, timeoutMilliseconds, tooSlow),
          setTimeout(onStuck, timeoutMilliseconds * TIMEOUTS_UNTIL_STUCK),
        ]
        opening ??= openSession(server, spec, launch)
        return server.whileAlive(opening.then(work)).finally(() => timers.forEach(clearTimeout))
      }
      inTurn(run).then(resolve, reject)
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

  async function showTree(session: Session, tree: Tree, except?: string): Promise<void> {
    for (const [path, content] of tree) {
      if (path === except || !languageOf(spec, path) || (content?.bytes.length ?? 0) > MOST_CHECKED_BYTES) continue
      // The protocol cannot hide a file. An empty one breaks its importers nearly as a deleted one would.
      await session.show(path, content ? textViewOf(content.bytes) : (await diskText(path)) && '')
    }
  }

  async function checkText(session: Session, path: string, text: string): Promise<Checked> {
    await session.show(path, text)
    return { text, problems: await session.problemsOf(path) }
  }

  async function checkIn(session: Session, tree: Tree, path: string, encoding?: string): Promise<Checked> {
    const own = tree.get(path)
    if (!own || !languageOf(spec, path)) return { text: '', problems: [] }
    await showTree(session, tree, path)
    return checkText(session, path, textViewOf(own.bytes, encoding))
  }

  async function checkOthers(
    session: Session,
    { before, after }: Trees,
    paths: string[],
    until: number,
  ): Promise<Map<string, Comparison>> {
    const found = new Map<string, Checked>()
    await showTree(session, after)
    for (const path of paths) {
      const text = Date.now() < until ? await diskText(path) : null
      if (text !== null) found.set(path, await checkText(session, path, text))
    }
    const compared = new Map<string, Comparison>()
    if ([...found.values()].some(({ problems }) => problems.length > 0)) await showTree(session, before)
    for (const [path, checked] of found) {
      const earlier = checked.problems.length > 0 ? await checkText(session, path, checked.text) : checked
      compared.set(path, { ...compareProblems(earlier, checked), fixed: [] })
    }
    return compared
  }

  /** Before and after the work, every open file holds the disk's text. */
  const overDisk = <Value>(work: (session: Session) => Promise<Value>): Promise<Value> =>
    withSession(async (session) => {
      await showDisk(session)
      return work(session).finally(() => showDisk(session))
    })

  return {
    hasEnded: server.hasEnded,
    isAsked: () => isAsked,
    inspect: (asked, shown) =>
      withSession(async (session) => {
        isAsked = session.isAsked
        const [texts, open] = [new Map([...shown, ...asked]), session.openPaths()]
        for (const [path, text] of texts) await session.show(path, text)
        // Last, since a server unloads a project that has no open file.
        for (const path of open) if (!texts.has(path)) await session.show(path, null)
        const answers = [...asked].map(
          async ([path, text]) => [path, { text, problems: await session.problemsOf(path) }] as const,
        )
        return new Map(await Promise.all(answers))
      }),
    check: (check) =>
      overDisk(async (session) => {
        const before = await checkIn(session, check.before, check.movedFrom ?? check.path, check.encoding)
        return compareProblems(before, await checkIn(session, check.after, check.path, check.encoding))
      }),
    checkOthers: (trees, paths, milliseconds) =>
      overDisk(async (session) =>
        session.isAsked ? checkOthers(session, trees, paths, Date.now() + milliseconds) : new Map(),
      ),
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
