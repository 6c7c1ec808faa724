import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import schema from '../../../resources/settings.schema.json'
import type { RuleProblem } from '../../shared/settings'
import { ExactText } from '../commands/exact-text'
import { call } from '../core'
import { IconButton, showError } from '../ui'
import { ListEditor } from './list-editor'
import { useSettingsView, type EditedFile } from './settings-store'
import styles from './settings.module.css'

const LISTS = {
  allow: { title: 'Allowed', example: 'Bash(npm test *)' },
  deny: { title: 'Denied', example: 'Read(secrets/**)' },
}

function RuleList({ file, list }: { file: EditedFile; list: RuleProblem['list'] }): ReactNode {
  const problems = useSettingsView()?.ruleProblems[file.scope] ?? []
  function describe(rule: string): { text: string; warning?: string } {
    const found = problems.find((each) => each.list === list && each.rule === rule)
    return { text: rule, warning: found && `It can never match. ${found.problem}` }
  }
  return (
    <ListEditor
      title={LISTS[list].title}
      description={schema.properties.permissions.properties[list].description}
      items={file.values.permissions?.[list]}
      describe={describe}
      fields={[{ name: 'rule', label: `New ${list} rule`, placeholder: LISTS[list].example }]}
      build={({ rule }) => rule.trim()}
      save={(items) => file.set(['permissions', list], items)}
    />
  )
}

function OwnRules(): ReactNode {
  const rules = useSettingsView()?.ownRules ?? []
  if (rules.length === 0) return null
  return (
    <section className={styles.list} aria-label="Allowed in this project">
      <h3 className={styles.title}>Allowed in this project</h3>
      <p className={styles.description}>From your answers. They are kept outside the project, for you alone.</p>
      <ul className={styles.items}>
        {rules.map((rule) => (
          <li key={rule}>
            <code>
              <ExactText text={rule} />
            </code>
            <IconButton
              icon={X}
              label={`Remove ${rule}`}
              onClick={() => void call('settings.removeOwnRule', { rule }).catch(showError)}
            />
          </li>
        ))}
      </ul>
    </section>
  )
}

export function RuleSettings({ file }: { file: EditedFile }): ReactNode {
  return (
    <>
      <OwnRules />
      <RuleList file={file} list="allow" />
      <RuleList file={file} list="deny" />
    </>
  )
}
