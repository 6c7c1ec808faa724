import { Tabs } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import { defaultModelOf } from '../../shared/default-model'
import { BUILT_IN_PROVIDER } from '../../shared/provider-settings'
import type { SettingsScope, SettingsView } from '../../shared/settings'
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults'
import { useAction } from '../actions'
import { call } from '../core'
import { Callout, Dialog, FilePath, Segmented, Spacer } from '../ui'
import { SECTIONS } from './sections'
import { useSettingsView, type EditedFile } from './settings-store'
import styles from './settings.module.css'
import { TrustStatus } from './trust-prompt'

const DEFAULTS = { ...DEFAULT_SETTINGS, commands: 'contained' } as const

type Section = keyof typeof SECTIONS

/** A tab's value goes into an element's id, which cannot hold a space. */
const idOf = (section: string): string => section.replaceAll(' ', '-')

function Screen({ view, first, onClose }: { view: SettingsView; first: Section; onClose: () => void }): ReactNode {
  const [chosenScope, setScope] = useState<SettingsScope>(view.project?.problem ? 'project' : 'user')
  const scope = view.project ? chosenScope : 'user'
  const { path, values, problem } = view[scope] ?? view.user
  const { providers, provider = BUILT_IN_PROVIDER } = view.effective
  const defaults = { ...DEFAULTS, model: defaultModelOf({ ...DEFAULTS, providers }, provider) }
  const file: EditedFile = {
    scope,
    values,
    inherited: scope === 'user' ? defaults : { ...defaults, ...view.user.values },
    set: (key, value) => call('settings.set', { scope, key, value }),
  }
  const scopes = [
    { value: 'user', label: 'Yours' },
    { value: 'project', label: 'This project', disabled: !view.project },
  ] as const

  const footer = (
    <>
      <Segmented label="Whose settings" value={scope} options={scopes} onChange={setScope} />
      <Spacer />
      <div className={styles.path}>
        <FilePath path={path} />
      </div>
    </>
  )

  return (
    <Dialog title="Settings" size="lg" flush className={styles.dialog} footer={footer} onClose={onClose}>
      <Tabs.Root className={styles.screen} defaultValue={idOf(first)} orientation="vertical">
        <Tabs.List className={styles.tabs} aria-label="Sections">
          {Object.keys(SECTIONS).map((name) => (
            <Tabs.Trigger key={name} value={idOf(name)}>
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {Object.entries(SECTIONS).map(([name, draw]) => (
          <Tabs.Content key={name} value={idOf(name)} className={styles.section}>
            {problem && (
              <Callout tone="error">
                This file is not valid: {problem}. Mend it in an editor. Until then Stet leaves it as it is, and starts
                no turn.
              </Callout>
            )}
            {scope === 'project' && view.trust && <TrustStatus trust={view.trust} />}
            <fieldset key={scope} disabled={problem !== undefined}>
              {draw(file)}
            </fieldset>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  )
}

export function SettingsDialog(): ReactNode {
  const view = useSettingsView()
  const [opened, open] = useState<Section>()
  useAction({ id: 'settings.open', title: 'Settings', group: 'View', keys: '$mod+Comma', run: () => open('General') })
  useAction({ id: 'settings.mcp', title: 'MCP servers', group: 'View', run: () => open('MCP servers') })
  return opened && view && <Screen view={view} first={opened} onClose={() => open(undefined)} />
}
