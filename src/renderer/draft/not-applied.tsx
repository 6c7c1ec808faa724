import { FolderLock, ShieldOff, SquareTerminal, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DraftStatus } from '../../shared/draft'
import { ExactText } from '../commands/exact-text'
import { Strip } from '../diff/notes'
import { typeInTerminal } from '../terminal/actions'
import { Button, IconButton, setPreference, Tooltip, useCommand, usePreference } from '../ui'
import styles from './draft.module.css'
import { Names } from './names'
import { SANDBOXES } from './sandbox'

type Lent = DraftStatus['lent']

const offerName = (conversation: string): string => `draft.lent.${conversation}`
const foldersOf = (lent: Lent): string[] => lent.map(({ folder }) => folder)
const commandsOf = (lent: Lent): string[] => [...new Set(lent.flatMap(({ commands }) => commands))]

/** What Apply leaves out, and what was never held back. */
export function NotApplied({ status }: { status: DraftStatus | undefined }): ReactNode {
  const sandbox = useCommand('draft.system', {}).data?.sandbox
  const { lent = [], leftovers = [] } = status ?? {}
  const commands = commandsOf(lent)
  return (
    <>
      {sandbox?.kind === 'none' && (
        <Strip icon={ShieldOff} tone="warning">
          {SANDBOXES.none.meaning} {sandbox.cure}
        </Strip>
      )}
      {lent.length + leftovers.length > 0 && (
        <Strip icon={FolderLock}>
          {lent.length > 0 && (
            <>
              What was written in <Names names={foldersOf(lent)} /> is not applied.{' '}
            </>
          )}
          {commands.length > 0 && (
            <>
              After Apply, Stet offers to run <Names names={commands} /> on the project.{' '}
            </>
          )}
          {leftovers.length > 0 && (
            <>
              New ignored files are not applied: <Names names={leftovers} />.
            </>
          )}
        </Strip>
      )}
    </>
  )
}

export function RunOnProject({ command }: { command: string }): ReactNode {
  return (
    <Tooltip content="Types it in a terminal on the project, and leaves Enter to you">
      <Button size="sm" variant="ghost" icon={SquareTerminal} onClick={() => typeInTerminal(command)}>
        Run on the project
      </Button>
    </Tooltip>
  )
}

/** The draft's private layer ends with it, so the window remembers the offer. */
export function offerLentCommands(conversation: string, lent: Lent): void {
  setPreference(offerName(conversation), commandsOf(lent).length > 0 ? lent : null)
}

export function LentCommandsOffer({ conversation }: { conversation: string }): ReactNode {
  const [lent, setLent] = usePreference<Lent | null>(offerName(conversation), null)
  if (!lent) return null
  return (
    <section className={styles.offer} aria-label="Not applied">
      <div>
        <FolderLock />
        <p>
          What the draft wrote in <Names names={foldersOf(lent)} /> was not applied.
        </p>
        <IconButton icon={X} label="Hide this" onClick={() => setLent(null)} />
      </div>
      {commandsOf(lent).map((command) => (
        <div key={command}>
          <code className="truncate" title={command}>
            <ExactText text={command} />
          </code>
          <RunOnProject command={command} />
        </div>
      ))}
    </section>
  )
}
