import { useRef, useState, type MouseEvent, type ReactNode } from 'react'
import { isPermission, type Answer, type Question, type QuestionSubject } from '../../shared/question'
import { runAction, useAction } from '../actions'
import { call } from '../core'
import { GuestCall } from '../steering/guest-call'
import { QuestionForm } from '../steering/question-form'
import { Button, isComposing, showError, TextField, Tooltip } from '../ui'
import styles from './commands.module.css'
import { ExactText } from './exact-text'
import { QUESTION_KEYS } from './keys'
import { useIsOnlyQuestion, useQuestion, useReasons } from './questions'

/** A plan has a card of its own. */
type Subject = Exclude<QuestionSubject, { kind: 'plan' }>

const GRANTED = {
  mcp: 'This tool with any arguments',
  command: 'Exactly this command',
  'outside-read': 'Exactly this path',
  host: 'Any address at this host',
}

function titleOf(subject: Subject): string {
  if (subject.kind === 'guest-call') return `${subject.guest} asks for permission`
  if (subject.kind === 'form') return `${subject.asker} has a question`
  if (subject.kind === 'host') return `Fetch from ${subject.host}?`
  if (subject.kind === 'mcp')
    return subject.isInDraft ? 'Use this tool on the project, not contained?' : 'Use this tool?'
  if (subject.kind === 'outside-read') return 'Let the agent read outside the project?'
  if (subject.place === 'guest') return 'Run this command in the draft, with the network open?'
  return subject.place === 'draft'
    ? 'Run this command in the draft, not contained?'
    : 'Run this command on the project?'
}

/** A question can appear under the pointer between the two clicks of a double click on the card before it. */
function ignoreRepeatedClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation()
}

/** It never takes the focus: a person who is typing elsewhere must not answer by accident. */
function Prompt({ question, subject }: { question: Question; subject: Subject }): ReactNode {
  const { id } = question
  const title = titleOf(subject)
  const frame = useRef<HTMLDivElement>(null)
  const reasonField = useRef<HTMLInputElement>(null)
  const reason = useReasons((reasons) => reasons[id] ?? '')
  const [isAnswered, setIsAnswered] = useState(false)

  function answer(given: Answer): void {
    if (isAnswered) return
    setIsAnswered(true)
    if (frame.current?.contains(document.activeElement)) runAction('prompt.focus')
    call('question.answer', { id, answer: given }).catch((error: unknown) => {
      setIsAnswered(false)
      showError(error)
    })
  }
  const allow = (scope: Extract<Answer, { kind: 'allow' }>['scope']): void => answer({ kind: 'allow', scope })
  const decline = (): void => answer({ kind: 'decline', reason: reason.trim() || undefined })

  const enabled = useIsOnlyQuestion(question) && isPermission(subject)
  useAction({ id: 'question.allow', ...QUESTION_KEYS.allow, enabled, run: () => allow('once') })
  useAction({ id: 'question.decline', ...QUESTION_KEYS.decline, enabled, run: () => reasonField.current?.focus() })

  const framed = (content: ReactNode): ReactNode => (
    <div ref={frame} className={styles.question} role="group" aria-label={title} onClickCapture={ignoreRepeatedClick}>
      {content}
    </div>
  )
  if (!isPermission(subject)) {
    return framed(
      <>
        <p className={styles.questionTitle}>{title}</p>
        {subject.kind === 'guest-call' ? (
          <GuestCall call={subject} onAnswer={answer} />
        ) : (
          <QuestionForm id={id} form={subject} onAnswer={answer} />
        )}
      </>,
    )
  }
  return framed(
    <>
      <div className={styles.choices}>
        <p className={styles.questionTitle}>{title}</p>
        {subject.kind === 'command' && subject.part !== undefined && (
          <p className={styles.caution}>
            It asks because of{' '}
            <code>
              <ExactText text={subject.part} />
            </code>
          </p>
        )}
        <div className={styles.choices}>
          <Tooltip content={`${GRANTED[subject.kind]}, for as long as this conversation lasts`}>
            <Button size="sm" onClick={() => allow('conversation')}>
              Allow for this conversation
            </Button>
          </Tooltip>
          {'suggestedRule' in subject && subject.suggestedRule && (
            <>
              <Tooltip content="Saves this rule for you, in this project alone">
                <Button size="sm" className={styles.always} onClick={() => allow('project')}>
                  Always allow <code className="truncate">{subject.suggestedRule}</code> here
                </Button>
              </Tooltip>
              <Tooltip content="Saves the same rule in your settings">
                <Button size="sm" onClick={() => allow('everywhere')}>
                  In every project
                </Button>
              </Tooltip>
            </>
          )}
        </div>
      </div>
      {subject.kind === 'command' && subject.place === 'draft' && (
        <p className={styles.caution}>
          There is no sandbox. What it writes in lent folders, such as node_modules, is written in your project.
        </p>
      )}
      {subject.kind === 'mcp' && (
        <p className={styles.caution}>
          {subject.isInDraft
            ? `${subject.server} works outside the draft. What it writes goes straight into your project, and onto the timeline.`
            : `What ${subject.server} writes in your project is not reviewed first. It goes onto the timeline.`}
        </p>
      )}
      {(subject.kind === 'outside-read' || subject.kind === 'host') && (
        <code className={styles.path}>
          <ExactText text={subject.kind === 'host' ? subject.url : subject.path} />
        </code>
      )}
      <div className={styles.choices}>
        <TextField
          ref={reasonField}
          className={styles.reason}
          label="Reason for declining"
          placeholder="Say what to do instead"
          value={reason}
          onChange={(event) => useReasons.setState({ [id]: event.target.value })}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || isComposing(event)) return
            // The focus moves to the prompt box, which must not get this key.
            event.preventDefault()
            decline()
          }}
        />
        <Button onClick={decline}>Decline</Button>
        <Button variant="primary" keys={enabled ? QUESTION_KEYS.allow.keys : undefined} onClick={() => allow('once')}>
          Allow once
        </Button>
      </div>
    </>,
  )
}

/** The question that a tool call waits on, if there is one. */
export function QuestionPrompt({ callId }: { callId: string }): ReactNode {
  const question = useQuestion(callId)
  if (!question || question.subject.kind === 'plan') return null
  return <Prompt key={question.id} question={question} subject={question.subject} />
}
