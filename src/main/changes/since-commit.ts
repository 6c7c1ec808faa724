import type { Staging } from '../../shared/changes'
import { readBlob } from '../git/blobs'
import { movesAmong } from '../git/moves'
import type { Repository } from '../git/repository'
import { MODES, statusOf, type GitEntry, type PathStatus } from '../git/status'
import { contentOf, stateOf } from '../history/file-content'
import { signatureOf, type FileState } from '../history/file-state'
import { hashSync } from '../support/hash'
import { textOf } from '../workspace/disk'
import type { Workspace } from '../workspace/types'
import { loadState, type ComparedFile, type Loaded, type Sides } from './compared-file'

export interface UncommittedFile extends ComparedFile {
  status: PathStatus
  /** For a move, the status of its old path. */
  origin?: PathStatus
}

const EXECUTE_BITS = 0o111

function stagingOf(statuses: PathStatus[]): Staging | undefined {
  if (!statuses.some(({ isStaged }) => isStaged)) return undefined
  const isAsStaged = ({ letters, index, isPresent }: PathStatus): boolean =>
    letters.endsWith(' ') && isPresent === (index !== null)
  return statuses.every(isAsStaged) ? 'wholly' : 'partly'
}

/** Git knows only whether a file is executable, and on some systems not even that. The rest stays as it is. */
function committedMode({ mode }: GitEntry, { presentMode }: PathStatus, present: FileState): number | undefined {
  const isExecutable = mode === MODES.executable
  if (present?.kind !== 'file' || present.mode === undefined) return isExecutable ? 0o755 : undefined
  if ((presentMode ?? mode) === mode) return present.mode
  return isExecutable ? present.mode | ((present.mode >> 2) & EXECUTE_BITS) : present.mode & ~EXECUTE_BITS
}

/** What differs from HEAD. Git says which files those are, and history what they hold as of the last sweep. */
export async function filesSinceCommit(
  { views, contents }: Pick<Workspace, 'views' | 'contents'>,
  repository: Repository,
): Promise<UncommittedFile[]> {
  const statuses = (await statusOf(repository)).paths.filter(({ head, isPresent }) => head ?? isPresent)
  const [moves, states] = await Promise.all([
    movesAmong(repository, statuses),
    views.presentStates(statuses.flatMap(({ path, isPresent }) => (isPresent ? [path] : []))),
  ])
  const byPath = new Map(statuses.map((status) => [status.path, status]))
  const origins = new Map(
    [...moves].flatMap(([to, from]) => {
      const origin = byPath.get(from)
      return origin && !origin.isPresent && byPath.get(to)?.head === null ? [[to, origin]] : []
    }),
  )
  const movedAway = new Set(origins.values())

  async function load(status: PathStatus, { head, path }: PathStatus): Promise<Sides | { obstacle: string }> {
    if ([head?.mode, status.presentMode].includes(MODES.submodule))
      return { obstacle: 'A submodule. A commit records which of its own commits it is at.' }
    const present = await loadState(contents.read, states.get(status.path) ?? null, status.path)
    if (!head) return { base: { state: null }, present }
    const blob = await readBlob(repository, head, path, present.bytes)
    if ('obstacle' in blob) return blob
    const base: Loaded =
      head.mode === MODES.link
        ? { state: { kind: 'link', target: textOf(blob.bytes) } }
        : { state: stateOf(await contentOf(blob.bytes, committedMode(head, status, present.state))), ...blob }
    return { base, present }
  }

  function compared(status: PathStatus): UncommittedFile {
    const { path, head, index, isPresent, isStaged, isUnmerged } = status
    const origin = origins.get(path)
    const own = origin ? [status, origin] : [status]
    const staged = stagingOf(own)
    const version = hashSync(JSON.stringify([own, signatureOf(states.get(path) ?? null)]))
    const change = !head ? 'added' : isPresent ? 'modified' : 'deleted'
    async function loadStaged({ base, present }: Sides): Promise<Buffer | undefined> {
      const blob = index && base.bytes && (await readBlob(repository, index, path, present.bytes))
      return blob && 'bytes' in blob ? blob.bytes : undefined
    }
    return {
      ...{ status, origin },
      row: { path, movedFrom: origin?.path, change, version, staged, ...(isUnmerged && { isUnmerged }) },
      firstEntry: 1,
      load: () => load(status, origin ?? status),
      loadStaged: isStaged && staged === 'partly' ? loadStaged : undefined,
    }
  }
  return statuses.filter((status) => !movedAway.has(status)).map(compared)
}
