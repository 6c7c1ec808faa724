import { ArrowUp, ImagePlus, Square, X } from 'lucide-react'
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { ConversationSummary } from '../../../shared/conversation'
import { flushSync } from 'react-dom'
import { runAction, useAction, useKeyHints } from '../../actions'
import { AgentPicker } from '../../guests/agent-picker'
import { useChosenGuest } from '../../guests/guests'
import { ServersWarning } from '../../mcp/servers-warning'
import { useMcpServers } from '../../mcp/use-servers'
import { closePage } from '../../review/page/open-page'
import { Callout, IconButton, isComposing, showError, Spacer, useCommand, useSuggestions } from '../../ui'
import { usePromptInbox } from '../prompt-inbox'
import { appendToUnsent, getUnsent, setUnsent, useUnsent } from './unsent-prompt'
import { IMAGE_TYPES, MOST_IMAGES, readImage, urlOf } from './images'
import { mentionAt, mentionOf, type Mention } from './mentions'
import { Pickers } from './pickers'
import styles from './prompt-box.module.css'
import { useSlashMenu } from './slash-menu'
import { UsageMeter } from './usage-meter'
import type { Composer } from './use-composer'
import { useRecall } from './use-recall'

const group = 'Message box'
const HINTS = [
  { group, title: 'Send, or queue while the agent works', keys: 'Enter' },
  { group, title: 'New line', keys: 'Shift+Enter' },
  { group, title: 'Bring back an earlier message', keys: 'ArrowUp' },
  { group, title: 'Attach a file of the project', keys: '@' },
  { group, title: 'Use a command', keys: '/' },
]
const NO_FILES: string[] = []

async function attach(unsentName: string, files: File[]): Promise<void> {
  if (getUnsent(unsentName).images.length + files.length > MOST_IMAGES) {
    throw new Error(`A message can carry ${MOST_IMAGES} images at most.`)
  }
  appendToUnsent(unsentName, { images: await Promise.all(files.map(readImage)) })
}

export function PromptBox({ summary, composer }: { summary?: ConversationSummary; composer: Composer }): ReactNode {
  const { unsentName } = composer
  const { text, images } = useUnsent(unsentName)
  const field = useRef<HTMLTextAreaElement>(null)
  const filePicker = useRef<HTMLInputElement>(null)
  const [typedMention, setMention] = useState<Mention>()
  const mention = typedMention && text[typedMention.start] === '@' ? typedMention : undefined
  const files = useCommand('conversation.findFiles', mention ? { query: mention.query } : null)
  const isBusy = summary !== undefined && summary.activity.kind !== 'idle'
  const isEmpty = !text.trim() && images.length === 0
  const [isFocused, setFocused] = useState(false)
  // The servers start while the first message is typed, and not merely because a project was opened.
  const [hasTyped, setTyped] = useState(false)
  if (!isEmpty && !hasTyped) setTyped(true)
  // A guest starts its own, so there Stet's are needed only for their prompts.
  const isForGuest = useChosenGuest(summary) !== undefined
  const servers = useMcpServers(isForGuest ? text.startsWith('/') : hasTyped || isBusy).data ?? []
  const invitation =
    composer.choices?.isPlanning && !isForGuest ? 'Describe what to plan…' : 'Ask a question, or describe a change…'
  const addImages = (added: FileList): void => void attach(unsentName, [...added]).catch(showError)

  useKeyHints(HINTS)
  useAction({
    id: 'prompt.focus',
    title: 'Go to the message box',
    group,
    keys: '$mod+L',
    run() {
      flushSync(closePage)
      field.current?.focus()
    },
  })
  useEffect(() => {
    if (document.activeElement === document.body) field.current?.focus()
  }, [])

  const inbox = usePromptInbox()
  useEffect(() => {
    if (inbox.length === 0) return
    for (const added of inbox) appendToUnsent(unsentName, { text: added })
    usePromptInbox.setState([], true)
    field.current?.focus()
  }, [inbox, unsentName])

  const mentions = useSuggestions({
    label: 'Files',
    values: files.data ?? NO_FILES,
    preselect: true,
    className: styles.mentions,
    onPick(path) {
      if (!field.current || !mention) return
      field.current.setRangeText(mentionOf(path), mention.start, field.current.selectionStart, 'end')
      setUnsent(unsentName, { text: field.current.value })
      setMention(undefined)
    },
    onDismiss: () => setMention(undefined),
  })

  const setText = (changed: string): void => setUnsent(unsentName, { text: changed })
  const handleRecall = useRecall(() => getUnsent(unsentName).text, setText)
  const slashMenu = useSlashMenu({
    text,
    isFocused,
    isForGuest,
    isLoading: servers.some(({ state }) => state.kind === 'starting'),
    setText,
  })
  const suggestions = slashMenu.list ? slashMenu : mentions

  const send = (): void => void (slashMenu.runTyped() || composer.send())

  function handleKey(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (suggestions.handleKey(event) || isComposing(event) || handleRecall(event)) return
    if (['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(event.key)) setMention(undefined)
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    setMention(undefined)
    send()
  }

  return (
    <>
      {composer.error && <Callout tone="error">{composer.error}</Callout>}
      <div
        className={styles.box}
        data-yields={(isEmpty && Boolean(summary?.waiting)) || undefined}
        onDrop={({ dataTransfer }) => addImages(dataTransfer.files)}
      >
        {suggestions.list}
        {slashMenu.hint}
        {images.length > 0 && (
          <ul className={styles.images}>
            {images.map((image, index) => (
              <li key={index}>
                <img src={urlOf(image)} alt={`Attached image ${index + 1}`} />
                <IconButton
                  icon={X}
                  variant="secondary"
                  label={`Remove image ${index + 1}`}
                  onClick={() => setUnsent(unsentName, { images: images.toSpliced(index, 1) })}
                />
              </li>
            ))}
          </ul>
        )}
        <textarea
          ref={field}
          className={styles.field}
          aria-label="Message"
          placeholder={isBusy ? 'Add to what the agent is doing…' : invitation}
          value={text}
          onChange={({ target }) => {
            setUnsent(unsentName, { text: target.value })
            setMention(mentionAt(target.value, target.selectionStart))
          }}
          onKeyDown={handleKey}
          onMouseDown={() => setMention(undefined)}
          onFocus={() => setFocused(true)}
          onBlur={() => {
            setMention(undefined)
            setFocused(false)
          }}
          onPaste={(event) => {
            // Office programs put a picture of copied text beside the text itself.
            const { files: pasted, types } = event.clipboardData
            if (pasted.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
            event.preventDefault()
            addImages(pasted)
          }}
          {...suggestions.fieldProps}
        />
        <div className={styles.toolbar}>
          <AgentPicker summary={summary}>
            <Pickers composer={composer} />
          </AgentPicker>
          <Spacer />
          <ServersWarning servers={servers} />
          {summary && <UsageMeter summary={summary} />}
          <IconButton icon={ImagePlus} label="Attach an image" onClick={() => filePicker.current?.click()} />
          {isBusy && (
            <IconButton
              className={styles.stop}
              icon={Square}
              variant="secondary"
              label="Stop"
              keys="$mod+Period"
              onClick={({ detail: clicks }) => {
                // Stop takes the place of Send, and so would get the second half of a double click.
                if (clicks < 2) runAction('conversation.stop')
                field.current?.focus()
              }}
            />
          )}
          {!(isBusy && isEmpty) && (
            <IconButton
              icon={ArrowUp}
              variant="primary"
              label={isBusy ? 'Queue' : 'Send'}
              keys="Enter"
              disabled={isEmpty}
              onClick={() => {
                send()
                field.current?.focus()
              }}
            />
          )}
        </div>
        <input
          ref={filePicker}
          type="file"
          accept={IMAGE_TYPES.join()}
          multiple
          hidden
          onChange={({ target }) => {
            if (target.files) addImages(target.files)
            target.value = ''
          }}
        />
      </div>
    </>
  )
}
