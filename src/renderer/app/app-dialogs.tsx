import { useState, type ReactNode } from 'react'
import { useAction, type Action } from '../actions'
import { Palette } from '../actions/palette'
import { ShortcutSheet } from '../actions/shortcut-sheet'
import { selectConversation, useSummaries } from '../conversation/conversations'
import { DoctorDialog } from '../doctor/doctor-dialog'
import { Dialog } from '../ui'
import { FolderForm } from '../welcome/folder-form'
import { useAppState } from './app-state'
import styles from './app-dialogs.module.css'
import { chooseProject, openProject } from './leave-project'

const MOST_CONVERSATIONS = 50

function PaletteWithPlaces({ onClose }: { onClose: () => void }): ReactNode {
  const { project, recentProjects } = useAppState()
  const conversations = useSummaries().slice(0, MOST_CONVERSATIONS)
  const places: Action[] = [
    ...conversations.map(({ id, title }) => ({
      id,
      title,
      group: 'Recent conversations',
      run: () => selectConversation(id),
    })),
    ...recentProjects
      .filter(({ root }) => root !== project?.root)
      .map(({ root, name }) => ({
        id: root,
        title: name,
        group: 'Recent projects',
        run: () => openProject(root),
      })),
  ]
  return <Palette places={places} onClose={onClose} />
}

/** The dialogs that work with or without a project, and the actions that open them. */
export function AppDialogs(): ReactNode {
  const { host } = useAppState()
  const [open, setOpen] = useState<'palette' | 'shortcuts' | 'folder' | 'doctor'>()
  const close = (): void => setOpen(undefined)

  useAction({
    id: 'palette.open',
    title: 'Command palette',
    group: 'View',
    keys: ['$mod+K', '$mod+Shift+P'],
    run: () => setOpen('palette'),
  })
  useAction({
    id: 'shortcuts.open',
    title: 'Keyboard shortcuts',
    group: 'View',
    keys: ['$mod+Slash', '$mod+/', 'Shift+?'],
    run: () => setOpen('shortcuts'),
  })
  useAction({
    id: 'project.open',
    title: 'Open a folder…',
    group: 'Project',
    keys: '$mod+O',
    run: () => (host === 'desktop' ? chooseProject() : setOpen('folder')),
  })
  useAction({
    id: 'doctor.open',
    title: 'Check this machine, and copy diagnostics…',
    group: 'Help',
    run: () => setOpen('doctor'),
  })

  switch (open) {
    case 'palette':
      return <PaletteWithPlaces onClose={close} />
    case 'shortcuts':
      return <ShortcutSheet onClose={close} />
    case 'doctor':
      return <DoctorDialog onClose={close} />
    case 'folder':
      return (
        <Dialog className={styles.folder} title="Open a folder" onClose={close}>
          <FolderForm onOpened={close} />
        </Dialog>
      )
    default:
      return null
  }
}
