import { useState, type ReactNode } from 'react'
import { describeRuleProblem, type TrustView } from '../../shared/settings'
import { runAction } from '../actions'
import { ExactText } from '../commands/exact-text'
import { call } from '../core'
import { Button, Callout, Dialog, showError } from '../ui'
import { useSettingsView } from './settings-store'
import styles from './settings.module.css'

function TrustDialog({ trust, onClose }: { trust: TrustView; onClose: () => void }): ReactNode {
  const answer = (trusted: boolean): void =>
    void call('settings.trust', { fingerprint: trust.fingerprint, trusted }).then(onClose, showError)
  const footer = (
    <>
      <Button onClick={() => answer(false)}>Don’t trust</Button>
      <Button variant="primary" onClick={() => answer(true)}>
        Trust this project
      </Button>
    </>
  )
  return (
    <Dialog
      title="Trust this project?"
      description="These would run with your rights. Without trust they stay off, and all else works. If they change, Stet asks again."
      footer={footer}
      onClose={onClose}
    >
      <ul className={styles.items}>
        {trust.asks.map((ask, index) => (
          <li key={index}>
            <code>
              <ExactText text={ask} />
            </code>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}

/** Says whether the project's hooks, allow rules, language servers and MCP servers are on, with the way to change that. */
export function TrustStatus({ trust }: { trust: TrustView }): ReactNode {
  const [isAsking, setAsking] = useState(false)
  if (trust.asks.length === 0) return null
  const isTrusted = trust.status === 'trusted'
  const review = (
    <Button size="sm" onClick={() => setAsking(true)}>
      Review trust
    </Button>
  )
  return (
    <>
      <Callout tone={isTrusted ? 'info' : 'warning'} action={review}>
        {isTrusted
          ? 'You trust this project, so its hooks, allow rules, language servers and MCP servers are on.'
          : 'This project’s hooks, allow rules, language servers and MCP servers stay off until you trust it.'}
      </Callout>
      {isAsking && <TrustDialog trust={trust} onClose={() => setAsking(false)} />}
    </>
  )
}

/** A strip for what needs the person in the settings. It is no dialog, since it can appear while they type. */
export function TrustPrompt(): ReactNode {
  const view = useSettingsView()
  const invalid = [view?.user, view?.project].find((file) => file?.problem)
  const undecided = view?.trust?.status === 'undecided' && view.trust.asks.length > 0 ? view.trust : undefined
  const [deadRule, ...moreDeadRules] = (['user', 'project'] as const).flatMap((scope) =>
    (view?.ruleProblems[scope] ?? []).map((problem) =>
      describeRuleProblem(problem, scope === 'user' ? 'your settings' : 'the project’s settings'),
    ),
  )
  if (!invalid && !undecided && !deadRule) return null
  const openSettings = (
    <Button size="sm" onClick={() => runAction('settings.open')}>
      Open settings
    </Button>
  )
  return (
    <section className={styles.strip} aria-label="Settings that need you">
      {invalid && (
        <Callout tone="error" action={openSettings}>
          {invalid.path} is not valid: {invalid.problem}.
        </Callout>
      )}
      {deadRule && (
        <Callout tone="warning" action={openSettings}>
          <ExactText text={deadRule} />
          {moreDeadRules.length > 0 && ` The settings show ${moreDeadRules.length} more.`}
        </Callout>
      )}
      {undecided && <TrustStatus trust={undecided} />}
    </section>
  )
}
