import { keptChanges } from '../../review/file-list'
import { markOf } from '../../review/file/file-under-review'
import { UserError } from '../../support/errors'
import { counted } from '../../text/words'
import { untilAskedToEnd } from '../process-events'
import { openProject, type Project } from '../project'
import type { ProjectOptions } from '../project-files'
import type { ApplyRequest, DraftInvocation } from './arguments'
import { runProgram } from './draft-run'
import { conflictsOf, contentLines, keptFilesOf, noSandboxWarning, unappliedLines } from './draft-words'
import { gitPatchOf } from './git-patch'
import { fileLines, print, printJson, warn } from './lines'
import { tellOfPruning } from './pruning'
import { printable } from './printable'
import { projectPathOf } from './typed-path'

async function listDrafts({ reviews, conversations }: Project, json: boolean): Promise<void> {
  const { drafts } = reviews.drafting
  const listed = []
  for (const { id, conversation } of drafts.list()) {
    const files = await drafts.presentFiles(id)
    // The project may have come to hold all of it.
    if (files.every((file) => markOf(file) === 'unchanged')) continue
    listed.push({ id, label: conversations.summary(conversation).title, files, status: await drafts.status(id) })
  }
  if (json) {
    const plain = listed.map(({ id, label, files, status: { runs } }) => ({
      ...{ id, label },
      files: keptFilesOf(files).map(({ path, change }) => ({ path, change })),
      runs: runs.map(({ command, status, current }) => ({ command, status, current })),
    }))
    return printJson(plain)
  }
  const lines = listed.flatMap(({ id, label, files, status }) => [`${id}  ${label}`, ...contentLines(files, status)])
  print(lines.length > 0 ? lines : ['No draft holds a change.'])
}

async function printPatch({ reviews, workspace }: Project, id: string): Promise<void> {
  const { drafts } = reviews.drafting
  const files = await drafts.presentFiles(drafts.get(id).id)
  for await (const { bytes, lacks } of gitPatchOf(keptChanges(files), workspace.contents.read)) {
    process.stdout.write(process.stdout.isTTY ? printable(bytes.toString()) : bytes)
    if (lacks) warn([lacks])
  }
  warn(conflictsOf(files).map((conflict) => `${conflict} Its part of the patch is made against the earlier file.`))
}

async function applyDraft(project: Project, { draft, files, check }: ApplyRequest, signal: AbortSignal): Promise<void> {
  const { workspace, reviews } = project
  const { drafts, sandboxSupport } = reviews.drafting
  const { conversation } = drafts.get(draft)
  const paths = files.length > 0 ? files.map((input) => projectPathOf(workspace, input)) : undefined
  const support = check === undefined ? undefined : await sandboxSupport()
  if (support?.kind === 'none') warn([noSandboxWarning(support, 'nothing keeps the check inside its copy')])
  const unapplied = unappliedLines(await drafts.status(draft))
  const lastEntry = workspace.latestEntryId()

  const onOutput = (text: string): void => void process.stderr.write(printable(text))
  await drafts.apply(draft, { paths, check, signal, onOutput })

  const entries = workspace.entriesAfter(lastEntry, { conversation })
  const staying = drafts.of(conversation) ? keptFilesOf(await drafts.presentFiles(draft)).length : 0
  print([
    ...entries.flatMap((entry) => [...fileLines(entry.files), `Applied. To take this back: stet undo ${entry.id}`]),
    ...(staying > 0 ? [`Draft ${draft} still changes ${counted(staying, 'file')}.`] : unapplied),
  ])
}

async function perform(invocation: DraftInvocation, project: Project, signal: AbortSignal): Promise<number> {
  switch (invocation.command) {
    case 'draft run':
      project.settings.assertValid()
      return runProgram(project, invocation, signal)
    case 'draft apply':
      project.settings.assertValid()
      await applyDraft(project, invocation, signal)
      return 0
    case 'draft list':
      await listDrafts(project, invocation.json)
      return 0
    case 'draft diff':
      await printPatch(project, invocation.draft)
      return 0
    case 'draft drop':
      await project.reviews.drafting.drafts.drop(invocation.draft)
      print([`Dropped. The app can bring draft ${invocation.draft} back until history is pruned.`])
      return 0
  }
}

/** Gives the exit status. */
export async function useDrafts(
  invocation: DraftInvocation,
  options: Omit<ProjectOptions, 'publish'>,
): Promise<number> {
  const ending = new AbortController()
  void untilAskedToEnd().then(() => ending.abort(new UserError('Stopped. Nothing was changed.')))
  const project = await openProject({ ...options, publish: tellOfPruning })
  try {
    warn(project.workspace.status().warnings)
    await project.reviews.drafting.recovered
    return await perform(invocation, project, ending.signal)
  } finally {
    await project.close()
  }
}
