import { Folder } from 'lucide-react'
import { useState, type FormEvent, type ReactNode } from 'react'
import { openProject } from '../app/leave-project'
import { Button, TextField, useAttempt, useCommand, useSuggestions } from '../ui'
import styles from './forms.module.css'

const NONE: string[] = []

/** Opens a folder by its typed path, on the machine that the core runs on. */
export function FolderForm({ onOpened }: { onOpened?: () => void }): ReactNode {
  const [path, setPath] = useState('')
  const [isCompleting, setCompleting] = useState(false)
  const { busy, error, attempt, clearError } = useAttempt()
  const folders = useCommand('app.completeFolder', isCompleting && path ? { typed: path } : null)

  function type(typed: string): void {
    setPath(typed)
    setCompleting(true)
    clearError()
  }

  const suggestions = useSuggestions({
    label: 'Folders',
    values: folders.data ?? NONE,
    className: styles.suggestions,
    onPick: (folder) => type(/[\\/]$/.test(folder) ? folder : `${folder}/`),
    onDismiss: () => setCompleting(false),
  })

  function open(event: FormEvent): void {
    event.preventDefault()
    setCompleting(false)
    attempt(() => openProject(path).then((isOpened) => isOpened && onOpened?.()))
  }

  return (
    <form className={styles.row} onSubmit={open}>
      <TextField
        className={styles.field}
        label="Project folder"
        placeholder="~/code/my-project"
        icon={Folder}
        mono
        autoFocus
        value={path}
        error={error}
        onChange={(event) => type(event.target.value)}
        onKeyDown={suggestions.handleKey}
        onBlur={() => setCompleting(false)}
        {...suggestions.fieldProps}
      />
      <Button type="submit" variant="primary" busy={busy} disabled={!path.trim()}>
        Open
      </Button>
      {suggestions.list}
    </form>
  )
}
