import { Pencil } from 'lucide-react'
import { lazy, Suspense, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { CellDiff } from '../../../shared/diff'
import { Strip } from '../../diff/notes'
import { Button, LoadingState } from '../../ui'
import type { Draft } from '../draft'
import { isPress } from '../keys'
import type { Review } from '../use-review'
import styles from './file.module.css'

const CodeEditor = lazy(() => import('../../diff/code/code-editor'))

interface TextEditorProps {
  review: Review
  editing: NonNullable<Draft['editing']>
  /** What the newest revision proposes. */
  proposed: string | undefined
  cell?: CellDiff
  fill?: boolean
}

export function TextEditor({ review, editing, proposed, cell, fill }: TextEditorProps): ReactNode {
  const { path, cellId, base, text } = editing
  const [mergeFailed, setMergeFailed] = useState(false)
  const isBehind = proposed !== base

  function close(): void {
    review.refocus()
    review.update(() => ({ editing: undefined }))
  }

  async function save(merge: boolean): Promise<void> {
    if (text === base || (await review.amend({ kind: 'text', path, cellId, text, base: merge ? base : undefined })))
      close()
    else setMergeFailed(isBehind)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isSave = isPress(event, '$mod+Enter') || isPress(event, '$mod+S')
    if (!isSave && !isPress(event, 'Escape')) return
    event.preventDefault()
    event.stopPropagation()
    if (isSave) void save(true)
    else if (text === base) close()
    // Tab indents in the editor, so Escape is the way out of it.
    else event.currentTarget.querySelector('button')?.focus()
  }

  const buttons = (
    <div className={styles.buttons}>
      <Button
        size="sm"
        keys="$mod+Enter"
        variant="primary"
        busy={review.sending === 'amend'}
        onClick={() => void save(true)}
      >
        Save
      </Button>
      {mergeFailed && (
        <Button size="sm" onClick={() => void save(false)}>
          Save over the new revision
        </Button>
      )}
      <Button size="sm" onClick={close}>
        Discard
      </Button>
    </div>
  )
  return (
    <div className={styles.editor} data-fill={fill || undefined} onKeyDownCapture={onKeyDown}>
      <Strip icon={Pencil} tone={isBehind ? 'warning' : 'neutral'} action={buttons}>
        {isBehind
          ? 'The proposal changed while you were editing. Saving merges your text with it.'
          : 'Editing the proposal. You will see the new diff before anything is written.'}
      </Strip>
      <Suspense fallback={<LoadingState />}>
        <CodeEditor
          {...{ path, cell, fill }}
          initialText={text}
          focusLine={review.takeEditLine}
          onChange={(typed) =>
            review.update((draft) => ({ editing: draft.editing && { ...draft.editing, text: typed } }))
          }
        />
      </Suspense>
    </div>
  )
}
