import { Check, Folder, FolderLock, Globe, Shield, ShieldOff, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ToolItem } from '../../shared/conversation'
import { Names } from '../draft/names'
import { RunOnProject } from '../draft/not-applied'
import { CallProposal } from '../review/call-proposal'
import { showTerminal } from '../terminal/actions'
import { useTerminals } from '../terminal/store'
import { CommandFiles } from '../timeline/command-files'
import { Badge, Button, Card, CardHeader, CopyButton, Spinner } from '../ui'
import { CommandOutput } from './command-output'
import styles from './commands.module.css'
import { ExactText } from './exact-text'
import { QuestionPrompt } from './question-prompt'
import { useQuestion } from './questions'
import { Walls } from './walls'

/** The item's copy of a much longer command is cut, and must not be run. */
const LONGEST_OFFERED = 2000

const PLACES = {
  sandbox: { icon: Shield, name: 'Contained', meaning: 'It ran in the sandbox, on a private copy of the project.' },
  draft: {
    icon: ShieldOff,
    name: 'In the draft, not contained',
    meaning: 'This machine has no sandbox, so it could reach all that you can.',
  },
  guest: {
    icon: Globe,
    name: 'In the draft, network open',
    meaning: 'It ran in the agent’s sandbox, which has the network and the agent’s own folders.',
  },
  project: { icon: Folder, name: 'On the project', meaning: 'It ran on your own files, outside the sandbox.' },
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')

function Place({ ranIn }: { ranIn: keyof typeof PLACES }): ReactNode {
  const { icon: Icon, name, meaning } = PLACES[ranIn]
  return (
    <span className={styles.place} data-place={ranIn} title={meaning}>
      <Icon />
      {name}
    </span>
  )
}

function LentWrites({ folders, command }: { folders: string[]; command: string }): ReactNode {
  return (
    <div className={styles.walls}>
      <div className={styles.wall}>
        <FolderLock />
        <p>
          What it wrote in <Names names={folders} /> stays private, and never reaches the project.
        </p>
        {command.length <= LONGEST_OFFERED && <RunOnProject command={command} />}
      </div>
    </div>
  )
}

function ExitStatus({ code }: { code: number }): ReactNode {
  return code === 0 ? <Badge icon={Check}>Exit 0</Badge> : <Badge tone="danger">Exit {code}</Badge>
}

function BackgroundStatus({ id }: { id: string }): ReactNode {
  const terminal = useTerminals(({ terminals }) => terminals?.find((other) => other.id === id))
  if (!terminal) return <Badge>Ended</Badge>
  return (
    <>
      <Button variant="ghost" size="sm" onClick={() => showTerminal(id)}>
        Show terminal
      </Button>
      {terminal.exitCode === undefined ? (
        <Badge tone="accent">In the background</Badge>
      ) : (
        <ExitStatus code={terminal.exitCode} />
      )}
    </>
  )
}

function Status({ item: { status, ending, terminal, text, queued, ranIn } }: { item: ToolItem }): ReactNode {
  if (terminal) return <BackgroundStatus id={terminal} />
  if (typeof ending === 'number') return <ExitStatus code={ending} />
  if (ending === 'timed-out') return <Badge tone="danger">Timed out</Badge>
  if (ending === 'stopped') return <Badge>Stopped</Badge>
  // Not every guest tells an exit status.
  if (status === 'done' && ranIn) return <Badge icon={Check}>Done</Badge>
  if (status !== 'running') return <Badge>{text ? 'Not done' : 'No result'}</Badge>
  if (queued) return <Badge>Queued</Badge>
  return (
    <Badge>
      <Spinner /> Running
    </Badge>
  )
}

/** The result as the agent got it, without what the rest of the card already says. */
function outputOf({ text: told, ending, effects }: ToolItem): string {
  const text = effects ? told.replace(effects, '').trimEnd() : told
  if (ending === 0) return text === '(no output)' ? '' : text
  const status = `Exit status ${ending}`
  return text.endsWith(status) ? text.slice(0, -status.length).trimEnd() : text
}

export function CommandCard({ conversation, item }: { conversation: string; item: ToolItem }): ReactNode {
  const question = useQuestion(item.id)
  // The item's copy of a long command is cut, and the person must see all that they allow.
  const command = question && 'command' in question.subject ? question.subject.command : textOf(item.input.command)
  const { walls = [], lentWrites = [] } = item
  const hasRun = item.status !== 'error' || item.ending !== undefined
  const recorded = item.entries ? { ids: item.entries } : item.run
  const output = item.terminal ? '' : outputOf(item)

  return (
    <>
      <Card tone={question ? 'waiting' : 'neutral'} role="group" aria-label="Command">
        <CardHeader>
          <SquareTerminal />
          <span className={`${styles.title} truncate`}>{textOf(item.input.description) || 'Command'}</span>
          {question && item.input.run_in_background === true && <Badge>In the background</Badge>}
          {item.ranIn && <Place ranIn={item.ranIn} />}
          {question ? <Badge tone="waiting">Waiting</Badge> : <Status item={item} />}
          <CopyButton text={command} label="Copy command" />
        </CardHeader>
        <pre className={styles.command} data-whole={question && ''} tabIndex={question ? undefined : 0}>
          <span>
            <ExactText text={command} />
          </span>
        </pre>
        {output && (hasRun ? <CommandOutput text={output} /> : <p className={styles.refusal}>{output}</p>)}
        <QuestionPrompt callId={item.id} />
        {walls.length > 0 && <Walls {...{ conversation, walls }} callId={item.id} />}
        {lentWrites.length > 0 && <LentWrites folders={lentWrites} command={command} />}
        {recorded && <CommandFiles of={recorded} />}
      </Card>
      <div className={styles.changes}>
        <CallProposal conversation={conversation} callId={item.id} fallback={null} />
      </div>
    </>
  )
}
