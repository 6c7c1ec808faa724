import {
  ChevronDown,
  Command,
  Folder,
  FolderOpen,
  KeyRound,
  Keyboard,
  LogOut,
  PanelBottom,
  PanelLeft,
  PanelRight,
  Plus,
  Settings,
  Stethoscope,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { ProjectInfo } from '../../shared/app'
import { runAction, useAction } from '../actions'
import { ChangesButton } from '../changes/changes-button'
import { ConversationMenu } from '../conversation/list/conversation-menu'
import { useCurrentSummary } from '../conversation/conversations'
import { Badge, Button, IconButton, Menu, MenuItem, MenuSeparator, showError, Spacer } from '../ui'
import { useAppState } from './app-state'
import { closeProject, openProject } from './leave-project'
import { PaneToggle } from './pane-toggle'
import styles from './title-bar.module.css'

const MOST_RECENT = 6

function ProjectMenu({ project }: { project: ProjectInfo }): ReactNode {
  const others = useAppState().recentProjects.filter(({ root }) => root !== project.root)
  const closeTitle = project.isDemo ? 'Leave the demo' : 'Close the project'
  useAction({ id: 'project.close', title: closeTitle, group: 'Project', run: closeProject })

  const trigger = (
    <Button className={styles.project} variant="ghost" aria-label={`Project ${project.name}`} title={project.root}>
      <span className="truncate">{project.name}</span>
      <ChevronDown />
    </Button>
  )
  return (
    <Menu align="start" trigger={trigger}>
      <MenuItem icon={FolderOpen} keys="$mod+O" onSelect={() => runAction('project.open')}>
        Open a folder…
      </MenuItem>
      {others.slice(0, MOST_RECENT).map(({ root, name }) => (
        <MenuItem key={root} icon={Folder} onSelect={() => void openProject(root).catch(showError)}>
          {name}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={KeyRound} onSelect={() => runAction('key.open')}>
        Set the API key…
      </MenuItem>
      <MenuItem icon={Plus} onSelect={() => runAction('provider.add')}>
        Add a provider…
      </MenuItem>
      <MenuItem icon={Keyboard} keys="$mod+Slash" onSelect={() => runAction('shortcuts.open')}>
        Keyboard shortcuts
      </MenuItem>
      <MenuItem icon={Stethoscope} onSelect={() => runAction('doctor.open')}>
        Check this machine…
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => runAction('project.close')}>
        {closeTitle}
      </MenuItem>
    </Menu>
  )
}

export function TitleBar({ project }: { project: ProjectInfo }): ReactNode {
  const summary = useCurrentSummary()
  return (
    <header className={styles.bar}>
      <PaneToggle pane="conversations" icon={PanelLeft} keys="$mod+B" />
      <ProjectMenu project={project} />
      <span className={styles.slash} aria-hidden />
      <h1 className={`${styles.title} truncate`}>{summary?.title ?? 'New conversation'}</h1>
      {summary && <ConversationMenu summary={summary} label="Conversation actions" align="start" />}
      <Spacer />
      {project.isDemo && (
        <Badge className={styles.demo} tone="accent">
          Demo: the replies are scripted
        </Badge>
      )}
      <ChangesButton />
      <IconButton icon={Command} label="Command palette" keys="$mod+K" onClick={() => runAction('palette.open')} />
      <PaneToggle pane="terminal" icon={PanelBottom} keys="Control+Backquote" />
      <PaneToggle pane="timeline" icon={PanelRight} keys="$mod+Shift+H" />
      <IconButton icon={Settings} label="Settings" keys="$mod+Comma" onClick={() => runAction('settings.open')} />
    </header>
  )
}
