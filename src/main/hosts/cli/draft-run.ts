// `stet draft run`: any program, in a draft.
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Wall } from '../../../shared/draft'
import { guestRunAs, passedOnTo, type Guest } from '../../guests/guest'
import type { Review } from '../../review/records'
import { listOf } from '../../review/wording'
import type { CopyCommandResult, WorkFolder } from '../../review/work-folder'
import { codeOf } from '../../support/errors'
import type { ProgramPlace } from '../../support/program'
import { childEnvironment, commandLineOf } from '../../terminal/programs'
import { runAttached } from '../../terminal/run-attached'
import { pathWithin } from '../../workspace/paths'
import type { Project } from '../project'
import type { ProgramRequest } from './arguments'
import { copyProgress } from './copy-progress'
import { describeDraft, noSandboxWarning, unappliedLines } from './draft-words'
import { tell, warn } from './lines'

/** The statuses that a shell gives. */
const START_FAILURES: Record<string, { status: number; reason: string }> = {
  ENOENT: { status: 127, reason: 'was not found' },
  EACCES: { status: 126, reason: 'may not be run' },
}

/** The window can run it again as a check. */
const lineOf = ({ program, args }: ProgramRequest): string => commandLineOf([program, ...args])

async function execute(
  { program, args, network }: ProgramRequest,
  guest: Guest | undefined,
  folder: string,
  place: ProgramPlace,
): Promise<number> {
  const cwd = join(place.cwd, folder)
  const asGuest = guest && { opened: { network, writable: guest.writable }, ownEnv: network ? passedOnTo(guest) : {} }
  try {
    return await runAttached(
      { file: program, args, cwd, env: { ...childEnvironment(), PWD: cwd }, ...asGuest },
      place.launch,
    )
  } catch (error) {
    const failure = START_FAILURES[codeOf(error) ?? '']
    if (!failure) throw error
    tell([`stet: ${program} ${failure.reason}.`])
    return failure.status
  }
}

function warningsOf(walls: Wall[], refused: string[]): string[] {
  const hosts = walls.flatMap(({ kind, target }) => (kind === 'host' ? [target] : []))
  return [
    ...(hosts.length > 0 ? [`The sandbox stopped it from reaching ${listOf(hosts)}. --network allows that.`] : []),
    ...(refused.length > 0 ? [`These changes were taken back: ${listOf(refused)}`] : []),
  ]
}

async function runIn(
  folder: WorkFolder,
  cause: Review['cause'],
  { root, reviews, settings }: Project,
  request: ProgramRequest,
  signal: AbortSignal,
): Promise<CopyCommandResult> {
  try {
    const support = await reviews.drafting.sandboxSupport()
    if (support.kind === 'none') warn([noSandboxWarning(support, 'nothing keeps the program inside the draft')])
    const guest = guestRunAs(request.program, settings.current())
    if (guest && guest.writable.length > 0 && support.kind !== 'none')
      tell([`What ${guest.title} writes in these is real: ${listOf(guest.writable)}`])
    const startFolder = pathWithin(root, realpathSync.native('.')) ?? ''
    return await folder.runInCopy({
      ...{ command: lineOf(request), cause, signal },
      async execute(place) {
        signal.throwIfAborted()
        return { ending: await execute(request, guest, startFolder, place), output: '' }
      },
    })
  } finally {
    await folder.leave()
  }
}

/** The window shows a draft in its conversation, so a new draft gets one. */
async function beginDraft({ conversations, reviews }: Project, title: string): Promise<Review> {
  const { id: conversation } = conversations.create()
  await conversations.configure(conversation, { title, mode: 'draft' })
  return reviews.drafting.drafts.begin(conversation, { author: 'command', label: title, conversation })
}

/** Gives the program's exit status. `signal` stops the copy; the program gets the signals itself. */
export async function runProgram(project: Project, request: ProgramRequest, signal: AbortSignal): Promise<number> {
  const { drafts, turns } = project.reviews.drafting
  const isNew = !request.draft
  const draft = request.draft ? drafts.get(request.draft) : await beginDraft(project, lineOf(request))
  const progress = copyProgress()
  const folder = await turns
    .enter(draft.id, { signal, network: request.network, onProgress: progress.show })
    .finally(progress.end)
    .catch(async (error: unknown) => {
      if (isNew) await project.conversations.delete(draft.conversation)
      throw error
    })

  // After a failure the draft's folder may hold the only copy of the program's work, so the draft stays.
  const { ending, walls, refused } = await runIn(folder, draft.cause, project, request, signal).catch(
    (error: unknown) => {
      if (!signal.aborted) warn([`Whatever the program changed stays in draft ${draft.id}.`])
      throw error
    },
  )
  warn(warningsOf(walls, refused))
  if (isNew && !drafts.isUnfinished(draft.conversation)) {
    tell(['It changed no file, so no draft is kept.', ...unappliedLines(await drafts.status(draft.id))])
    await project.conversations.delete(draft.conversation)
  } else {
    tell(await describeDraft(drafts, draft.id))
  }
  return Number(ending)
}
