import { Pencil } from 'lucide-react'
import { lazy, Suspense, useState, type KeyboardEvent, type ReactNode } from 'react'
import { Strip } from '../../diff/notes'
import { Button, LoadingState } from '../../ui'
import { isPress } from '../keys'
import { keptText, type Section } from '../sections'
import { inOrder, sendChoice } from '../state/commands'
import { loadDiff } from '../state/diffs'
import { filesOf } from '../state/store'
import { setUnsavedEdit, unsavedEditOf, type UnsavedEdit } from '../state/unsaved-edit'
import { changeView, viewOf } from '../state/view'
import type { Review } from '../use-review'
import styles from './file.module.css'

const CodeEditor = lazy(() => import('../../diff/code/code-editor'))

interface TextEditorProps {
  review: Review
  file: number
  edit: UnsavedEdit
  /** As the newest revision has it. */
  section: Section | undefined
  fill?: boolean
}

export function TextEditor({ review, file, edit, section, fill }: TextEditorProps): ReactNode {
  const { path, cellId, base, text } = edit
  const { id } = review
  const [isSaving, setIsSaving] = useState(false)
  const [mergeFailed, setMergeFailed] = useState(false)
  const isBehind = !section || keptText(section) !== base

  function close(): void {
    review.refocus()
    setUnsavedEdit(id, null)
  }

  async function save(merge: boolean): Promise<void> {
    if (text === base) return close()
    if (isSaving) return
    setIsSaving(true)
    const isSaved = await inOrder(id, async () => {
      await sendChoice(id, file, { kind: 'reword', cellId, text, base: merge ? base : undefined })
      // The editor gives way to the new diff, and not to the old one first.
      const saved = filesOf(id).find((other) => other.id === file)
      if (saved) await loadDiff(id, saved)
      close()
    })
    setIsSaving(false)
    if (!isSaved) setMergeFailed(isBehind)
  }

  /** Given once, so that an editor that is drawn again takes no focus. */
  function takeEditLine(): number | undefined {
    const { editLine } = viewOf(id)
    changeView(id, { editLine: undefined })
    return editLine
  }

  function keep(typed: string): void {
    const present = unsavedEditOf(id)
    if (present) setUnsavedEdit(id, { ...present, text: typed })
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
      <Button size="sm" keys="$mod+Enter" variant="primary" busy={isSaving} onClick={() => void save(true)}>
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
          : 'Editing what would be written. You will see the new diff before you accept.'}
      </Strip>
      <Suspense fallback={<LoadingState />}>
        <CodeEditor
          {...{ path, fill }}
          cell={section?.cell}
          initialText={text}
          focusLine={takeEditLine}
          onChange={keep}
        />
      </Suspense>
    </div>
  )
}
