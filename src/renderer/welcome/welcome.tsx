import { BadgeCheck, Eye, FilePen, FolderOpen, Play, Plus, Settings, Stethoscope, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { runAction } from '../actions'
import { useAppState } from '../app/app-state'
import { Logo } from '../app/logo'
import { call } from '../core'
import { GuestList } from '../guests/guest-list'
import { PresetGrid } from '../providers/preset-grid'
import { ProviderList, useConnectedProviders } from '../providers/provider-list'
import { Button, Callout, IconButton, showError, Spacer, useAttempt } from '../ui'
import { FolderForm } from './folder-form'
import styles from './welcome.module.css'

const DRAFT_STEPS = [
  { icon: FilePen, title: 'It works in a draft', text: 'A private copy. Your files stay as they are.' },
  { icon: BadgeCheck, title: 'It runs your tests', text: 'You see if they pass on what you keep.' },
  { icon: Eye, title: 'You review once', text: 'Apply it, trim it, or send it back.' },
]

function DraftSteps(): ReactNode {
  return (
    <ol className={styles.steps} aria-label="How a draft works">
      {DRAFT_STEPS.map(({ icon: Icon, title, text }) => (
        <li key={title}>
          <Icon />
          <strong>{title}</strong>
          {text}
        </li>
      ))}
    </ol>
  )
}

function ProjectSection(): ReactNode {
  const { host, recentProjects, openError } = useAppState()
  const { busy, error = openError, attempt } = useAttempt()
  return (
    <section className={styles.section}>
      <h2>Open a project</h2>
      {host === 'web' ? (
        <FolderForm />
      ) : (
        <Button
          className={styles.choose}
          variant="primary"
          icon={FolderOpen}
          busy={busy}
          autoFocus
          onClick={() => attempt(() => call('app.chooseProject', {}))}
        >
          Open a folder…
        </Button>
      )}
      {error && <Callout tone="error">{error}</Callout>}
      {recentProjects.length > 0 && (
        <ul className={styles.recents} aria-label="Recent projects">
          {recentProjects.map(({ root, name }) => (
            <li key={root}>
              <button title={root} onClick={() => attempt(() => call('app.openProject', { path: root }))}>
                <strong className="truncate">{name}</strong>
                <span className="truncate">{root}</span>
              </button>
              <IconButton
                icon={X}
                label={`Remove ${name} from this list`}
                onClick={() => void call('app.forgetProject', { root }).catch(showError)}
              />
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}

function DemoOffer(): ReactNode {
  const { busy, error, attempt } = useAttempt()
  return (
    <section className={styles.section}>
      <div className={styles.demo}>
        <div>
          <h2>No key at hand?</h2>
          <p>
            The demo runs on a small sample project. Its replies are scripted; the edits, tests and history are real.
          </p>
        </div>
        <Button icon={Play} busy={busy} onClick={() => attempt(() => call('app.openDemo', {}))}>
          Try the demo
        </Button>
      </div>
      {error && <Callout tone="error">{error}</Callout>}
    </section>
  )
}

function GuestSection(): ReactNode {
  return (
    <section className={styles.section}>
      <h2>Or bring an agent, with its own sign-in</h2>
      <GuestList />
    </section>
  )
}

/** What can do the work: every preset until one provider is set up, and then those that are. */
function ModelSection(): ReactNode {
  const { warning } = useAppState().key
  const providers = useConnectedProviders()
  if (!providers) return null
  if (providers.length === 0) {
    return (
      <>
        <section className={styles.section}>
          <h2>Connect a model</h2>
          <PresetGrid />
          {warning && <Callout tone="warning">{warning}</Callout>}
        </section>
        <GuestSection />
        <DemoOffer />
      </>
    )
  }
  return (
    <>
      <section className={styles.section}>
        <div className={styles.heading}>
          <h2>Models</h2>
          <Spacer />
          <Button variant="ghost" size="sm" icon={Plus} onClick={() => runAction('provider.add')}>
            Add a provider
          </Button>
          <Button variant="ghost" size="sm" icon={Play} onClick={() => void call('app.openDemo', {}).catch(showError)}>
            Try the demo
          </Button>
        </div>
        <ProviderList providers={providers} />
        {warning && <Callout tone="warning">{warning}</Callout>}
      </section>
      <GuestSection />
    </>
  )
}

/** The first screen, shown while no project is open. */
export function Welcome(): ReactNode {
  const { version } = useAppState()
  return (
    <main className={styles.welcome}>
      <div className={styles.sheet}>
        <div>
          <h1 className={styles.logo}>
            <Logo />
          </h1>
          <p className={styles.tagline}>The agent proposes. You decide what stands.</p>
        </div>
        <DraftSteps />
        <ProjectSection />
        <ModelSection />
      </div>
      <div className={styles.corner}>
        Stet {version}
        <IconButton icon={Stethoscope} label="Check this machine" onClick={() => runAction('doctor.open')} />
        <IconButton icon={Settings} label="Settings" keys="$mod+Comma" onClick={() => runAction('settings.open')} />
      </div>
    </main>
  )
}
