// The demo of single edits: two refusals, a card, a change behind the agent's back, and a rewind.
import type { Line } from './steps'

export type EditStep = 'edit-unread' | 'read' | 'edit-ambiguous' | 'edit-timeout' | 'read-again' | 'edit-retries'

interface Situation {
  config: string | undefined
  /** The steps taken so far, oldest first. */
  taken: EditStep[]
  /** The step whose result has just come back. Unset when the person has spoken. */
  finished?: { step: EditStep; failed: boolean }
}

const FILE = 'config.py'
const PROD_TIMEOUT = 'DEBUG = False\n    TIMEOUT = 30'
const COMMENT = '# agreed with ops'

const read = (step: EditStep): Line<EditStep>['call'] => ({ step, name: 'Read', input: { file_path: FILE } })
const edit = (step: EditStep, from: string, to: string): Line<EditStep>['call'] => ({
  step,
  name: 'Edit',
  input: { file_path: FILE, old_string: from, new_string: to },
})

function addCommentCommand(): string {
  if (process.platform === 'win32') {
    return `(Get-Content ${FILE} -Raw) -replace 'RETRIES = 3', '$&  ${COMMENT}' | Set-Content ${FILE} -NoNewline`
  }
  return `sed -i${process.platform === 'darwin' ? " ''" : ''} 's/RETRIES = 3/&  ${COMMENT}/' ${FILE}`
}

const YOUR_TURN = `Now change the file behind my back. Run this in the terminal:

\`\`\`sh
${addCommentCommand()}
\`\`\`

A notice will appear here. Then send me any message, such as **Raise the retries to 5**.`

const TRY_REWIND =
  'Every change is on the **timeline**, yours as well as mine. Choose an entry there and **rewind** to before it. You get a preview first, and the rewind can itself be undone.'

const THE_END =
  'That is the end of the script. To work on a project of your own with a real model, open its folder and add an API key.'

const proposeTimeout = (text: string): Line<EditStep> => ({
  text,
  call: edit('edit-timeout', PROD_TIMEOUT, PROD_TIMEOUT.replace('30', '60')),
})

const proposeRetries = (text: string): Line<EditStep> => ({
  text,
  call: edit('edit-retries', 'RETRIES = 3', 'RETRIES = 5'),
})

function afterResult(
  { step, failed }: NonNullable<Situation['finished']>,
  { config = '', taken }: Situation,
): Line<EditStep> {
  const inDraft = 'The edit is in the draft, and reaches your project once you apply that.'
  switch (step) {
    case 'edit-unread':
      return { text: 'Stet refused: I may not edit a file that I have not read.', call: read('read') }
    case 'read':
    case 'read-again':
      if (failed) return { text: `I could not read \`${FILE}\`. Send any message and I will try again.` }
      if (step === 'read-again') return proposeRetries('Here is the edit again.')
      if (taken.includes('edit-ambiguous')) return proposeTimeout('Here is the edit again.')
      return { text: 'There is the timeout.', call: edit('edit-ambiguous', 'TIMEOUT = 30', 'TIMEOUT = 60') }
    case 'edit-ambiguous':
      return proposeTimeout(
        'Refused again: `TIMEOUT = 30` is there twice, and Stet does not guess. This time I point at the one in `Prod`.',
      )
    case 'edit-timeout': {
      const applied = config.includes(PROD_TIMEOUT)
        ? inDraft
        : 'Production now waits 60 seconds, and development is as it was.'
      return { text: `${failed ? 'Understood. Nothing was written.' : applied}\n\n${YOUR_TURN}` }
    }
    case 'edit-retries': {
      const applied = config.includes('RETRIES = 3') ? inDraft : 'Done, and your comment is still there.'
      return {
        text: `${failed ? 'Understood. The retries stay as they are, and so does your comment.' : applied}\n\n${TRY_REWIND}`,
      }
    }
  }
}

function afterPrompt({ config, taken }: Situation): Line<EditStep> {
  if (config === undefined) return { text: `\`${FILE}\` is gone. Restore it from the timeline, then send any message.` }
  const hasComment = config.includes(COMMENT)
  const hasProposedRetries = taken.includes('edit-retries')
  if (hasComment && config.includes('RETRIES = 3') && taken.includes('edit-timeout')) {
    if (hasProposedRetries) return { text: 'I will look once more.', call: read('read-again') }
    return proposeRetries(
      'The notice gave me your comment as a diff, so I can edit that very line without reading the file again.',
    )
  }
  if (hasProposedRetries)
    return { text: hasComment ? `${TRY_REWIND}\n\n${THE_END}` : `The file is back as it was. ${THE_END}` }
  if (!config.includes(PROD_TIMEOUT)) return { text: taken.length > 0 && !hasComment ? YOUR_TURN : THE_END }
  if (taken.length > 0) return { text: 'I will look once more.', call: read('read') }
  return {
    text: 'I will raise the production timeout to 60 seconds. To show how Stet guards your files, I start carelessly.',
    call: edit('edit-unread', 'TIMEOUT = 30', 'TIMEOUT = 60'),
  }
}

export const editScript = (situation: Situation): Line<EditStep> =>
  situation.finished ? afterResult(situation.finished, situation) : afterPrompt(situation)
