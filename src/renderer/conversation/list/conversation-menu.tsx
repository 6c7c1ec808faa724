import { Download, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { useId, useState, type FormEvent, type ReactNode } from 'react'
import type { ConversationSummary } from '../../../shared/conversation'
import { call } from '../../core'
import { createProjectStore } from '../../shown-project'
import {
  Button,
  Callout,
  Dialog,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  plural,
  setPreference,
  showError,
  TextField,
  useAttempt,
} from '../../ui'
import { clearUnsent } from '../prompt/unsent-prompt'

interface Request {
  kind: 'rename' | 'delete'
  summary: ConversationSummary
}

/** Kept outside the rows, which come and go while a dialog is open. */
const useRequest = createProjectStore<Request | null>(() => null)
const close = (): void => useRequest.setState(null, true)

export const askTo = (kind: Request['kind'], summary: ConversationSummary): void =>
  useRequest.setState({ kind, summary }, true)

export async function exportConversation(id: string): Promise<void> {
  const { fileName, markdown } = await call('conversation.export', { id })
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([markdown], { type: 'text/markdown' }))
  link.download = fileName
  link.click()
  URL.revokeObjectURL(link.href)
}

function RenameDialog({ summary }: { summary: ConversationSummary }): ReactNode {
  const form = useId()
  const [title, setTitle] = useState(summary.title)
  const { busy, error, attempt } = useAttempt()

  function rename(event: FormEvent): void {
    event.preventDefault()
    attempt(() => call('conversation.configure', { id: summary.id, title }).then(close))
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" busy={busy} disabled={!title.trim()}>
        Rename
      </Button>
    </>
  )
  return (
    <Dialog title="Rename the conversation" size="sm" footer={footer} onClose={close}>
      <form id={form} onSubmit={rename}>
        <TextField
          label="Title"
          autoFocus
          maxLength={200}
          value={title}
          error={error}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTitle(event.target.value)}
        />
      </form>
    </Dialog>
  )
}

function DeleteDialog({ summary: { id, title, waiting } }: { summary: ConversationSummary }): ReactNode {
  const { busy, error, attempt } = useAttempt()

  async function remove(): Promise<void> {
    await call('conversation.delete', { id })
    clearUnsent(id)
    setPreference(`scroll.${id}`, null)
    close()
  }

  const footer = (
    <>
      <Button autoFocus onClick={close}>
        Cancel
      </Button>
      <Button variant="danger" busy={busy} onClick={() => attempt(remove)}>
        Delete
      </Button>
    </>
  )
  const dropped = waiting > 0 ? ` It has ${plural(waiting, 'decision')} still open, which will be dropped.` : ''
  const description = `“${title}” will be gone for good. Your files and the timeline stay as they are.${dropped}`
  return (
    <Dialog title="Delete this conversation?" description={description} size="sm" footer={footer} onClose={close}>
      {error && <Callout tone="error">{error}</Callout>}
    </Dialog>
  )
}

export function ConversationDialogs(): ReactNode {
  const request = useRequest()
  if (!request) return null
  const Asked = request.kind === 'rename' ? RenameDialog : DeleteDialog
  return <Asked summary={request.summary} />
}

interface ConversationMenuProps {
  summary: ConversationSummary
  label: string
  align?: 'start' | 'end'
  tabIndex?: number
}

export function ConversationMenu({ summary, align, ...trigger }: ConversationMenuProps): ReactNode {
  return (
    <Menu align={align} trigger={<IconButton icon={Ellipsis} {...trigger} />}>
      <MenuItem icon={Pencil} onSelect={() => askTo('rename', summary)}>
        Rename…
      </MenuItem>
      <MenuItem icon={Download} onSelect={() => void exportConversation(summary.id).catch(showError)}>
        Export as Markdown
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} danger onSelect={() => askTo('delete', summary)}>
        Delete…
      </MenuItem>
    </Menu>
  )
}
