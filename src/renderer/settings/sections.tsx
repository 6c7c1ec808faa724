import type { ReactNode } from 'react'
import schema from '../../../resources/settings.schema.json'
import { USER_ONLY_KEYS } from '../../shared/settings-defaults'
import type { Hook, LanguageServerSetting } from '../../shared/settings-schema'
import { GuestSettings } from '../guests/guest-list'
import { ProviderSettings } from '../providers/provider-settings'
import { ServersSection } from '../mcp/servers-section'
import { ListEditor } from './list-editor'
import { RuleSettings } from './rule-settings'
import { DraftsDiskUse, OpenedWalls, SandboxStatus } from './sandbox-settings'
import type { EditedFile } from './settings-store'
import { ValueRow, type ValueKey } from './value-row'

const { hooks, languageServers, checks, sandbox } = schema.properties

const GENERAL: ValueKey[] = [
  'theme',
  'mode',
  'staleEdits',
  'trimTrailingWhitespace',
  'historyLimitMb',
  'shell',
  'editorCommand',
]

function values(file: EditedFile, names: ValueKey[]): ReactNode {
  return names
    .filter((name) => file.scope === 'user' || !USER_ONLY_KEYS.some((key) => key === name))
    .map((name) => <ValueRow key={name} name={name} file={file} />)
}

function hookList(file: EditedFile, when: 'beforeWrite' | 'afterWrite', title: string, example: string): ReactNode {
  return (
    <ListEditor
      key={when}
      title={title}
      description={hooks.properties[when].description}
      items={file.values.hooks?.[when]}
      describe={({ command, files }) => ({ text: command, detail: files ?? 'Every file' })}
      fields={[
        { name: 'command', label: 'Command', placeholder: example },
        { name: 'files', label: 'Files', placeholder: '*.ts (optional)' },
      ]}
      build={({ command, files }): Hook => (files.trim() ? { command, files: files.trim() } : { command })}
      save={(items) => file.set(['hooks', when], items)}
    />
  )
}

function serverList(file: EditedFile): ReactNode {
  return (
    <ListEditor
      title="Language servers"
      description={`${languageServers.description} typescript-language-server and pyright are found without one.`}
      items={file.values.languageServers}
      describe={({ command, languages }) => ({ text: command.join(' '), detail: Object.keys(languages).join(' ') })}
      fields={[
        { name: 'line', label: 'Program and arguments', placeholder: 'rust-analyzer' },
        { name: 'endings', label: 'File endings', placeholder: '.rs' },
        { name: 'language', label: 'Language id', placeholder: 'rust' },
      ]}
      build={({ line, endings, language }): LanguageServerSetting => {
        const command = line.trim().split(/\s+/)
        const languages = endings
          .trim()
          .split(/[\s,]+/)
          .map((ending) => [ending, language.trim()] as const)
        return { name: command[0] ?? '', command, languages: Object.fromEntries(languages) }
      }}
      save={(items) => file.set(['languageServers'], items)}
    />
  )
}

function checkList(file: EditedFile): ReactNode {
  return (
    <ListEditor
      title="Checks"
      description={checks.description}
      items={file.values.checks}
      describe={(command) => ({ text: command })}
      fields={[{ name: 'command', label: 'New check', placeholder: 'npm test' }]}
      build={({ command }) => command.trim()}
      save={(items) => file.set(['checks'], items)}
    />
  )
}

function sandboxList(file: EditedFile, list: 'hosts' | 'read' | 'write', title: string, example: string): ReactNode {
  if (file.scope !== 'user') return null
  return (
    <ListEditor
      title={title}
      description={`${sandbox.properties[list].description} It holds for every project.`}
      items={file.values.sandbox?.[list]}
      describe={(target) => ({ text: target })}
      fields={[{ name: 'target', label: `Add to ${title.toLowerCase()}`, placeholder: example }]}
      build={({ target }) => target.trim()}
      save={(items) => file.set(['sandbox', list], items)}
    />
  )
}

export const SECTIONS = {
  General: (file) => values(file, GENERAL),
  Model: (file) => (
    <>
      {file.scope === 'user' && <ProviderSettings />}
      {values(file, ['model', 'effort', 'baseUrl'])}
    </>
  ),
  Agents: () => <GuestSettings />,
  Drafts: (file) => (
    <>
      {checkList(file)}
      {values(file, ['draftsLimitMb'])}
      <DraftsDiskUse />
    </>
  ),
  Sandbox: (file) => (
    <>
      <SandboxStatus />
      {values(file, ['commands'])}
      <OpenedWalls />
      {sandboxList(file, 'hosts', 'Hosts', 'registry.npmjs.org')}
      {sandboxList(file, 'read', 'Paths to read', '~/.npmrc')}
      {sandboxList(file, 'write', 'Paths to write', '~/reports')}
    </>
  ),
  'MCP servers': (file) => <ServersSection file={file} />,
  Rules: (file) => <RuleSettings file={file} />,
  Hooks: (file) => [
    hookList(file, 'beforeWrite', 'Before a write', './scripts/check.sh'),
    hookList(file, 'afterWrite', 'After a write', 'npx prettier --write "$STET_FILE"'),
  ],
  Diagnostics: serverList,
} satisfies Record<string, (file: EditedFile) => ReactNode>
