import { Eye, Map as MapIcon, Pencil, Quote } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import type { ProposedPlan, ToolItem } from '../../shared/conversation'
import { runAction } from '../actions'
import { useQuestion } from '../commands/questions'
import { Markdown } from '../conversation/markdown/markdown'
import { call } from '../core'
import { createProjectStore } from '../shown-project'
import { Badge, Button, Callout, Card, CardHeader, CopyButton, showToast, TextArea, useAttempt } from '../ui'
import styles from './steering.module.css'

interface Typed {
  text?: string
  comments?: string
  isEditing?: boolean
}

/** By question. It lives here because a card unmounts when it is scrolled away. */
const useTyped = createProjectStore<Record<string, Typed>>(() => ({}))

const VERDICTS = { approved: 'Approved', 'sent-back': 'Changes requested', none: 'Not approved' }

function Head({ text, children }: { text: string; children: ReactNode }): ReactNode {
  return (
    <CardHeader className={styles.head}>
      <MapIcon />
      <span>Plan</span>
      <CopyButton text={text} />
      {children}
    </CardHeader>
  )
}

function WaitingPlan({ question, proposed }: { question: string; proposed: string }): ReactNode {
  const { text = proposed, comments = '', isEditing = false } = useTyped((all) => all[question]) ?? {}
  const type = (change: Typed): void => useTyped.setState((all) => ({ [question]: { ...all[question], ...change } }))
  const { attempt, busy, error } = useAttempt()
  const body = useRef<HTMLDivElement>(null)
  const commentField = useRef<HTMLTextAreaElement>(null)

  function answer(isApproved: boolean): void {
    attempt(async () => {
      await call('question.answer', { id: question, answer: { kind: 'plan', isApproved, text, comments } })
      runAction('prompt.focus')
    })
  }

  function quoteSelection(): void {
    const selection = getSelection()
    const selected = body.current?.contains(selection?.anchorNode ?? null) && selection?.toString().trim()
    if (!selected) return showToast('First select the part of the plan that your comment is about.')
    type({ comments: `${comments.trimEnd()}\n\n${selected.replace(/^/gm, '> ')}\n`.trimStart() })
    commentField.current?.focus()
  }

  return (
    <Card tone="waiting" role="group" aria-label="Plan">
      <Head text={text}>
        <Button
          variant="ghost"
          size="sm"
          icon={isEditing ? Eye : Pencil}
          onClick={() => type({ isEditing: !isEditing })}
        >
          {isEditing ? 'Preview' : 'Edit'}
        </Button>
      </Head>
      <div ref={body} className={styles.plan}>
        {isEditing ? (
          <TextArea
            className={styles.planEditor}
            label="The plan, in Markdown"
            mono
            autoFocus
            value={text}
            onChange={({ target }) => type({ text: target.value })}
          />
        ) : (
          <Markdown text={text} />
        )}
      </div>
      <div className={styles.planFoot}>
        <TextArea
          ref={commentField}
          label="Comments on the plan"
          placeholder="Say what should be different"
          value={comments}
          onChange={({ target }) => type({ comments: target.value })}
        />
        {error && <Callout tone="error">{error}</Callout>}
        <div className={styles.answers}>
          {!isEditing && (
            <Button
              className={styles.quote}
              variant="ghost"
              icon={Quote}
              onMouseDown={(event) => event.preventDefault()}
              onClick={quoteSelection}
            >
              Quote the selection
            </Button>
          )}
          <Button disabled={busy || (!comments.trim() && text === proposed)} onClick={() => answer(false)}>
            Request changes
          </Button>
          <Button variant="primary" busy={busy} onClick={({ detail: clicks }) => clicks < 2 && answer(true)}>
            Approve and start
          </Button>
        </div>
      </div>
    </Card>
  )
}

export function PlanCard({ item, plan }: { item: ToolItem; plan: ProposedPlan }): ReactNode {
  const question = useQuestion(item.id)
  const { text, verdict = 'none', comments, isEdited } = plan
  if (question) return <WaitingPlan question={question.id} proposed={text} />
  return (
    <Card role="group" aria-label="Plan">
      <Head text={text}>
        {isEdited && 'With your edits'}
        {item.status !== 'running' && <Badge>{VERDICTS[verdict]}</Badge>}
      </Head>
      <Markdown className={styles.plan} text={text} />
      {comments && (
        <div className={styles.planFoot}>
          <p>{comments}</p>
        </div>
      )}
    </Card>
  )
}
