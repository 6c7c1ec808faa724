import { SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { newTerminal } from '../terminal/actions'
import { Button, Callout, Tooltip, useCommand } from '../ui'
import { reloadGuests, useGuestOf, useGuests, type ChosenGuest } from './guests'
import styles from './guests.module.css'

function InTerminal({ command, children }: { command: string; children: string }): ReactNode {
  return (
    <Tooltip content="Types it in a terminal, and leaves Enter to you">
      <Button size="sm" icon={SquareTerminal} onClick={() => newTerminal(command)}>
        {children}
      </Button>
    </Tooltip>
  )
}

/** For a turn that failed for want of one of these steps. */
export function SetupButton({ conversation, step }: { conversation: string; step: 'install' | 'sign-in' }): ReactNode {
  const info = useGuestOf(conversation)?.info
  const command = step === 'install' ? info?.install : info?.signIn
  return command && <InTerminal command={command}>{step === 'install' ? 'Install' : 'Sign in'}</InTerminal>
}

function NotInstalled({ guest: { title, info } }: { guest: ChosenGuest }): ReactNode {
  const actions = (
    <>
      {info?.install && <InTerminal command={info.install}>Install</InTerminal>}
      <Button size="sm" onClick={reloadGuests}>
        Look again
      </Button>
    </>
  )
  return (
    <Callout tone="warning" action={actions}>
      {info ? `${title} needs ${info.command}, which is not installed.` : `Your settings no longer name ${title}.`}
      {info?.install && <code className={styles.command}>{info.install}</code>}
    </Callout>
  )
}

/** What the person should know before they send a guest anything. */
export function GuestNotice({ guest, isNew }: { guest: ChosenGuest; isNew: boolean }): ReactNode {
  const { guests } = useGuests()
  const sandbox = useCommand('draft.system', {}).data?.sandbox
  // In a conversation the failed turn says so.
  if (isNew && guests && !guest.info?.isInstalled) return <NotInstalled guest={guest} />
  return (
    sandbox?.kind === 'none' && (
      <Callout tone="warning">
        There is no sandbox, so nothing keeps {guest.title} inside the draft. It can reach all that you can.{' '}
        {sandbox.cure}
      </Callout>
    )
  )
}
