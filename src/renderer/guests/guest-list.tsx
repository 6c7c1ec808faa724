import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import type { GuestInfo } from '../../shared/guest'
import { Names } from '../draft/names'
import { Badge, Button, Callout, CopyButton, LoadingState } from '../ui'
import { preferGuest, useGuests, usePreferredGuest } from './guests'
import styles from './guests.module.css'

function Command({ command, label }: { command: string; label: string }): ReactNode {
  return (
    <div className={styles.copyable}>
      <code className="truncate" title={command}>
        {command}
      </code>
      <CopyButton text={command} label={label} />
    </div>
  )
}

function GuestRow({ guest, isDetailed }: { guest: GuestInfo; isDetailed?: boolean }): ReactNode {
  const { name, title, command, isInstalled, install, signIn, writable } = guest
  const isPreferred = usePreferredGuest()?.name === name
  return (
    <li aria-label={title}>
      <div className={styles.guest}>
        <strong>{title}</strong>
        {isInstalled ? (
          <Button
            size="sm"
            icon={isPreferred ? Check : undefined}
            aria-pressed={isPreferred}
            onClick={() => preferGuest(isPreferred ? null : { name, choices: {} })}
          >
            {isPreferred ? 'Used for new conversations' : 'Use'}
          </Button>
        ) : install ? (
          <Command command={install} label={`Copy the command that installs ${title}`} />
        ) : (
          <Badge>{command} was not found</Badge>
        )}
      </div>
      {isDetailed && (
        <p className={styles.faint}>
          {!isInstalled && 'Not installed. '}
          {signIn && (
            <>
              Signs in with <code>{signIn}</code>.{' '}
            </>
          )}
          {writable.length > 0 && (
            <>
              Outside the draft it can write <Names names={writable} />.
            </>
          )}
        </p>
      )}
    </li>
  )
}

/** Every guest, to choose or to install. */
export function GuestList({ isDetailed }: { isDetailed?: boolean }): ReactNode {
  const { guests, error } = useGuests()
  if (error) return <Callout tone="error">{error}</Callout>
  if (!guests) return <LoadingState />
  return (
    <ul className={styles.guests} aria-label="Other agents">
      {guests.map((guest) => (
        <GuestRow key={guest.name} {...{ guest, isDetailed }} />
      ))}
    </ul>
  )
}

export function GuestSettings(): ReactNode {
  return (
    <section className={styles.settings}>
      <p className={styles.faint}>
        Another agent works in a draft, with its own sign-in and the network open. You review its changes as you do
        Stet’s. To add one that speaks the Agent Client Protocol, name it under <code>agents</code> in your settings
        file.
      </p>
      <GuestList isDetailed />
    </section>
  )
}
