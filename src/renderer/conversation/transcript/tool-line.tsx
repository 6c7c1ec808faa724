import {
  Bot,
  BookOpen,
  ChevronRight,
  FileOutput,
  FilePen,
  FilePlus,
  FileSearch,
  FileText,
  FileX,
  Folder,
  Globe,
  MessageCircleQuestionMark,
  Search,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { ToolItem } from '../../../shared/conversation'
import { QuestionPrompt } from '../../commands/question-prompt'
import { Badge, FilePath, Spinner } from '../../ui'
import styles from './rows.module.css'
import { useToggle } from './toggled'

const ICONS = new Map<string, LucideIcon>(
  Object.entries({
    Read: FileText,
    Edit: FilePen,
    MultiEdit: FilePen,
    NotebookEdit: FilePen,
    Write: FilePlus,
    Delete: FileX,
    Move: FileOutput,
    Glob: FileSearch,
    Grep: Search,
    LS: Folder,
    BashOutput: SquareTerminal,
    KillShell: SquareTerminal,
    Skill: BookOpen,
    Agent: Bot,
    WebFetch: Globe,
    AskUserQuestion: MessageCircleQuestionMark,
  }),
)
const SHOWN_OUTPUT = 20_000
const SHOWN_REFUSAL = 600

const cut = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text)

function Output({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <pre className={styles.output} role="group" aria-label={label} tabIndex={0}>
      {cut(text, SHOWN_OUTPUT)}
    </pre>
  )
}

/** A tool call on one line, which opens on what the agent was told. A refusal is always in view. */
export function ToolLine({ item }: { item: ToolItem }): ReactNode {
  const [isToggled, toggle] = useToggle(item.id)
  const { verb, path, code, aside } = item.summary
  const icon = { Icon: ICONS.get(item.name) ?? Wrench }
  const isRefused = item.status === 'error'
  // A sub-agent's line folds the rows of its work, which start unfolded.
  const isAgent = item.name === 'Agent'
  const isAnswered = item.name === 'AskUserQuestion' && item.status === 'done'
  const isOpen = isToggled !== (isAgent || isAnswered)
  const showsDetails = isOpen && !isAgent

  return (
    <div data-tool={item.name}>
      <button className={styles.line} aria-expanded={isOpen} data-disclosure onClick={toggle}>
        {item.status === 'running' ? <Spinner label="Running" /> : <icon.Icon />}
        <span className={styles.verb}>{verb}</span>
        {path && <FilePath path={path} />}
        {code && <code className="truncate">{code}</code>}
        {aside && <span className={`${styles.aside} truncate`}>{aside}</span>}
        {isRefused && <Badge>Not done</Badge>}
        <ChevronRight className={styles.chevron} />
      </button>
      <div className={styles.question}>
        <QuestionPrompt callId={item.id} />
      </div>
      {isRefused && <p className={styles.refusal}>{cut(item.text, showsDetails ? SHOWN_OUTPUT : SHOWN_REFUSAL)}</p>}
      {showsDetails &&
        (item.status === 'done' ? (
          <Output label="Result" text={item.text || 'Nothing came back.'} />
        ) : (
          <Output label="Input" text={JSON.stringify(item.input, null, 2)} />
        ))}
    </div>
  )
}
