import { Check, ChevronRight, Plug } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { CallSummary, PromptImage, ToolItem } from '../../shared/conversation'
import { MCP_CALL } from '../../shared/mcp'
import shared from '../commands/commands.module.css'
import { ExactText } from '../commands/exact-text'
import { QuestionPrompt } from '../commands/question-prompt'
import { useQuestion } from '../commands/questions'
import { urlOf } from '../conversation/prompt/images'
import { useToggle } from '../conversation/transcript/toggled'
import { CommandFiles } from '../timeline/command-files'
import { Badge, Button, Card, CardHeader, CopyButton, Dialog, Spinner } from '../ui'
import styles from './call-card.module.css'

const FOLDED_LINES = 6
const FOLDED_CHARACTERS = 600

function Status({ item: { status, ranIn, queued, ending } }: { item: ToolItem }): ReactNode {
  if (status === 'done') return <Badge icon={Check}>Done</Badge>
  if (ending === 'stopped') return <Badge>Stopped</Badge>
  if (status === 'error') return ranIn ? <Badge tone="danger">Failed</Badge> : <Badge>Not done</Badge>
  if (queued) return <Badge>Queued</Badge>
  return (
    <Badge>
      <Spinner /> Running
    </Badge>
  )
}

/** A string stands bare, unless it could then be taken for another kind of value. */
function shownValue(value: unknown): string {
  if (typeof value !== 'string') return JSON.stringify(value, null, JSON.stringify(value).length > 80 ? 2 : 0)
  return /^$|^[\s"[{]|\s$|^(true|false|null|-?[\d.]+)$/.test(value) && !value.includes('\n')
    ? JSON.stringify(value)
    : value
}

function Arguments({ given, isWhole }: { given: unknown; isWhole: boolean }): ReactNode {
  const entries = typeof given === 'object' && given !== null ? Object.entries(given) : []
  if (entries.length === 0) return <p className={styles.none}>No arguments</p>
  return (
    <div
      className={styles.arguments}
      role="group"
      aria-label="Arguments"
      data-whole={isWhole || undefined}
      tabIndex={isWhole ? undefined : 0}
    >
      <dl>
        {entries.map(([name, value]) => (
          <div key={name}>
            <dt>
              <ExactText text={name} />
            </dt>
            <dd>
              <ExactText text={shownValue(value)} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  )
}

function Result({ id, text }: { id: string; text: string }): ReactNode {
  const [isWhole, toggle] = useToggle(id)
  const opening = text.slice(0, FOLDED_CHARACTERS).split('\n', FOLDED_LINES).join('\n')
  const isLong = opening.length < text.length
  return (
    <div className={shared.output}>
      <pre role="group" aria-label="Result" tabIndex={0}>
        {isLong && !isWhole ? `${opening}…` : text}
      </pre>
      {isLong && (
        <Button
          variant="ghost"
          size="sm"
          className={styles.unfold}
          aria-expanded={isWhole}
          data-disclosure
          onClick={toggle}
        >
          {isWhole ? 'Show less' : 'Show all'}
        </Button>
      )}
    </div>
  )
}

function Images({ images }: { images: PromptImage[] }): ReactNode {
  const [enlarged, setEnlarged] = useState<PromptImage>()
  return (
    <div className={styles.images}>
      {images.map((image, index) => (
        <button key={index} onClick={() => setEnlarged(image)}>
          <img src={urlOf(image)} alt={`Image ${index + 1} of the result`} />
        </button>
      ))}
      {enlarged && (
        <Dialog title="Image" size="lg" onClose={() => setEnlarged(undefined)}>
          <img className={styles.enlarged} src={urlOf(enlarged)} alt="The image, enlarged" tabIndex={0} />
        </Dialog>
      )}
    </div>
  )
}

/** The result as the agent got it, without what the rest of the card shows. While it runs, its latest progress. */
function resultOf({ status, text, effects = '', images }: ToolItem): string {
  if (status === 'running') return text.trimEnd().split('\n').at(-1) ?? ''
  const words = text.replace(effects, '')
  return (images ? words.replace(/^\[image\](\n|$)/gm, '') : words).trim()
}

export function McpCallCard({ item, server, tool }: { item: ToolItem } & NonNullable<CallSummary['mcp']>): ReactNode {
  const question = useQuestion(item.id)
  const stored = item.name === MCP_CALL ? item.input.arguments : item.input
  // The item's copy of a long argument is cut, and the person must see all that they allow.
  const given: unknown = question?.subject.kind === 'mcp' ? JSON.parse(question.subject.input) : stored
  const result = resultOf(item)

  return (
    <Card tone={question ? 'waiting' : 'neutral'} role="group" aria-label={`MCP tool ${tool}`}>
      <CardHeader>
        <Plug />
        <span className={styles.title}>
          <span className="truncate">{server}</span>
          <ChevronRight />
          <code className="truncate">{tool}</code>
        </span>
        {question ? <Badge tone="waiting">Waiting</Badge> : <Status item={item} />}
        {item.status === 'done' && result && <CopyButton text={result} label="Copy result" />}
      </CardHeader>
      {item.partial ? <p className={styles.none}>…</p> : <Arguments given={given} isWhole={question !== undefined} />}
      {result && (item.ranIn ? <Result id={item.id} text={result} /> : <p className={shared.refusal}>{result}</p>)}
      {item.images && <Images images={item.images} />}
      <div className={styles.question}>
        <QuestionPrompt callId={item.id} />
      </div>
      {item.effects && <p className={styles.caution}>This changed your project itself, not the draft.</p>}
      {item.entries && <CommandFiles of={{ ids: item.entries }} />}
    </Card>
  )
}
