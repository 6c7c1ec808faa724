import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { workerData } from 'node:worker_threads'
import { watch, type FSWatcher } from 'chokidar'
import { nameOf, parentOf } from '../../history/project-path'
import { codeOf, messageOf } from '../../support/errors'
import { serveThread } from '../../support/threads'
import { lookUp } from '../disk'
import { isDenied } from '../observe'
import { pathWithin } from '../paths'
import { IgnoreRules, isOffLimits, type ProjectFolders } from '../sweep/ignore-rules'

export interface WatchEvents {
  /** The empty path means that anything may have changed. */
  paths: string[]
  /** An error's code, or else its message. The watcher has stopped. */
  failure?: string
}

export type WatchJobs = {
  /** Starts, or starts over under the present ignore rules. */
  watch(): Promise<void>
  /** Waits until there is some. */
  nextEvents(): Promise<WatchEvents>
}

const GATHER_MS = 20

/** Gives the rules inside a folder, or null for a folder that is not swept. */
function rulesLookup(folders: ProjectFolders): (folder: string) => IgnoreRules | null {
  const { root } = folders
  const known = new Map<string, IgnoreRules | null>()

  function read(folder: string): IgnoreRules | null {
    const outer = folder ? rulesIn(parentOf(folder)) : new IgnoreRules(root)
    if (!outer) return null
    if (folder && (isOffLimits(folders, parentOf(folder), nameOf(folder)) || outer.ignoresFolder(folder))) return null
    try {
      const markers = ['.git', '.gitignore'].filter((name) => lookUp(join(root, folder, name)))
      return outer.inside(folder, markers)
    } catch (error) {
      if (isDenied(error)) return null
      throw error
    }
  }

  function rulesIn(folder: string): IgnoreRules | null {
    if (!known.has(folder)) known.set(folder, read(folder))
    return known.get(folder) ?? null
  }
  return rulesIn
}

function createJobs(folders: ProjectFolders): WatchJobs {
  const changed = new Set<string>()
  let failure: string | undefined
  let watcher: FSWatcher | undefined
  let wake: (() => void) | undefined

  function addChanged(path: string): void {
    changed.add(path)
    wake?.()
  }

  return {
    async watch() {
      await watcher?.close()
      const rulesIn = rulesLookup(folders)
      function onChange(absolute: string): void {
        const path = pathWithin(folders.root, absolute)
        if (path && rulesIn(parentOf(path)) && !isOffLimits(folders, parentOf(path), nameOf(path))) addChanged(path)
      }

      // chokidar is shown only folders, which spares it a record of every file. Its raw events name the files, and
      // also tell of what it would pass over, such as a change of mode.
      watcher = watch(folders.root, {
        ignoreInitial: true,
        followSymlinks: false,
        ignorePermissionErrors: true,
        atomic: false,
        ignored(absolute, stats) {
          const path = pathWithin(folders.root, absolute)
          return Boolean(path && (stats ? !stats.isDirectory() || !rulesIn(path) : !rulesIn(parentOf(path))))
        },
      })
        .on('all', (_, absolute) => onChange(absolute))
        .on('raw', (_, name, details) => {
          const { watchedPath = folders.root } = details as { watchedPath?: string }
          if (name) onChange(join(watchedPath, name))
          else addChanged('')
        })
        .on('ready', () => addChanged(''))
        .on('error', (error) => {
          failure ??= codeOf(error) ?? messageOf(error)
          addChanged('')
        })
    },

    async nextEvents() {
      if (changed.size === 0) await new Promise<void>((resolve) => (wake = resolve))
      await delay(GATHER_MS)
      const paths = [...changed]
      changed.clear()
      return { paths, failure }
    },
  }
}

serveThread(createJobs(workerData as ProjectFolders))
