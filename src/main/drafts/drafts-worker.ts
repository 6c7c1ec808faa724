import { workerData } from 'node:worker_threads'
import { openHistory } from '../history/history'
import { openDatabase } from '../store/database'
import { codeOf, messageOf, UserError } from '../support/errors'
import { joinPaths } from '../support/joined-paths'
import { serveThread } from '../support/threads'
import type { StampCheckJobs } from '../workspace/stamp-check/check-stamps'
import { StampChecker } from '../workspace/stamp-check/stamp-checker'
import { readerOf } from '../workspace/stored-copies'
import type { TrackedProject } from '../workspace/tracked-project'
import { Copy } from './copy/copy'
import { CopyDisk } from './copy/disk'
import type { WriteRequest } from './copy/write'
import { fingerprintOf } from './project/hashes'
import { ProjectFiles } from './project/project-files'
import { emptySnapshot, type ProjectPlace, type RulesOutline } from './project/snapshot'
import type { DraftStates } from './types'

/** Errors lose their class and code between threads, so they cross as values. */
export type Outcome<Value> = { value: Value } | { failure: { message: string; code?: string; isForUser: boolean } }

export type DraftJobs = ReturnType<typeof createJobs>

/** The first job that names the database opens it. */
let opened: TrackedProject | undefined

function tracked(): TrackedProject {
  if (!opened) throw new Error('No job has named the database.')
  return opened
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The jobs' type is taken from here.
function createJobs(place: ProjectPlace) {
  const checker = new StampChecker((order) => main.checkStamps(order))
  const files = new ProjectFiles(place, checker)
  const copies = new Map<string, Copy>()
  let snapshot = emptySnapshot()

  function copyIn(folder: string): Copy {
    const copy = copies.get(folder)
    if (!copy) throw new UserError('The draft was closed.')
    return copy
  }

  function inFolder<Result>(folder: string, work: (disk: CopyDisk) => Promise<Result>): Promise<Result> {
    const disk = new CopyDisk(folder)
    return disk.visit(() => work(disk))
  }

  return {
    listAhead: () => files.listAhead(),
    list: async (rules: RulesOutline, hasHeadStart: boolean) => joinPaths(await files.list(rules, hasHeadStart)),
    judge: (denied: string[], rulesKey: string) => void (snapshot = files.judge(denied, rulesKey)),
    lent: () => snapshot.lent,
    fingerprintOf: (states: DraftStates) => fingerprintOf(tracked(), snapshot, states),
    /** Whether the folder is as `draft` left it. */
    open(folder: string, holder: string, draft: string | null): boolean {
      const copy = new Copy({ project: tracked(), checker }, folder, holder, () => snapshot)
      copies.set(folder, copy)
      if (draft === null) copy.disown()
      return draft !== null && copy.isLeftBy(draft)
    },
    update: (folder: string, draft: string, states: DraftStates) => copyIn(folder).update(snapshot, draft, states),
    progress: (folder: string) => copyIn(folder).progress,
    stop: (folder: string) => copyIn(folder).stop(),
    write: (folder: string, request: WriteRequest) => copyIn(folder).write(request),
    survey: (folder: string) => copyIn(folder).survey(),
    collect: (folder: string, denied: string[], holder: string) => copyIn(folder).collect(denied, holder),
    commit: (folder: string) => copyIn(folder).commit(),
    moveOriginals: (folder: string) => copyIn(folder).moveOriginals(),
    clean: (folder: string) => copyIn(folder).clean(),
    size: (folder: string) => copyIn(folder).size(),
    close(folder: string): void {
      copies.get(folder)?.close()
      copies.delete(folder)
    },
    sizeOfFolder: (folder: string) => inFolder(folder, (disk) => disk.sizeOf('')),
    removeFolder: (folder: string) => inFolder(folder, (disk) => disk.remove('')),
    end: () => opened?.history.db.close(),
  }
}

const place = workerData as ProjectPlace
const jobs: Record<string, (...inputs: never[]) => unknown> = createJobs(place)

const main = serveThread<StampCheckJobs>({
  async attempt(name: string, inputs: never[], databaseFile?: string): Promise<Outcome<unknown>> {
    try {
      const { root } = place
      if (databaseFile) opened ??= { root, history: openHistory(openDatabase(databaseFile), readerOf({ root })) }
      return { value: await jobs[name]?.(...inputs) }
    } catch (error) {
      return { failure: { message: messageOf(error), code: codeOf(error), isForUser: error instanceof UserError } }
    }
  },
})
