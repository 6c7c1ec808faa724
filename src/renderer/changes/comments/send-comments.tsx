import { MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangedFile } from '../../../shared/changes'
import { addToPrompt } from '../../conversation/prompt-inbox'
import { getUnsent } from '../../conversation/prompt/unsent-prompt'
import type { Composer } from '../../conversation/prompt/use-composer'
import { Strip } from '../../diff/notes'
import { followAgent } from '../../review/use-review'
import { Button, plural, useAttempt } from '../../ui'
import { loadDiff } from '../diffs'
import type { ChangesView } from '../view'
import { lineOf, placedAt, promptOf, type FileComment } from './placing'

interface SendCommentsProps {
  view: ChangesView
  files: ChangedFile[]
  composer: Composer
}

export function SendComments({ view: { since, comments, refocus }, files, composer }: SendCommentsProps): ReactNode {
  const { busy, error, attempt } = useAttempt()
  const written = comments.all.filter(({ text }) => text.trim() !== '')
  if (written.length === 0) return null
  const fileOf = ({ path }: FileComment): ChangedFile | undefined => files.find((file) => file.path === path)
  const elsewhere = written.filter((comment) => !fileOf(comment)).length
  const clear = (): void => comments.remove(written.map(({ id }) => id))

  async function placed(comment: FileComment): Promise<FileComment> {
    const file = fileOf(comment)
    return placedAt(comment, file ? await lineOf(comment, await loadDiff(since, file)) : null)
  }

  async function send(): Promise<void> {
    const prompt = promptOf(await Promise.all(written.map(placed)))
    const { text, images } = getUnsent(composer.unsentName)
    // A half-written message must not go along unseen.
    if (text.trim() !== '' || images.length > 0) addToPrompt(prompt)
    else composer.sendText(prompt)
    clear()
    followAgent()
  }

  function discard(): void {
    refocus()
    clear()
  }

  const buttons = (
    <>
      <Button size="sm" variant="ghost" onClick={discard}>
        Discard
      </Button>
      <Button size="sm" busy={busy} onClick={() => attempt(send)}>
        Send to the agent
      </Button>
    </>
  )
  return (
    <Strip icon={MessageSquare} tone={error ? 'danger' : 'neutral'} role="status" action={buttons}>
      {error ?? `${plural(written.length, 'comment')}${elsewhere > 0 ? `, ${elsewhere} on files not listed here` : ''}`}
    </Strip>
  )
}
