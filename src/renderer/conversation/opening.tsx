import { ArrowRight, Eye, FilePen } from 'lucide-react'
import type { ReactNode } from 'react'
import { DEMO_PROMPTS, type ProjectInfo } from '../../shared/app'
import type { ReviewMode } from '../../shared/settings-schema'
import { runAction } from '../actions'
import { Logo } from '../app/logo'
import { Kbd } from '../ui'
import styles from './conversation-pane.module.css'
import type { Composer } from './prompt/use-composer'

const DEMOS = [
  {
    mode: 'draft',
    icon: FilePen,
    prompt: DEMO_PROMPTS.draft,
    text: 'A whole task in a draft: tests fail, edits, tests pass, and you review once.',
  },
  {
    mode: 'review',
    icon: Eye,
    prompt: DEMO_PROMPTS.edit,
    text: 'One edit at a time: each waits for you, and any can be rewound.',
  },
] as const

const aboutDrafts = (agent = 'The agent'): string =>
  `${agent} edits, runs and tests in a private copy. You review once, at the end.`

interface OfferProps {
  icon: typeof Eye
  title: string
  text: string
  onClick: () => void
}

function Offer({ icon: Icon, title, text, onClick }: OfferProps): ReactNode {
  return (
    <button type="button" className={styles.offer} aria-label={title} aria-description={text} onClick={onClick}>
      <Icon />
      <span>
        <strong>{title}</strong>
        {text}
      </span>
      <ArrowRight />
    </button>
  )
}

/** What a conversation shows before its first message. */
export function Opening({
  project,
  composer,
  guest,
}: {
  project: ProjectInfo
  composer: Composer
  guest?: string
}): ReactNode {
  const isDraft = guest !== undefined || composer.choices?.mode === 'draft'
  function start(mode: ReviewMode, prompt?: string): void {
    composer.choose({ mode })
    if (prompt) composer.sendText(prompt)
    runAction('prompt.focus')
  }

  return (
    <div className={styles.opening}>
      <div className={styles.logo} aria-hidden>
        <Logo />
      </div>
      {project.isDemo ? (
        <>
          <h2>Watch a task from start to finish</h2>
          <p>The replies follow a script. The files, the tests and the timeline are real.</p>
          <div className={styles.offers}>
            {DEMOS.map(({ mode, icon, prompt, text }) => (
              <Offer key={mode} {...{ icon, text }} title={prompt} onClick={() => start(mode, prompt)} />
            ))}
          </div>
        </>
      ) : (
        <>
          <h2>What should change in {project.name}?</h2>
          <p>{isDraft ? aboutDrafts(guest) : 'Every change goes on the timeline, and can be taken back.'}</p>
          {composer.choices && !isDraft && (
            <div className={styles.offers}>
              <Offer icon={FilePen} title="Work in a draft" text={aboutDrafts()} onClick={() => start('draft')} />
            </div>
          )}
          <ul className={styles.tips}>
            <li>
              <Kbd keys="@" /> Attach a file
            </li>
            <li>
              <Kbd keys="$mod+K" /> Commands
            </li>
            <li>
              <Kbd keys="Control+Backquote" /> Terminal
            </li>
          </ul>
        </>
      )}
    </div>
  )
}
