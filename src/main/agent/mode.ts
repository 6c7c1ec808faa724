// Tells the model where its edits go and where its commands run.
import type { SandboxSupport } from '../../shared/draft'
import type { ReviewMode } from '../../shared/settings-schema'

const EDITS: Record<ReviewMode, string> = {
  review: 'The mode is review: each edit waits for the person to accept it.',
  acceptEdits: 'The mode is accept edits: each edit is written at once.',
  draft: `The mode is draft: you work in a private copy of the project, under the project's own paths. Your edits and \
your commands all act on that copy, so finish the whole task there, and format, build and test it as you go. The project \
stays as it is until the person has reviewed the draft and applied it. Their own changes reach you when a turn starts. \
They see which commands ran on exactly the final files, so run the tests last, with no ; or || after them.`,
}

const CONTAINED = `It can write only in the copy and in $TMPDIR, reaches no network, and cannot read credentials or \
denied files. Ignored folders such as node_modules or .venv, and .git, are lent to it: they work as they are, but what \
it writes there (an install, a build, a commit) stays private, is never applied, and is seen by commands only. When the \
sandbox stops a command, its result says so, and the person can open that host or path. For a command that has to act \
on the real project or machine, set on_project, which asks them first.`

function commandsInWords(isInDraft: boolean, sandbox: SandboxSupport['kind'] | undefined): string {
  if (sandbox === undefined) {
    return isInDraft
      ? 'This system has no sandbox, so a command may need permission. It runs in the copy, but its writes in ignored folders and in .git are real.'
      : 'A command runs on the project, and may need permission.'
  }
  const where = isInDraft
    ? 'A command runs in a sandbox, and needs no permission.'
    : 'A command that no rule allows runs in a sandbox on a copy of the project, and what it changes then goes the way of an edit.'
  const hasOwnPath = sandbox === 'seatbelt' || sandbox === 'own-path'
  return `${where} ${CONTAINED}${hasOwnPath ? ' In commands, name files by relative paths.' : ''}`
}

const PLANNING = {
  main: `# Mode
Plan mode is on: you can only read. Edits are refused, and so is any command that does not plainly just read. Study the \
project, ask with AskUserQuestion what only the person can decide, and present your plan with ExitPlanMode, or as your \
reply if you lack that tool. A mere question needs no plan: answer it.`,
  'sub-agent': '# Mode\nPlan mode is on: you can only read. Edits are refused, and so are commands that do more.',
}

export const planningInWords = (role: keyof typeof PLANNING): string => PLANNING[role]

export const modeInWords = (mode: ReviewMode, sandbox: SandboxSupport['kind'] | undefined): string =>
  `# Mode\n${EDITS[mode]}\n${commandsInWords(mode === 'draft', sandbox)}`
